//! The full distance, for the hashes that the sieve lets through.

use crate::Hash;
use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16};

/// Dimensions measured between two looks at the limit. Most hashes fail the first look, which
/// spares the rest of their cache lines.
const STRETCH: usize = 48;

/// The squared distance between two hashes, unless it exceeds `limit`.
#[inline]
pub fn within(a: &Hash, b: &Hash, limit: u32) -> Option<u32> {
    let mut total = 0;
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        total += sum_of_squares(a, b);
        if total > limit {
            return None;
        }
    }
    Some(total)
}

#[inline]
fn sum_of_squares(a: &[u8; STRETCH], b: &[u8; STRETCH]) -> u32 {
    let (a, b): ([u8x16; 3], [u8x16; 3]) = (cast(*a), cast(*b));
    let mut sums = i32x4::ZERO;
    for (a, b) in a.into_iter().zip(b) {
        sums += squares(a.saturating_sub(b) | b.saturating_sub(a));
    }
    sums.reduce_add() as u32
}

/// Four numbers that add up to the sum of the squares of `gaps`.
#[inline]
pub fn squares(gaps: u8x16) -> i32x4 {
    let (low, high) = (i16x8::from_u8x16_low(gaps), i16x8::from_u8x16_high(gaps));
    low.dot(low) + high.dot(high)
}
