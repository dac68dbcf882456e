//! One scan being written. Its symbols are kept until the end, when the best codes are known.

use std::io::Write;

use super::codes::Codes;
use super::segments::write_segment;
use crate::error::{Error, Result, try_with_capacity};
use crate::jpeg::block::{Block, band};
use crate::jpeg::frame::{Frame, ScanOrder};
use crate::jpeg::marker;

/// Tokens are kept in pieces of this many, because a vector that doubles needs thrice the room.
const TOKENS_PER_PIECE: usize = 1 << 14;
const MAX_TOKENS_PER_BLOCK: usize = 2 * 66;
/// Extra bits that fit in a symbol's own token, as nearly all do.
const INLINE_BITS: u32 = 6;
const MAX_EMPTY_RUN: u32 = 0x7fff;
const SIXTEEN_ZEROS: u32 = 0xf0;
/// Tables 0 and 1 are DC, for luma and chroma; 2 and 3 are AC.
const FIRST_AC_TABLE: u32 = 2;

pub struct Scan {
    components: Vec<usize>,
    band: (u32, u32),
    order: ScanOrder,
    /// 1 in a sequential scan, which ends each block by itself.
    longest_empty_run: u32,
    empty_run: u32,
    predictions: [i16; 3],
    frequencies: Box<[[u32; 256]; 4]>,
    /// From the top: 2 bits of table, 8 of symbol and the lowest extra bits. Higher ones follow.
    tokens: Vec<u16>,
    earlier_tokens: Vec<Vec<u16>>,
    /// Whether a value was outside what 8-bit samples can give, as only a damaged file's are.
    overflowed: bool,
}

impl Scan {
    pub fn new(frame: &Frame, components: Vec<usize>, band: (u32, u32)) -> Self {
        Self {
            order: frame.scan_order(&components),
            components,
            band,
            longest_empty_run: if band.0 == 0 { 1 } else { MAX_EMPTY_RUN },
            empty_run: 0,
            predictions: [0; 3],
            frequencies: Box::new([[0; 256]; 4]),
            tokens: Vec::new(),
            earlier_tokens: Vec::new(),
            overflowed: false,
        }
    }

    pub fn add_row(&mut self, mcu_row: usize, blocks: &[Block]) -> Result<()> {
        for index in 0..self.order.row(mcu_row).len() {
            if self.tokens.capacity() - self.tokens.len() < MAX_TOKENS_PER_BLOCK {
                let piece =
                    std::mem::replace(&mut self.tokens, try_with_capacity(TOKENS_PER_PIECE)?);
                self.earlier_tokens.push(piece);
            }
            let visit = self.order.row(mcu_row)[index];
            let (block, slot) = (&blocks[visit.block as usize], usize::from(visit.slot));
            let table = self.table_of(slot);
            if self.band.0 == 0 {
                let prediction = std::mem::replace(&mut self.predictions[slot], block.values[0]);
                self.push_value(table, 0, block.values[0].wrapping_sub(prediction), 11);
            }
            if self.band.1 > 0 {
                self.add_ac(FIRST_AC_TABLE + table, block);
            }
        }
        if self.overflowed {
            return Err(Error::corrupt("a coefficient is out of range"));
        }
        Ok(())
    }

    fn table_of(&self, slot: usize) -> u32 {
        u32::from(self.components[slot] > 0)
    }

    fn add_ac(&mut self, table: u32, block: &Block) {
        let (mut next, last) = (self.band.0.max(1), self.band.1);
        let mut left = block.nonzero & band(next, last);
        if left != 0 {
            self.end_empty_run(table);
        }
        while left != 0 {
            let k = left.trailing_zeros();
            for _ in 0..(k - next) / 16 {
                self.push(table, SIXTEEN_ZEROS, 0, 0);
            }
            self.overflowed |= block.get(k) == 0;
            self.push_value(table, (k - next) % 16, block.get(k), 10);
            next = k + 1;
            left &= left - 1;
        }
        self.empty_run += u32::from(next <= last);
        if self.empty_run == self.longest_empty_run {
            self.end_empty_run(table);
        }
    }

