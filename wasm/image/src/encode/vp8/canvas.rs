use std::array::from_fn;

use bytemuck::cast;
use wide::u8x16;

use super::blocks::{Samples, predict_plain};

/// The samples as the decoder will have them, for one row of macroblocks. The line above it and
/// the column to its left are at index 0, and hold what the decoder assumes outside the picture.
pub struct Canvas {
    samples: Vec<u8>,
    stride: usize,
    side: usize,
    has_above: bool,
}

impl Canvas {
    pub fn new(macroblocks: usize, side: usize) -> Self {
        let stride = 1 + macroblocks * side + 4;
        let mut samples = vec![129; (1 + side) * stride];
        samples[..stride].fill(127);
        Self {
            samples,
            stride,
            side,
            has_above: false,
        }
    }

    pub fn advance(&mut self) {
        self.samples.copy_within(self.side * self.stride.., 0);
        let last = self.samples[self.stride - 5];
        self.samples[self.stride - 4..self.stride].fill(last);
        self.has_above = true;
    }

    #[inline(always)]
    pub fn above(&self, x: usize, y: usize) -> [u8; 4] {
        *self.samples[y * self.stride + x + 1..]
            .first_chunk()
            .expect("the canvas is padded")
    }

    #[inline(always)]
    pub fn corner(&self, x: usize, y: usize) -> u8 {
        self.samples[y * self.stride + x]
    }

    #[inline(always)]
    pub fn left(&self, x: usize, y: usize) -> [u8; 4] {
        from_fn(|row| self.samples[(y + 1 + row) * self.stride + x])
    }

    #[inline(always)]
    pub fn put(&mut self, x: usize, y: usize, [upper, lower]: Samples) {
        let rows: [[u8; 4]; 4] = cast(u8x16::narrow_i16x8(upper, lower));
        for (row, samples) in rows.iter().enumerate() {
            self.samples[(y + 1 + row) * self.stride + x + 1..][..4].copy_from_slice(samples);
        }
    }

    /// Predicts any subblock, in any mode, of the macroblock at `x`, which has `N` of them a side.
    pub fn predictor<const N: usize>(&self, x: usize) -> impl Fn(usize, usize) -> Samples + use<N> {
        let above: [_; N] = from_fn(|n| self.above(x + 4 * n, 0));
        let left: [_; N] = from_fn(|n| self.left(x, 4 * n));
        let sides = [(self.has_above, &above), (x > 0, &left)]
            .into_iter()
            .filter(|(is_there, _)| *is_there);
        let (sum, count) = sides
            .flat_map(|(_, side)| side.as_flattened())
            .fold((0, 0), |(sum, count), &sample| {
                (sum + usize::from(sample), count + 1)
            });
        let (mean, corner) = (
            (sum + count / 2).checked_div(count).unwrap_or(128) as u8,
            self.samples[x],
        );
        move |mode, index| predict_plain(mode, above[index % N], left[index / N % N], corner, mean)
    }
}
