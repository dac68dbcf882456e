//! Every source format behind one interface.

mod bmp;
mod gif;
#[cfg(target_arch = "wasm32")]
pub mod heif;
mod png;
mod stage;
mod tiff;
mod webp;
pub mod yuv;

use std::rc::Rc;

use crate::bitmap::{Bitmap, Pixel};
use crate::colour::Space;
use crate::error::Result;
use crate::file::File;
use crate::jpeg::read::{self as jpeg, Model};
use crate::rows::{Rows, rows_of};

/// Gives a picture's rows from the top, as often as it is called.
pub type Frame = Box<dyn Fn() -> Result<Rows>>;

pub struct Source {
    /// The next frame as it is seen: with earlier frames of an animation showing through.
    pub next_frame: Box<dyn FnMut() -> Result<Frame>>,
    pub space: Space,
}

impl Source {
    fn new(space: Space, next_frame: impl FnMut() -> Result<Frame> + 'static) -> Self {
        Self {
            next_frame: Box::new(next_frame),
            space,
        }
    }

    /// A single picture, which `open` starts to read.
    fn streamed(space: Space, open: impl Fn() -> Result<Rows> + Clone + 'static) -> Self {
        Self::new(space, move || Ok(Box::new(open.clone())))
    }

    /// The frame is `eighths / 8` of the full size.
    pub fn jpeg(file: &File, eighths: usize) -> Result<Self> {
        let coefficients = jpeg::parse(file)?;
        let space = match coefficients.model {
            Model::Grey => Space::Grey,
            Model::YCbCr | Model::Rgb => Space::Rgb,
            Model::Cmyk | Model::Ycck => Space::Cmyk,
        };
        let coefficients = Rc::new(coefficients);
        Ok(Self::streamed(space, move || {
            Ok(Box::new(jpeg::Reader::new(
                (*coefficients).clone(),
                eighths,
            )))
        }))
    }
}

fn still(bitmap: Rc<Bitmap>) -> Frame {
    Box::new(move || Ok(rows_of(Rc::clone(&bitmap))))
}

/// Spreads the packed samples at the start of `pixels` over all of it.
fn expand_in_place(pixels: &mut [Pixel], channels: usize) {
    fn spread<const N: usize>(pixels: &mut [Pixel], convert: impl Fn([u8; N]) -> Pixel) {
        for index in (0..pixels.len()).rev() {
            pixels[index] = convert(pixels.as_flattened().as_chunks().0[index]);
        }
    }
    match channels {
        1 => spread(pixels, |[grey]| [grey, grey, grey, 255]),
        2 => spread(pixels, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => spread(pixels, |[red, green, blue]| [red, green, blue, 255]),
        _ => {}
    }
}

fn unpremultiply(pixel: &mut Pixel) {
    let alpha = u32::from(pixel[3]).max(1);
    for value in &mut pixel[..3] {
        *value = ((u32::from(*value) * 255 + alpha / 2) / alpha).min(255) as u8;
    }
}

/// Sample `index` of a row in which each has 1, 2, 4 or 8 `bits`, from the top of each byte.
fn packed_sample(row: &[u8], index: usize, bits: usize) -> u8 {
    row[index * bits / 8] << (index * bits % 8) >> (8 - bits)
}
