//! The canvas on which the frames of a GIF or an animated PNG are put together.

use crate::bitmap::{Bitmap, Pixel, Rect, TRANSPARENT};
use crate::effects::composite::over;
use crate::error::Result;

/// What becomes of a frame's area before the next is drawn.
#[derive(Clone, Copy)]
pub enum Disposal {
    Keep,
    Clear,
    Restore,
}

pub struct Stage {
    pub canvas: Bitmap,
    /// What to put back, and where, before the next frame.
    undo: Option<(Rect, Bitmap)>,
}

impl Stage {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Ok(Self {
            canvas: Bitmap::filled(width, height, TRANSPARENT)?,
            undo: None,
        })
    }

    /// Draws `pixels`, which fill `area`. Whatever lies outside the canvas is left out.
    pub fn draw(
        &mut self,
        area: Rect,
        pixels: &[Pixel],
        blend: bool,
        disposal: Disposal,
    ) -> Result<()> {
        if let Some((rect, earlier)) = self.undo.take() {
            self.paint(rect, earlier.pixels.chunks(rect.width), false);
        }
        let width = area.width.min(self.canvas.width.saturating_sub(area.x));
        let height = area.height.min(self.canvas.height.saturating_sub(area.y));
        if width == 0 || height == 0 {
            return Ok(());
        }
        let visible = Rect {
            width,
            height,
            ..area
        };
        self.undo = match disposal {
            Disposal::Keep => None,
            Disposal::Clear => Some((visible, Bitmap::filled(width, height, TRANSPARENT)?)),
            Disposal::Restore => Some((visible, self.canvas.crop(visible)?)),
        };
        self.paint(visible, pixels.chunks(area.width), blend);
        Ok(())
    }

    fn paint<'a>(&mut self, rect: Rect, rows: impl Iterator<Item = &'a [Pixel]>, blend: bool) {
        for (y, row) in (rect.y..rect.y + rect.height).zip(rows) {
            for (below, &above) in self.canvas.row_mut(y)[rect.x..][..rect.width]
                .iter_mut()
                .zip(row)
            {
                *below = if blend { over(above, *below) } else { above };
            }
        }
    }
}
