use std::ops::Range;

/// Bytes that, when `TRACKED`, know their offsets in the original input. Untracked, the
/// bookkeeping compiles away, so scoring and explaining share one normaliser.
#[derive(Default)]
pub struct Text<const TRACKED: bool> {
    pub(super) bytes: Vec<u8>,
    origins: Vec<u32>,
    /// The origin of the position after the last byte.
    end: u32,
}

impl<const TRACKED: bool> Text<TRACKED> {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn origin(&self, index: usize) -> u32 {
        if TRACKED {
            self.origins.get(index).copied().unwrap_or(self.end)
        } else {
            0
        }
    }

    pub(super) fn load(&mut self, input: &[u8]) {
        self.truncate(0);
        self.bytes.extend_from_slice(input);
        if TRACKED {
            self.end = input.len() as u32;
            self.origins.extend(0..self.end);
        }
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.origins.truncate(length);
    }

    pub(super) fn grow(&mut self, length: usize) {
        self.bytes.resize(length, 0);
        if TRACKED {
            self.origins.resize(length, 0);
        }
    }

    pub(super) fn push(&mut self, byte: u8, origin: u32) {
        self.bytes.push(byte);
        if TRACKED {
            self.origins.push(origin);
        }
    }

    /// Says where the text pushed so far ended in the input.
    pub(super) fn end_at(&mut self, origin: u32) {
        self.end = origin;
    }

    /// Starts a new line, unless this is the first piece.
    pub(super) fn separate(&mut self) {
        if !self.bytes.is_empty() {
            self.push(b'\n', self.end);
        }
    }

    pub(super) fn set_origin(&mut self, index: usize, origin: u32) {
        if TRACKED {
            self.origins[index] = origin;
        }
    }

    /// Rewrites in place: `byte`, which stands for what began at `from`, goes to `to`.
    pub(super) fn rewrite(&mut self, to: usize, byte: u8, from: usize) {
        self.bytes[to] = byte;
        self.set_origin(to, self.origin(from));
    }

    /// Has no early exit, so that it compiles to SIMD.
    pub(super) fn has(&self, wanted: impl Fn(u8) -> bool) -> bool {
        self.bytes.iter().fold(false, |any, &b| any | wanted(b))
    }
}

impl Text<true> {
    /// The part of the input that became `range`.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        let origins = (range.start..=range.end).map(|index| self.origin(index) as usize);
        origins.clone().min().unwrap_or(0)..origins.max().unwrap_or(0)
    }
}
