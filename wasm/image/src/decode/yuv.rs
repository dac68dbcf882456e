//! From the planes of a video codec to pixels, a row at a time.

use std::rc::Rc;

use crate::bitmap::Pixel;
use crate::colour::hdr::ToneMap;

/// Interpolated samples are this many times their value: 4 for each direction.
const SAMPLE_SCALE: i32 = 16;
const FRACTION_BITS: u32 = 20;

#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Matrix {
    /// The planes are green, blue and red.
    Identity,
    YCgCo,
    /// With the weights of red and blue in the luma.
    YCbCr(f64, f64),
}

impl Matrix {
    pub const BT601: Self = Self::YCbCr(0.299, 0.114);

    /// The one that H.273 numbers so. Code 12 takes its weights from the `primaries`.
    pub fn from_code(code: u8, primaries: u8) -> Option<Self> {
        Some(match (code, primaries) {
            (0, _) => Self::Identity,
            (1, _) | (12, 1 | 2) => Self::YCbCr(0.2126, 0.0722),
            (2 | 5 | 6, _) => Self::BT601,
            (4, _) => Self::YCbCr(0.3, 0.11),
            (7, _) => Self::YCbCr(0.212, 0.087),
            (8, _) => Self::YCgCo,
            (9, _) | (12, 9) => Self::YCbCr(0.2627, 0.0593),
            (12, 12) => Self::YCbCr(0.229, 0.0793),
            _ => return None,
        })
    }

