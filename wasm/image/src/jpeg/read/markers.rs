//! Finds a file's segments, and takes fields from them.

use std::io::{BufRead, BufReader, Read};

use crate::error::{Error, Result};
use crate::file::File;
use crate::jpeg::marker;

/// Passes over a scan's data and any stray bytes, to the next segment or the end of the image.
pub fn next_marker(reader: &mut BufReader<File>) -> Result<Option<u8>> {
    let mut follows_ff = false;
    while let bytes @ &[byte, ..] = reader.fill_buf()? {
        if !follows_ff {
            let found = memchr::memchr(0xff, bytes);
            let passed = found.map_or(bytes.len(), |at| at + 1);
            reader.consume(passed);
            follows_ff = found.is_some();
            continue;
        }
        reader.consume(1);
        follows_ff = byte == 0xff;
        if !matches!(
            byte,
            0 | 1 | marker::FIRST_RESTART..=marker::START_OF_IMAGE | 0xff
        ) {
            return Ok(Some(byte));
        }
    }
    Ok(None)
}

pub fn read_body(reader: &mut BufReader<File>) -> Result<Vec<u8>> {
    let mut length = [0; 2];
    reader.read_exact(&mut length)?;
    let mut body = vec![0; u16::from_be_bytes(length).saturating_sub(2).into()];
    reader.read_exact(&mut body)?;
    Ok(body)
}

pub fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    bytes
        .split_off(..count)
        .ok_or_else(|| Error::corrupt("a segment is too short"))
}

pub fn take_byte(bytes: &mut &[u8]) -> Result<u8> {
    Ok(take(bytes, 1)?[0])
}

pub fn take_word(bytes: &mut &[u8]) -> Result<u16> {
    Ok(u16::from_be_bytes([take_byte(bytes)?, take_byte(bytes)?]))
}

pub fn take_nibbles(bytes: &mut &[u8]) -> Result<(usize, usize)> {
    take_byte(bytes).map(|byte| (usize::from(byte >> 4), usize::from(byte & 15)))
}
