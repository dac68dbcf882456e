//! The module's exports. `packages/image-pipeline/src/engine/exports.ts` declares the same.
//!
//! Pictures stay here, named by handles. A call that can fail returns a negative status, after it
//! has reported a message. Colours are words with red in the low byte.

mod decode;
mod effects;
mod encode;
mod host;
mod look;

use std::cell::RefCell;
use std::io::BufWriter;
use std::rc::Rc;

use crate::bitmap::{Bitmap, Rect};
use crate::colour::Conversion;
use crate::decode::{Frame, Source};
use crate::error::{Error, Result};
use crate::rows::{Rows, rows_of};

type Status = i32;
type Handle = usize;

enum Picture {
    /// No work is done until something reads it, which can happen only once.
    Streamed(Rows),
    Held(Rc<Bitmap>),
}

impl Picture {
    fn into_rows(self) -> Rows {
        match self {
            Self::Streamed(rows) => rows,
            Self::Held(bitmap) => rows_of(bitmap),
        }
    }

    fn into_bitmap(self) -> Result<Bitmap> {
        match self {
            Self::Streamed(rows) => Bitmap::collect(rows),
            Self::Held(bitmap) => Ok(Rc::unwrap_or_clone(bitmap)),
        }
    }
}

#[derive(Default)]
struct Workspace {
    source: Option<Source>,
    conversion: Rc<Conversion>,
    /// From `next_frame`, until it is used.
    frame: Option<Frame>,
    /// The size of the source's frames, as a share of the size that its file states.
    scale: f64,
    pictures: Vec<Option<Picture>>,
    gif: Option<crate::encode::gif::Writer<BufWriter<host::Output>>>,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

fn misuse() -> Error {
    Error::encoding("the module was called out of order")
}

impl Workspace {
    fn keep(&mut self, rows: Rows) -> Handle {
        self.pictures.push(Some(Picture::Streamed(rows)));
        self.pictures.len() - 1
    }

    fn take(&mut self, handle: Handle) -> Result<Picture> {
        self.pictures
            .get_mut(handle)
            .and_then(Option::take)
            .ok_or_else(misuse)
    }

    fn hold(&mut self, handle: Handle) -> Result<Rc<Bitmap>> {
        let bitmap = match self.take(handle)? {
            Picture::Streamed(rows) => Rc::new(Bitmap::collect(rows)?),
            Picture::Held(bitmap) => bitmap,
        };
        self.pictures[handle] = Some(Picture::Held(Rc::clone(&bitmap)));
        Ok(bitmap)
    }
}

fn output_rect(
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) {
    host::output([x, y, width, height].map(usize::to_le_bytes).as_flattened());
}

/// Runs a call whose result is a number below 2^31.
fn answer(call: impl FnOnce(&mut Workspace) -> Result<usize>) -> Status {
    let (status, message) = match WORKSPACE.with_borrow_mut(call) {
        Ok(value) => return value as Status,
        Err(Error::Corrupt(message)) => (-1, message),
        Err(Error::Unsupported(feature)) => (-2, feature.to_owned()),
        Err(Error::OutOfMemory) => (-3, String::new()),
        Err(Error::Encoding(message)) => (-4, message),
    };
    host::report(&message);
    status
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

/// Makes all the pixels now, so that they can be looked at, and outlast their source.
#[unsafe(no_mangle)]
extern "C" fn hold(handle: Handle) -> Status {
    perform(|workspace| workspace.hold(handle).map(drop))
}

/// Of a picture that is not held, whether it is sure to be.
#[unsafe(no_mangle)]
extern "C" fn is_opaque(handle: Handle) -> Status {
    answer(|workspace| match workspace.pictures.get(handle) {
        Some(Some(Picture::Streamed(rows))) => Ok((!rows.has_alpha()).into()),
        _ => Ok(workspace.hold(handle)?.is_opaque().into()),
    })
}

/// Holds two pictures of one size, and outputs the rectangle in which they differ as four words.
#[unsafe(no_mangle)]
extern "C" fn find_changes(handle: Handle, earlier: Handle) -> Status {
    perform(|workspace| {
        output_rect(
            workspace
                .hold(handle)?
                .changes_since(&*workspace.hold(earlier)?),
        );
        Ok(())
    })
}

/// Holds the picture, and gives the handle of a part of it.
#[unsafe(no_mangle)]
extern "C" fn crop(handle: Handle, x: usize, y: usize, width: usize, height: usize) -> Status {
    answer(|workspace| {
        let part = crate::rows::crop(
            rows_of(workspace.hold(handle)?),
            Rect {
                x,
                y,
                width,
                height,
            },
        )?;
        Ok(workspace.keep(part))
    })
}

#[unsafe(no_mangle)]
extern "C" fn release(handle: Handle) -> Status {
    perform(|workspace| workspace.take(handle).map(drop))
}
