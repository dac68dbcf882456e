//! Entropy decoding of one scan, resumable after each row of MCUs.

use std::rc::Rc;

use super::bits::BitReader;
use super::huffman::{Coded, Table};
use super::sequential;
use super::window::{MAX_BLOCKS, Window};
use crate::file::File;
use crate::jpeg::block::{Block, band, position};
use crate::jpeg::frame::ScanOrder;

/// What a scan adds to each block.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Sequential,
    FirstDc,
    RefineDc,
    FirstAc,
    RefineAc,
}

#[derive(Clone)]
pub struct Tables {
    pub dc: Rc<Table>,
    pub ac: Rc<Table>,
}

#[derive(Clone)]
pub struct ScanHeader {
    pub pass: Pass,
    /// The first and last coefficient, in zigzag order.
    pub band: (u32, u32),
    /// The weight of the lowest bit that the scan carries, as a shift.
    pub shift: u32,
    pub tables: Vec<Tables>,
    pub order: ScanOrder,
    /// In units; 0 for none.
    pub restart_interval: usize,
}

/// What changes from block to block. It is copied to the stack for a row, to stay in registers.
#[derive(Clone, Copy)]
struct Cursor {
    bits: BitReader,
    /// Blocks left that have no new coefficients in this scan.
    empty_run: u32,
}

#[derive(Clone)]
pub struct Scan {
    header: ScanHeader,
    window: Window,
    cursor: Cursor,
    predictions: [i16; 4],
    units_in_interval: usize,
    /// Whether its data has run out. It then adds nothing to the blocks that are left.
    pub is_short: bool,
}

impl Scan {
    /// `data` is the file from the scan's first byte on.
    pub fn new(header: ScanHeader, data: File) -> Self {
        let (window, bits) = Window::new(data, header.restart_interval > 0);
        Self {
            header,
            window,
            cursor: Cursor { bits, empty_run: 0 },
            predictions: [0; 4],
            units_in_interval: 0,
            is_short: false,
        }
    }

    pub fn is_sequential(&self) -> bool {
        self.header.pass == Pass::Sequential
    }

    pub fn decode_row(&mut self, mcu_row: usize, blocks: &mut [Block]) {
        let ScanHeader {
            pass, band, shift, ..
        } = self.header;
        match pass {
            Pass::Sequential => {
                self.each_block(mcu_row, blocks, |cursor, data, tables, dc, block| {
                    block.clear();
                    cursor.first_dc(data, &tables.dc, dc, 0, block);
                    sequential::decode_ac(&mut cursor.bits, data, &tables.ac, block)
                })
            }
            Pass::FirstDc => self.each_block(mcu_row, blocks, |cursor, data, tables, dc, block| {
                cursor.first_dc(data, &tables.dc, dc, shift, block)
            }),
            Pass::RefineDc => self.each_block(mcu_row, blocks, |cursor, data, _, _, block| {
                block.values[0] |= cursor.bits.bit(data) << shift;
            }),
            Pass::FirstAc => self.each_block(mcu_row, blocks, |cursor, data, tables, _, block| {
                cursor.first_ac(data, &tables.ac, band, shift, block)
            }),
            Pass::RefineAc => self.each_block(mcu_row, blocks, |cursor, data, tables, _, block| {
                cursor.refine_ac(data, &tables.ac, band, shift, block)
            }),
        }
    }

