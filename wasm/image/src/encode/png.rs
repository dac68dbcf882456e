//! PNG, in the smallest colour type that holds the picture.

use std::io::Write;

use png::{BitDepth, ColorType, Encoder, Filter};

use super::palette::{self, Indexed};
use crate::bitmap::Bitmap;
use crate::error::{Error, Result};
use crate::rows::{Rows, rows_of};

/// Bytes of compressed data in each chunk.
const CHUNK_SIZE: usize = 1 << 16;

/// With `reduce`, a picture of more than 256 colours is dithered down to that many.
pub fn encode(bitmap: Bitmap, reduce: bool, file: &mut dyn Write) -> Result<()> {
    let (grey, opaque) = (bitmap.is_grey(), bitmap.is_opaque());
    let indexed = match palette::exact(&bitmap)? {
        None if reduce => {
            let mut indexed = palette::approximate(&bitmap)?;
            if opaque {
                indexed.palette.pop();
            }
            Some(indexed)
        }
        // Shades of grey compress better as themselves, which filters can predict.
        exact => exact.filter(|exact| !(grey && opaque && exact.palette.len() > 16)),
    };
    match indexed {
        Some(indexed) => write_indexed(&indexed, bitmap.width, file),
        None => encode_rows(rows_of(bitmap), grey, file),
    }
}

/// `pack` appends the samples of each row in turn.
fn write_rows(
    encoder: Encoder<&mut dyn Write>,
    height: usize,
    mut pack: impl FnMut(usize, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut writer = encoder.write_header().map_err(Error::encoding)?;
    let mut stream = writer
        .stream_writer_with_size(CHUNK_SIZE)
        .map_err(Error::encoding)?;
    let mut packed = Vec::new();
    for y in 0..height {
        packed.clear();
        pack(y, &mut packed)?;
        stream.write_all(&packed).map_err(Error::encoding)?;
    }
    stream
        .finish()
        .and_then(|()| writer.finish())
        .map_err(Error::encoding)
}

/// With no palette, which takes a look at the whole picture.
pub fn encode_rows(mut rows: Rows, grey: bool, file: &mut dyn Write) -> Result<()> {
    let (colour_type, channels): (_, &[usize]) = match (grey, rows.has_alpha()) {
        (true, false) => (ColorType::Grayscale, &[0]),
        (true, true) => (ColorType::GrayscaleAlpha, &[0, 3]),
        (false, false) => (ColorType::Rgb, &[0, 1, 2]),
        (false, true) => (ColorType::Rgba, &[0, 1, 2, 3]),
    };
    let (width, height) = rows.size();
    let mut encoder = Encoder::new(file, width as u32, height as u32);
    encoder.set_color(colour_type);
    write_rows(encoder, height, |_, packed| {
        for pixel in rows.next_row()? {
            packed.extend(channels.iter().map(|&channel| pixel[channel]));
        }
        Ok(())
    })
}

fn write_indexed(indexed: &Indexed, width: usize, file: &mut dyn Write) -> Result<()> {
    let Indexed { palette, indices } = indexed;
    let height = indices.len() / width;
    let mut encoder = Encoder::new(file, width as u32, height as u32);
    let depth = match palette.len() {
        ..=2 => BitDepth::One,
        3..=4 => BitDepth::Two,
        5..=16 => BitDepth::Four,
        _ => BitDepth::Eight,
    };
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_filter(Filter::NoFilter);
    encoder.set_palette(
        palette
            .iter()
            .flat_map(|entry| &entry[..3])
            .copied()
            .collect::<Vec<_>>(),
    );
    if let Some(last) = palette.iter().rposition(|entry| entry[3] != 255) {
        encoder.set_trns(
            palette[..=last]
                .iter()
                .map(|entry| entry[3])
                .collect::<Vec<_>>(),
        );
    }
    let bits = depth as usize;
    write_rows(encoder, height, |y, packed| {
        let row = &indices[y * width..][..width];
        packed.extend(row.chunks(8 / bits).map(|group| {
            (1..)
                .zip(group)
                .fold(0, |byte, (place, index)| byte | index << (8 - place * bits))
        }));
        Ok(())
    })
}
