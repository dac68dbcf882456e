//! The pictures of an AVIF or a HEIC, whose container the host has read. Only one row of a grid's
//! tiles is decoded at a time.

mod av1;
mod hevc;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::yuv::{Converter, Format, Matrix, Plane};
use super::{Source, unpremultiply};
use crate::bitmap::Rect;
use crate::colour::Space;
use crate::colour::hdr::ToneMap;
use crate::error::{Error, Result};
use crate::file::File;
use crate::rows::{Rows, crop, painted};

thread_local! {
    /// Stays set if a codec panics.
    pub static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// As H.273 numbers them.
#[derive(Clone, Copy)]
struct Colours {
    primaries: u8,
    transfer: u8,
    matrix: u8,
    full_range: bool,
}

const UNSPECIFIED: u8 = 2;

#[derive(PartialEq)]
struct Shape {
    size: (usize, usize),
    depth: usize,
    sample_bytes: usize,
    /// Whether chroma has half the resolution, across and down; nothing if there is none.
    halved: Option<[bool; 2]>,
}

trait Tile {
    fn shape(&self) -> Shape;
    fn colours(&self) -> Colours;
    fn plane(&self, index: usize) -> Plane<'_>;
    fn has_full_range_as_alpha(&self) -> bool;
}

/// Decodes a sample, given its parameter sets and its data.
type Codec = Box<dyn FnMut(Vec<Vec<u8>>, Vec<u8>) -> Result<Box<dyn Tile>>>;

fn wrong_size() -> Error {
    Error::corrupt("the coded picture is not of the size that the header states")
}

/// The colour or the alpha of every frame.
struct Channel {
    file: File,
    codec: Codec,
    grid: (usize, usize),
    tile_size: (usize, usize),
    /// Where each one's parameter sets and data lie: frame by frame, and within each row by row.
    samples: Vec<[Vec<[usize; 2]>; 2]>,
    /// The row of tiles that is at hand, counted through all frames.
    band: Option<usize>,
    tiles: Vec<Box<dyn Tile>>,
}

impl Channel {
    fn read(file: &File, layout: &mut File) -> Result<Rc<RefCell<Self>>> {
        let [columns, rows, width, height, max_area, count] = layout.words()?;
        let codec = match layout.words()? {
            [0, operating_point, layer] => av1::start(max_area, operating_point, layer)?,
            [length_size, ..] => hevc::start(max_area, length_size),
        };
        let samples = (0..count).map(|_| Ok([layout.parts()?, layout.parts()?]));
        let mut channel = Self {
            file: file.clone(),
            codec,
            grid: (columns, rows),
            tile_size: (width, height),
            samples: samples.collect::<Result<_>>()?,
            band: None,
            tiles: Vec::new(),
        };
        channel.load(0)?;
        Ok(Rc::new(RefCell::new(channel)))
    }

    fn load(&mut self, band: usize) -> Result<()> {
        if self.band == Some(band) {
            return Ok(());
        }
        let mut shape = self.tiles.first().map(|tile| tile.shape());
        self.tiles.clear();
        let samples = self.samples.chunks(self.grid.0).nth(band);
        for sample in samples.ok_or_else(|| Error::corrupt("a frame is missing"))? {
            let [sets, data] = sample.each_ref().map(|parts| {
                parts
                    .iter()
                    .map(|part| self.file.part(*part).to_vec())
                    .collect::<Result<Vec<_>>>()
            });
            let data = data?
                .into_iter()
                .reduce(|first, second| [first, second].concat());
            let data = data.filter(|data| !data.is_empty());
            let (sets, data) = (
                sets?,
                data.ok_or_else(|| Error::corrupt("a frame is empty"))?,
            );
            IS_DECODING.set(true);
            let tile = (self.codec)(sets, data);
            IS_DECODING.set(false);
            let tile = tile?;
            // HEVC pads an odd side.
            let fits = |coded: usize, stated: usize| coded == stated || coded == stated + 1;
            let (width, height) = tile.shape().size;
            if !fits(width, self.tile_size.0)
                || !fits(height, self.tile_size.1)
                || *shape.get_or_insert(tile.shape()) != tile.shape()
            {
                return Err(wrong_size());
            }
            self.tiles.push(tile);
        }
        self.band = Some(band);
        Ok(())
    }
}

/// What the samples of a channel mean. Alpha is read as grey.
#[derive(Clone)]
struct Meaning {
    matrix: Option<Matrix>,
    full_range: bool,
    tone_map: Option<Rc<ToneMap>>,
}

fn rows(
    channel: &Rc<RefCell<Channel>>,
    frame: usize,
    meaning: &Meaning,
    visible: Rect,
) -> Result<Rows> {
    let shape = channel.borrow().tiles[0].shape();
    let colour = meaning.matrix.zip(shape.halved);
    let (matrix, halved) = colour.unwrap_or((Matrix::BT601, [false; 2]));
    let format = Format {
        size: shape.size,
        depth: shape.depth,
        sample_bytes: shape.sample_bytes,
        halved,
        matrix,
        full_range: meaning.full_range,
    };
    let mut converter = Converter::new(format, meaning.tone_map.clone());
    let channel = Rc::clone(channel);
    let size = (visible.x + visible.width, visible.y + visible.height);
    let rows = painted(size, false, move |y, row| {
        let mut channel = channel.borrow_mut();
        let ((width, height), bands) = (channel.tile_size, channel.grid.1);
        channel.load(frame * bands + y / height)?;
        for (tile, pixels) in channel.tiles.iter().zip(row.chunks_mut(width)) {
            if colour.is_some() {
                converter.colours(
                    &[0, 1, 2].map(|index| tile.plane(index)),
                    y % height,
                    pixels,
                );
            } else {
                converter.colours(&[tile.plane(0)], y % height, pixels);
            }
        }
        Ok(())
    });
    crop(rows, visible)
}

fn with_alpha(mut colour: Rows, mut alpha: Rows, premultiplied: bool) -> Rows {
    painted(colour.size(), true, move |_, row| {
        let sources = colour.next_row()?.iter().zip(alpha.next_row()?);
        for (pixel, (&[red, green, blue, _], &[alpha, ..])) in row.iter_mut().zip(sources) {
            *pixel = [red, green, blue, alpha];
        }
        if premultiplied {
            row.iter_mut().for_each(unpremultiply);
        }
        Ok(())
    })
}

impl Source {
    /// `formats/heif/read.ts` writes the layout.
    pub fn heif(file: File, mut layout: File) -> Result<Self> {
        let [x, y, width, height, has_alpha, premultiplied, peak] = layout.words()?;
        let [is_described, primaries, transfer, matrix, full_range] =
            layout.words()?.map(|word| word as u8);
        let visible = Rect {
            x,
            y,
            width,
            height,
        };
        let colour = Channel::read(&file, &mut layout)?;
        let alpha = (has_alpha != 0)
            .then(|| Channel::read(&file, &mut layout))
            .transpose()?;

        // The container's description overrides that of the coded data.
        let colours = match is_described {
            0 => colour.borrow().tiles[0].colours(),
            _ => Colours {
                primaries,
                transfer,
                matrix,
                full_range: full_range != 0,
            },
        };
        let matrix = Matrix::from_code(colours.matrix, colours.primaries);
        let meaning = Meaning {
            matrix: Some(matrix.ok_or(Error::Unsupported("this matrix from YUV to RGB"))?),
            full_range: colours.full_range,
            tone_map: ToneMap::new(colours.transfer.into(), peak),
        };
        let mut frames = 0..;
        Ok(Self::new(Space::Video(colours.primaries), move || {
            let (frame, colour, alpha, meaning) = (
                frames.next().unwrap_or(0),
                Rc::clone(&colour),
                alpha.clone(),
                meaning.clone(),
            );
            Ok(Box::new(move || {
                let colour = rows(&colour, frame, &meaning, visible)?;
                let Some(alpha) = &alpha else {
                    return Ok(colour);
                };
                let full_range = alpha.borrow().tiles[0].has_full_range_as_alpha();
                let grey = Meaning {
                    matrix: None,
                    full_range,
                    tone_map: None,
                };
                Ok(with_alpha(
                    colour,
                    rows(alpha, frame, &grey, visible)?,
                    premultiplied != 0,
                ))
            }))
        }))
    }
}
