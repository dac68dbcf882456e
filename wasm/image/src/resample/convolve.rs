//! The two passes of a separable filter.
//!
//! Both work on `Pair`s, two pixels with their channels interleaved, so that one dot product
//! applies two weights to four channels. The first pass takes neighbours in a row, two rows at
//! once, and leaves neighbours in a column for the second.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u8x16};

use super::filter::{WEIGHT_BITS, Weights};
use crate::bitmap::{Pixel, TRANSPARENT};
use crate::simd::{narrow_saturating, round_small, widen_bytes};

pub type Pair = i16x8;

/// Extra precision between the passes. It also keeps faint premultiplied colours apart.
const EXTRA_BITS: i32 = 6;

#[inline(always)]
fn splat_pair(weights: [i16; 2]) -> i16x8 {
    cast(i32x4::splat(cast(weights)))
}

#[inline(always)]
fn pair_up(pixels: [Pixel; 4], premultiply: bool) -> [Pair; 2] {
    let order = u8x16::from_array([0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15]);
    widen_bytes(cast::<_, u8x16>(pixels).shuffle_zeroing(order)).map(|pair| {
        if !premultiply {
            return pair << EXTRA_BITS;
        }
        let alphas: i16x8 = cast(i32x4::splat(cast::<_, i32x4>(pair).as_array()[3]));
        // alpha / 255 with 15 fractional bits; the alpha lanes themselves are multiplied by one.
        let factors = ((alphas << 7) + (alphas >> 1))
            | i16x8::from_array([0, 0, 0, 0, 0, 0, i16::MAX, i16::MAX]);
        (pair << EXTRA_BITS).mul_scale_round(factors)
    })
}

/// Fills `pairs`, which has room for `row` rounded up to four pixels.
pub fn load_row(row: &[Pixel], premultiply: bool, pairs: &mut [[Pair; 2]]) {
    let (groups, rest) = row.as_chunks();
    for (group, pairs) in groups.iter().zip(&mut *pairs) {
        *pairs = pair_up(*group, premultiply);
    }
    if !rest.is_empty() {
        let padded = std::array::from_fn(|n| rest.get(n).copied().unwrap_or(TRANSPARENT));
        pairs[groups.len()] = pair_up(padded, premultiply);
    }
}

pub fn filter_across(upper: &[Pair], lower: &[Pair], weights: &Weights, output: &mut [Pair]) {
    // With a constant, the inner loop is unrolled. A JPEG shrunk on load mostly needs one of these.
    match weights.pairs {
        6 => filter_pairs(6, [upper, lower], weights, output),
        7 => filter_pairs(7, [upper, lower], weights, output),
        8 => filter_pairs(8, [upper, lower], weights, output),
        pairs => filter_pairs(pairs, [upper, lower], weights, output),
    }
}

#[inline(always)]
fn filter_pairs(
    pairs: usize,
    [upper, lower]: [&[Pair]; 2],
    weights: &Weights,
    output: &mut [Pair],
) {
    let each = weights
        .starts
        .iter()
        .zip(weights.values.chunks_exact(pairs));
    for ((&start, weights), output) in each.zip(output) {
        let mut sums = [i32x4::splat(1 << (WEIGHT_BITS - 1)); 2];
        let (upper, lower) = (
            &upper[start..][..weights.len()],
            &lower[start..][..weights.len()],
        );
        for ((weight, upper), lower) in weights.iter().zip(upper).zip(lower) {
            let weight = splat_pair(*weight);
            sums = [sums[0] + upper.dot(weight), sums[1] + lower.dot(weight)];
        }
        let [upper, lower] = sums.map(|sum| sum >> WEIGHT_BITS);
        *output = narrow_saturating(upper.interleave_low(lower), upper.interleave_high(lower));
    }
}

#[inline(always)]
fn unpremultiply(sum: i32x4) -> i32x4 {
    const ONE: f32 = (1 << (WEIGHT_BITS + EXTRA_BITS)) as f32;
    let values = f32x4::from_i32x4(sum);
    let alpha = values.as_array()[3];
    let scale = if alpha < ONE / 2.0 {
        0.0
    } else {
        255.0 / alpha
    };
    round_small(values * f32x4::from_array([scale, scale, scale, 1.0 / ONE]))
}

/// Makes one row of output from `rows` of the first pass, four pixels at a time.
pub fn filter_down(
    rows: &[(&[[Pair; 4]], [i16; 2])],
    premultiplied: bool,
    output: &mut [[Pixel; 4]],
) {
    const SHIFT: i32 = WEIGHT_BITS + EXTRA_BITS;
    for (x, output) in output.iter_mut().enumerate() {
        let mut sums = [i32x4::ZERO; 4];
        for (row, weight) in rows {
            let (pairs, weight) = (&row[x], splat_pair(*weight));
            sums = std::array::from_fn(|n| sums[n] + pairs[n].dot(weight));
        }
        let [a, b, c, d] = if premultiplied {
            sums.map(unpremultiply)
        } else {
            sums.map(|sum| (sum + i32x4::splat(1 << (SHIFT - 1))) >> SHIFT)
        };
        *output = cast(u8x16::narrow_i16x8(
            narrow_saturating(a, b),
            narrow_saturating(c, d),
        ));
    }
}
