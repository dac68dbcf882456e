//! A small stand-in for a picture, on which to try an encoder.

use crate::bitmap::{Bitmap, TRANSPARENT};
use crate::error::Result;
use crate::rows::Rows;

/// Whole blocks of every codec, so that none has a seam inside it.
const PATCH: (usize, usize) = (128, 64);
const PATCHES: usize = 32;

/// The picture itself if it is small, or else patches from all over it, side by side.
pub fn probe(mut rows: Rows) -> Result<Bitmap> {
    let (width, height) = rows.size();
    if width * height <= PATCHES * PATCH.0 * PATCH.1 {
        return Bitmap::collect(rows);
    }
    let patch = (PATCH.0.min(width), PATCH.1.min(height));
    let room = (width / patch.0, height / patch.1);
    let across = (PATCHES / room.1.min(8)).min(room.0);
    let down = (PATCHES / across).min(room.1);
    let mut probe = Bitmap::filled(across * patch.0, down * patch.1, TRANSPARENT)?;
    let mut next = 0;
    for band in 0..down {
        let top = (2 * band + 1) * room.1 / (2 * down) * patch.1;
        for _ in next..top {
            rows.next_row()?;
        }
        next = top + patch.1;
        for y in band * patch.1..(band + 1) * patch.1 {
            let row = rows.next_row()?;
            for (column, pixels) in probe.row_mut(y).chunks_mut(patch.0).enumerate() {
                // Each band is shifted against the last, so that no column of the picture is missed.
                let left = (column * down + band * 5 % down) * room.0 / (across * down) * patch.0;
                pixels.copy_from_slice(&row[left..][..patch.0]);
            }
        }
    }
    Ok(probe)
}
