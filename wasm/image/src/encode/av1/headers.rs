//! All of a still picture's stream but its tiles.

use super::step_tables::MATRIX_LEVEL;
use super::{BASE_INDEX, Kind, Settings};

const SEQUENCE_HEADER: u8 = 1;
const FRAME: u8 = 6;
/// The level of the matrix whose steps are all equal.
const FLAT: usize = 15;

/// Fields of a value and a number of bits, padded to whole bytes.
fn pack(fields: &[(usize, u32)]) -> Vec<u8> {
    let bits = fields
        .iter()
        .flat_map(|&(value, count)| (0..count).rev().map(move |bit| (value >> bit & 1) as u8));
    let bits: Vec<u8> = bits.collect();
    bits.chunks(8)
        .map(|byte| {
            (0..8)
                .rev()
                .zip(byte)
                .map(|(place, bit)| bit << place)
                .sum()
        })
        .collect()
}

/// The start of a unit with `length` more bytes.
fn unit(kind: u8, mut length: usize) -> Vec<u8> {
    let mut bytes = vec![kind << 3 | 2];
    while length > 127 {
        bytes.push(length as u8 | 128);
        length >>= 7;
    }
    bytes.push(length as u8);
    bytes
}

/// The fewest equal tiles that keep within AV1's limits of 64 superblocks across and 2,304 in all.
pub struct Tiling {
    /// Of a tile, in pixels.
    pub size: (usize, usize),
    /// Of the number of tiles across and down, and of the most that there could be.
    logs: [(u32, u32); 2],
}

impl Tiling {
    pub fn new((width, height): (usize, usize)) -> Self {
        let (columns, rows) = (width.div_ceil(64), height.div_ceil(64));
        let log = |count: usize| count.next_power_of_two().ilog2();
        let across = log(columns.div_ceil(64));
        let down = log((columns * rows).div_ceil(2304)).saturating_sub(across);
        Self {
            size: (
                64 * columns.div_ceil(1 << across),
                64 * rows.div_ceil(1 << down),
            ),
            logs: [(across, log(columns.min(64))), (down, log(rows.min(64)))],
        }
    }
}

fn level((width, height): (usize, usize)) -> usize {
    let levels = [
        (8, 2_359_296, 6144, 3456),
        (12, 8_912_896, 8192, 4352),
        (16, 35_651_584, 16384, 8704),
    ];
    let fits = |&&(_, area, across, down): &&_| {
        width * height <= area && width <= across && height <= down
    };
    levels.iter().find(fits).map_or(31, |level| level.0)
}

/// The body of the `av1C` box.
pub fn configuration(size: (usize, usize), kind: Kind) -> Vec<u8> {
    let is_full = kind == Kind::FullChroma;
    let sampling = usize::from(kind == Kind::Alpha) << 4 | if is_full { 0 } else { 0x0c };
    pack(&[
        (0x81, 8),
        (is_full.into(), 3),
        (level(size), 5),
        (sampling, 8),
        (0, 8),
    ])
}

pub fn sequence(size: (usize, usize), kind: Kind) -> Vec<u8> {
    let is_full = kind == Kind::FullChroma;
    let body = pack(&[
        (is_full.into(), 3),
        (0b11, 2), // A still, with short headers.
        (level(size), 5),
        (0xff, 8), // Each side has 16 bits.
        (size.0 - 1, 16),
        (size.1 - 1, 16),
        (0b000_0100, 7), // Of the optional tools, only CDEF; 8 bits.
        ((kind == Kind::Alpha).into(), (!is_full).into()),
        (0b01, 2), // The container describes the colours; full range.
        (0, if kind == Kind::HalfChroma { 2 } else { 0 }), // Where chroma lies is not said.
        (0, (kind != Kind::Alpha).into()), // Both chroma planes have one quantiser.
        (0b01, 2), // No film grain; the end.
    ]);
    [unit(SEQUENCE_HEADER, body.len()), body].concat()
}

/// What comes before the tiles, which take `length` bytes with their sizes.
pub fn frame(tiling: &Tiling, settings: &Settings, length: usize) -> Vec<u8> {
    let chroma = u32::from(settings.kind != Kind::Alpha);
    let [(across, most_across), (down, most_down)] = tiling.logs;
    let has_tiles = u32::from(across + down > 0);
    // The decoder's filters are as strong as the errors that they are to hide.
    let smoothing = ((settings.step * 0.35) as usize).clamp(1, 63);
    let deringing =
        ((settings.step * 0.12) as usize).min(15) << 2 | usize::from(settings.step > 6.0);
    let header = pack(&[
        (0b0001, 4), // Adapting distributions, no tools for screens, one size; equal tiles.
        (0, (across < most_across).into()),
        (0, (down < most_down).into()),
        (0b11, has_tiles * (across + down + 2)), // Each tile's size has 4 bytes.
        (BASE_INDEX, 8),
        (0, 1 + 2 * chroma), // No plane has an offset from it.
        (chroma as usize, 1),
        (MATRIX_LEVEL << 4 | FLAT, 8 * chroma),
        (0b01000, 5), // No segments; each superblock has a quantiser, but no filter, of its own.
        (smoothing << 6 | smoothing, 12),
        (smoothing << 6 | smoothing, 12 * chroma),
        (0b0110, 4), // Sharpness, for all modes alike.
        (0b0100, 4), // CDEF's damping, and one set of strengths.
        (deringing, 6),
        (deringing, 6 * chroma),
        (0b01, 2), // A block is one transform, of the reduced set.
    ]);
    let tile_group = vec![0; has_tiles as usize];
    [
        unit(FRAME, header.len() + tile_group.len() + length),
        header,
        tile_group,
    ]
    .concat()
}
