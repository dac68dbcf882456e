//! PNG, in the smallest colour type that holds the picture.

use std::io::Write;

use png::{BitDepth, ColorType, Encoder, Filter};

use super::palette::{self, Indexed};
use crate::bitmap::Bitmap;
use crate::error::{Error, Result};

/// Bytes of compressed data in each chunk.
const CHUNK_SIZE: usize = 1 << 16;

/// With `reduce`, a picture of more than 256 colours is dithered down to that many.
pub fn encode(bitmap: &Bitmap, reduce: bool) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = Encoder::new(&mut file, bitmap.width as u32, bitmap.height as u32);
    let (grey, opaque) = (bitmap.is_grey(), bitmap.is_opaque());
    let indexed = match palette::exact(bitmap)? {
        None if reduce => {
            let mut indexed = palette::approximate(bitmap)?;
            if opaque {
                indexed.palette.pop();
            }
            Some(indexed)
        }
        // Shades of grey compress better as themselves, which filters can predict.
        exact => exact.filter(|exact| !(grey && opaque && exact.palette.len() > 16)),
    };
    match indexed {
        Some(indexed) => write_indexed(encoder, &indexed, bitmap.width)?,
        None => write_direct(encoder, bitmap, grey, opaque)?,
    }
    Ok(file)
}

fn write_rows<T>(
    encoder: Encoder<&mut Vec<u8>>,
    rows: std::slice::Chunks<T>,
    pack: impl Fn(&[T], &mut Vec<u8>),
) -> Result<()> {
    let mut writer = encoder.write_header().map_err(Error::encoding)?;
    let mut stream = writer
        .stream_writer_with_size(CHUNK_SIZE)
        .map_err(Error::encoding)?;
    let mut packed = Vec::new();
    for row in rows {
        packed.clear();
        pack(row, &mut packed);
        stream.write_all(&packed).map_err(Error::encoding)?;
    }
    stream
        .finish()
        .and_then(|()| writer.finish())
        .map_err(Error::encoding)
}

fn write_direct(
    mut encoder: Encoder<&mut Vec<u8>>,
    bitmap: &Bitmap,
    grey: bool,
    opaque: bool,
) -> Result<()> {
    let (colour_type, channels): (_, &[usize]) = match (grey, opaque) {
        (true, true) => (ColorType::Grayscale, &[0]),
        (true, false) => (ColorType::GrayscaleAlpha, &[0, 3]),
        (false, true) => (ColorType::Rgb, &[0, 1, 2]),
        (false, false) => (ColorType::Rgba, &[0, 1, 2, 3]),
    };
    encoder.set_color(colour_type);
    write_rows(
        encoder,
        bitmap.pixels.chunks(bitmap.width),
        |row, packed| {
            for pixel in row {
                packed.extend(channels.iter().map(|&channel| pixel[channel]));
            }
        },
    )
}

fn write_indexed(
    mut encoder: Encoder<&mut Vec<u8>>,
    indexed: &Indexed,
    width: usize,
) -> Result<()> {
    let Indexed { palette, indices } = indexed;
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
    write_rows(encoder, indices.chunks(width), |row, packed| {
        packed.extend(row.chunks(8 / bits).map(|group| {
            (1..)
                .zip(group)
                .fold(0, |byte, (place, index)| byte | index << (8 - place * bits))
        }));
    })
}
