//! Conversions between lane widths, spelled so that each is an instruction or two in simd128.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u8x16};

/// The low and high eight bytes, zero-extended.
#[inline(always)]
pub fn widen_bytes(bytes: u8x16) -> [i16x8; 2] {
    [
        cast(bytes.interleave_low(u8x16::ZERO)),
        cast(bytes.interleave_high(u8x16::ZERO)),
    ]
}

#[inline(always)]
pub fn narrow_saturating(low: i32x4, high: i32x4) -> i16x8 {
    i16x8::from_i32x8_saturate(cast([low, high]))
}

/// Rounds values below 2^22 in size. Adding 1.5 * 2^23 leaves the integer in the low mantissa
/// bits, and costs a fraction of simd128's saturating conversion.
#[inline(always)]
pub fn round_small(values: f32x4) -> i32x4 {
    let bias = f32x4::splat(12_582_912.0);
    cast::<f32x4, i32x4>(values + bias) - cast::<f32x4, i32x4>(bias)
}
