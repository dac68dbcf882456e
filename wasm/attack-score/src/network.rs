//! One hidden layer, in integers, run over a sliding window.
//!
//! The first layer is a sum of the rows of the 3-grams seen, so the window moves by adding one
//! token's rows and taking away another's. Each kind of attack keeps its worst window.

use std::ops::Range;

use crate::lanes::{LANES, Lanes};
use crate::vocabulary::Rows;

pub const HIDDEN: usize = 32;
/// SQL injection, cross-site scripting and remote code execution, in that order.
pub const KINDS: usize = 3;
pub const WINDOW_TOKENS: usize = 16;
/// An output of this size is one unit of log-odds.
pub const LOGIT_ONE: i32 = 1 << 14;

const VECTORS: usize = HIDDEN / LANES;
type Sums = [Lanes; VECTORS];

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Row 0 is all zeros. The rows of a window add up to at most 18,432, so no sum overflows.
    pub rows: Vec<[i8; HIDDEN]>,
    pub hidden_bias: [i16; HIDDEN],
    pub output: [[i16; HIDDEN]; KINDS],
    pub output_bias: [i32; KINDS],
}

/// The window that looks most like one kind of attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    pub logit: i32,
    pub last_token: usize,
}

impl Peak {
    pub const NONE: Self = Self {
        logit: i32::MIN,
        last_token: 0,
    };
}

/// The tokens of the window that ends at `last_token`.
pub fn window(last_token: usize) -> Range<usize> {
    (last_token + 1).saturating_sub(WINDOW_TOKENS)..last_token + 1
}

impl Network {
    pub fn peaks(&self, features: &[Rows]) -> [Peak; KINDS] {
        let output = self.output.each_ref().map(lanes);
        let mut window = lanes(&self.hidden_bias);
        let mut recent = [lanes(&[0; HIDDEN]); WINDOW_TOKENS];
        let mut peaks = [Peak::NONE; KINDS];
        for (last_token, rows) in features.iter().enumerate() {
            let newest = self.sum(rows);
            let oldest = std::mem::replace(&mut recent[last_token % WINDOW_TOKENS], newest);
            window = std::array::from_fn(|i| window[i].plus(newest[i]).minus(oldest[i]));
            let hidden = window.map(Lanes::rectified);
            for (kind, peak) in peaks.iter_mut().enumerate() {
                let logit = Lanes::dot(&hidden, &output[kind]).wrapping_add(self.output_bias[kind]);
                if logit > peak.logit {
                    *peak = Peak { logit, last_token };
                }
            }
        }
        peaks
    }

    #[inline(always)]
    fn sum(&self, rows: &Rows) -> Sums {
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
