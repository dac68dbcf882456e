//! The `ALPH` chunk of a lossy WebP: exact, as runs of the errors of the gradient filter, in a
//! lossless WebP stream whose green is the alpha.

use crate::error::{Error, Result};
use crate::huffman;

const COMPRESSED_WITH_GRADIENT: u8 = 1 | 3 << 2;
const LONGEST_RUN: u16 = 4096;
/// The values, then the classes of a run's length.
const SYMBOLS: usize = 256 + 24;

#[derive(Default)]
pub struct Alpha {
    above: Vec<i16>,
    last: Option<u8>,
    run: u16,
    /// A value, or 255 more than the length of a run of the last one.
    tokens: Vec<u16>,
}

/// A token's symbol, then the value and number of its extra bits.
fn split(token: u16) -> (usize, u32, u32) {
    let Some(length @ 4..) = u32::from(token).checked_sub(256) else {
        return (token.into(), 0, 0);
    };
    let extra = length.ilog2() - 1;
    (
        256 + (2 * extra + (length >> extra)) as usize,
        length % (1 << extra),
        extra,
    )
}

/// From the low end of each byte.
struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    fn put(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }

    fn put_code(&mut self, (code, length): (u32, u32)) {
        self.put(code.reverse_bits() >> (32 - length), length);
    }
}

impl Alpha {
    pub fn add_row(&mut self, row: &[i16]) -> Result<()> {
        self.tokens
            .try_reserve(row.len() + 1)
            .map_err(|_| Error::OutOfMemory)?;
        for (x, &alpha) in row.iter().enumerate() {
            let predicted = match (x, self.above.get(x)) {
                (0, above) => above.copied().unwrap_or(0),
                (_, None) => row[x - 1],
                (_, Some(above)) => (row[x - 1] + above - self.above[x - 1]).clamp(0, 255),
            };
            let error = (alpha - predicted) as u8;
            if self.last == Some(error) && self.run < LONGEST_RUN {
                self.run += 1;
            } else {
                self.end_run();
                self.tokens.push(error.into());
                self.last = Some(error);
            }
        }
        row.clone_into(&mut self.above);
        Ok(())
    }

    fn end_run(&mut self) {
        if self.run > 0 {
            self.tokens.push(255 + std::mem::take(&mut self.run));
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.end_run();
        let mut frequencies = [0; SYMBOLS];
        // A code needs two symbols.
        [frequencies[0], frequencies[256]] = [1; 2];
        self.tokens
            .iter()
            .for_each(|&token| frequencies[split(token).0] += 1);
        let symbols = huffman::by_frequency(&frequencies);
        let weights: Vec<u32> = symbols.iter().map(|&symbol| frequencies[symbol]).collect();
        let mut lengths: Vec<_> = huffman::lengths(&weights, 15).zip(symbols).collect();
        lengths.sort();
        let mut codes = [(0, 0); SYMBOLS];
        huffman::assign(lengths, &mut codes);

        let mut bits = Bits {
            bytes: vec![COMPRESSED_WITH_GRADIENT],
            pending: 0,
            count: 0,
        };
        // No transform, cache or groups. Then green's code, whose lengths take 4 bits each.
        bits.put(0, 4);
        bits.put(15, 4);
        (0..19).for_each(|place| bits.put(if matches!(place, 0 | 1 | 8) { 0 } else { 4 }, 3));
        bits.put(0, 1);
        codes
            .iter()
            .for_each(|&(_, length)| bits.put_code((length, 4)));
        // Red, blue and alpha have the one symbol 0, and distances the one that means "to the left".
        [0, 0, 0, 1]
            .into_iter()
            .for_each(|symbol| bits.put(1 | symbol << 3, 4));
        for (symbol, extra, count) in self.tokens.into_iter().map(split) {
            bits.put_code(codes[symbol]);
            bits.put(extra, count);
        }
        bits.put(0, 7);
        bits.bytes
    }
}
