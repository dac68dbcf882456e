use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::rc::Rc;

type Fill = dyn Fn(usize, &mut [u8]);

/// A place in a source file. The host keeps the bytes, so a file is never in memory twice.
#[derive(Clone)]
pub struct File {
    length: u64,
    fill: Rc<Fill>,
    position: u64,
}

impl File {
    /// `fill` copies the bytes from an offset on, and is never asked for any past `length`.
    pub fn new(length: usize, fill: impl Fn(usize, &mut [u8]) + 'static) -> Self {
        Self {
            length: length as u64,
            fill: Rc::new(fill),
            position: 0,
        }
    }

    pub fn remaining(&self) -> usize {
        self.length.saturating_sub(self.position) as usize
    }

    pub fn at(&self, position: u64) -> Self {
        Self {
            position,
            ..self.clone()
        }
    }

    pub fn buffered(&self) -> BufReader<Self> {
        BufReader::with_capacity(1 << 15, self.clone())
    }

    /// Copies as many of the next bytes as there are, and as fit, without moving past them.
    pub fn peek(&self, bytes: &mut [u8]) -> usize {
        let count = bytes.len().min(self.remaining());
        if count > 0 {
            (self.fill)(self.position as usize, &mut bytes[..count]);
        }
        count
    }

    pub fn skip(&mut self, count: usize) {
        self.position += count as u64;
    }
}

impl Read for File {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.peek(bytes);
        self.skip(count);
        Ok(count)
    }
}

impl Seek for File {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
