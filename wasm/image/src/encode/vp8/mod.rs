//! Lossy WebP, made one row of macroblocks at a time. Only levels and modes are kept to the end.

mod alpha;
mod blocks;
mod canvas;
mod frame;
mod modes;
mod search;
#[rustfmt::skip]
mod tables;
mod tokens;

use std::array::from_fn;

use alpha::Alpha;
use canvas::Canvas;
use frame::write_frame;
use modes::ModeBits;
use search::{Levels, Luma, Search, Steps};
use tables::{AC_STEPS, DC_STEPS};
use tokens::{Kind, Tokens};

use super::Coded;
use super::band::{ALPHA, Band};
use super::quantise::{MASKING, busyness, nearest, step_for};
use crate::error::{Result, try_with_capacity};
use crate::rows::Rows;

/// The format's limit on the header and all the modes together.
const MAX_MODE_BYTES: usize = (1 << 19) - 1;
/// What a macroblock may take of that beside the modes of its subblocks.
const MACROBLOCK_BITS: f32 = 10.0;

/// Macroblocks fall into four segments, from calm to busy, whose steps grow.
struct Segment {
    index: usize,
    luma: [Steps; 2],
    chroma: Steps,
}

/// How far apart they are in busyness.
const SPACING: f32 = 2.0;
/// How much lower the quantiser's index is for first coefficients, whose errors show as blocks.
const LUMA_DC_OFFSET: usize = 9;
const CHROMA_DC_OFFSET: usize = 8;

impl Segment {
    fn new(step: f32) -> Self {
        let index = nearest(&AC_STEPS, 2.0 * step);
        let (dc, ac) = (DC_STEPS[index], AC_STEPS[index]);
        let finer = |offset| DC_STEPS[index.saturating_sub(offset)];
        Self {
            index,
            luma: [
                Steps::new(finer(LUMA_DC_OFFSET), ac),
                Steps::new(2 * dc, (ac * 155 / 100).max(8)),
            ],
            chroma: Steps::new(finer(CHROMA_DC_OFFSET).min(132), ac),
        }
    }
}

struct Macroblock {
    segment: u8,
    is_empty: bool,
    is_whole: bool,
    modes: [u8; 16],
    chroma_mode: u8,
}

/// What lies along one side of a macroblock.
#[derive(Clone, Copy, Default)]
struct Side {
    modes: [u8; 4],
    /// Whether these have levels: four subblocks of luma, two of each chroma plane, and the means.
    has_levels: [bool; 9],
}

fn add_levels(
    tokens: &mut Tokens,
    above: &mut [bool; 9],
    left: &mut [bool; 9],
    luma: &Luma,
    chroma: &[Levels; 8],
) -> Result<bool> {
    if luma
        .levels
        .iter()
        .chain(chroma)
        .chain(&luma.means)
        .all(|levels| levels.count == 0)
    {
        let cleared = 8 + usize::from(luma.means.is_some());
        above[..cleared].fill(false);
        left[..cleared].fill(false);
        return Ok(true);
    }
    if let Some(means) = &luma.means {
        tokens.add(Kind::Means, &mut above[8], &mut left[8], means)?;
    }
    let kind = if luma.means.is_some() {
        Kind::LumaWithoutMean
    } else {
        Kind::Luma
    };
    for (n, levels) in luma.levels.iter().enumerate() {
        tokens.add(kind, &mut above[n % 4], &mut left[n / 4], levels)?;
    }
    for (n, levels) in chroma.iter().enumerate() {
        tokens.add(
            Kind::Chroma,
            &mut above[4 + n / 4 * 2 + n % 2],
            &mut left[4 + n / 2],
            levels,
        )?;
    }
    Ok(false)
}

/// Calls `visit` with the modes above and to the left of each subblock, and its own.
fn each_subblock(
    modes: &[u8; 16],
    above: &mut [u8; 4],
    left: &mut [u8; 4],
    mut visit: impl FnMut(u8, u8, u8),
) {
    for (n, &mode) in modes.iter().enumerate() {
        visit(above[n % 4], left[n / 4], mode);
        [above[n % 4], left[n / 4]] = [mode; 2];
    }
}

pub fn encode(mut rows: Rows, quality: f32) -> Result<Coded> {
    let (width, height) = rows.size();
    let (columns, count) = (width.div_ceil(16), width.div_ceil(16) * height.div_ceil(16));
    let segments = from_fn(|n| {
        Segment::new(step_for(quality) * (MASKING * SPACING * (n as f32 - 1.5)).exp2())
    });
    let mut band = Band::new(width, 16, true, false)?;
    let (mut canvas, mut chroma_canvases) = (
        Canvas::new(columns, 16),
        from_fn(|_| Canvas::new(columns, 8)),
    );
    let (mut tokens, mut alpha, mode_bits) = (Tokens::new(), Alpha::default(), ModeBits::new());
    let (mut macroblocks, mut sides) = (try_with_capacity(count)?, vec![Side::default(); columns]);
    let mut luma = Luma {
        modes: [0; 16],
        means: None,
        levels: Default::default(),
    };
    let mut chroma = [Levels::default(); 8];
    // Each macroblock adds its share of the room for subblock modes. What it leaves, others can use.
    let share = 7.9 * MAX_MODE_BYTES as f32 / count as f32 - MACROBLOCK_BITS;
    let mut room = 0.0;
    for top in (0..height).step_by(16) {
        band.load(&mut rows, height - top)?;
        if rows.has_alpha() {
            (0..16.min(height - top))
                .try_for_each(|y| alpha.add_row(&band.line(ALPHA, 0, y)[..width]))?;
        }
        let mut left = Side::default();
        for (column, above) in sides.iter_mut().enumerate() {
            let x = 16 * column;
            let busy = (0..4)
                .map(|n| busyness(band.slopes(0, x + n % 2 * 8, n / 2 * 8)))
                .sum::<f32>()
                / 4.0;
            let segment = ((busy / SPACING + 2.0) as u8).min(3);
            let Segment {
                luma: steps,
                chroma: chroma_steps,
                ..
            } = segments[usize::from(segment)];
            room += share;
            let neighbours = (room > 0.0).then_some([above.modes, left.modes]);
            Search {
                band: &band,
                canvas: &mut canvas,
                x,
                steps,
                neighbours,
                mode_bits: &mode_bits,
            }
            .luma(&mut luma);
            let chroma_mode = search::chroma(
                &band,
                &mut chroma_canvases,
                x / 2,
                chroma_steps,
                &mut chroma,
            );
            let is_empty = add_levels(
                &mut tokens,
                &mut above.has_levels,
                &mut left.has_levels,
                &luma,
                &chroma,
            )?;
            let is_whole = luma.means.is_some();
            each_subblock(
                &luma.modes,
                &mut above.modes,
                &mut left.modes,
                |above, left, mode| {
                    room -= if is_whole {
                        0.0
                    } else {
                        mode_bits.after(above, left)[usize::from(mode)]
                    };
                },
            );
            macroblocks.push(Macroblock {
                segment,
                is_empty,
                is_whole,
                modes: luma.modes,
                chroma_mode,
            });
        }
        chroma_canvases
            .iter_mut()
            .chain([&mut canvas])
            .for_each(Canvas::advance);
    }
    Ok(Coded {
        colour: write_frame((width, height), &segments, &macroblocks, tokens)?,
        alpha: band
            .is_translucent
            .then(|| alpha.finish())
            .into_iter()
            .collect(),
    })
}
