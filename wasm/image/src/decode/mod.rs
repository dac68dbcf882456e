//! Every source format behind one interface.

mod gif;
mod png;
mod stage;
mod webp;

use crate::bitmap::{Bitmap, Pixel, Rows};
use crate::colour::{Conversion, Space};
use crate::error::Result;
use crate::jpeg::read::{self as jpeg, Model};

pub trait Frames {
    /// The next frame as it is seen: with earlier frames of an animation showing through.
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>>;
}

pub struct Source {
    pub frames: Box<dyn Frames>,
    pub to_srgb: Conversion,
}

impl Source {
    fn new(frames: impl Frames + 'static, space: Space, profile: &[u8]) -> Self {
        Self {
            frames: Box::new(frames),
            to_srgb: Conversion::new(space, profile),
        }
    }

    /// The frame is `eighths / 8` of the full size.
    pub fn jpeg(file: Vec<u8>, eighths: usize) -> Result<Self> {
        let mut coefficients = jpeg::parse(file)?;
        let profile = std::mem::take(&mut coefficients.profile);
        let space = match coefficients.model {
            Model::Grey => Space::Grey,
            Model::YCbCr | Model::Rgb => Space::Rgb,
            Model::Cmyk | Model::Ycck => Space::Cmyk,
        };
        Ok(Self::new(
            jpeg::Reader::new(coefficients, eighths),
            space,
            &profile,
        ))
    }

    /// Pixels that were decoded elsewhere.
    pub fn decoded(bitmap: Bitmap, profile: &[u8]) -> Self {
        Self::new(bitmap, Space::Rgb, profile)
    }
}

impl Frames for jpeg::Reader {
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>> {
        Ok(Box::new(self))
    }
}

impl Frames for Bitmap {
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>> {
        Ok(Box::new(self.rows()))
    }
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
