//! The canvas on which the frames of a GIF or an animated PNG are put together.

use std::rc::Rc;

use super::{Frame, still};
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
    canvas: Rc<Bitmap>,
    /// Where to put something back before the next frame, and what, if not transparency.
    undo: Option<(Rect, Option<Bitmap>)>,
}

impl Stage {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Ok(Self {
            canvas: Rc::new(Bitmap::filled(width, height, TRANSPARENT)?),
            undo: None,
        })
    }

    pub fn frame(&self) -> Frame {
        still(Rc::clone(&self.canvas))
    }

    /// Draws the pixels of `area`, which `pixel` gives by their index. Whatever lies outside the
    /// canvas is left out.
    pub fn draw(
        &mut self,
        area: Rect,
        pixel: impl Fn(usize) -> Pixel,
        blend: bool,
        disposal: Disposal,
    ) -> Result<()> {
        match self.undo.take() {
            Some((rect, Some(earlier))) => self.paint(rect, |x, y, _| earlier.row(y)[x]),
            Some((rect, None)) => self.paint(rect, |_, _, _| TRANSPARENT),
            None => {}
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
            Disposal::Clear => Some((visible, None)),
            Disposal::Restore => Some((visible, Some(self.canvas.crop(visible)?))),
        };
        self.paint(visible, |x, y, below| {
            let above = pixel(y * area.width + x);
            if blend { over(above, below) } else { above }
        });
        Ok(())
    }

    fn paint(&mut self, rect: Rect, colour: impl Fn(usize, usize, Pixel) -> Pixel) {
        let canvas = Rc::make_mut(&mut self.canvas);
        for y in 0..rect.height {
            let row = &mut canvas.row_mut(rect.y + y)[rect.x..][..rect.width];
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = colour(x, y, *pixel);
            }
        }
    }
}
