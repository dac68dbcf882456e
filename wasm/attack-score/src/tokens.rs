//! Splits normalised text into words, numbers and single marks.

use std::ops::Range;

use crate::alphabet::{END, symbol};
use crate::byte_table;
use crate::lexicon::{Lexicon, OTHER_WORD, hash_step};

/// What stands between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    None,
    Space,
    Line,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// A mark's own symbol, `0` for a number, or a word's class in the lexicon.
    pub symbol: u8,
    pub gap: Gap,
    pub bytes: Range<usize>,
}

const WORD: u8 = 1;
const NUMBER: u8 = 2;

static RUN: [u8; 256] = byte_table!(|byte| match byte {
    b'a'..=b'z' | b'_' => WORD,
    b'0'..=b'9' => NUMBER,
    _ => 0,
});

pub static SYMBOL: [u8; 256] = byte_table!(|byte| symbol(byte));

/// `text` is normalised: it ends in [`END`], and no two blanks are neighbours.
#[inline(always)]
pub fn tokens<'a>(text: &'a [u8], lexicon: &'a Lexicon) -> impl Iterator<Item = Token> + 'a {
    let byte = |at: usize| text.get(at).copied().unwrap_or(END);
    let mut end = 0;
    std::iter::from_fn(move || {
        let gap = match *text.get(end)? {
            b' ' => Gap::Space,
            b'\n' => Gap::Line,
            _ => Gap::None,
        };
        let start = end + usize::from(gap != Gap::None);
        let run = RUN[usize::from(byte(start))];
        let mut hash = hash_step(0, byte(start));
        end = start + 1;
        while RUN[usize::from(byte(end))] & run != 0 {
            hash = hash_step(hash, byte(end));
            end += 1;
        }
        let symbol = match run {
            WORD => OTHER_WORD ^ lexicon.class_offset(hash) as u8,
            _ => SYMBOL[usize::from(byte(start))],
        };
        Some(Token {
            symbol,
            gap,
            bytes: start..end,
        })
    })
}
