//! The AV1 pictures of an AVIF, whose container the host has taken apart.
//!
//! The file is then a series of pieces, each after its length: the ICC profile, and for each
//! frame its tiles of colour and then those of alpha.

use std::io::Read;
use std::rc::Rc;

use rusty_av1d::PlanarImageComponent::{U, V, Y};
use rusty_av1d::pixel::YUVRange;
use rusty_av1d::{Decoder, Picture, PixelLayout, Rav1dError, Settings};

use super::Source;
use super::yuv::{Converter, Format, Matrix, Plane};
use crate::bitmap::{Pixel, Rect};
use crate::colour::{Conversion, Space};
use crate::error::{Error, Result, try_filled};
use crate::file::File;
use crate::rows::{Rows, crop, painted};

#[derive(Clone, Copy)]
pub struct Structure {
    /// The part of the tiles that is shown.
    pub visible: Rect,
    /// Tiles across and down; none for the alpha of an opaque picture.
    pub colour_grid: (usize, usize),
    pub alpha_grid: (usize, usize),
    /// Larger tiles than the container promised are refused before they take any memory.
    pub max_tile_area: u32,
    pub premultiplied: bool,
    /// The container's description, which overrides that of the AV1 data.
    pub colours: Option<Colours>,
}

/// As H.273 numbers them.
#[derive(Clone, Copy)]
pub struct Colours {
    pub primaries: u8,
    pub matrix: u8,
    pub full_range: bool,
}

impl Source {
    pub fn avif(mut file: File, structure: Structure) -> Result<Self> {
        let profile = next_piece(&mut file)?;
        let to_srgb = match structure.colours {
            Some(colours) if profile.is_empty() => Conversion::from_primaries(colours.primaries),
            _ => Conversion::new(Space::Rgb, &profile),
        };
        let [mut colour, mut alpha] = [None, None];
        Ok(Self::new(to_srgb, move || {
            let mut read = |decoder: &mut Option<Decoder>, grid| {
                let decoder = match decoder {
                    Some(decoder) => decoder,
                    None => decoder.insert(start_decoder(structure.max_tile_area)?),
                };
                Mosaic::decode(decoder, &mut file, grid, structure.visible).map(Rc::new)
            };
            let colour = read(&mut colour, structure.colour_grid)?;
            let alpha = (structure.alpha_grid.0 > 0)
                .then(|| read(&mut alpha, structure.alpha_grid))
                .transpose()?;
            Ok(Box::new(move || frame(&colour, alpha.as_ref(), structure)))
        }))
    }
}

fn next_piece(file: &mut File) -> Result<Vec<u8>> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let mut piece = try_filled(0, u32::from_le_bytes(length) as usize)?;
    file.read_exact(&mut piece)?;
    Ok(piece)
}

fn failure(error: Rav1dError) -> Error {
    match error {
        Rav1dError::OutOfMemory => Error::OutOfMemory,
        Rav1dError::OutOfRange => wrong_size(),
        _ => Error::corrupt("the AV1 data is damaged"),
    }
}

fn wrong_size() -> Error {
    Error::corrupt("the AV1 data is not of the size that the header states")
}

fn start_decoder(max_area: u32) -> Result<Decoder> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_all_layers(false);
    settings.set_frame_size_limit(max_area);
    // Synthetic grain takes a second copy of the picture, and would not survive shrinking.
    settings.set_apply_grain(false);
    Decoder::with_settings(&settings).map_err(failure)
}

fn decode_sample(decoder: &mut Decoder, sample: Vec<u8>) -> Result<Picture> {
    if sample.is_empty() {
        return Err(Error::corrupt("a frame is empty"));
    }
    decoder
        .send_data(sample.into(), None, None, None)
        .map_err(failure)?;
    let mut last = Err(Rav1dError::TryAgain);
    loop {
        match decoder.get_picture() {
            Err(Rav1dError::TryAgain) => return last.map_err(failure),
            picture => last = Ok(picture.map_err(failure)?),
        }
    }
}

