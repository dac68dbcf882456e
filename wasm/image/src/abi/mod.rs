//! The module's exports. `packages/image-pipeline/src/engine/exports.ts` declares the same.
//!
//! Bytes go in through `reserve_input` and come out through `output_pointer`. Pictures stay here,
//! named by handles. A call that can fail returns a negative status and leaves its message as the
//! output. Colours are words with red in the low byte.

mod decode;
mod effects;
mod encode;

use std::cell::RefCell;

use crate::bitmap::{Bitmap, Pixel, Rect};
use crate::decode::Source;
use crate::error::{Error, Result, try_filled};

type Status = i32;
type Handle = usize;

#[derive(Default)]
struct Workspace {
    /// Held as pixels, so that decoded ones become a bitmap without a copy.
    input: Vec<Pixel>,
    input_length: usize,
    output: Vec<u8>,
    source: Option<Source>,
    /// The size of the source's frames, as a share of the size that its file states.
    scale: f64,
    bitmaps: Vec<Option<Bitmap>>,
    gif: Option<crate::encode::gif::Writer>,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

fn misuse() -> Error {
    Error::encoding("the module was called out of order")
}

impl Workspace {
    fn take_input(&mut self) -> Vec<u8> {
        let mut bytes = std::mem::take(&mut self.input).into_flattened();
        bytes.truncate(self.input_length);
        bytes
    }

    fn bitmap(&self, handle: Handle) -> Result<&Bitmap> {
        self.bitmaps
            .get(handle)
            .and_then(Option::as_ref)
            .ok_or_else(misuse)
    }

    fn bitmap_mut(&mut self, handle: Handle) -> Result<&mut Bitmap> {
        self.bitmaps
            .get_mut(handle)
            .and_then(Option::as_mut)
            .ok_or_else(misuse)
    }

    fn take_bitmap(&mut self, handle: Handle) -> Result<Bitmap> {
        self.bitmaps
            .get_mut(handle)
            .and_then(Option::take)
            .ok_or_else(misuse)
    }

    fn keep(&mut self, bitmap: Bitmap) -> Handle {
        self.bitmaps.push(Some(bitmap));
        self.bitmaps.len() - 1
    }

    fn output_rect(
        &mut self,
        Rect {
            x,
            y,
            width,
            height,
        }: Rect,
    ) {
        self.output = [x, y, width, height]
            .map(|n| (n as u32).to_le_bytes())
            .as_flattened()
            .to_vec();
    }
}

/// Runs a call whose result is a number below 2^31.
fn answer(call: impl FnOnce(&mut Workspace) -> Result<usize>) -> Status {
    WORKSPACE.with_borrow_mut(|workspace| {
        let (status, message) = match call(workspace) {
            Ok(value) => return value as Status,
            Err(Error::Corrupt(message)) => (-1, message),
            Err(Error::Unsupported(feature)) => (-2, feature.to_owned()),
            Err(Error::OutOfMemory) => (-3, String::new()),
            Err(Error::Encoding(message)) => (-4, message),
        };
        workspace.output = message.into_bytes();
        status
    })
}

fn perform(call: impl FnOnce(&mut Workspace) -> Result<()>) -> Status {
    answer(|workspace| call(workspace).map(|()| 0))
}

/// Frees everything that a job left behind.
#[unsafe(no_mangle)]
extern "C" fn reset() -> Status {
    WORKSPACE.take();
    0
}

/// Gives the address at which to write `length` bytes for the next call that takes input.
#[unsafe(no_mangle)]
extern "C" fn reserve_input(length: usize) -> Status {
    answer(|workspace| {
        workspace.input = try_filled([0; 4], length.div_ceil(4))?;
        workspace.input_length = length;
        Ok(workspace.input.as_mut_ptr() as usize)
    })
}

#[unsafe(no_mangle)]
extern "C" fn output_pointer() -> Status {
    answer(|workspace| Ok(workspace.output.as_ptr() as usize))
}

#[unsafe(no_mangle)]
extern "C" fn output_length() -> Status {
    answer(|workspace| Ok(workspace.output.len()))
}

#[unsafe(no_mangle)]
extern "C" fn pixels_pointer(handle: Handle) -> Status {
    answer(|workspace| Ok(workspace.bitmap(handle)?.pixels.as_ptr() as usize))
}

#[unsafe(no_mangle)]
extern "C" fn is_opaque(handle: Handle) -> Status {
    answer(|workspace| Ok(workspace.bitmap(handle)?.is_opaque().into()))
}

/// Outputs the rectangle in which two pictures of one size differ, as four words.
#[unsafe(no_mangle)]
extern "C" fn find_changes(handle: Handle, earlier: Handle) -> Status {
    perform(|workspace| {
        workspace.output_rect(
            workspace
                .bitmap(handle)?
                .changes_since(workspace.bitmap(earlier)?),
        );
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn crop(handle: Handle, x: usize, y: usize, width: usize, height: usize) -> Status {
    answer(|workspace| {
        let part = workspace.bitmap(handle)?.crop(Rect {
            x,
            y,
            width,
            height,
        })?;
        Ok(workspace.keep(part))
    })
}

#[unsafe(no_mangle)]
extern "C" fn release(handle: Handle) -> Status {
    perform(|workspace| workspace.take_bitmap(handle).map(drop))
}
