//! Blurring and sharpening.

use crate::bitmap::Bitmap;
use crate::error::Result;
use crate::resample::{Filter, refilter};

/// A blur wider than this is made at a lower resolution, where it is this wide, and enlarged.
/// Nothing that survives such a blur is lost that way, and the cost stops growing with its radius.
const WORKING_SIGMA: f64 = 3.0;

pub fn blur(bitmap: &Bitmap, sigma: f64) -> Result<Bitmap> {
    let shrink = (sigma / WORKING_SIGMA).max(1.0);
    let [width, height] =
        [bitmap.width, bitmap.height].map(|side| (side as f64 / shrink).ceil() as usize);
    let blurred = refilter(bitmap, width, height, Filter::Gaussian(sigma))?;
    if (width, height) == (bitmap.width, bitmap.height) {
        return Ok(blurred);
    }
    refilter(&blurred, bitmap.width, bitmap.height, Filter::Scaling)
}

/// An unsharp mask. Differences from the `mask` filter of `threshold` or less are left alone.
pub fn sharpen(bitmap: &mut Bitmap, mask: Filter, amount: f32, threshold: u8) -> Result<()> {
    let blurred = refilter(bitmap, bitmap.width, bitmap.height, mask)?;
    let gain = (amount * 256.0) as i32;
    for (pixel, blurred) in bitmap.pixels.iter_mut().zip(blurred.pixels) {
        for (value, blurred) in pixel[..3].iter_mut().zip(blurred) {
            let detail = i32::from(*value) - i32::from(blurred);
            if detail.abs() > threshold.into() {
                *value = (i32::from(*value) + ((detail * gain + 128) >> 8)).clamp(0, 255) as u8;
            }
        }
    }
    Ok(())
}
