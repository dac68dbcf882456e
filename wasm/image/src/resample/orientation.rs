use crate::bitmap::{Bitmap, Pixel};

/// One of the eight ways to turn and flip a picture: first the transposition, then the flips.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orientation {
    pub transpose: bool,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Orientation {
    pub fn size(self, width: usize, height: usize) -> (usize, usize) {
        if self.transpose {
            (height, width)
        } else {
            (width, height)
        }
    }

    /// Puts row `index` of the unturned picture where it belongs, so turning needs no copy.
    pub fn place(self, row: &[Pixel], index: usize, target: &mut Bitmap) {
        let (width, height) = (target.width, target.height);
        let column = |x: usize| if self.flip_x { width - 1 - x } else { x };
        let line = |y: usize| if self.flip_y { height - 1 - y } else { y };
        if self.transpose {
            for (y, pixel) in row.iter().enumerate() {
                target.pixels[line(y) * width + column(index)] = *pixel;
            }
        } else {
            let target = target.row_mut(line(index));
            target.copy_from_slice(row);
            if self.flip_x {
                target.reverse();
            }
        }
    }
}