    #[inline(never)]
    fn each_block(
        &mut self,
        mcu_row: usize,
        blocks: &mut [Block],
        decode: impl Fn(&mut Cursor, &[u8], &Tables, &mut i16, &mut Block),
    ) {
        let ScanHeader {
            pass,
            order,
            tables,
            restart_interval,
            ..
        } = &self.header;
        let per_interval = if *restart_interval == 0 {
            usize::MAX
        } else {
            *restart_interval
        };
        let mut cursor = self.cursor;
        let mut visits = order.row(mcu_row);
        while !visits.is_empty() {
            cursor.bits = self.window.top_up(cursor.bits);
            if self.units_in_interval == per_interval {
                self.units_in_interval = 0;
                self.predictions = [0; 4];
                let bits = self.window.restart();
                self.is_short |= bits.is_none();
                cursor = Cursor {
                    bits: bits.unwrap_or(cursor.bits),
                    empty_run: 0,
                };
                continue;
            }
            let data = self.window.bytes();
            let units = (visits.len().min(MAX_BLOCKS) / order.unit)
                .min(per_interval - self.units_in_interval);
            let (now, later) = visits.split_at(units * order.unit);
            visits = later;
            for visit in now {
                let slot = usize::from(visit.slot);
                let block = &mut blocks[visit.block as usize];
                if self.is_short {
                    if *pass == Pass::Sequential {
                        block.clear();
                    }
                    continue;
                }
                decode(
                    &mut cursor,
                    data,
                    &tables[slot],
                    &mut self.predictions[slot & 3],
                    block,
                );
                self.is_short = self.window.is_overrun(cursor.bits);
            }
            self.units_in_interval += units;
        }
        self.cursor = cursor;
    }
}

impl Cursor {
    #[inline(always)]
    fn first_dc(
        &mut self,
        data: &[u8],
        table: &Table,
        prediction: &mut i16,
        shift: u32,
        block: &mut Block,
    ) {
        let Coded { size, value, .. } = table.decode(&mut self.bits, data);
        *prediction = prediction.wrapping_add(if size == 0 { 0 } else { value });
        block.values[0] = *prediction << shift;
    }

    /// The length of a run of empty blocks, this one included.
    #[inline(always)]
    fn read_empty_run(&mut self, extra_bits: u32) -> u32 {
        let extra = (self.bits.window() >> 1 >> (63 - extra_bits)) as u32;
        self.bits.skip(extra_bits);
        (1 << extra_bits) + extra
    }

    #[inline(always)]
    fn first_ac(
        &mut self,
        data: &[u8],
        table: &Table,
        (mut k, last): (u32, u32),
        shift: u32,
        block: &mut Block,
    ) {
        while self.empty_run == 0 && k <= last {
            let Coded { run, size, value } = table.decode(&mut self.bits, data);
            if size != 0 {
                block.set_ac(k + run, value << shift);
            } else if run != 15 {
                self.empty_run = self.read_empty_run(run);
            }
            k += run + 1;
        }
        self.empty_run = self.empty_run.saturating_sub(1);
    }

    /// Runs count only coefficients that are still zero. Each other one that is passed on the
    /// way has a correction bit.
    #[inline(always)]
    fn refine_ac(
        &mut self,
        data: &[u8],
        table: &Table,
        (first, last): (u32, u32),
        shift: u32,
        block: &mut Block,
    ) {
        let mut ahead = band(first, last);
        while self.empty_run == 0 && ahead != 0 {
            let Coded { run, size, value } = table.decode(&mut self.bits, data);
            if size == 0 && run != 15 {
                self.empty_run = self.read_empty_run(run);
                break;
            }
            let mut zeros = ahead & !block.nonzero;
            for _ in 0..run {
                zeros &= zeros.wrapping_sub(1);
            }
            let passed = zeros ^ zeros.wrapping_sub(1);
            self.correct(data, ahead & passed, shift, block);
            if size != 0 && zeros != 0 {
                block.set_ac(zeros.trailing_zeros(), value << shift);
            }
            ahead &= !passed;
        }
        self.correct(data, ahead, shift, block);
        self.empty_run = self.empty_run.saturating_sub(1);
    }

    #[inline(always)]
    fn correct(&mut self, data: &[u8], among: u64, shift: u32, block: &mut Block) {
        let mut left = among & block.nonzero;
        while left != 0 {
            let value = &mut block.values[position(left.trailing_zeros())];
            let away_from_zero = *value >> 15 | 1;
            *value = value.wrapping_add((self.bits.bit(data) * away_from_zero) << shift);
            left &= left - 1;
        }
    }
}
