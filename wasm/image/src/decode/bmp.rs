//! The pixels of a BMP. Rows are read where they lie, so only a run-length coded file is held whole.

use std::io::Read;
use std::rc::Rc;

use super::{Source, packed_sample, still};
use crate::bitmap::{Bitmap, Pixel};
use crate::colour::Space;
use crate::error::Result;
use crate::file::File;
use crate::rows::painted;

const BLACK: Pixel = [0, 0, 0, 255];

type Palette = [Pixel; 256];

impl Source {
    /// `formats/bmp.ts` writes the layout.
    pub fn bmp(file: File, mut layout: File) -> Result<Self> {
        let [width, height, top_down, bits, has_runs, start, entry_size] = layout.words()?;
        let masks: [usize; 4] = layout.words()?;
        let entries = file.part(layout.words()?).to_vec()?;
        let mut palette = [BLACK; 256];
        for (colour, entry) in palette.iter_mut().zip(entries.chunks_exact(entry_size)) {
            *colour = [entry[2], entry[1], entry[0], 255];
        }
        let line_of = move |y: usize| if top_down != 0 { y } else { height - 1 - y };
        if has_runs != 0 {
            let mut bitmap = Bitmap::filled(width, height, BLACK)?;
            read_runs(
                file.at(start as u64).buffered(),
                bits,
                &palette,
                &mut bitmap,
                line_of,
            )?;
            let bitmap = Rc::new(bitmap);
            return Ok(Self::new(Space::Rgb, move || Ok(still(Rc::clone(&bitmap)))));
        }
        let length = (width * bits).div_ceil(8);
        Ok(Self::streamed(Space::Rgb, move || {
            let (file, mut line) = (file.clone(), vec![0; length]);
            Ok(painted((width, height), masks[3] != 0, move |y, row| {
                let offset = start + line_of(y) * length.next_multiple_of(4);
                file.at(offset as u64).read_exact(&mut line)?;
                unpack(&line, bits, &palette, masks, row);
                Ok(())
            }))
        }))
    }
}

fn unpack(line: &[u8], bits: usize, palette: &Palette, masks: [usize; 4], row: &mut [Pixel]) {
    for (x, pixel) in row.iter_mut().enumerate() {
        *pixel = match bits {
            ..=8 => palette[usize::from(packed_sample(line, x, bits))],
            24 => [line[3 * x + 2], line[3 * x + 1], line[3 * x], 255],
            _ => {
                let bytes = &line[x * bits / 8..][..bits / 8];
                let word = bytes
                    .iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte));
                std::array::from_fn(|channel| match masks[channel] as u64 {
                    0 => BLACK[channel],
                    mask => (((word & mask) * 255 + mask / 2) / mask) as u8,
                })
            }
        };
    }
}

/// Pixels that the data skips stay black, as in Chromium.
fn read_runs(
    mut data: impl Read,
    bits: usize,
    palette: &Palette,
    bitmap: &mut Bitmap,
    line_of: impl Fn(usize) -> usize,
) -> Result<()> {
    let (mut x, mut y) = (0, 0);
    let (mut pair, mut packed) = ([0; 2], [0; 256]);
    while y < bitmap.height {
        data.read_exact(&mut pair)?;
        let count = match pair.map(usize::from) {
            [0, 0] => {
                (x, y) = (0, y + 1);
                continue;
            }
            [0, 1] => break,
            [0, 2] => {
                data.read_exact(&mut pair)?;
                (x, y) = (
                    (x + usize::from(pair[0])).min(bitmap.width),
                    y + usize::from(pair[1]),
                );
                continue;
            }
            [0, count] => {
                data.read_exact(&mut packed[..(count * bits).div_ceil(16) * 2])?;
                count
            }
            [count, _] => {
                packed[..count].fill(pair[1]);
                count
            }
        };
        for (index, pixel) in bitmap.row_mut(line_of(y))[x..]
            .iter_mut()
            .take(count)
            .enumerate()
        {
            *pixel = palette[usize::from(packed_sample(&packed, index, bits))];
            x += 1;
        }
    }
    Ok(())
}
