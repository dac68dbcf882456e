//! The pixels of a TIFF. Every strip or tile is read a line at a time, however large it is.

mod compression;

use std::io::Read;
use std::rc::Rc;

use super::{Source, packed_sample, unpremultiply};
use crate::bitmap::Pixel;
use crate::colour::Space;
use crate::error::Result;
use crate::file::File;
use crate::rows::{Rows, painted};

const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const PALETTE: usize = 3;
const CMYK: usize = 5;
const YCBCR: usize = 6;
const PREMULTIPLIED: usize = 1;
const DIFFERENCES: usize = 2;

/// The fields of a directory, with TIFF's own codes. A chunk is a strip or a tile.
struct Tiff {
    file: File,
    size: (usize, usize),
    chunk_size: (usize, usize),
    bits: usize,
    big_endian: bool,
    /// In each chunk.
    samples: usize,
    planes: usize,
    photometric: usize,
    /// The kind of the first extra sample; 0 if there is no alpha.
    alpha: usize,
    compression: usize,
    predictor: usize,
    bits_reversed: bool,
    /// For a picture of one channel, by its sample.
    palette: [Pixel; 256],
    jpeg_tables: Vec<u8>,
    chunks: Vec<[usize; 2]>,
}

impl Source {
    /// `formats/tiff.ts` writes the layout.
    pub fn tiff(file: File, mut layout: File) -> Result<Self> {
        let [width, height, chunk_width, chunk_height, bits, big_endian] = layout.words()?;
        let [
            samples,
            planes,
            photometric,
            alpha,
            compression,
            predictor,
            fill_order,
        ] = layout.words()?;
        let palette = layout
            .words::<256>()?
            .map(|word| (word as u32).to_le_bytes());
        let tiff = Rc::new(Tiff {
            size: (width, height),
            chunk_size: (chunk_width, chunk_height),
            bits,
            big_endian: big_endian != 0,
            samples,
            planes,
            photometric,
            alpha,
            compression,
            predictor,
            bits_reversed: fill_order == 2,
            palette,
            jpeg_tables: file.part(layout.words()?).to_vec()?,
            chunks: layout.parts()?,
            file,
        });
        let space = match photometric {
            WHITE_IS_ZERO | BLACK_IS_ZERO => Space::Grey,
            CMYK => Space::Cmyk,
            _ => Space::Rgb,
        };
        Ok(Self::streamed(space, move || Ok(Rc::clone(&tiff).rows())))
    }
}

impl Tiff {
    fn line_length(&self) -> usize {
        (self.chunk_size.0 * self.samples * self.bits).div_ceil(8)
    }

    fn rows(self: Rc<Self>) -> Rows {
        let (width, height) = self.chunk_size;
        let (across, down) = (self.size.0.div_ceil(width), self.size.1.div_ceil(height));
        let mut line = vec![0; self.line_length()];
        let mut readers = Vec::new();
        painted(self.size, self.alpha != 0, move |y, row| {
            if y % height == 0 {
                readers.clear();
                for index in 0..self.planes * across {
                    let chunk = (index / across * down + y / height) * across + index % across;
                    readers.push(self.open(self.chunks[chunk])?);
                }
            }
            for (plane, readers) in readers.chunks_mut(across).enumerate() {
                for (reader, pixels) in readers.iter_mut().zip(row.chunks_mut(width)) {
                    reader.read_exact(&mut line)?;
                    self.unpack(&mut line, plane * self.samples, pixels);
                }
            }
            self.finish(row);
            Ok(())
        })
    }

    /// Puts the first four samples of each pixel in its channels, from `first` on.
    fn unpack(&self, line: &mut [u8], first: usize, pixels: &mut [Pixel]) {
        let (samples, bits) = (self.samples, self.bits);
        if bits == 16 {
            for index in 0..line.len() / 2 {
                let pairs = line.as_chunks_mut().0;
                let mut value = if self.big_endian {
                    u16::from_be_bytes(pairs[index])
                } else {
                    u16::from_le_bytes(pairs[index])
                };
                if self.predictor == DIFFERENCES && index >= samples {
                    value = value.wrapping_add(u16::from_be_bytes(pairs[index - samples]));
                }
                pairs[index] = value.to_be_bytes();
            }
        } else if self.predictor == DIFFERENCES {
            for index in samples..line.len() {
                line[index] = line[index].wrapping_add(line[index - samples]);
            }
        }
        for (sample, channel) in (first..4).take(samples).enumerate() {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let index = x * samples + sample;
                pixel[channel] = if bits == 16 {
                    line[2 * index]
                } else {
                    packed_sample(line, index, bits)
                };
            }
        }
    }

    fn finish(&self, row: &mut [Pixel]) {
        for pixel in row {
            match self.photometric {
                CMYK => return,
                WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE => {
                    let [red, green, blue, _] = self.palette[usize::from(pixel[0])];
                    *pixel = [red, green, blue, pixel[1]];
                }
                _ => {}
            }
            match self.alpha {
                0 => pixel[3] = 255,
                PREMULTIPLIED => unpremultiply(pixel),
                _ => {}
            }
        }
    }
}
