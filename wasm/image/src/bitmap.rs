use crate::error::{Error, Result, try_filled, try_with_capacity};
use crate::rows::Rows;

/// Red, green, blue and straight alpha; or the four inks of a CMYK source, until it is converted.
pub type Pixel = [u8; 4];

pub const TRANSPARENT: Pixel = [0; 4];

pub fn is_opaque(row: &[Pixel]) -> bool {
    // Folding a whole row lets the loop vectorise, which an early exit would prevent.
    row.iter()
        .fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel))
        >> 24
        == 0xff
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
}

impl Bitmap {
    pub fn filled(width: usize, height: usize, colour: Pixel) -> Result<Self> {
        let area = width.checked_mul(height).ok_or(Error::OutOfMemory)?;
        if area == 0 {
            return Err(Error::corrupt("the picture has no pixels"));
        }
        Ok(Self {
            width,
            height,
            pixels: try_filled(colour, area)?,
        })
    }

    pub fn collect(mut rows: Rows) -> Result<Self> {
        let (width, height) = rows.size();
        let mut pixels = try_with_capacity(width * height)?;
        for _ in 0..height {
            pixels.extend_from_slice(rows.next_row()?);
        }
        Ok(Self {
            width,
            height,
            pixels,
        })
    }

    pub fn bounds(&self) -> Rect {
        Rect {
            x: 0,
            y: 0,
            width: self.width,
            height: self.height,
        }
    }

    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [Pixel] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.chunks(self.width).all(is_opaque)
    }

    pub fn is_grey(&self) -> bool {
        self.pixels
            .iter()
            .all(|[red, green, blue, _]| red == green && green == blue)
    }

    pub fn crop(&self, rect: Rect) -> Result<Self> {
        let mut part = Self::filled(rect.width, rect.height, TRANSPARENT)?;
        for y in 0..rect.height {
            part.row_mut(y)
                .copy_from_slice(&self.row(rect.y + y)[rect.x..][..rect.width]);
        }
        Ok(part)
    }

    /// The smallest rectangle around all that differs from `earlier`; one pixel if nothing does.
    pub fn changes_since(&self, earlier: &Self) -> Rect {
        let mut changes = Extent::default();
        for y in 0..self.height {
            let (now, before) = (self.row(y), earlier.row(y));
            changes.include_row(y, self.width, |x| now[x] != before[x]);
        }
        changes.rect().unwrap_or(Rect {
            x: 0,
            y: 0,
            width: 1,
            height: 1,
        })
    }

    #[cfg(test)]
    pub fn random(random: &mut fastrand::Rng, width: usize, height: usize, opaque: bool) -> Self {
        let mut bitmap = Self::filled(width, height, TRANSPARENT).unwrap();
        for pixel in &mut bitmap.pixels {
            *pixel = (random.u32(..) | if opaque { 0xff00_0000 } else { 0 }).to_le_bytes();
        }
        bitmap
    }
}

/// A bounding box that grows as rows are seen, from the top down.
#[derive(Default)]
pub struct Extent(Option<Rect>);

impl Extent {
    pub fn include_row(&mut self, y: usize, width: usize, counts: impl Fn(usize) -> bool) {
        let Some(first) = (0..width).find(|&x| counts(x)) else {
            return;
        };
        let last = (first..width).rfind(|&x| counts(x)).unwrap_or(first);
        let so_far = self.0.unwrap_or(Rect {
            x: first,
            y,
            width: 1,
            height: 1,
        });
        let x = so_far.x.min(first);
        let right = (so_far.x + so_far.width).max(last + 1);
        self.0 = Some(Rect {
            x,
            y: so_far.y,
            width: right - x,
            height: y + 1 - so_far.y,
        });
    }

    pub fn rect(&self) -> Option<Rect> {
        self.0
    }
}
