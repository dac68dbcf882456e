//! A fixed-size run of hashes, held twice: whole, and as bit planes of each byte's top two bits.
//!
//! All segments have one size, so an index grows without moving anything, and the memory of a
//! dropped index is reused exactly.

use crate::{DIMENSIONS, Hash};
use bytemuck::{cast_slice_mut, zeroed_slice_box};
use wide::u64x2;

/// Hashes in a segment. A plane is then 4 KiB: long enough for the prefetcher, while the sieve's
/// counters still fit the L1 cache.
pub const ROWS: usize = 32_768;
/// Hashes that one vector of a plane covers.
pub const LANES: usize = 128;

/// One bit for each row of a segment.
pub type Plane = [u64x2; ROWS / LANES];

pub const ZEROS: Plane = [u64x2::ZERO; ROWS / LANES];

pub struct Segment {
    pub rows: Vec<Hash>,
    /// Bit 7 of every dimension, then bit 6 of every dimension. Most questions need only bit 7,
    /// and with these together a lone query reads a sixth faster.
    pub planes: Box<[[Plane; DIMENSIONS]]>,
    /// Rows that are removed or not yet filled.
    pub vacant: Box<Plane>,
}

impl Segment {
    pub fn new() -> Self {
        Self {
            rows: Vec::with_capacity(ROWS),
            planes: zeroed_slice_box(2),
            vacant: Box::new(ZEROS.map(|bits| !bits)),
        }
    }

    /// Appends `hashes`, which must fit.
    pub fn extend(&mut self, hashes: &[Hash]) {
        let first = self.rows.len();
        self.rows.extend_from_slice(hashes);
        for word in first / 64..self.rows.len().div_ceil(64) {
            self.transpose(word);
        }
        for row in first..self.rows.len() {
            *byte_of(&mut self.vacant, row) &= !(1 << (row % 8));
        }
    }

    /// Fills one 64-bit word of every plane. Writing the planes a row at a time is many times
    /// slower, as they all compete for the same few cache sets.
    #[inline(never)]
    fn transpose(&mut self, word: usize) {
        let mut octets = [[[0u8; DIMENSIONS]; 8]; 2];
        let [highs, lows] = &mut octets;
        for (row, hash) in self.rows[word * 64..].iter().take(64).enumerate() {
            let bit = 1 << (row % 8);
            for (at, value) in hash.iter().enumerate() {
                highs[row / 8][at] |= if value & 128 == 0 { 0 } else { bit };
                lows[row / 8][at] |= if value & 64 == 0 { 0 } else { bit };
            }
        }
        for (planes, octets) in self.planes.iter_mut().zip(&octets) {
            for (at, plane) in planes.iter_mut().enumerate() {
                let words: &mut [[u8; 8]] = cast_slice_mut(plane);
                words[word] = std::array::from_fn(|octet| octets[octet][at]);
            }
        }
    }

    pub fn vacate(&mut self, row: usize) {
        *byte_of(&mut self.vacant, row) |= 1 << (row % 8);
    }
}

fn byte_of(plane: &mut Plane, row: usize) -> &mut u8 {
    &mut cast_slice_mut(plane)[row / 8]
}
