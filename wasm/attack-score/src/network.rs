//! One hidden layer, in integers, run over a sliding window.
//!
//! The first layer is a sum of the rows of the 3-grams seen, so it is taken once for each block
//! of bytes, and a window is the sum of its blocks. Each kind of attack keeps its worst window.

use std::ops::Range;

use crate::lanes::{LANES, Lanes};
use crate::vocabulary::Rows;

pub const HIDDEN: usize = 32;
/// SQL injection, cross-site scripting and remote code execution, in that order.
pub const KINDS: usize = 3;
pub const BLOCK_BYTES: usize = 8;
pub const WINDOW_BLOCKS: usize = 4;
/// An output of this size is one unit of log-odds.
pub const LOGIT_ONE: i32 = 1 << 14;

const VECTORS: usize = HIDDEN / LANES;
type Sums = [Lanes; VECTORS];

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Row 0 is all zeros. The rows of a window add up to at most 12,288, so no sum overflows.
    pub rows: Vec<[i8; HIDDEN]>,
    pub hidden_bias: [i16; HIDDEN],
    pub output: [[i16; HIDDEN]; KINDS],
    pub output_bias: [i32; KINDS],
}

/// The window that looks most like one kind of attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    pub logit: i32,
    pub last_block: usize,
}

impl Peak {
    pub const NONE: Self = Self {
        logit: i32::MIN,
        last_block: 0,
    };

    /// The bytes of the window, in a text of `length` bytes.
    pub fn bytes(self, length: usize) -> Range<usize> {
        let end = self.last_block + 1;
        end.saturating_sub(WINDOW_BLOCKS) * BLOCK_BYTES..length.min(end * BLOCK_BYTES)
    }
}

/// The block that completes the first window: a short text is one window.
pub fn first_window_end(length: usize) -> usize {
    length.div_ceil(BLOCK_BYTES).clamp(1, WINDOW_BLOCKS) - 1
}

impl Network {
    pub fn peaks(&self, features: &[Rows]) -> [Peak; KINDS] {
        let bias = lanes(&self.hidden_bias);
        let output = self.output.each_ref().map(lanes);
        let first = first_window_end(features.len());

        let mut blocks = [lanes(&[0; HIDDEN]); WINDOW_BLOCKS];
        let mut peaks = [Peak::NONE; KINDS];
        for (last_block, block) in features.chunks(BLOCK_BYTES).enumerate() {
            blocks[last_block % WINDOW_BLOCKS] = self.sum(block.as_flattened());
            if last_block < first {
                continue;
            }
            let mut hidden = bias;
            for (vector, sum) in hidden.iter_mut().enumerate() {
                let window = blocks
                    .iter()
                    .fold(*sum, |sum, block| sum.plus(block[vector]));
                *sum = window.rectified();
            }
            for (kind, peak) in peaks.iter_mut().enumerate() {
                let logit = Lanes::dot(&hidden, &output[kind]).wrapping_add(self.output_bias[kind]);
                if logit > peak.logit {
                    *peak = Peak { logit, last_block };
                }
            }
        }
        peaks
    }

    #[inline(always)]
    fn sum(&self, rows: &[u16]) -> Sums {
        let mut sums = lanes(&[0; HIDDEN]);
        for &row in rows {
            let (weights, _) = self.rows[usize::from(row)].as_chunks();
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = sum.plus(Lanes::widen(weights));
            }
        }
        sums
    }
}

#[inline(always)]
fn lanes(values: &[i16; HIDDEN]) -> Sums {
    let (chunks, _) = values.as_chunks();
    std::array::from_fn(|vector| Lanes::new(chunks[vector]))
}
