//! AV1's transforms in two dimensions. A block is `N` rows of `L` vectors. Coefficients lie
//! transposed: a row has one horizontal frequency.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::network::Network;

pub type Samples<const N: usize> = [[i16; N]; N];

#[inline(always)]
fn widen(samples: &[i16]) -> i32x4 {
    i32x4::from_array(from_fn(|n| samples[..4][n].into()))
}

/// The coefficients of `source` less `prediction`, `N / 2` times as large as orthonormal ones.
pub fn forward<const N: usize, const L: usize>(
    source: &[&[i16; N]; N],
    prediction: &Samples<N>,
    [across, down]: [&Network; 2],
    coefficients: &mut [[f32x4; L]; N],
) {
    let mut block = [[f32x4::ZERO; L]; N];
    for ((source, prediction), &(row, sign)) in source.iter().zip(prediction).zip(&down.outputs) {
        for (lane, values) in block[row % N].iter_mut().enumerate() {
            *values =
                f32x4::from_i32x4(widen(&source[4 * lane..]) - widen(&prediction[4 * lane..]))
                    * sign as f32;
        }
    }
    down.run_backwards(&mut block);
    for (lane, outputs) in across.outputs.as_chunks::<4>().0.iter().enumerate().take(L) {
        for group in 0..L {
            let columns = f32x4::transpose(from_fn(|n| block[4 * group + n][lane]));
            for (column, &(row, sign)) in columns.into_iter().zip(outputs) {
                coefficients[row % N][group] = column * sign as f32;
            }
        }
    }
    across.run_backwards(coefficients);
}

/// Adds what the decoder makes of these coefficients to `samples`.
pub fn add_inverse<const N: usize, const L: usize>(
    coefficients: &mut [[i32x4; L]; N],
    [across, down]: [&Network; 2],
    samples: &mut Samples<N>,
) {
    let round = |values: i32x4, sign: i32, shift: i32| {
        (values * i32x4::splat(sign) + i32x4::splat(1 << shift >> 1)) >> shift
    };
    across.run(coefficients);
    let mut block = [[i32x4::ZERO; L]; N];
    for (lane, outputs) in across.outputs.as_chunks::<4>().0.iter().enumerate().take(L) {
        for group in 0..L {
            let columns = outputs.map(|(row, sign)| {
                round(coefficients[row % N][group], sign, (N as i32 / 8).min(2))
            });
            for (n, row) in f32x4::transpose(cast(columns)).into_iter().enumerate() {
                block[4 * group + n][lane] = cast(row);
            }
        }
    }
    down.run(&mut block);
    for (samples, &(row, sign)) in samples.iter_mut().zip(&down.outputs) {
        for (four, &values) in samples
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(&block[row % N])
        {
            let sums = (widen(four) + round(values, sign, 4))
                .max(i32x4::ZERO)
                .min(i32x4::splat(255));
            *four = sums.to_array().map(|sum| sum as i16);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    fn check<const N: usize, const L: usize>(random: &mut fastrand::Rng, adst: [bool; 2]) {
        let basis = |is_adst: bool, frequency: usize, at: usize| match is_adst {
            true => (PI * ((2 * at + 1) * (2 * frequency + 1)) as f32 / (4 * N) as f32).sin(),
            false if frequency == 0 => 0.5f32.sqrt(),
            false => (PI * ((2 * at + 1) * frequency) as f32 / (2 * N) as f32).cos(),
        };
        let source: Samples<N> = from_fn(|_| from_fn(|_| random.i16(0..256)));
        let (networks, mut samples) = (adst.map(|is_adst| Network::of(N, is_adst)), [[128; N]; N]);
        let mut coefficients = [[f32x4::ZERO; L]; N];
        forward(&source.each_ref(), &samples, networks, &mut coefficients);
        let (u, v) = (random.usize(..N), random.usize(..N));
        let term = |at: usize| {
            f32::from(source[at / N][at % N] - 128)
                * basis(adst[0], u, at % N)
                * basis(adst[1], v, at / N)
        };
        let plain: f32 = (0..N * N).map(term).sum();
        assert!((coefficients[u][v / 4].as_array()[v % 4] - plain).abs() < N as f32 / 10.0);

        let scale = if N == 32 { 8.0 } else { 16.0 } / N as f32;
        let mut whole = coefficients.map(|row| row.map(|four| (four * scale).round_int()));
        add_inverse(&mut whole, networks, &mut samples);
        assert!(
            samples
                .as_flattened()
                .iter()
                .zip(source.as_flattened())
                .all(|(a, b)| a.abs_diff(*b) <= 1)
        );
    }

    #[test]
    fn agrees_with_the_definitions_and_comes_back() {
        let random = &mut fastrand::Rng::with_seed(11);
        for round in 0..60 {
            let adst = [round & 1 == 1, round & 2 == 2];
            check::<4, 1>(random, [false; 2]);
            check::<8, 2>(random, adst);
            check::<16, 4>(random, adst);
            check::<32, 8>(random, [false; 2]);
        }
    }
}
