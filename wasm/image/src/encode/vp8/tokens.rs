//! A frame's levels. They wait, in about a byte each, until their probabilities are known.

use super::modes::{Writer, bits, fit};
use super::search::Levels;
use super::tables::{TOKEN_UPDATES, TOKENS};
use crate::error::{Result, try_with_capacity};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    LumaWithoutMean,
    Means,
    Chroma,
    Luma,
}

/// By position, and once more for the end.
const BANDS: [usize; 17] = [0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7, 0];
/// The least level of each category, and the probabilities of the bits that are added to it.
const CATEGORIES: [(u16, &[u8]); 6] = [
    (5, &[159]),
    (7, &[165, 145]),
    (11, &[173, 148, 140]),
    (19, &[176, 155, 140, 135]),
    (35, &[180, 157, 141, 134, 130]),
    (67, &[254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129]),
];
/// Stands before a level that takes two bytes.
const ESCAPE: u8 = 0x80;
const PIECE: usize = 1 << 16;
const LONGEST_BLOCK: usize = 2 + 3 * 16;

/// Takes the decisions that code a level: those whose probabilities a frame sets, and the others.
trait Sink {
    fn fitted(&mut self, set: usize, node: usize, bit: bool);
    fn fixed(&mut self, _probability: u8, _bit: bool) {}
}

struct Counts([[[u32; 2]; 11]; 96]);

impl Sink for Counts {
    #[inline(always)]
    fn fitted(&mut self, set: usize, node: usize, bit: bool) {
        self.0[set][node][usize::from(bit)] += 1;
    }
}

impl Sink for (Writer, [[u8; 11]; 96]) {
    #[inline(always)]
    fn fitted(&mut self, set: usize, node: usize, bit: bool) {
        self.0.put(self.1[set][node], bit);
    }

    #[inline(always)]
    fn fixed(&mut self, probability: u8, bit: bool) {
        self.0.put(probability, bit);
    }
}

#[inline(always)]
fn code_block(sink: &mut impl Sink, kind: usize, mut context: usize, levels: &[i16]) {
    let first = usize::from(kind == Kind::LumaWithoutMean as usize);
    let set = |position: usize, context: usize| (8 * kind + BANDS[position]) * 3 + context;
    for (position, &level) in (first..).zip(levels) {
        let (set, size) = (set(position, context), level.unsigned_abs());
        // A block cannot end after a zero.
        if context > 0 || position == first {
            sink.fitted(set, 0, true);
        }
        sink.fitted(set, 1, size > 0);
        if size > 0 {
            sink.fitted(set, 2, size > 1);
            if size > 1 {
                code_large(sink, set, size);
            }
            sink.fixed(128, level < 0);
        }
        context = size.min(2).into();
    }
    if first + levels.len() < 16 {
        sink.fitted(set(first + levels.len(), context), 0, false);
    }
}

fn code_large(sink: &mut impl Sink, set: usize, size: u16) {
    sink.fitted(set, 3, size > 4);
    let Some(category) = CATEGORIES.iter().rposition(|(least, _)| size >= *least) else {
        sink.fitted(set, 4, size > 2);
        if size > 2 {
            sink.fitted(set, 5, size == 4);
        }
        return;
    };
    sink.fitted(set, 6, category >= 2);
    if category >= 2 {
        sink.fitted(set, 8, category >= 4);
    }
    sink.fitted(set, [7, 9, 10][category / 2], category % 2 == 1);
    let (least, probabilities) = CATEGORIES[category];
    for (bit, &probability) in (0..probabilities.len()).rev().zip(probabilities) {
        sink.fixed(probability, (size - least) >> bit & 1 == 1);
    }
}

pub struct Tokens {
    counts: Box<Counts>,
    /// For each block its kind and context, how many levels it has, and those. A vector that
    /// doubled would need thrice the room.
    pieces: Vec<Vec<u8>>,
}

impl Tokens {
    pub fn new() -> Self {
        Self {
            counts: Box::new(Counts([[[0; 2]; 11]; 96])),
            pieces: Vec::new(),
        }
    }

    /// `above` and `left` say whether the neighbouring blocks have levels, and are then set for this.
    pub fn add(
        &mut self,
        kind: Kind,
        above: &mut bool,
        left: &mut bool,
        levels: &Levels,
    ) -> Result<()> {
        let (context, levels) = (
            u8::from(*above) + u8::from(*left),
            &levels.values[..levels.count],
        );
        [*above, *left] = [!levels.is_empty(); 2];
        code_block(&mut *self.counts, kind as usize, context.into(), levels);
        let piece = match self.pieces.last_mut() {
            Some(piece) if piece.len() + LONGEST_BLOCK <= PIECE => piece,
            _ => self.pieces.push_mut(try_with_capacity(PIECE)?),
        };
        piece.extend([(kind as u8) << 2 | context, levels.len() as u8]);
        for &level in levels {
            match level {
                -127..=127 => piece.push(level as u8),
                _ => piece.extend([ESCAPE, level as u8, (level >> 8) as u8]),
            }
        }
        Ok(())
    }

    /// Writes to `header` the probabilities that are worth changing, and gives the coded levels.
    pub fn finish(self, header: &mut Writer) -> Vec<u8> {
        let mut sink = (Writer::new(), TOKENS);
        let nodes = sink
            .1
            .as_flattened_mut()
            .iter_mut()
            .zip(TOKEN_UPDATES.as_flattened());
        for ((probability, &update), &counts) in nodes.zip(self.counts.0.as_flattened()) {
            let cost = |probability| {
                counts[0] as f32 * bits(probability, false)
                    + counts[1] as f32 * bits(probability, true)
            };
            let changes = counts != [0; 2]
                && cost(fit(counts)) + bits(update, true) + 8.0
                    < cost(*probability) + bits(update, false);
            header.put(update, changes);
            if changes {
                *probability = fit(counts);
                header.fields(&[(usize::from(*probability), 8)]);
            }
        }
        let mut levels = [0; 16];
        for piece in self.pieces {
            let mut bytes = piece.into_iter();
            while let (Some(head), Some(count)) = (bytes.next(), bytes.next()) {
                let mut next = || bytes.next().unwrap_or(0);
                levels[..count.into()].fill_with(|| match next() {
                    ESCAPE => i16::from_le_bytes([next(), next()]),
                    byte => (byte as i8).into(),
                });
                code_block(
                    &mut sink,
                    usize::from(head >> 2),
                    usize::from(head & 3),
                    &levels[..count.into()],
                );
            }
        }
        sink.0.finish()
    }
}
