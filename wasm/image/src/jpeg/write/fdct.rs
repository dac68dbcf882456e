//! The forward DCT and quantisation.

use std::array::from_fn;

use bytemuck::cast;
use wide::f32x4;

use crate::jpeg::block::{Block, basis};
use crate::simd::{narrow_saturating, round_small};

/// The example tables of annex K.1 of the standard, which quality 50 uses unscaled.
#[rustfmt::skip]
pub const LUMA_QUANTISERS: [u16; 64] = [
    16, 11, 10, 16,  24,  40,  51,  61,
    12, 12, 14, 19,  26,  58,  60,  55,
    14, 13, 16, 24,  40,  57,  69,  56,
    14, 17, 22, 29,  51,  87,  80,  62,
    18, 22, 37, 56,  68, 109, 103,  77,
    24, 35, 55, 64,  81, 104, 113,  92,
    49, 64, 78, 87, 103, 121, 120, 101,
    72, 92, 95, 98, 112, 100, 103,  99,
];
#[rustfmt::skip]
pub const CHROMA_QUANTISERS: [u16; 64] = [
    17, 18, 24, 47, 99, 99, 99, 99,
    18, 21, 26, 66, 99, 99, 99, 99,
    24, 26, 56, 99, 99, 99, 99, 99,
    47, 66, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,
];

/// Scales a table as libjpeg does, so that a quality means what people expect.
pub fn at_quality(table: &[u16; 64], quality: f32) -> [u16; 64] {
    let quality = quality.clamp(1.0, 100.0);
    let percent = if quality < 50.0 {
        5000.0 / quality
    } else {
        200.0 - 2.0 * quality
    } as u32;
    table.map(|quantiser| ((u32::from(quantiser) * percent + 50) / 100).clamp(1, 255) as u16)
}

type Line = [f32x4; 2];

pub struct Fdct {
    /// By sample, then by frequency.
    weights: [[f32; 8]; 8],
    reciprocals: [Line; 8],
}

impl Fdct {
    pub fn new(quantisers: &[u16; 64]) -> Self {
        Self {
            weights: from_fn(|sample| from_fn(|frequency| basis(frequency, sample, 8))),
            reciprocals: cast(quantisers.map(|quantiser| 1.0 / f32::from(quantiser))),
        }
    }

    /// Transforms the 8x8 samples, centred on zero, at the start of `plane`.
    pub fn block(&self, plane: &[f32], stride: usize) -> Block {
        let across: [Line; 8] = cast(self.weights);
        let lines: [Line; 8] = from_fn(|y| combine(&across, |x| plane[y * stride..][..8][x]));
        Block::new(cast(from_fn::<_, 8, _>(|v| {
            let line = combine(&lines, |y| self.weights[y][v]);
            let [low, high] = from_fn(|half| round_small(line[half] * self.reciprocals[v][half]));
            narrow_saturating(low, high)
        })))
    }
}

#[inline(always)]
fn combine(lines: &[Line; 8], weight: impl Fn(usize) -> f32) -> Line {
    (0..8).fold([f32x4::ZERO; 2], |[low, high], n| {
        let weight = f32x4::splat(weight(n));
        [low + lines[n][0] * weight, high + lines[n][1] * weight]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_definition() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let quantisers = at_quality(&LUMA_QUANTISERS, random.u8(1..=100).into());
            let samples: [f32; 64] = from_fn(|_| random.i8(..).into());
            let block = Fdct::new(&quantisers).block(&samples, 8);
            for (n, &value) in block.values.iter().enumerate() {
                let term =
                    |at: usize| samples[at] * basis(n % 8, at % 8, 8) * basis(n / 8, at / 8, 8);
                let plain = (0..64).map(term).sum::<f32>() / f32::from(quantisers[n]);
                assert!((f32::from(value) - plain).abs() < 0.501);
            }
        }
    }
}
