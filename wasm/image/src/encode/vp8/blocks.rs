//! VP8's transforms and predictions. The inverses must match the decoder's to the bit.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16};

use crate::simd::{narrow_saturating, widen_bytes};

/// 4 by 4, two rows in each vector.
pub type Samples = [i16x8; 2];

pub const MEAN: usize = 0;
pub const GRADIENT: usize = 1;
pub const DOWNWARD: usize = 2;
pub const SIDEWAYS: usize = 3;

/// For the modes from `DOWNWARD` on, where each sample comes from: the means of three along the
/// edge, or from 16 on those of two.
#[rustfmt::skip]
const SOURCES: [[u8; 16]; 8] = [
    [6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9, 6, 7, 8, 9],
    [4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1],
    [7, 8, 9, 10, 8, 9, 10, 11, 9, 10, 11, 12, 10, 11, 12, 13],
    [5, 6, 7, 8, 4, 5, 6, 7, 3, 4, 5, 6, 2, 3, 4, 5],
    [21, 22, 23, 24, 5, 6, 7, 8, 4, 21, 22, 23, 3, 5, 6, 7],
    [22, 23, 24, 25, 7, 8, 9, 10, 23, 24, 25, 11, 8, 9, 10, 12],
    [20, 5, 6, 7, 19, 4, 20, 5, 18, 3, 19, 4, 17, 2, 18, 3],
    [19, 3, 18, 2, 18, 2, 17, 1, 17, 1, 16, 16, 16, 16, 16, 16],
];

/// A part of a prediction by one of the first four modes, from the edges in line with it.
#[inline(always)]
pub fn predict_plain(
    mode: usize,
    [a, b, c, d]: [u8; 4],
    [e, f, g, h]: [u8; 4],
    corner: u8,
    mean: u8,
) -> Samples {
    let above = widen_bytes(cast([u32::from_le_bytes([a, b, c, d]); 4]));
    let left = widen_bytes(
        cast::<_, u8x16>([u32::from_le_bytes([e, f, g, h]); 4])
            .shuffle_zeroing(u8x16::from_array(from_fn(|at| at as u8 / 4))),
    );
    match mode {
        MEAN => [i16x8::splat(mean.into()); 2],
        GRADIENT => from_fn(|half| {
            (above[half] + left[half] - i16x8::splat(corner.into()))
                .max(i16x8::ZERO)
                .min(i16x8::splat(255))
        }),
        DOWNWARD => above,
        _ => left,
    }
}

/// All ten predictions of a subblock. `above` goes on over the next one.
#[inline(always)]
pub fn predict_subblock(above: [u8; 8], left: [u8; 4], corner: u8) -> [Samples; 10] {
    let [a, b, c, d, e, f, g, h] = above;
    let edge = u8x16::from_array([
        left[3], left[3], left[2], left[1], left[0], corner, a, b, c, d, e, f, g, h, h, h,
    ]);
    let moved = |by: u8| {
        widen_bytes(
            edge.shuffle_zeroing(u8x16::from_array(from_fn(|at| (at as u8).wrapping_add(by)))),
        )
    };
    let (before, at, after) = (moved(255), widen_bytes(edge), moved(1));
    let pack = |[low, high]: Samples| u8x16::narrow_i16x8(low, high);
    let threes = pack(from_fn(|half| {
        (before[half] + at[half] + at[half] + after[half] + i16x8::splat(2)) >> 2
    }));
    let twos = pack(from_fn(|half| {
        (at[half] + after[half] + i16x8::splat(1)) >> 1
    }));
    let sum: u16 = [a, b, c, d].into_iter().chain(left).map(u16::from).sum();
    let mut predictions = [[i16x8::ZERO; 2]; 10];
    for mode in [MEAN, GRADIENT] {
        predictions[mode] = predict_plain(mode, [a, b, c, d], left, corner, ((sum + 4) / 8) as u8);
    }
    for (prediction, sources) in predictions[DOWNWARD..].iter_mut().zip(SOURCES) {
        let sources = u8x16::from_array(sources);
        *prediction = widen_bytes(
            threes.shuffle_zeroing(sources) | twos.shuffle_zeroing(sources - u8x16::splat(16)),
        );
    }
    predictions
}

