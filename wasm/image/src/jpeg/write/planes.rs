//! From pixels to the centred YCbCr samples of one MCU row.

use crate::bitmap::Pixel;
use crate::error::Result;
use crate::rows::Rows;

pub struct Planes {
    pub samples: [Vec<f32>; 3],
    pub stride: usize,
    lines: usize,
}

#[inline(always)]
fn to_ycbcr(pixel: Pixel) -> [f32; 3] {
    // Shifts of one word vectorise, where loads of single bytes would not.
    let word = i32::from_le_bytes(pixel);
    let [red, green, blue] = [word & 255, word >> 8 & 255, word >> 16 & 255].map(|v| v as f32);
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    [
        luma - 128.0,
        (blue - luma) * (1.0 / 1.772),
        (red - luma) * (1.0 / 1.402),
    ]
}

impl Planes {
    pub fn new(stride: usize, lines: usize) -> Self {
        Self {
            samples: std::array::from_fn(|_| vec![0.0; stride * lines]),
            stride,
            lines,
        }
    }

    /// Takes the next lines, of which `left` remain. The last row and column repeat past the edges.
    pub fn load(&mut self, rows: &mut Rows, left: usize) -> Result<()> {
        for line in 0..self.lines.min(left) {
            let row = rows.next_row()?;
            let [luma, blue, red] = self
                .samples
                .each_mut()
                .map(|plane| &mut plane[line * self.stride..][..self.stride]);
            for (((pixel, luma), blue), red) in
                row.iter().zip(&mut *luma).zip(&mut *blue).zip(&mut *red)
            {
                [*luma, *blue, *red] = to_ycbcr(*pixel);
            }
            for samples in [luma, blue, red] {
                let edge = samples[row.len() - 1];
                samples[row.len()..].fill(edge);
            }
        }
        for at in (left..self.lines).map(|line| line * self.stride) {
            for plane in &mut self.samples {
                plane.copy_within(at - self.stride..at, at);
            }
        }
        Ok(())
    }

    /// Averages each 2x2 of chroma into the top left quarter of its plane.
    pub fn halve_chroma(&mut self) {
        let stride = self.stride;
        for plane in &mut self.samples[1..] {
            for y in 0..self.lines / 2 {
                for x in 0..stride / 2 {
                    let at = 2 * (y * stride + x);
                    let sum =
                        plane[at] + plane[at + 1] + plane[at + stride] + plane[at + stride + 1];
                    plane[y * stride + x] = sum * 0.25;
                }
            }
        }
    }
}
