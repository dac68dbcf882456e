//! From planes of samples to pixels, sixteen at a time.

use bytemuck::cast;
use wide::{i16x8, u8x16};

use super::coefficients::Model;
use crate::bitmap::Pixel;
use crate::simd::widen_bytes;

/// Red, green and blue by JFIF's equations, in fixed point with six fractional bits.
#[inline(always)]
fn to_rgb(luma: i16x8, blue: i16x8, red: i16x8) -> [i16x8; 3] {
    let base = (luma << 6) + i16x8::splat(32);
    let [blue, red] = [blue, red].map(|chroma| (chroma - i16x8::splat(128)) << 7);
    let times = |chroma: i16x8, factor: f32| {
        chroma.mul_scale_round(i16x8::splat((factor * 16384.0) as i16))
    };
    [
        (base + times(red, 1.402)) >> 6,
        (base - times(blue, 0.344_136) - times(red, 0.714_136)) >> 6,
        (base + times(blue, 1.772)) >> 6,
    ]
}

#[inline(always)]
fn ycbcr_to_rgb(luma: u8x16, blue: u8x16, red: u8x16) -> [u8x16; 3] {
    let (luma, blue, red) = (widen_bytes(luma), widen_bytes(blue), widen_bytes(red));
    let (low, high) = (
        to_rgb(luma[0], blue[0], red[0]),
        to_rgb(luma[1], blue[1], red[1]),
    );
    std::array::from_fn(|channel| u8x16::narrow_i16x8(low[channel], high[channel]))
}

#[inline(always)]
fn weave([a, b, c, d]: [u8x16; 4]) -> [Pixel; 16] {
    let pairs =
        |x: u8x16, y: u8x16| cast::<_, [i16x8; 2]>([x.interleave_low(y), x.interleave_high(y)]);
    let (first, second) = (pairs(a, b), pairs(c, d));
    cast([
        first[0].interleave_low(second[0]),
        first[0].interleave_high(second[0]),
        first[1].interleave_low(second[1]),
        first[1].interleave_high(second[1]),
    ])
}

/// Fills `pixels` from a line of each component. CMYK comes out as amounts of ink.
pub fn interleave(model: Model, lines: [&[[u8; 16]]; 4], pixels: &mut [[Pixel; 16]]) {
    let opaque = u8x16::splat(255);
    for (index, group) in pixels.iter_mut().enumerate() {
        let plane = |component: usize| u8x16::from_array(lines[component][index]);
        *group = weave(match model {
            Model::Grey => [plane(0), plane(0), plane(0), opaque],
            Model::Rgb => [plane(0), plane(1), plane(2), opaque],
            // Adobe stores the absence of each ink, and every other writer follows.
            Model::Cmyk => [!plane(0), !plane(1), !plane(2), !plane(3)],
            Model::YCbCr | Model::Ycck => {
                let [a, b, c] = ycbcr_to_rgb(plane(0), plane(1), plane(2));
                [
                    a,
                    b,
                    c,
                    if model == Model::Ycck {
                        !plane(3)
                    } else {
                        opaque
                    },
                ]
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_jfif_equations() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let planes: [[[u8; 16]; 1]; 4] =
                std::array::from_fn(|_| [random.u128(..).to_le_bytes()]);
            let mut pixels = [[[0; 4]; 16]];
            interleave(
                Model::YCbCr,
                planes.each_ref().map(|plane| &plane[..]),
                &mut pixels,
            );
            for (x, pixel) in pixels[0].iter().enumerate() {
                let [luma, blue, red, _] = planes.map(|plane| f32::from(plane[0][x]));
                let (blue, red) = (blue - 128.0, red - 128.0);
                let green = luma - 0.344_136 * blue - 0.714_136 * red;
                let plain = [luma + 1.402 * red, green, luma + 1.772 * blue, 255.0];
                for (fast, plain) in pixel.iter().zip(plain) {
                    assert!((f32::from(*fast) - plain.clamp(0.0, 255.0)).abs() < 0.55);
                }
            }
        }
    }
}
