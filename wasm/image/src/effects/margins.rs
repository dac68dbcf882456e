use crate::bitmap::Pixel;
use crate::rows::{Rows, painted};

/// Surrounds a picture with margins of `colour`.
pub fn extend(mut rows: Rows, [top, right, bottom, left]: [usize; 4], colour: Pixel) -> Rows {
    let (width, height) = rows.size();
    let size = (left + width + right, top + height + bottom);
    painted(size, rows.has_alpha() || colour[3] < 255, move |y, row| {
        row.fill(colour);
        if (top..top + height).contains(&y) {
            row[left..][..width].copy_from_slice(rows.next_row()?);
        }
        Ok(())
    })
}