/// Tiles of one size and format, row by row.
struct Mosaic {
    tiles: Vec<Picture>,
    columns: usize,
    tile_size: (usize, usize),
}

impl Mosaic {
    fn decode(
        decoder: &mut Decoder,
        file: &mut File,
        (columns, rows): (usize, usize),
        visible: Rect,
    ) -> Result<Self> {
        let tiles: Vec<_> = (0..columns * rows)
            .map(|_| decode_sample(decoder, next_piece(file)?))
            .collect::<Result<_>>()?;
        let shape = |tile: &Picture| {
            (
                tile.width() as usize,
                tile.height() as usize,
                tile.bit_depth(),
                tile.pixel_layout(),
            )
        };
        let first @ (width, height, ..) = shape(&tiles[0]);
        let covers = columns * width >= visible.x + visible.width
            && rows * height >= visible.y + visible.height;
        if !covers || tiles.iter().any(|tile| shape(tile) != first) {
            return Err(wrong_size());
        }
        Ok(Self {
            tiles,
            columns,
            tile_size: (width, height),
        })
    }

    fn rows(self: Rc<Self>, colours: Option<Colours>, visible: Rect) -> Result<Rows> {
        let (first, (width, height)) = (&self.tiles[0], self.tile_size);
        let layout = first.pixel_layout();
        let components: &[_] = if layout == PixelLayout::I400 {
            &[Y]
        } else {
            &[Y, U, V]
        };
        let mut converter = Converter::new(Format {
            size: self.tile_size,
            depth: first.bit_depth(),
            halved: [layout != PixelLayout::I444, layout == PixelLayout::I420],
            matrix: match colours.map_or_else(
                || first.matrix_coefficients() as u8,
                |colours| colours.matrix,
            ) {
                _ if layout == PixelLayout::I400 => Matrix::BT601,
                0 => Matrix::Identity,
                1 => Matrix::YCbCr(0.2126, 0.0722),
                8 => Matrix::YCgCo,
                9 | 10 => Matrix::YCbCr(0.2627, 0.0593),
                _ => Matrix::BT601,
            },
            full_range: colours.map_or(first.color_range() == YUVRange::Full, |colours| {
                colours.full_range
            }),
        });
        let size = (visible.x + visible.width, visible.y + visible.height);
        let rows = painted(size, false, move |y, row| {
            for (tile, pixels) in self.tiles[y / height * self.columns..]
                .iter()
                .zip(row.chunks_mut(width))
            {
                let plane = |&component| Plane {
                    bytes: tile.plane(component),
                    stride: tile.stride(component) as usize,
                };
                converter.colours(
                    &components.iter().map(plane).collect::<Vec<_>>(),
                    y % height,
                    pixels,
                );
            }
            Ok(())
        });
        crop(rows, visible)
    }
}

fn frame(colour: &Rc<Mosaic>, alpha: Option<&Rc<Mosaic>>, structure: Structure) -> Result<Rows> {
    let mut colour = Rc::clone(colour).rows(structure.colours, structure.visible)?;
    let Some(alpha) = alpha else {
        return Ok(colour);
    };
    let mut alpha = Rc::clone(alpha).rows(None, structure.visible)?;
    Ok(painted(colour.size(), true, move |_, row| {
        let sources = colour.next_row()?.iter().zip(alpha.next_row()?);
        for (pixel, (&[red, green, blue, _], &[alpha, ..])) in row.iter_mut().zip(sources) {
            *pixel = [red, green, blue, alpha];
        }
        if structure.premultiplied {
            row.iter_mut().for_each(unpremultiply);
        }
        Ok(())
    }))
}

fn unpremultiply(pixel: &mut Pixel) {
    let alpha = u32::from(pixel[3]).max(1);
    for value in &mut pixel[..3] {
        *value = ((u32::from(*value) * 255 + alpha / 2) / alpha).min(255) as u8;
    }
}
