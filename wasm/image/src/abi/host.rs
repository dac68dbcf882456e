//! The module's imports, through which all bytes come and go.

use std::io::{self, Write};

use crate::file::File;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn file_length(input: Input) -> usize;
    fn read_file(input: Input, offset: usize, target: *mut u8, length: usize);
    fn write_output(bytes: *const u8, length: usize);
    fn write_error(message: *const u8, length: usize);
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Input {
    /// Its pictures must be used up before the host opens another.
    Source,
    /// Words that say what the host has found in the source's headers.
    Layout,
    /// The source's ICC profile.
    Profile,
    /// The weights of the face detector, as floats.
    FaceModel,
}

pub fn file(input: Input) -> File {
    File::new(file_length(input), move |offset, target| {
        // SAFETY: the host writes no more than `length` bytes, which the slice has.
        unsafe { read_file(input, offset, target.as_mut_ptr(), target.len()) }
    })
}

pub fn output(bytes: &[u8]) {
    // SAFETY: the host copies these bytes before it returns, and changes nothing.
    unsafe { write_output(bytes.as_ptr(), bytes.len()) }
}

pub fn report(message: &str) {
    // SAFETY: the host copies these bytes before it returns, and changes nothing.
    unsafe { write_error(message.as_ptr(), message.len()) }
}

pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        output(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