/// The squared error of a prediction. An even offset counts less, as one level mends it.
#[inline(always)]
pub fn misfit(source: Samples, prediction: Samples) -> f32 {
    let [a, b] = from_fn(|half| source[half] - prediction[half]);
    let sum = (a + b).dot(i16x8::splat(1)).reduce_add();
    (a.dot(a) + b.dot(b)).reduce_add() as f32 - 0.03 * (sum * sum) as f32
}

#[inline(always)]
fn rows([upper, lower]: Samples) -> [i32x4; 4] {
    cast([i32x8::from_i16x8(upper), i32x8::from_i16x8(lower)])
}

/// Applies `pass` down the columns, then along the rows.
#[inline(always)]
fn both_ways<V: bytemuck::Pod>(block: [V; 4], pass: impl Fn([V; 4]) -> [V; 4]) -> [V; 4] {
    let transpose = |block: [V; 4]| f32x4::transpose(block.map(cast)).map(cast);
    transpose(pass(transpose(pass(block))))
}

/// The coefficients of `source` less `prediction`, twice as large as orthonormal ones.
#[inline(always)]
pub fn forward(source: Samples, prediction: Samples) -> [f32x4; 4] {
    both_ways(
        rows(from_fn(|half| source[half] - prediction[half])).map(f32x4::from_i32x4),
        |[a, b, c, d]| {
            const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
            let (outer, inner) = (a - d, b - c);
            [
                (a + d + b + c) * HALF,
                outer * 0.923_88 + inner * 0.382_683,
                (a + d - b - c) * HALF,
                outer * 0.382_683 - inner * 0.923_88,
            ]
        },
    )
}

#[inline(always)]
pub fn add_inverse(coefficients: [i32x4; 4], prediction: Samples) -> Samples {
    let cos = |value: i32x4| ((value * i32x4::splat(20091)) >> 16) + value;
    let sin = |value: i32x4| (value * i32x4::splat(35468)) >> 16;
    let residual = both_ways(coefficients, |[a, b, c, d]| {
        let (inner, outer) = (sin(b) - cos(d), cos(b) + sin(d));
        [a + c + outer, a - c + inner, a - c - inner, a + c - outer]
    });
    let [a, b, c, d] = residual.map(|row| (row + i32x4::splat(4)) >> 3);
    [
        narrow_saturating(a, b) + prediction[0],
        narrow_saturating(c, d) + prediction[1],
    ]
}

/// The Walsh-Hadamard transform, which is its own inverse but for a factor of 16.
#[inline(always)]
pub fn hadamard<V: bytemuck::Pod + std::ops::Add<Output = V> + std::ops::Sub<Output = V>>(
    block: [V; 4],
) -> [V; 4] {
    both_ways(block, |[a, b, c, d]| {
        [
            a + d + (b + c),
            a - d + (b - c),
            a + d - (b + c),
            a - d - (b - c),
        ]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transform_agrees_with_the_definition_and_comes_back() {
        let mut random = fastrand::Rng::with_seed(12);
        let basis = |frequency: usize, at: usize| match frequency {
            0 => 0.5f32.sqrt(),
            _ => (std::f32::consts::PI * ((2 * at + 1) * frequency) as f32 / 8.0).cos(),
        };
        for _ in 0..200 {
            let samples: [i16; 16] = from_fn(|_| random.i16(0..256));
            let coefficients = forward(cast(samples), [i16x8::ZERO; 2]);
            for (n, fast) in cast::<_, [f32; 16]>(coefficients).into_iter().enumerate() {
                let term = |at: usize| {
                    f32::from(samples[at]) * basis(n % 4, at % 4) * basis(n / 4, at / 4)
                };
                assert!((fast - (0..16).map(term).sum::<f32>()).abs() < 0.01);
            }
            let back: [i16; 16] = cast(add_inverse(
                coefficients.map(f32x4::round_int),
                [i16x8::ZERO; 2],
            ));
            assert!(back.iter().zip(samples).all(|(a, b)| a.abs_diff(b) <= 1));
        }
    }
}
