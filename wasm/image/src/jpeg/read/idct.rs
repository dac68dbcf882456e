//! The inverse DCT, to any number of samples per block.
//!
//! Fewer than eight samples use only as many frequencies, which shrinks the picture while it is
//! decoded and filters it first. More than eight enlarge subsampled chroma. So every component
//! comes out at the same size, and there is no separate upsampling step.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16};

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
    /// The AC coefficients that reach the output, and lie outside the corner of each size.
    outside: [u64; 9],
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
            outside: from_fn(|side| used & !corner(side, side)),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Draws `blocks` side by side into `plane`, whose lines are `stride` apart.
    pub fn row(&self, blocks: &[Block], plane: &mut [u8], stride: usize) {
        match (self.width, self.height) {
            // With a constant height, a block is drawn without a loop.
            (..=4, 1) => self.row_of::<1>(1, blocks, plane, stride),
            (..=4, 2) => self.row_of::<1>(2, blocks, plane, stride),
            (..=4, 3) => self.row_of::<1>(3, blocks, plane, stride),
            (..=4, 4) => self.row_of::<1>(4, blocks, plane, stride),
            (..=4, height) => self.row_of::<1>(height, blocks, plane, stride),
            (5..=8, height) => self.row_of::<2>(height, blocks, plane, stride),
            (9..=16, height) => self.row_of::<4>(height, blocks, plane, stride),
            (_, height) => self.row_of::<8>(height, blocks, plane, stride),
        }
    }

    #[inline(always)]
    fn row_of<const GROUPS: usize>(
        &self,
        height: usize,
        blocks: &[Block],
        plane: &mut [u8],
        stride: usize,
    ) {
        for (index, block) in blocks.iter().enumerate() {
            let target = &mut plane[index * self.width..];
            let fits = |side: usize| block.nonzero & self.outside[side] == 0;
            // The smallest blocks are drawn sooner than a wrong guess at a branch is undone.
            if GROUPS == 1 && height <= 3 && self.width <= 3 {
                self.block::<GROUPS, 3>(height, block, target, stride);
            } else if GROUPS == 1 && height <= 4 {
                self.block::<GROUPS, 4>(height, block, target, stride);
            } else if fits(1) {
                self.flat::<GROUPS>(block, target, stride);
            } else if fits(3) {
                self.block::<GROUPS, 3>(height, block, target, stride);
            } else if fits(4) {
                self.block::<GROUPS, 4>(height, block, target, stride);
            } else if fits(6) {
                self.block::<GROUPS, 6>(height, block, target, stride);
            } else {
                self.block::<GROUPS, 8>(height, block, target, stride);
            }
        }
    }

    #[inline(always)]
    fn flat<const GROUPS: usize>(&self, block: &Block, target: &mut [u8], stride: usize) {
        let level = f32::from(block.values[0]) * self.quantisers[0][0].as_array()[0] / 8.0;
        for y in 0..self.height {
            store([f32x4::splat(level); GROUPS], &mut target[y * stride..]);
        }
    }

    /// Two matrix products over the first `SIDE` columns and rows of coefficients.
    #[inline(always)]
    fn block<const GROUPS: usize, const SIDE: usize>(
        &self,
        height: usize,
        block: &Block,
        target: &mut [u8],
        stride: usize,
    ) {
        let rows: &[[i16; 8]] = block.values.as_chunks().0;
        let mut lines = [[f32x4::ZERO; GROUPS]; SIDE];
        for (v, line) in lines.iter_mut().enumerate() {
            let [low, high]: [i32x4; 2] = cast(i32x8::from_i16x8(i16x8::from_array(rows[v])));
            let values: [f32; 8] = cast([
                f32x4::from_i32x4(low) * self.quantisers[v][0],
                f32x4::from_i32x4(high) * self.quantisers[v][1],
            ]);
            for (group, sum) in line.iter_mut().enumerate() {
                let term = |u: usize| f32x4::splat(values[u]) * self.across[u][group];
                *sum = (1..SIDE).fold(term(0), |sum, u| sum + term(u));
            }
        }
        for (y, weights) in self.down[..height].iter().enumerate() {
            let mut levels = [f32x4::ZERO; GROUPS];
            for (group, level) in levels.iter_mut().enumerate() {
                let term = |v: usize| lines[v][group] * weights[v];
                *level = (1..SIDE).fold(term(0), |sum, v| sum + term(v));
            }
            store(levels, &mut target[y * stride..]);
        }
    }
}

/// Writes whole groups of eight samples, so up to four more than it is given.
#[inline(always)]
fn store<const GROUPS: usize>(levels: [f32x4; GROUPS], target: &mut [u8]) {
    let rounded = levels.map(|levels| round_small(levels) + i32x4::splat(128));
    let target = target[..GROUPS.div_ceil(2) * 8].as_chunks_mut::<8>().0;
    for (pair, samples) in rounded.chunks(2).zip(target) {
        let words = narrow_saturating(pair[0], pair[pair.len() - 1]);
        *samples = cast::<u8x16, [u64; 2]>(u8x16::narrow_i16x8(words, words))[0].to_le_bytes();
    }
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
