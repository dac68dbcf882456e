use std::cell::OnceCell;

use super::bits::BitReader;
use super::sequential::Shortcuts;
use crate::error::{Error, Result};

/// Codes up to this long, which are nearly all, take one lookup.
const LOOKUP_BITS: u32 = 10;

/// A symbol with its lengths, in one word: code and extra bits together, the code alone, symbol.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    const NONE: Self = Self(0);

    fn new(symbol: u8, length: u32) -> Self {
        let symbol = u32::from(symbol);
        Self((length + (symbol & 15)) | length << 8 | symbol << 16)
    }
}

/// A decoded symbol and the signed number that its extra bits spell.
pub struct Coded {
    pub run: u32,
    pub size: u32,
    /// Meaningless if `size` is 0.
    pub value: i16,
}

pub struct Table {
    lookup: [Entry; 1 << LOOKUP_BITS],
    /// Longer codes in ascending order, each with the first 16-bit pattern that is past it.
    long: Vec<(u32, Entry)>,
    shortcuts: OnceCell<Shortcuts>,
}

impl Table {
    /// `counts[n]` of the `symbols` have codes of `n + 1` bits.
    pub fn new(counts: &[u8], symbols: &[u8]) -> Result<Self> {
        let mut table = Self {
            lookup: [Entry::NONE; 1 << LOOKUP_BITS],
            long: Vec::new(),
            shortcuts: OnceCell::new(),
        };
        let lengths = (1..)
            .zip(counts)
            .flat_map(|(n, &count)| std::iter::repeat_n(n, count.into()));
        let mut pattern = 0u32;
        for (length, &symbol) in lengths.zip(symbols) {
            let end = pattern + (1 << (16 - length));
            if end > 1 << 16 {
                return Err(Error::corrupt("a Huffman table has too many codes"));
            }
            let entry = Entry::new(symbol, length);
            if length <= LOOKUP_BITS {
                let [from, to] = [pattern, end].map(|bound| (bound >> (16 - LOOKUP_BITS)) as usize);
                table.lookup[from..to].fill(entry);
            } else {
                table.long.push((end, entry));
            }
            pattern = end;
        }
        Ok(table)
    }

    /// Leaves at least 24 bits in the reader's window.
    #[inline(always)]
    pub fn decode(&self, bits: &mut BitReader, data: &[u8]) -> Coded {
        bits.refill(data);
        let (coded, length) = self.peek(bits.window());
        bits.skip(length);
        coded
    }

    /// What the top of `window` says, and in how many bits. An unassigned code is symbol 0,
    /// as browsers take it.
    #[inline(always)]
    pub fn peek(&self, window: u64) -> (Coded, u32) {
        let mut entry = self.lookup[(window >> (64 - LOOKUP_BITS)) as usize];
        if entry.0 == 0 {
            let pattern = (window >> 48) as u32;
            let found = self.long.iter().find(|(end, _)| pattern < *end);
            entry = found.map_or(Entry::new(0, 17), |(_, entry)| *entry);
        }
        let size = entry.0 >> 16 & 15;
        let extra = (window.wrapping_shl(entry.0 >> 8) >> 32) as u32;
        // Extra bits that begin with 0 are the complement of a negative number's magnitude.
        let negative = !(extra as i32 >> 31) as u32;
        let magnitude = (extra ^ negative).wrapping_shr(32 - size);
        let value = (magnitude ^ negative).wrapping_sub(negative) as i16;
        (
            Coded {
                run: entry.0 >> 20,
                size,
                value,
            },
            entry.0 & 63,
        )
    }

    /// Built on first use, as only the AC tables of sequential scans need them.
    pub fn shortcuts(&self) -> &Shortcuts {
        self.shortcuts.get_or_init(|| Shortcuts::new(self))
    }
}
