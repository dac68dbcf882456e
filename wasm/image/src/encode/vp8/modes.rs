//! VP8's arithmetic coder, and how it codes modes. A probability is that of a 0, out of 256.

use super::blocks::{DOWNWARD, GRADIENT, MEAN, SIDEWAYS};
use super::tables::SUBBLOCK_MODES;
use crate::encode::range::Interval;

pub struct Writer {
    interval: Interval,
    range: u32,
}

impl Writer {
    pub fn new() -> Self {
        Self {
            interval: Interval::new(8),
            range: 255,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, probability: u8, bit: bool) {
        let split = 1 + (((self.range - 1) * u32::from(probability)) >> 8);
        self.interval.low += u64::from(if bit { split } else { 0 });
        let range = if bit { self.range - split } else { split };
        let shift = range.leading_zeros() - 24;
        self.range = range << shift;
        self.interval.scale(shift);
    }

    /// Fields of a value and a number of bits.
    pub fn fields(&mut self, fields: &[(usize, u32)]) {
        for &(value, count) in fields {
            (0..count)
                .rev()
                .for_each(|bit| self.put(128, value >> bit & 1 == 1));
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        // Decoders read ahead.
        self.interval.scale(8);
        self.interval.finish(0)
    }

    pub fn macroblock_mode(&mut self, mode: Option<u8>) {
        self.put(145, mode.is_some());
        let Some(mode) = mode.map(usize::from) else {
            return;
        };
        let is_later = matches!(mode, SIDEWAYS | GRADIENT);
        self.put(156, is_later);
        self.put(
            if is_later { 128 } else { 163 },
            matches!(mode, DOWNWARD | GRADIENT),
        );
    }

    pub fn chroma_mode(&mut self, mode: u8) {
        for (probability, each) in [(142, MEAN), (114, DOWNWARD), (183, SIDEWAYS)] {
            self.put(probability, usize::from(mode) != each);
            if usize::from(mode) == each {
                return;
            }
        }
    }

    pub fn subblock_mode(&mut self, above: u8, left: u8, mode: u8) {
        let probabilities = &SUBBLOCK_MODES[usize::from(10 * above + left)];
        path(mode.into()).for_each(|(node, bit)| self.put(probabilities[node], bit));
    }
}

/// The nodes on the way through the tree of subblock modes, and the turn at each.
fn path(mode: usize) -> impl Iterator<Item = (usize, bool)> {
    const NODES: [u16; 10] = [0x1, 0x3, 0x7, 0x1f, 0x4f, 0x3f, 0x3f, 0xcf, 0x1cf, 0x1cf];
    const TURNS: [u16; 10] = [0x0, 0x1, 0x3, 0x07, 0x0f, 0x17, 0x37, 0x4f, 0x0cf, 0x1cf];
    (0..9)
        .filter(move |node| NODES[mode] >> node & 1 == 1)
        .map(move |node| (node, TURNS[mode] >> node & 1 == 1))
}

pub fn bits(probability: u8, bit: bool) -> f32 {
    8.0 - if bit {
        256.0 - f32::from(probability)
    } else {
        f32::from(probability)
    }
    .log2()
}

/// The likeliest probability, after so many zeros and ones.
pub fn fit([zeros, ones]: [u32; 2]) -> u8 {
    ((256.0 * zeros as f32 / (zeros + ones).max(1) as f32).round() as u8).max(1)
}

/// What each subblock mode takes, by its neighbours' modes.
pub struct ModeBits([[f32; 10]; 100]);

impl ModeBits {
    pub fn new() -> Self {
        Self(SUBBLOCK_MODES.map(|probabilities| {
            std::array::from_fn(|mode| {
                path(mode)
                    .map(|(node, bit)| bits(probabilities[node], bit))
                    .sum()
            })
        }))
    }

    pub fn after(&self, above: u8, left: u8) -> &[f32; 10] {
        &self.0[usize::from(10 * above + left)]
    }
}
