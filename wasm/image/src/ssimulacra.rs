//! SSIMULACRA 2, Jon Sneyers's measure of how like its original a picture looks: 100 is the same,
//! and 70 is high quality. Libraries that match its reference to the bit take several times as
//! long in WebAssembly. This comes within a fraction of a point.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i32x4};

use crate::bitmap::Bitmap;
use crate::error::{Result, try_with_capacity};

/// For X, Y and B, each at six scales: the mean, then the 4-norm, of three kinds of error.
#[rustfmt::skip]
const WEIGHTS: [[f32; 6]; 18] = [
    [0.0, 0.00073766, 0.0, 0.0, 0.00077935, 0.0],
    [0.0, 0.00043712, 0.0, 1.1042, 0.00066285, 0.00015232],
    [0.0, 0.0016406, 0.0, 1.8422, 11.441, 0.0],
    [0.00079891, 0.00017682, 0.0, 1.8788, 10.949, 0.0],
    [0.00072893, 0.96779, 0.0, 0.00014003, 0.99818, 0.0003195],
    [0.0004551, 0.0, 0.0, 0.0013649, 0.0, 0.0],
    [0.0, 0.0, 0.0, 7.4669, 0.0, 17.446],
    [0.00062356, 0.0, 0.0, 6.6837, 0.00037724, 1.0279],
    [225.21, 0.0, 0.0, 19.213, 0.0011402, 0.0012378],
    [176.39, 0.0, 0.0, 24.433, 0.28521, 0.00044854],
    [0.0, 0.0, 0.0, 34.779, 44.836, 0.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [0.0, 0.00086806, 0.0, 0.0, 0.0, 0.0],
    [0.0, 0.00053132, 0.0, 0.00016534, 0.0, 0.0],
    [0.0, 0.0, 0.0, 0.00041792, 0.0017291, 0.0],
    [0.0020827, 0.0, 0.0, 8.827, 23.192, 0.0],
    [95.108, 0.9864, 0.98344, 0.0012286, 171.27, 0.98079],
    [0.0, 0.0, 0.0, 0.00051301, 0.0, 0.00010854],
];
/// A Gaussian with a deviation of 1.5, from its middle out.
const KERNEL: [f32; 5] = [0.264_621, 0.212_929, 0.109_335, 0.036_011, 0.009_414];
/// What red, green and blue light give each kind of cone.
const CONES: [[f32; 4]; 3] = [
    [0.3, 0.23, 0.243_422_69, 0.0],
    [0.622, 0.692, 0.204_767_44, 0.0],
    [0.078, 0.078, 0.551_809_87, 0.0],
];
const BIAS: f32 = 0.003_793_073;

/// What the cones take in, pixel by pixel.
struct Light {
    width: usize,
    height: usize,
    pixels: Vec<f32x4>,
}

fn cube_root(values: f32x4) -> f32x4 {
    let third_of_exponent = (f32x4::from_i32x4(cast(values)) * (1.0 / 3.0)).round_int();
    (0..2).fold(
        cast(third_of_exponent + i32x4::splat(0x2a51_37a0)),
        |root: f32x4, _| {
            let cube = root * root * root;
            root * (cube + values + values) / (cube + cube + values)
        },
    )
}

impl Light {
    fn new(width: usize, height: usize, at: impl Fn(usize, usize) -> f32x4) -> Result<Self> {
        let mut pixels = try_with_capacity(width * height)?;
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| at(x, y))));
        Ok(Self {
            width,
            height,
            pixels,
        })
    }

    fn of(bitmap: &Bitmap) -> Result<Self> {
        let linear: [f32; 256] = from_fn(|level| match level as f32 / 255.0 {
            signal @ ..0.04045 => signal / 12.92,
            signal => ((signal + 0.055) / 1.055).powf(2.4),
        });
        Self::new(bitmap.width, bitmap.height, |x, y| {
            let shares = CONES.iter().zip(bitmap.pixels[y * bitmap.width + x]);
            shares.fold(f32x4::splat(BIAS), |sum, (&cones, level)| {
                sum + f32x4::from_array(cones) * linear[usize::from(level)]
            })
        })
    }

    fn halved(&self) -> Result<Self> {
        let at = |x: usize, y: usize| {
            self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
        };
        Self::new(self.width.div_ceil(2), self.height.div_ceil(2), |x, y| {
            (at(2 * x, 2 * y)
                + at(2 * x + 1, 2 * y)
                + at(2 * x, 2 * y + 1)
                + at(2 * x + 1, 2 * y + 1))
                * 0.25
        })
    }

    /// In JPEG XL's colour space, moved and scaled to lie between 0 and 1.
    fn into_xyb(mut self) -> Self {
        let black = BIAS.cbrt();
        for pixel in &mut self.pixels {
            let [long, medium, short, _] = (cube_root(*pixel) - black).to_array();
            let luma = (long + medium) / 2.0;
            *pixel = f32x4::from_array([
                7.0 * (long - medium) + 0.42,
                luma + 0.01,
                short - luma + 0.55,
                0.0,
            ]);
        }
        self
    }
}

