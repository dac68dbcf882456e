//! The stretch of a scan's data that is being decoded: unstuffed, and reversed as `bits` wants it.

use std::collections::VecDeque;

use super::bits::BitReader;
use crate::file::File;
use crate::jpeg::marker;

/// Blocks that may be decoded after each `top_up`. The largest MCU has as many.
pub const MAX_BLOCKS: usize = 64;
/// A block has at most 64 symbols, each under four bytes with its extra bits.
const LOOKAHEAD: usize = (MAX_BLOCKS + 1) * 64 * 4;
/// Bytes that are taken from the file at a time.
const CHUNK: usize = 1 << 16;
/// Zeros below the data, so that a load of its last byte is in range.
const FLOOR: usize = 8;

#[derive(Clone)]
pub struct Window {
    /// What is yet to be taken, until the scan's end is found.
    rest: Option<File>,
    bytes: Vec<u8>,
    /// Where each restart interval that has been taken begins, if the scan has such intervals.
    restarts: Option<VecDeque<usize>>,
}

impl Window {
    pub fn new(data: File, has_restarts: bool) -> (Self, BitReader) {
        let window = Self {
            rest: Some(data),
            bytes: vec![0; FLOOR],
            restarts: has_restarts.then(VecDeque::new),
        };
        (window, BitReader::at(FLOOR))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Takes more data, unless enough lies ahead of `bits` or the end of its interval does.
    #[inline(always)]
    pub fn top_up(&mut self, mut bits: BitReader) -> BitReader {
        while bits.offset() < LOOKAHEAD as isize
            && self.restarts.as_ref().is_none_or(VecDeque::is_empty)
            && let Some(file) = self.rest.take()
        {
            bits = bits.raised(self.take_chunk(file, bits.offset().max(FLOOR as isize) as usize));
        }
        bits
    }

    pub fn restart(&mut self) -> Option<BitReader> {
        self.restarts.as_mut()?.pop_front().map(BitReader::at)
    }

    pub fn is_overrun(&self, bits: BitReader) -> bool {
        bits.has_passed(FLOOR)
    }

    /// Drops the bytes from `unread_end` up, puts new ones below the rest, and gives their number.
    #[inline(never)]
    fn take_chunk(&mut self, mut file: File, unread_end: usize) -> usize {
        let mut chunk = vec![0; CHUNK.min(file.remaining())];
        file.peek(&mut chunk);
        let (used, restarts) = unstuff(&mut chunk);
        if let Some(used) = used.filter(|used| file.remaining() > used + 1) {
            file.skip(used);
            self.rest = Some(file);
        }
        chunk.reverse();
        self.bytes = [&[0; FLOOR], &chunk[..], &self.bytes[FLOOR..unread_end]].concat();
        if let Some(known) = &mut self.restarts {
            known.extend(restarts.iter().map(|start| FLOOR + chunk.len() - start));
        }
        chunk.len()
    }
}

/// Leaves only the data in `chunk`. Gives how many of its bytes that took, unless the scan ended
/// in them, and where in the data each restart marker stood.
fn unstuff(chunk: &mut Vec<u8>) -> (Option<usize>, Vec<usize>) {
    let (mut read, mut written) = (0, 0);
    let mut restarts = Vec::new();
    let used = loop {
        let run = memchr::memchr(0xff, &chunk[read..]).unwrap_or(chunk.len() - read);
        chunk.copy_within(read..read + run, written);
        read += run;
        written += run;
        match chunk.get(read + 1) {
            Some(0) => {
                chunk[written] = 0xff;
                written += 1;
                read += 2;
            }
            Some(0xff) => read += 1,
            Some(marker::FIRST_RESTART..=marker::LAST_RESTART) => {
                restarts.push(written);
                read += 2;
            }
            Some(_) => break None,
            None => break Some(read),
        }
    };
    chunk.truncate(written);
    (used, restarts)
}
