use std::ops::Range;

use crate::bitmap::{Bitmap, TRANSPARENT};
use crate::decode::Frame;
use crate::error::Result;
use crate::rows::{Rows, edit, painted};

/// One of the eight ways to turn and flip a picture: first the transposition, then the flips.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orientation {
    pub transpose: bool,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Orientation {
    /// The first row of a turned picture needs the last of `frame`. So it is made in strips of
    /// `strip_height` rows, and `frame` is read once for each.
    pub fn turn(self, frame: Frame, strip_height: usize) -> Result<Rows> {
        let first = frame()?;
        let has_alpha = first.has_alpha();
        match (self.transpose || self.flip_y, self.flip_x) {
            (false, false) => return Ok(first),
            (false, true) => return Ok(edit(has_alpha, first, |_, row| row.reverse())),
            _ => {}
        }
        let (width, height) = match first.size() {
            (width, height) if self.transpose => (height, width),
            size => size,
        };
        let mut strip = Bitmap::filled(width, strip_height, TRANSPARENT)?;
        let mut first = Some(first);
        Ok(painted((width, height), has_alpha, move |y, row| {
            if y % strip_height == 0 {
                let rows = first.take().map_or_else(&frame, Ok)?;
                let bottom = (y + strip_height).min(height);
                let lines = if self.flip_y {
                    height - bottom..height - y
                } else {
                    y..bottom
                };
                self.gather(rows, lines, &mut strip)?;
            }
            row.copy_from_slice(strip.row(y % strip_height));
            if self.flip_x {
                row.reverse();
            }
            Ok(())
        }))
    }

    /// Fills the rows of `strip` with these `lines`: columns of `rows` if it is transposed.
    fn gather(self, mut rows: Rows, lines: Range<usize>, strip: &mut Bitmap) -> Result<()> {
        let place = |line: usize| {
            if self.flip_y {
                lines.end - 1 - line
            } else {
                line - lines.start
            }
        };
        for y in 0..if self.transpose {
            strip.width
        } else {
            lines.end
        } {
            let row = rows.next_row()?;
            if self.transpose {
                for line in lines.clone() {
                    strip.pixels[place(line) * strip.width + y] = row[line];
                }
            } else if lines.contains(&y) {
                strip.row_mut(place(y)).copy_from_slice(row);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::rows_of;

    #[test]
    fn strips_of_any_height_put_each_pixel_in_its_place() {
        let source = Bitmap::random(&mut fastrand::Rng::with_seed(9), 7, 5, false);
        for (bits, strip_height) in (0..8).flat_map(|bits| (1..9).map(move |rows| (bits, rows))) {
            let [transpose, flip_x, flip_y] = [1, 2, 4].map(|bit| bits & bit != 0);
            let copy = source.clone();
            let turned = Orientation {
                transpose,
                flip_x,
                flip_y,
            }
            .turn(Box::new(move || Ok(rows_of(copy.clone()))), strip_height)
            .and_then(Bitmap::collect)
            .unwrap();
            for (index, pixel) in turned.pixels.iter().enumerate() {
                let (x, y) = (index % turned.width, index / turned.width);
                let x = if flip_x { turned.width - 1 - x } else { x };
                let y = if flip_y { turned.height - 1 - y } else { y };
                assert_eq!(
                    *pixel,
                    if transpose {
                        source.row(x)[y]
                    } else {
                        source.row(y)[x]
                    }
                );
            }
        }
    }
}
