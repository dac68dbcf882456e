//! Entropy-coded data, prepared so that reading it takes no branches.
//!
//! WebAssembly has no byte swap, and JPEG's bits are big-endian with stuffed zeros. So each scan
//! is unstuffed and reversed in place, once. A little-endian load, stepping backwards, then
//! yields the next 64 bits in order.

use crate::jpeg::marker;

/// A scan's data after `prepare`. Offsets are where reading starts: just past the first byte.
#[derive(Clone)]
pub struct Prepared {
    /// One for each restart interval.
    pub intervals: Vec<usize>,
    /// Reading below this runs past the end of the scan.
    pub floor: usize,
    /// The offset of the marker that follows the scan, or the file's length.
    pub end: usize,
}

pub fn prepare(file: &mut [u8], start: usize) -> Prepared {
    let (mut read, mut written) = (start, start);
    let mut intervals = vec![0];
    loop {
        let run = memchr::memchr(0xff, &file[read..]).unwrap_or(file.len() - read);
        file.copy_within(read..read + run, written);
        read += run;
        written += run;
        match file.get(read + 1) {
            Some(0) => {
                file[written] = 0xff;
                written += 1;
                read += 2;
            }
            Some(0xff) => read += 1,
            Some(marker::FIRST_RESTART..=marker::LAST_RESTART) => {
                intervals.push(written - start);
                read += 2;
            }
            _ => break,
        }
    }
    file[start..written].reverse();
    for offset in &mut intervals {
        *offset = written - *offset;
    }
    Prepared {
        intervals,
        floor: start,
        end: read,
    }
}

#[derive(Clone, Copy)]
pub struct BitReader {
    /// The next bits, from the top.
    window: u64,
    count: u32,
    /// Where the next load begins. It wraps below zero only on damaged data, and then reads zeros.
    next: usize,
}

impl BitReader {
    pub fn at(offset: usize) -> Self {
        Self {
            window: 0,
            count: 0,
            next: offset.wrapping_sub(8),
        }
    }

    /// Tops the window up to at least 56 bits.
    #[inline(always)]
    pub fn refill(&mut self, file: &[u8]) {
        let bytes = file.get(self.next..).and_then(<[u8]>::first_chunk);
        self.window |= bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes)) >> self.count;
        self.next = self.next.wrapping_sub((self.count as usize ^ 63) >> 3);
        self.count |= 56;
    }

    #[inline(always)]
    pub fn window(&self) -> u64 {
        self.window
    }

    #[inline(always)]
    pub fn skip(&mut self, bits: u32) {
        self.window <<= bits;
        self.count -= bits;
    }

    #[inline(always)]
    pub fn bit(&mut self, file: &[u8]) -> i16 {
        if self.count == 0 {
            self.refill(file);
        }
        let bit = self.window >> 63;
        self.skip(1);
        bit as i16
    }

    pub fn has_passed(&self, floor: usize) -> bool {
        (self.next as isize + 8 + (self.count / 8) as isize) < floor as isize
    }
}
