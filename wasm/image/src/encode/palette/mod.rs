//! Reduces a picture to at most 256 colours.

mod clusters;
mod dither;

use crate::bitmap::{Bitmap, Pixel, TRANSPARENT};
use crate::error::{Result, try_with_capacity};

pub const MAX_COLOURS: usize = 256;

pub struct Indexed {
    pub palette: Vec<Pixel>,
    pub indices: Vec<u8>,
}

/// Every invisible pixel is the same colour.
fn visible(pixel: Pixel) -> Pixel {
    if pixel[3] == 0 { TRANSPARENT } else { pixel }
}

fn hash(pixel: Pixel, bits: u32) -> usize {
    (u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b1) >> (32 - bits)) as usize
}

/// The picture unchanged, if it has few enough colours.
pub fn exact(bitmap: &Bitmap) -> Result<Option<Indexed>> {
    const SLOT_BITS: u32 = 11;
    let mut slots: [Option<u8>; 1 << SLOT_BITS] = [None; 1 << SLOT_BITS];
    let mut palette = Vec::new();
    let mut indices = try_with_capacity(bitmap.pixels.len())?;
    for pixel in bitmap.pixels.iter().copied().map(visible) {
        let mut slot = hash(pixel, SLOT_BITS);
        while slots[slot].is_some_and(|index| palette[usize::from(index)] != pixel) {
            slot = (slot + 1) % slots.len();
        }
        if slots[slot].is_none() && palette.len() == MAX_COLOURS {
            return Ok(None);
        }
        indices.push(*slots[slot].get_or_insert_with(|| {
            palette.push(pixel);
            (palette.len() - 1) as u8
        }));
    }
    Ok(Some(Indexed { palette, indices }))
}

/// The picture in colours chosen for it, dithered. The last entry is for invisible pixels.
pub fn approximate(bitmap: &Bitmap) -> Result<Indexed> {
    let mut palette = clusters::choose(&bitmap.pixels, MAX_COLOURS - 1);
    let indices = dither::remap(bitmap, &palette)?;
    palette.push(TRANSPARENT);
    Ok(Indexed { palette, indices })
}
