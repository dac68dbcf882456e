//! Baseline and progressive JPEG, in memory proportional to the width alone.

mod bits;
mod coefficients;
mod huffman;
mod idct;
mod interleave;
mod markers;
mod scan;
mod segments;
mod sequential;
mod standard_tables;
mod window;

use std::ops::Range;

pub use coefficients::{Coefficients, Model};
use idct::{Idct, LINE_SLACK};
pub use segments::{MAX_SCANS, parse};

use crate::bitmap::{Pixel, TRANSPARENT};
use crate::error::Result;
use crate::rows::RowReader;

/// The samples of one component for the current MCU row.
struct Plane {
    idct: Idct,
    blocks: Range<usize>,
    blocks_across: usize,
    samples: Vec<u8>,
}

pub struct Reader {
    coefficients: Coefficients,
    planes: Vec<Plane>,
    size: (usize, usize),
    stride: usize,
    lines_per_mcu: usize,
    next_line: usize,
    pixels: Vec<[Pixel; 16]>,
}

impl Reader {
    /// Decodes at `eighths / 8` of the full size, rounded up. `eighths` is from 1 to 8.
    pub fn new(coefficients: Coefficients, eighths: usize) -> Self {
        let frame = &coefficients.frame;
        let (across, down) = frame.mcu_blocks();
        let (mcu_width, lines_per_mcu) = (across * eighths, down * eighths);
        let stride = frame.mcus_across() * mcu_width + LINE_SLACK;
        let planes = frame
            .components
            .iter()
            .enumerate()
            .map(|(index, component)| Plane {
                idct: Idct::new(
                    &component.quantisers,
                    mcu_width / component.across,
                    lines_per_mcu / component.down,
                ),
                blocks: frame.blocks_of(index),
                blocks_across: frame.mcus_across() * component.across,
                samples: vec![0; stride * lines_per_mcu],
            });
        let size = (
            (frame.width * eighths).div_ceil(8),
            (frame.height * eighths).div_ceil(8),
        );
        Self {
            planes: planes.collect(),
            coefficients,
            size,
            stride,
            lines_per_mcu,
            next_line: lines_per_mcu,
            pixels: vec![[TRANSPARENT; 16]; size.0.div_ceil(16)],
        }
    }

    fn decode_mcu_row(&mut self) {
        let blocks = self.coefficients.next_row();
        for plane in &mut self.planes {
            let bands = plane.samples.chunks_mut(self.stride * plane.idct.size().1);
            for (row, band) in blocks[plane.blocks.clone()]
                .chunks(plane.blocks_across)
                .zip(bands)
            {
                plane.idct.row(row, band, self.stride);
            }
        }
    }
}

impl RowReader for Reader {
    fn size(&self) -> (usize, usize) {
        self.size
    }

    fn has_alpha(&self) -> bool {
        false
    }

    fn next_row(&mut self) -> Result<&[Pixel]> {
        if self.next_line == self.lines_per_mcu {
            self.decode_mcu_row();
            self.next_line = 0;
        }
        let lines = std::array::from_fn(|component| match self.planes.get(component) {
            Some(plane) => plane.samples[self.next_line * self.stride..].as_chunks().0,
            None => &[],
        });
        interleave::interleave(self.coefficients.model, lines, &mut self.pixels);
        self.next_line += 1;
        Ok(&self.pixels.as_flattened()[..self.size.0])
    }
}
