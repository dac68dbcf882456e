//! AV1 stills, written one row of superblocks at a time, so that memory goes with the width alone.
//!
//! Blocks are squares of 8 to 32 with one transform each. Steps are finer in calm superblocks and
//! at low frequencies, where errors show most.

mod chroma;
mod headers;
#[rustfmt::skip]
mod level_tables;
mod levels;
#[rustfmt::skip]
mod mode_tables;
mod network;
mod predict;
mod residual;
mod search;
#[rustfmt::skip]
mod step_tables;
mod symbols;
mod syntax;
mod transform;

use headers::Tiling;
use predict::{Canvas, Edges};
use residual::Steps;
use search::Search;
use step_tables::{AC_STEPS, DC_STEPS};
use syntax::Syntax;

use super::Coded;
use super::band::{ALPHA, Band};
use super::quantise::{MASKING, busyness, nearest, step_for};
use crate::error::{Error, Result};
use crate::rows::Rows;

/// It only picks the default distributions, of which one set is then enough. Each superblock says
/// how far from it its own quantiser is.
const BASE_INDEX: usize = 100;
/// With the matrix, this much of WebP's step gives WebP's fidelity.
const STEP_SHARE: f32 = 0.78;
/// No larger result is served, and much more would exhaust the memory, which is a trap.
const MAX_LENGTH: usize = 30_000_000;
/// Errors in transparency show as a haze around edges, so it is kept nearly exact.
const COARSEST_ALPHA_STEP: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    HalfChroma,
    FullChroma,
    Alpha,
}

#[derive(Clone, Copy)]
struct Settings {
    kind: Kind,
    step: f32,
}

struct Tile {
    left: usize,
    width: usize,
    canvases: Vec<Canvas>,
    syntax: Syntax,
}

impl Tile {
    fn new(left: usize, width: usize, kind: Kind) -> Self {
        let (planes, halved) = (
            if kind == Kind::Alpha { 1 } else { 3 },
            kind == Kind::HalfChroma,
        );
        let canvas = |plane: usize| Canvas::new(width >> usize::from(halved && plane > 0));
        Self {
            left,
            width,
            canvases: (0..planes).map(canvas).collect(),
            syntax: Syntax::new(width, planes, halved),
        }
    }

    fn add(&mut self, band: &Band, height: usize, settings: &Settings) {
        let (is_alpha, halved) = (
            settings.kind == Kind::Alpha,
            settings.kind == Kind::HalfChroma,
        );
        let plane = if is_alpha { ALPHA } else { 0 };
        for (plane, canvas) in self.canvases.iter_mut().enumerate() {
            canvas.advance(height >> usize::from(halved && plane > 0));
        }
        for x in (0..self.width).step_by(64) {
            let (mut slopes, columns) = ([[[0; 3]; 8]; 8], (self.width - x).min(64) / 8);
            let mut busy = 0.0;
            for (row, cells) in slopes.iter_mut().enumerate().take(height / 8) {
                for (column, cell) in cells.iter_mut().enumerate().take(columns) {
                    *cell = band.slopes(plane, self.left + x + 8 * column, 8 * row);
                    busy += busyness(*cell) / (columns * height / 8) as f32;
                }
            }
            let step = settings.step
                * if is_alpha {
                    1.0
                } else {
                    (MASKING * busy).exp2()
                };
            // AV1's steps are in eighths. Index 0 would mean lossless.
            let index = nearest(&AC_STEPS, 8.0 * step).max(1);
            let steps = Steps {
                dc: DC_STEPS[index],
                ac: AC_STEPS[index],
                has_matrix: !is_alpha,
            };
            let mut search = Search {
                band,
                plane,
                left: self.left,
                width: self.width,
                canvases: &mut self.canvases,
                halved,
                steps,
                slopes,
                edges: Edges {
                    above: [0; _],
                    left: [0; _],
                    mean: 0,
                },
                blocks: Vec::new(),
            };
            search.square(x, 0, 64, [true, false]);
            let mut blocks = std::mem::take(&mut search.blocks);
            if !is_alpha {
                blocks.iter_mut().for_each(|block| search.add_chroma(block));
            }
            self.syntax.superblock(x, height, index, &blocks);
        }
    }
}

/// The colour or the alpha of a picture.
struct Stream {
    size: (usize, usize),
    settings: Settings,
    tiling: Tiling,
    /// The row of tiles that is being written, and those before it.
    tiles: Vec<Tile>,
    finished: Vec<Vec<u8>>,
}

impl Stream {
    fn new(size: (usize, usize), kind: Kind, step: f32) -> Self {
        Self {
            size,
            settings: Settings { kind, step },
            tiling: Tiling::new(size),
            tiles: Vec::new(),
            finished: Vec::new(),
        }
    }

    fn length(&self) -> usize {
        let open = self
            .tiles
            .iter()
            .map(|tile| tile.syntax.writer.interval.length());
        open.chain(self.finished.iter().map(Vec::len)).sum()
    }

    fn end_tiles(&mut self) {
        self.finished
            .extend(self.tiles.drain(..).map(|tile| tile.syntax.writer.finish()));
    }

    fn add(&mut self, band: &Band, top: usize) {
        let [width, height] = [self.size.0, self.size.1].map(|side| side.next_multiple_of(8));
        let (tile_width, tile_height) = self.tiling.size;
        if top.is_multiple_of(tile_height) {
            self.end_tiles();
            let tile = |left| Tile::new(left, tile_width.min(width - left), self.settings.kind);
            self.tiles.extend((0..width).step_by(tile_width).map(tile));
        }
        for tile in &mut self.tiles {
            tile.add(band, (height - top).min(64), &self.settings);
        }
    }

    /// The body of its `av1C` box, then its data.
    fn finish(mut self) -> Vec<Vec<u8>> {
        self.end_tiles();
        let last = self.finished.pop();
        let with_size = |tile: Vec<u8>| [(tile.len() as u32 - 1).to_le_bytes().to_vec(), tile];
        let tiles: Vec<_> = self
            .finished
            .into_iter()
            .flat_map(with_size)
            .chain(last)
            .collect();
        let start = [
            headers::configuration(self.size, self.settings.kind),
            headers::sequence(self.size, self.settings.kind),
            headers::frame(
                &self.tiling,
                &self.settings,
                tiles.iter().map(Vec::len).sum(),
            ),
        ];
        start.into_iter().chain(tiles).collect()
    }
}

pub fn encode(mut rows: Rows, quality: f32, full_chroma: bool) -> Result<Coded> {
    let (size, step) = (rows.size(), STEP_SHARE * step_for(quality));
    let mut band = Band::new(size.0, 64, !full_chroma, true)?;
    let mut colour = Stream::new(
        size,
        if full_chroma {
            Kind::FullChroma
        } else {
            Kind::HalfChroma
        },
        step,
    );
    let mut alpha = rows
        .has_alpha()
        .then(|| Stream::new(size, Kind::Alpha, step.min(COARSEST_ALPHA_STEP)));
    for top in (0..size.1).step_by(64) {
        band.load(&mut rows, size.1 - top)?;
        alpha
            .iter_mut()
            .chain([&mut colour])
            .for_each(|stream| stream.add(&band, top));
        if colour.length() + alpha.as_ref().map_or(0, Stream::length) > MAX_LENGTH {
            return Err(Error::OutOfMemory);
        }
    }
    Ok(Coded {
        colour: colour.finish(),
        alpha: alpha
            .filter(|_| band.is_translucent)
            .map(Stream::finish)
            .unwrap_or_default(),
    })
}
