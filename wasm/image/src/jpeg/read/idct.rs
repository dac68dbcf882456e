//! The inverse DCT, to any number of samples per block.
//!
//! Fewer than eight samples use only as many frequencies, which shrinks the picture while it is
//! decoded and filters it first. More than eight enlarge subsampled chroma. So every component
//! comes out at the same size, and there is no separate upsampling step.

use bytemuck::cast;
use wide::{f32x4, i32x4, u8x16};

use crate::jpeg::block::{Block, basis, corner};
use crate::simd::{narrow_saturating, round_small};

/// The most samples across or down: eight, for a component subsampled four times.
const MAX_SAMPLES: usize = 32;

/// Bytes that `Idct::row` may write past the end of a line.
pub const LINE_SLACK: usize = MAX_SAMPLES;

pub struct Idct {
    width: usize,
    height: usize,
    quantisers: [[f32x4; 2]; 8],
    /// By frequency, then by group of four samples.
    across: [[f32x4; MAX_SAMPLES / 4]; 8],
    /// By sample, then by frequency; the same in each lane.
    down: [[f32x4; 8]; MAX_SAMPLES],
    /// The AC coefficients that reach the output, in all, and outside each smaller corner.
    used: u64,
    outside_3x3: u64,
    outside_4x4: u64,
    outside_8x4: u64,
}

impl Idct {
    pub fn new(quantisers: &[u16; 64], width: usize, height: usize) -> Self {
        use std::array::from_fn;
        let weight = |frequency, sample, samples| {
            if frequency < samples {
                basis(frequency, sample, samples)
            } else {
                0.0
            }
        };
        let used = corner(width, height) & !1;
        Self {
            width,
            height,
            quantisers: cast(quantisers.map(f32::from)),
            across: from_fn(|u| {
                from_fn(|x| f32x4::from_array(from_fn(|n| weight(u, x * 4 + n, width))))
            }),
            down: from_fn(|y| from_fn(|v| f32x4::splat(weight(v, y, height)))),
            used,
            outside_3x3: used & !corner(3, 3),
            outside_4x4: used & !corner(4, 4),
            outside_8x4: used & !corner(8, 4),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Draws `blocks` side by side into `plane`, whose lines are `stride` apart.
    pub fn row(&self, blocks: &[Block], plane: &mut [u8], stride: usize) {
        match self.width {
            ..=4 => self.row_of::<1>(blocks, plane, stride),
            5..=8 => self.row_of::<2>(blocks, plane, stride),
            9..=16 => self.row_of::<4>(blocks, plane, stride),
            _ => self.row_of::<8>(blocks, plane, stride),
        }
    }

    fn row_of<const GROUPS: usize>(&self, blocks: &[Block], plane: &mut [u8], stride: usize) {
        for (index, block) in blocks.iter().enumerate() {
            let target = &mut plane[index * self.width..];
            if block.nonzero & self.used == 0 {
                self.flat::<GROUPS>(block, target, stride);
            } else if block.nonzero & self.outside_3x3 == 0 {
                self.block::<GROUPS, 3, 3>(block, target, stride);
            } else if block.nonzero & self.outside_4x4 == 0 {
                self.block::<GROUPS, 4, 4>(block, target, stride);
            } else if block.nonzero & self.outside_8x4 == 0 {
                self.block::<GROUPS, 8, 4>(block, target, stride);
            } else {
                self.block::<GROUPS, 8, 8>(block, target, stride);
            }
        }
    }

    #[inline(always)]
    fn flat<const GROUPS: usize>(&self, block: &Block, target: &mut [u8], stride: usize) {
        let level = f32::from(block.values[0]) * self.quantisers[0][0].as_array()[0] / 8.0;
        let samples = [to_samples(f32x4::splat(level)); GROUPS];
        for y in 0..self.height {
            target[y * stride..][..GROUPS * 4].copy_from_slice(samples.as_flattened());
        }
    }

    /// Two matrix products over the first `COLUMNS` and `ROWS` of coefficients.
    #[inline(always)]
    fn block<const GROUPS: usize, const COLUMNS: usize, const ROWS: usize>(
        &self,
        block: &Block,
        target: &mut [u8],
        stride: usize,
    ) {
        let mut lines = [[f32x4::ZERO; GROUPS]; ROWS];
        for (v, line) in lines.iter_mut().enumerate() {
            for half in 0..COLUMNS.div_ceil(4) {
                let quantised = i32x4::from_array(std::array::from_fn(|u| {
                    block.values[v * 8 + half * 4 + u].into()
                }));
                let values = f32x4::from_i32x4(quantised) * self.quantisers[v][half];
                for (value, weights) in values
                    .to_array()
                    .into_iter()
                    .zip(&self.across[half * 4..COLUMNS])
                {
                    for (sum, weight) in line.iter_mut().zip(weights) {
                        *sum += f32x4::splat(value) * *weight;
                    }
                }
            }
        }
        for (y, weights) in self.down[..self.height].iter().enumerate() {
            let samples: [[u8; 4]; GROUPS] = std::array::from_fn(|group| {
                let first = lines[0][group] * weights[0];
                to_samples((1..ROWS).fold(first, |sum, v| sum + lines[v][group] * weights[v]))
            });
            target[y * stride..][..GROUPS * 4].copy_from_slice(samples.as_flattened());
        }
    }
}

#[inline(always)]
fn to_samples(levels: f32x4) -> [u8; 4] {
    let rounded = round_small(levels) + i32x4::splat(128);
    let words = narrow_saturating(rounded, rounded);
    cast::<u8x16, i32x4>(u8x16::narrow_i16x8(words, words)).as_array()[0].to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_sample(block: &Block, quantisers: &[u16; 64], at: [usize; 2], size: [usize; 2]) -> u8 {
        let mut level = 128.0;
        for v in 0..size[1].min(8) {
            for u in 0..size[0].min(8) {
                let value = f32::from(block.values[v * 8 + u]) * f32::from(quantisers[v * 8 + u]);
                level += value * basis(u, at[0], size[0]) * basis(v, at[1], size[1]);
            }
        }
        level.round() as u8
    }

    #[test]
    fn agrees_with_the_definition_at_every_size() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = [0; 2].map(|_| random.usize(1..=8) * random.usize(1..=4));
            let quantisers = std::array::from_fn(|_| random.u16(1..12));
            let reach = random.usize(1..=8);
            let block = Block::new(std::array::from_fn(|n| {
                if n % 8 < reach && n / 8 < reach {
                    random.i16(-20..20)
                } else {
                    0
                }
            }));
            let stride = size[0] + LINE_SLACK;
            let mut plane = vec![0; stride * size[1]];
            Idct::new(&quantisers, size[0], size[1]).row(&[block], &mut plane, stride);
            for (x, y) in (0..size[0]).flat_map(|x| (0..size[1]).map(move |y| (x, y))) {
                let expected = plain_sample(&block, &quantisers, [x, y], size);
                assert!(
                    plane[y * stride + x].abs_diff(expected) <= 1,
                    "{size:?} at {x},{y}"
                );
            }
        }
    }
}
