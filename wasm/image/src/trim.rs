//! Finds what is left of a picture once a border of one colour is taken away.

use crate::bitmap::{Extent, Pixel, Rect};
use crate::error::Result;
use crate::rows::Rows;

fn resembles(pixel: Pixel, border: Pixel, tolerance: u8) -> bool {
    // The colour under full transparency means nothing.
    let invisible = pixel[3] == 0 && border[3] == 0;
    invisible
        || pixel
            .iter()
            .zip(border)
            .all(|(a, b)| a.abs_diff(b) <= tolerance)
}

/// The box around every pixel unlike `border`, which defaults to the first pixel. A picture that
/// is all border is kept whole.
pub fn find_content(mut rows: Rows, mut border: Option<Pixel>, tolerance: u8) -> Result<Rect> {
    let (width, height) = rows.size();
    let mut content = Extent::default();
    for y in 0..height {
        let row = rows.next_row()?;
        let border = *border.get_or_insert(row[0]);
        content.include_row(y, width, |x| !resembles(row[x], border, tolerance));
    }
    Ok(content.rect().unwrap_or(Rect {
        x: 0,
        y: 0,
        width,
        height,
    }))
}
