//! Reads bits without a branch, from data that `window` has prepared.
//!
//! WebAssembly has no byte swap, and JPEG's bits are big-endian. So the data is kept reversed: a
//! little-endian load, stepping backwards, then yields the next 64 bits in order.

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
    pub fn refill(&mut self, data: &[u8]) {
        let bytes = data.get(self.next..).and_then(<[u8]>::first_chunk);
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
    pub fn bit(&mut self, data: &[u8]) -> i16 {
        if self.count == 0 {
            self.refill(data);
        }
        let bit = self.window >> 63;
        self.skip(1);
        bit as i16
    }

    /// The bytes below this offset are yet to be loaded. It is negative past the end of the data.
    pub fn offset(&self) -> isize {
        self.next.wrapping_add(8) as isize
    }

    /// The same place, after `bytes` more have been put below it.
    pub fn raised(self, bytes: usize) -> Self {
        Self {
            next: self.next.wrapping_add(bytes),
            ..self
        }
    }

    pub fn has_passed(&self, floor: usize) -> bool {
        (self.offset() + (self.count / 8) as isize) < floor as isize
    }
}