#[inline(always)]
fn blur(at: impl Fn(usize) -> f32x4) -> f32x4 {
    (1..5).fold(at(4) * KERNEL[0], |sum, n| {
        sum + (at(4 - n) + at(4 + n)) * KERNEL[n]
    })
}

/// The errors of one channel at one scale, in the order of its weights.
fn errors(original: &Light, copy: &Light, channel: usize) -> [f32; 6] {
    let (width, height) = (original.width, original.height);
    let pairs = |y: usize| {
        let [a, b] = [original, copy].map(|light| {
            light.pixels[y * width..][..width]
                .iter()
                .map(|pixel| pixel.as_array()[channel])
        });
        a.zip(b)
    };
    // Each vector has both values, their squares' sum and their product. Outside, all are zero.
    let mut line = vec![f32x4::ZERO; width + 8];
    let mut lines: [_; 9] = from_fn(|_| vec![f32x4::ZERO; width]);
    let (mut sums, mut fourths) = (f32x4::ZERO, f32x4::ZERO);
    for y in 0..height + 4 {
        lines.rotate_left(1);
        if y < height {
            for (moments, (a, b)) in line[4..].iter_mut().zip(pairs(y)) {
                *moments = f32x4::from_array([a, b, a * a + b * b, a * b]);
            }
            lines[8]
                .iter_mut()
                .zip(line.windows(9))
                .for_each(|(blurred, around)| *blurred = blur(|n| around[n]));
        } else {
            lines[8].fill(f32x4::ZERO);
        }
        let Some(middle) = y.checked_sub(4) else {
            continue;
        };
        let lines = lines.each_ref().map(|line| &line[..width]);
        for (x, (a, b)) in (0..width).zip(pairs(middle)) {
            let [mean_a, mean_b, squares, product] = blur(|n| lines[n][x]).to_array();
            let likeness = (1.0 - (mean_a - mean_b).powi(2))
                * (2.0 * (product - mean_a * mean_b) + 0.0009)
                / (squares - mean_a * mean_a - mean_b * mean_b + 0.0009);
            let sharper = (1.0 + (b - mean_b).abs()) / (1.0 + (a - mean_a).abs()) - 1.0;
            let errors =
                f32x4::from_array([1.0 - likeness, sharper, -sharper, 0.0]).fast_max(f32x4::ZERO);
            // Without the small term, most powers would be subnormal, and slow.
            let square = errors * errors + 1e-15;
            (sums, fourths) = (sums + errors, fourths + square * square);
        }
    }
    let [means, fourths] = [sums, fourths].map(|sum| sum / (width * height) as f32);
    let norms = [means, fourths.sqrt().sqrt()];
    from_fn(|n| norms[n / 3].as_array()[n % 3])
}

/// Of two opaque pictures of one size.
pub fn score(original: &Bitmap, copy: &Bitmap) -> Result<f32> {
    let mut pair = [Light::of(original)?, Light::of(copy)?];
    let mut scales = Vec::new();
    loop {
        let (halves, is_last) = (
            [pair[0].halved()?, pair[1].halved()?],
            pair[0].width.min(pair[0].height) < 8,
        );
        let [original, copy] = std::mem::replace(&mut pair, halves).map(Light::into_xyb);
        scales.push([0, 1, 2].map(|channel| errors(&original, &copy, channel)));
        if is_last || scales.len() == 6 {
            break;
        }
    }
    let errors = (0..3).flat_map(|channel| scales.iter().flat_map(move |scale| scale[channel]));
    let sum = 0.956_238_26
        * errors
            .zip(WEIGHTS.as_flattened())
            .map(|(error, weight)| error * weight)
            .sum::<f32>();
    let bent = sum * (2.326_765_6 + sum * (-0.020_884_52 + sum * 6.248_497e-5));
    Ok(100.0 - 10.0 * bent.powf(0.627_633_6))
}

#[cfg(test)]
mod tests {
    use fast_ssim2::{PixelDescriptor, PixelSlice, compute_ssimulacra2};

    use super::*;
    use crate::resample::{Filter, refilter};
    use crate::rows::rows_of;

    #[test]
    fn agrees_with_an_exact_implementation() {
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..8 {
            let (size, strength) = (
                (random.usize(20..200), random.usize(20..200)),
                random.i8(2..20),
            );
            let coarse = rows_of(Bitmap::random(&mut random, 20, 20, true));
            let original = refilter(coarse, size, Filter::Scaling)
                .and_then(Bitmap::collect)
                .unwrap();
            let mut copy = original.clone();
            for level in copy.pixels.iter_mut().flat_map(|pixel| &mut pixel[..3]) {
                *level = level.saturating_add_signed(random.i8(-strength..=strength));
            }
            let [a, b] = [&original, &copy].map(|bitmap| {
                PixelSlice::new(
                    bitmap.pixels.as_flattened(),
                    size.0 as u32,
                    size.1 as u32,
                    4 * size.0,
                    PixelDescriptor::RGBX8_SRGB,
                )
                .unwrap()
            });
            let (fast, exact) = (
                score(&original, &copy).unwrap(),
                compute_ssimulacra2(&a, &b).unwrap(),
            );
            assert!((f64::from(fast) - exact).abs() < 0.3, "{fast} for {exact}");
        }
    }
}