    /// How much of each plane is in red, green and blue.
    fn weights(self) -> [[f64; 3]; 3] {
        match self {
            Self::Identity => [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            Self::YCgCo => [[1.0, -1.0, 1.0], [1.0, 1.0, 0.0], [1.0, -1.0, -1.0]],
            Self::YCbCr(red, blue) => {
                let (to_red, to_blue, green) =
                    (2.0 - 2.0 * red, 2.0 - 2.0 * blue, 1.0 - red - blue);
                [
                    [1.0, 0.0, to_red],
                    [1.0, -blue * to_blue / green, -red * to_red / green],
                    [1.0, to_blue, 0.0],
                ]
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Format {
    pub size: (usize, usize),
    pub depth: usize,
    /// 1, or 2 for little-endian samples.
    pub sample_bytes: usize,
    /// Whether chroma has half the resolution, across and down.
    pub halved: [bool; 2],
    pub matrix: Matrix,
    pub full_range: bool,
}

impl Format {
    /// The sample of a plane that stands for zero, and the number of steps that make one.
    fn levels(&self, plane: usize) -> (i32, i32) {
        let (chroma, shift) = (plane > 0 && self.matrix != Matrix::Identity, self.depth - 8);
        match (self.full_range, chroma) {
            (true, false) => (0, (256 << shift) - 1),
            (true, true) => (128 << shift, (256 << shift) - 1),
            (false, false) => (16 << shift, 219 << shift),
            (false, true) => (128 << shift, 224 << shift),
        }
    }
}

pub struct Converter {
    format: Format,
    /// For red, green and blue, in fixed point.
    weights: [[i32; 3]; 3],
    /// The current row of each plane, at full resolution and less its zero.
    lines: [Vec<i32>; 3],
    half_line: Vec<i32>,
    tone_map: Option<Rc<ToneMap>>,
}

impl Converter {
    pub fn new(format: Format, tone_map: Option<Rc<ToneMap>>) -> Self {
        let unit = f64::from(255 << FRACTION_BITS) / f64::from(SAMPLE_SCALE);
        let weights = format.matrix.weights().map(|weights| {
            [0, 1, 2].map(|plane| {
                (weights[plane] * unit / f64::from(format.levels(plane).1)).round() as i32
            })
        });
        let half = format.size.0.div_ceil(2);
        Self {
            format,
            weights,
            tone_map,
            lines: [0; 3].map(|_| vec![0; 2 * half]),
            half_line: vec![0; half + 2],
        }
    }

    /// Fills `pixels` from the left of row `y`, opaque. A grey picture has only its first plane.
    pub fn colours(&mut self, planes: &[Plane], y: usize, pixels: &mut [Pixel]) {
        for (index, plane) in planes.iter().enumerate() {
            self.load(index, *plane, y);
        }
        let ([first, second, third], weights) = (&self.lines, self.weights);
        let samples = pixels.iter_mut().zip(first.iter().zip(second).zip(third));
        let mix = |((first, second), third): ((&i32, &i32), &i32)| {
            weights.map(|[a, b, c]| a * first + b * second + c * third)
        };
        if let Some(tone_map) = &self.tone_map {
            for (pixel, samples) in samples {
                let [red, green, blue] = mix(samples)
                    .map(|sum| (((sum >> 8) * 257) >> (FRACTION_BITS - 8)).clamp(0, 0xffff) as u16);
                *pixel = tone_map.apply([red, green, blue, u16::MAX]);
            }
            return;
        }
        for (pixel, samples) in samples {
            let [red, green, blue] = mix(samples)
                .map(|sum| ((sum + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS).clamp(0, 255));
            *pixel = (red | green << 8 | blue << 16 | 255 << 24).to_le_bytes();
        }
    }

    /// Chroma is enlarged bilinearly: three parts of the nearest sample to one of the next.
    fn load(&mut self, index: usize, plane: Plane, y: usize) {
        let Format {
            size: (width, height),
            sample_bytes,
            halved,
            ..
        } = self.format;
        let [across, down] = halved.map(|halved| halved && index > 0);
        let (near, far) = match (down, y % 2) {
            (false, _) => (y, y),
            (true, 0) => (y / 2, (y / 2).saturating_sub(1)),
            (true, _) => (y / 2, (y / 2 + 1).min((height - 1) / 2)),
        };
        let [near, far] = [near, far].map(|y| &plane.bytes[y * plane.stride..]);
        let zero = 4 * self.format.levels(index).0;
        let line = &mut self.lines[index];
        if !across {
            return blend_rows(near, far, sample_bytes, &mut line[..width], |sum| {
                4 * (sum - zero)
            });
        }
        let (half, count) = (&mut self.half_line, width.div_ceil(2));
        blend_rows(near, far, sample_bytes, &mut half[1..=count], |sum| {
            sum - zero
        });
        (half[0], half[count + 1]) = (half[1], half[count]);
        let neighbours = half.iter().zip(&half[1..]).zip(&half[2..]);
        for (pair, ((left, middle), right)) in line.as_chunks_mut().0.iter_mut().zip(neighbours) {
            *pair = [3 * middle + left, 3 * middle + right];
        }
    }
}

#[inline(always)]
fn blend_rows(
    near: &[u8],
    far: &[u8],
    sample_bytes: usize,
    line: &mut [i32],
    finish: impl Fn(i32) -> i32,
) {
    if sample_bytes == 1 {
        for (sum, (near, far)) in line.iter_mut().zip(near.iter().zip(far)) {
            *sum = finish(3 * i32::from(*near) + i32::from(*far));
        }
    } else {
        let [near, far] = [near, far].map(|row| {
            row.as_chunks()
                .0
                .iter()
                .map(|bytes| i32::from(u16::from_le_bytes(*bytes)))
        });
        for (sum, (near, far)) in line.iter_mut().zip(near.zip(far)) {
            *sum = finish(3 * near + far);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_equations_in_every_layout() {
        let mut random = fastrand::Rng::with_seed(10);
        for _ in 0..300 {
            let size = (random.usize(1..20), random.usize(1..6));
            let (depth, full_range) = (random.choice([8usize, 10, 12]).unwrap(), random.bool());
            let halved = random
                .choice([[false; 2], [true, false], [true; 2]])
                .unwrap();
            let samples = [0; 3].map(|_| [0; 120].map(|_| random.u16(..1 << depth)));
            let step = depth.div_ceil(8);
            let bytes = samples.map(|plane| {
                plane
                    .map(|sample| sample.to_le_bytes()[..step].to_vec())
                    .concat()
            });
            let planes = bytes.each_ref().map(|bytes| Plane {
                bytes,
                stride: 20 * step,
            });
            let mut converter = Converter::new(
                Format {
                    size,
                    depth,
                    sample_bytes: step,
                    halved,
                    matrix: Matrix::BT601,
                    full_range,
                },
                None,
            );
            let (x, y) = (random.usize(..size.0), random.usize(..size.1));
            let mut row = vec![[0; 4]; size.0];
            converter.colours(&planes, y, &mut row);

            let taps = |at: usize, length: usize, halved: bool| {
                let place = if halved {
                    (at as f64 / 2.0 - 0.25).clamp(0.0, ((length - 1) / 2) as f64)
                } else {
                    at as f64
                };
                [
                    (place as usize, 1.0 - place.fract()),
                    (place.ceil() as usize, place.fract()),
                ]
            };
            let [luma, blue, red] = [0, 1, 2].map(|plane| {
                let rows = taps(y, size.1, plane > 0 && halved[1]);
                let columns = taps(x, size.0, plane > 0 && halved[0]);
                let terms = rows.map(|(y, a)| {
                    columns.map(|(x, b)| a * b * f64::from(samples[plane][20 * y + x]))
                });
                terms.as_flattened().iter().sum::<f64>() / f64::from(1 << (depth - 8))
            });
            let top = 256.0 - 1.0 / f64::from(1 << (depth - 8));
            let (luma, span) = if full_range {
                (luma / top, top)
            } else {
                ((luma - 16.0) / 219.0, 224.0)
            };
            let (blue, red) = ((blue - 128.0) / span, (red - 128.0) / span);
            let plain = [
                luma + 1.402 * red,
                luma - 0.344_136 * blue - 0.714_136 * red,
                luma + 1.772 * blue,
                1.0,
            ];
            for (fast, plain) in row[x].iter().zip(plain) {
                assert!((f64::from(*fast) - (255.0 * plain).clamp(0.0, 255.0)).abs() < 0.6);
            }
        }
    }
}
