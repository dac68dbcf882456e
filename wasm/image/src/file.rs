use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::rc::Rc;

use crate::error::{Result, try_filled};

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

    pub fn of(bytes: Vec<u8>) -> Self {
        Self::new(bytes.len(), move |at, target| {
            target.copy_from_slice(&bytes[at..][..target.len()])
        })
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

    /// The bytes at an offset from the start of the whole file, as far as there are any.
    pub fn part(&self, [offset, length]: [usize; 2]) -> Self {
        Self {
            length: self.length.min(offset as u64 + length as u64),
            ..self.at(offset as u64)
        }
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = try_filled(0, self.remaining())?;
        self.peek(&mut bytes);
        Ok(bytes)
    }

    /// The next little-endian words of a layout, in which the host describes a file.
    pub fn words<const N: usize>(&mut self) -> Result<[usize; N]> {
        let mut words = [[0; 4]; N];
        self.read_exact(words.as_flattened_mut())?;
        Ok(words.map(|word| u32::from_le_bytes(word) as usize))
    }

    /// The next list of a layout: a count, then the offset and length of each part.
    pub fn parts(&mut self) -> Result<Vec<[usize; 2]>> {
        (0..self.words::<1>()?[0]).map(|_| self.words()).collect()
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
