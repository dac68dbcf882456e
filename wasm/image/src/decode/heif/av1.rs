use rusty_av1d::PlanarImageComponent::{U, V, Y};
use rusty_av1d::pixel::YUVRange;
use rusty_av1d::{Decoder, Picture, PixelLayout, Rav1dError, Settings};

use super::{Codec, Colours, Shape, Tile, wrong_size};
use crate::decode::yuv::Plane;
use crate::error::{Error, Result};

/// Stands for the last layer, whichever that is.
const ANY_LAYER: usize = 0xffff;

/// Larger pictures than `max_area` are refused before they take any memory.
pub fn start(max_area: usize, operating_point: usize, layer: usize) -> Result<Codec> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_operating_point(operating_point as u8);
    settings.set_all_layers(layer != ANY_LAYER);
    settings.set_frame_size_limit(max_area as u32);
    // Synthetic grain takes a second copy of the picture, and would not survive shrinking.
    settings.set_apply_grain(false);
    let mut decoder = Decoder::with_settings(&settings).map_err(failure)?;
    Ok(Box::new(move |_, data| {
        decoder
            .send_data(data.into(), None, None, None)
            .map_err(failure)?;
        let mut chosen = None;
        for index in 0.. {
            match decoder.get_picture() {
                Err(Rav1dError::TryAgain) => break,
                picture if index <= layer => chosen = Some(picture.map_err(failure)?),
                picture => drop(picture.map_err(failure)?),
            }
        }
        Ok(Box::new(
            chosen.ok_or_else(|| failure(Rav1dError::TryAgain))?,
        ))
    }))
}

fn failure(error: Rav1dError) -> Error {
    match error {
        Rav1dError::OutOfMemory => Error::OutOfMemory,
        Rav1dError::OutOfRange => wrong_size(),
        _ => Error::corrupt("the AV1 data is damaged"),
    }
}

impl Tile for Picture {
    fn shape(&self) -> Shape {
        let layout = self.pixel_layout();
        Shape {
            size: (self.width() as usize, self.height() as usize),
            depth: self.bit_depth(),
            sample_bytes: self.bit_depth().div_ceil(8),
            halved: (layout != PixelLayout::I400)
                .then_some([layout != PixelLayout::I444, layout == PixelLayout::I420]),
        }
    }

    fn colours(&self) -> Colours {
        Colours {
            primaries: self.color_primaries() as u8,
            transfer: self.transfer_characteristic() as u8,
            matrix: self.matrix_coefficients() as u8,
            full_range: self.color_range() == YUVRange::Full,
        }
    }

    fn plane(&self, index: usize) -> Plane<'_> {
        let component = [Y, U, V][index];
        Plane {
            bytes: Picture::plane(self, component),
            stride: self.stride(component) as usize,
        }
    }

    fn has_full_range_as_alpha(&self) -> bool {
        self.colours().full_range
    }
}
