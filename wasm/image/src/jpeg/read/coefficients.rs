//! A JPEG's coefficients, a row of MCUs at a time.
//!
//! A progressive file is usually decoded scan after scan, which needs every coefficient of the
//! picture in memory: 150 MB or more for 50 megapixels. Here any part of the file is at hand, so each
//! scan has a reader of its own and all advance together. One row of blocks is then enough, it
//! stays in the processor's cache, and a sequential file is just the case of one scan.

use super::scan::Scan;
use crate::jpeg::block::Block;
use crate::jpeg::frame::Frame;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    Grey,
    YCbCr,
    Rgb,
    Cmyk,
    Ycck,
}

#[derive(Clone)]
pub struct Coefficients {
    pub frame: Frame,
    pub model: Model,
    scans: Vec<Scan>,
    blocks: Vec<Block>,
    next_row: usize,
}

impl Coefficients {
    pub(super) fn new(frame: Frame, scans: Vec<Scan>, model: Model) -> Self {
        let blocks = vec![Block::ZERO; frame.blocks_per_row()];
        Self {
            frame,
            model,
            scans,
            blocks,
            next_row: 0,
        }
    }

    /// Whether a scan has run out of data in the rows so far.
    pub fn is_short(&self) -> bool {
        self.scans.iter().any(|scan| scan.is_short)
    }

    /// The blocks of the next MCU row, laid out as `Frame::blocks_of` says.
    pub fn next_row(&mut self) -> &[Block] {
        if !self.scans.iter().all(Scan::is_sequential) {
            self.blocks.fill(Block::ZERO);
        }
        for scan in &mut self.scans {
            scan.decode_row(self.next_row, &mut self.blocks);
        }
        self.next_row += 1;
        &self.blocks
    }
}
