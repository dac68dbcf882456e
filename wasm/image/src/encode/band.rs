//! From pixels to the planes of a video codec, a band of rows at a time.

use crate::bitmap::Pixel;
use crate::error::{Result, try_filled};
use crate::rows::Rows;

pub const ALPHA: usize = 3;

/// The planes are BT.601's luma, blue and red, then alpha. Past the picture, its edge repeats.
pub struct Band {
    planes: [Vec<i16>; 4],
    stride: usize,
    lines: usize,
    /// Whether chroma has half the resolution, both ways.
    halved: bool,
    /// The weights of red, green and blue in each plane, then its offset, in 16-bit fixed point.
    matrix: [[i32; 4]; 3],
    pair: [Vec<Pixel>; 2],
    /// Whether any pixel so far is less than opaque.
    pub is_translucent: bool,
}

#[inline(always)]
fn channels(pixel: Pixel) -> [i32; 4] {
    // Shifts of one word vectorise, where loads of single bytes would not.
    let word = i32::from_le_bytes(pixel);
    [0, 8, 16, 24].map(|shift| word >> shift & 255)
}

/// `colour` is the sum of `1 << extra_bits` pixels.
#[inline(always)]
fn mix([a, b, c, offset]: [i32; 4], [red, green, blue, _]: [i32; 4], extra_bits: u32) -> i16 {
    ((a * red + b * green + c * blue + (offset << extra_bits)) >> (16 + extra_bits)).min(255) as i16
}

/// Four times the mean of four pixels. Those that cannot be seen must not tint the others.
fn weighted_sum(pixels: [Pixel; 4]) -> [i32; 4] {
    let weighted = |channel: usize| {
        pixels
            .iter()
            .map(|p| i32::from(p[channel]) * i32::from(p[3]))
            .sum::<i32>()
    };
    let total = pixels.iter().map(|p| i32::from(p[3])).sum::<i32>().max(1);
    std::array::from_fn(|channel| 4 * weighted(channel) / total)
}

impl Band {
    pub fn new(width: usize, lines: usize, halved: bool, full_range: bool) -> Result<Self> {
        let stride = width.next_multiple_of(16);
        let (black, luma, chroma) = if full_range {
            (0.0, 1.0, 1.0)
        } else {
            (16.0, 219.0 / 255.0, 224.0 / 255.0)
        };
        let row = |[a, b, c]: [f64; 3], scale: f64, offset: f64| {
            [a * scale, b * scale, c * scale, offset + 0.5]
                .map(|weight| (65536.0 * weight).round() as i32)
        };
        let plane = || try_filled(255, stride * lines);
        Ok(Self {
            planes: [plane()?, plane()?, plane()?, plane()?],
            stride,
            lines,
            halved,
            matrix: [
                row([0.299, 0.587, 0.114], luma, black),
                row([-0.168_736, -0.331_264, 0.5], chroma, 128.0),
                row([0.5, -0.418_688, -0.081_312], chroma, 128.0),
            ],
            pair: [0; 2].map(|_| vec![[0; 4]; stride]),
            is_translucent: false,
        })
    }

    /// A row of a plane, from column `x` on.
    #[inline(always)]
    pub fn line(&self, plane: usize, x: usize, y: usize) -> &[i16] {
        &self.planes[plane][y * self.stride + x..]
    }

    /// Takes the next lines, of which `left` remain.
    pub fn load(&mut self, rows: &mut Rows, left: usize) -> Result<()> {
        for y in 0..self.lines.min(left.next_multiple_of(16)) {
            let [even, odd] = &mut self.pair;
            let (pixels, last) = if y % 2 == 0 { (even, odd) } else { (odd, even) };
            if y < left {
                let row = rows.next_row()?;
                pixels[..row.len()].copy_from_slice(row);
                pixels[row.len()..].fill(row[row.len() - 1]);
            } else {
                pixels.copy_from_slice(last);
            }
            if rows.has_alpha() {
                let alphas = &mut self.planes[ALPHA][y * self.stride..];
                for (alpha, pixel) in alphas.iter_mut().zip(&mut *pixels) {
                    *alpha = pixel[3].into();
                    // What cannot be seen should cost nothing.
                    *pixel = if pixel[3] == 0 { [0; 4] } else { *pixel };
                }
                self.is_translucent |= !crate::bitmap::is_opaque(pixels);
            }
            for (plane, weights) in self
                .planes
                .iter_mut()
                .zip(self.matrix)
                .take(if self.halved { 1 } else { 3 })
            {
                for (sample, pixel) in plane[y * self.stride..].iter_mut().zip(&*pixels) {
                    *sample = mix(weights, channels(*pixel), 0);
                }
            }
            if self.halved && y % 2 == 1 {
                match self.is_translucent {
                    true => self.halve_chroma(y / 2, weighted_sum),
                    false => self.halve_chroma(y / 2, |pixels| {
                        let [a, b, c, d] = pixels.map(channels);
                        std::array::from_fn(|n| a[n] + b[n] + c[n] + d[n])
                    }),
                }
            }
        }
        Ok(())
    }

    fn halve_chroma(&mut self, y: usize, sum: impl Fn([Pixel; 4]) -> [i32; 4]) {
        let [upper, lower] = self.pair.each_ref().map(|row| row.as_chunks::<2>().0);
        let [_, blue, red, _] = self
            .planes
            .each_mut()
            .map(|plane| &mut plane[y * self.stride..]);
        let [_, to_blue, to_red] = self.matrix;
        for ((blue, red), (&[a, b], &[c, d])) in
            blue.iter_mut().zip(red).zip(upper.iter().zip(lower))
        {
            let colour = sum([a, b, c, d]);
            (*blue, *red) = (mix(to_blue, colour, 2), mix(to_red, colour, 2));
        }
    }

    /// The sums of the squares and the product of the slopes across and down, in 8 by 8 samples.
    pub fn slopes(&self, plane: usize, x: usize, y: usize) -> [i32; 3] {
        use wide::{i16x8, i32x4};
        let row = |y| {
            *self
                .line(plane, x, y)
                .first_chunk::<8>()
                .expect("the band is padded")
        };
        let mut sums = [i32x4::ZERO; 3];
        let shifted =
            |[_, b, c, d, e, f, g, h]: [i16; 8]| i16x8::from_array([b, c, d, e, f, g, h, h]);
        let inside = i16x8::from_array([-1, -1, -1, -1, -1, -1, -1, 0]);
        for y in y..y + 7 {
            let (upper, lower) = (row(y), row(y + 1));
            let (falling, rising) = (
                shifted(lower) - i16x8::from_array(upper),
                shifted(upper) - i16x8::from_array(lower),
            );
            let (across, down) = ((falling + rising) & inside, (falling - rising) & inside);
            sums = [
                sums[0] + across.dot(across),
                sums[1] + down.dot(down),
                sums[2] + across.dot(down),
            ];
        }
        sums.map(i32x4::reduce_add)
    }
}
