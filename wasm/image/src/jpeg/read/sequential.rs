//! The AC coefficients of a sequential scan, where half the time of shrinking a photograph goes.
//!
//! Each lookup has to wait for the length that the last one gave. So one lookup gives as much as
//! it can: up to two coefficients, with their positions and values worked out beforehand.

use super::bits::BitReader;
use super::huffman::{Coded, Table};
use crate::jpeg::block::{Block, position};

/// Two codes with their extra bits usually fit in this many.
const BITS: u32 = 12;
const STEPS_PER_REFILL: u32 = 56 / BITS;
/// An advance that leaves the block from anywhere.
const END_OF_BLOCK: u8 = 64;

/// All that the next `BITS` bits mean. Where they hold one coefficient, it is given twice.
#[derive(Clone, Copy, Default)]
struct Shortcut {
    /// Bits used by the first, and by both. Zero where the table itself has to be asked.
    lengths: [u8; 2],
    advances: [u8; 2],
    values: [i16; 2],
}

pub struct Shortcuts(Box<[Shortcut; 1 << BITS]>);

/// The length, advance and value at the top of `window`, if they lie in its first `known` bits.
fn step(table: &Table, window: u64, known: u32) -> Option<(u8, u8, i16)> {
    let (Coded { run, size, value }, length) = table.peek(window);
    match (size, run) {
        _ if length > known => None,
        (0, 15) => None,
        (0, _) => Some((length as u8, END_OF_BLOCK, 0)),
        _ => Some((length as u8, run as u8 + 1, value)),
    }
}

impl Shortcuts {
    pub fn new(table: &Table) -> Self {
        Self(Box::new(std::array::from_fn(|pattern| {
            let window = (pattern as u64) << (64 - BITS);
            let Some((length, advance, value)) = step(table, window, BITS) else {
                return Shortcut::default();
            };
            let second =
                step(table, window << length, BITS - u32::from(length)).unwrap_or((0, 0, value));
            Shortcut {
                lengths: [length, length + second.0],
                advances: [advance, second.1],
                values: [value, second.2],
            }
        })))
    }
}

#[inline(always)]
pub fn decode_ac(bits: &mut BitReader, data: &[u8], table: &Table, block: &mut Block) {
    let shortcuts = &*table.shortcuts().0;
    let (mut k, mut nonzero) = (0, 0);
    let mut store = |k: u32, value: i16| {
        block.values[position(k)] = value;
        nonzero |= 1 << k;
    };
    let last_value = 'block: loop {
        bits.refill(data);
        for _ in 0..STEPS_PER_REFILL {
            let Shortcut {
                lengths,
                advances,
                values,
            } = &shortcuts[(bits.window() >> (64 - BITS)) as usize];
            if lengths[1] == 0 {
                let Coded { run, size, value } = table.decode(bits, data);
                k += if size == 0 && run != 15 {
                    END_OF_BLOCK.into()
                } else {
                    run + 1
                };
                let value = if size == 0 { 0 } else { value };
                if k >= 63 {
                    break 'block value;
                } else if value != 0 {
                    store(k, value);
                }
                break;
            }
            k += u32::from(advances[0]);
            if k >= 63 {
                bits.skip(lengths[0].into());
                break 'block values[0];
            }
            bits.skip(lengths[1].into());
            store(k, values[0]);
            k += u32::from(advances[1]);
            if k >= 63 {
                break 'block values[1];
            }
            store(k, values[1]);
        }
    };
    if k == 63 && last_value != 0 {
        store(k, last_value);
    }
    block.nonzero = nonzero;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_decode_ac(bits: &mut BitReader, data: &[u8], table: &Table) -> Block {
        let mut block = Block::ZERO;
        let mut k = 1;
        while k < 64 {
            let Coded { run, size, value } = table.decode(bits, data);
            if size == 0 && run != 15 {
                break;
            } else if size != 0 && k + run < 64 {
                block.set_ac(k + run, value);
            }
            k += run + 1;
        }
        block
    }

    #[test]
    fn agrees_with_decoding_symbol_by_symbol() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..200 {
            // A code of every length, for symbols with mostly short runs.
            let symbols: [u8; 16] =
                std::array::from_fn(|_| random.choice([0x03, 0x1f, 0xf3]).unwrap() & random.u8(..));
            let table = Table::new(&[1; 16], &symbols).unwrap();
            let data: Vec<u8> = (0..400).map(|_| random.u8(..) | random.u8(..)).collect();
            let [mut fast, mut plain] = [BitReader::at(data.len()); 2];
            for _ in 0..10 {
                let mut block = Block::ZERO;
                decode_ac(&mut fast, &data, &table, &mut block);
                assert_eq!(block, plain_decode_ac(&mut plain, &data, &table));
            }
        }
    }
}