    #[inline(always)]
    fn end_empty_run(&mut self, table: u32) {
        if let Some(size) = self.empty_run.checked_ilog2() {
            self.push(table, size << 4, size, self.empty_run - (1 << size));
            self.empty_run = 0;
        }
    }

    #[inline(always)]
    fn push_value(&mut self, table: u32, run: u32, value: i16, max_size: u32) {
        let size = 16 - value.unsigned_abs().leading_zeros();
        self.overflowed |= size > max_size;
        let bits = value.wrapping_add(value >> 15) as u32 & ((1 << size) - 1);
        self.push(table, run << 4 | size & 15, size, bits);
    }

    #[inline(always)]
    fn push(&mut self, table: u32, symbol: u32, size: u32, bits: u32) {
        self.frequencies[table as usize & 3][symbol as usize & 255] += 1;
        let inline = bits % (1 << INLINE_BITS);
        self.tokens
            .push(((table << 8 | symbol) << INLINE_BITS | inline) as u16);
        if size > INLINE_BITS {
            self.tokens.push((bits >> INLINE_BITS) as u16);
        }
    }

    /// Appends the scan's Huffman tables, header and data.
    pub fn write(mut self, frame: &Frame, file: &mut dyn Write) -> Result<()> {
        let mut bytes = Vec::new();
        self.end_empty_run(FIRST_AC_TABLE + self.table_of(0));
        let mut codes = [[(0, 0); 256]; 4];
        let mut definitions = Vec::new();
        for (table, frequencies) in (0u8..).zip(self.frequencies.iter()) {
            if let Some(fitted) = Codes::fit(frequencies) {
                definitions.push((table / 2) << 4 | (table % 2));
                definitions.extend(fitted.definition);
                codes[usize::from(table)] = fitted.by_symbol;
            }
        }
        write_segment(&mut bytes, marker::HUFFMAN_TABLES, &definitions);

        let mut header = vec![self.components.len() as u8];
        for (slot, &component) in self.components.iter().enumerate() {
            header.extend([
                frame.components[component].id,
                self.table_of(slot) as u8 * 0x11,
            ]);
        }
        header.extend([self.band.0 as u8, self.band.1 as u8, 0]);
        write_segment(&mut bytes, marker::START_OF_SCAN, &header);

        let sizes: [u8; 1024] = std::array::from_fn(|index| extra_bits(index as u32 & 255) as u8);
        let mut bits = BitWriter {
            bytes,
            pending: 0,
            count: 0,
        };
        for piece in self.earlier_tokens.into_iter().chain([self.tokens]) {
            let mut tokens = piece.into_iter().map(u32::from);
            while let Some(token) = tokens.next() {
                let index = (token >> INLINE_BITS) as usize;
                let ((code, length), size) = (codes.as_flattened()[index], u32::from(sizes[index]));
                let mut extra = token % (1 << INLINE_BITS);
                if size > INLINE_BITS {
                    extra |= tokens.next().unwrap_or(0) << INLINE_BITS;
                }
                bits.put(code << size | extra, length + size);
            }
            file.write_all(&bits.bytes)?;
            bits.bytes.clear();
        }
        Ok(file.write_all(&bits.finish())?)
    }
}

/// How many bits follow a symbol: those of a value, or of the length of a run of empty blocks.
fn extra_bits(symbol: u32) -> u32 {
    match symbol {
        SIXTEEN_ZEROS => 0,
        _ if symbol & 15 == 0 => symbol >> 4,
        _ => symbol & 15,
    }
}

struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl BitWriter {
    #[inline(always)]
    fn put(&mut self, bits: u32, length: u32) {
        self.pending = self.pending << length | u64::from(bits);
        self.count += length;
        if self.count >= 32 {
            self.write_whole_bytes();
        }
    }

    #[inline(always)]
    fn write_whole_bytes(&mut self) {
        while self.count >= 8 {
            self.count -= 8;
            let byte = (self.pending >> self.count) as u8;
            self.bytes.push(byte);
            if byte == 0xff {
                self.bytes.push(0);
            }
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.put(0x7f, 7);
        self.write_whole_bytes();
        self.bytes
    }
}
