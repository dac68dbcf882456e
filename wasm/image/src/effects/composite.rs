//! Putting one picture on another: overlays and backgrounds.

use std::rc::Rc;

use wide::f32x4;

use crate::bitmap::{Bitmap, Pixel, TRANSPARENT};
use crate::rows::{Rows, edit};
use crate::simd::round_small;

/// Porter and Duff's operators.
#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Over,
    In,
    Atop,
    Out,
    Xor,
    Lighter,
}

/// Where an overlay lies along one axis.
#[derive(Clone, Copy)]
pub struct Placement {
    pub offset: isize,
    pub repeat: bool,
}

impl Placement {
    /// The overlay's coordinate at the base's coordinate `at`, if it reaches there.
    fn locate(self, at: usize, length: usize) -> Option<usize> {
        let inside = at as isize - self.offset;
        let inside = if self.repeat {
            inside.rem_euclid(length as isize)
        } else {
            inside
        };
        usize::try_from(inside)
            .ok()
            .filter(|&inside| inside < length)
    }
}

fn blend(above: Pixel, below: Pixel, operator: Operator, opacity: f32) -> Pixel {
    let (upper, lower) = (
        f32::from(above[3]) / 255.0 * opacity,
        f32::from(below[3]) / 255.0,
    );
    let (upper_share, lower_share) = match operator {
        Operator::Over => (1.0, 1.0 - upper),
        Operator::In => (lower, 0.0),
        Operator::Atop => (lower, 1.0 - upper),
        Operator::Out => (1.0 - lower, 0.0),
        Operator::Xor => (1.0 - lower, 1.0 - upper),
        Operator::Lighter => (1.0, 1.0),
    };
    let (upper, lower) = (upper * upper_share, lower * lower_share);
    let alpha = (upper + lower).min(1.0);
    if alpha <= 0.0 {
        return TRANSPARENT;
    }
    let channels = |pixel: Pixel| f32x4::from_array(pixel.map(f32::from));
    let mixed = round_small(channels(above) * (upper / alpha) + channels(below) * (lower / alpha));
    let [red, green, blue, _] = mixed.to_array().map(|value| value.min(255) as u8);
    [red, green, blue, (alpha * 255.0 + 0.5) as u8]
}

#[inline]
pub fn over(above: Pixel, below: Pixel) -> Pixel {
    match above[3] {
        0 => below,
        255 => above,
        _ => blend(above, below, Operator::Over, 1.0),
    }
}

pub fn draw(
    base: Rows,
    overlay: Rc<Bitmap>,
    [across, down]: [Placement; 2],
    operator: Operator,
    opacity: f32,
) -> Rows {
    // These two show nothing of the base, so it vanishes outside the overlay as well.
    let clears = matches!(operator, Operator::In | Operator::Out);
    let has_alpha = base.has_alpha() || clears || operator == Operator::Xor;
    edit(has_alpha, base, move |y, pixels| {
        let row = down.locate(y, overlay.height).map(|y| overlay.row(y));
        for (x, below) in pixels.iter_mut().enumerate() {
            match row.and_then(|row| Some(row[across.locate(x, row.len())?])) {
                Some(above) => *below = blend(above, *below, operator, opacity),
                None if clears => *below = TRANSPARENT,
                None => {}
            }
        }
    })
}

/// Puts `colour` under whatever is not opaque.
pub fn underlay(rows: Rows, colour: Pixel) -> Rows {
    if !rows.has_alpha() {
        return rows;
    }
    edit(colour[3] < 255, rows, move |_, row| {
        row.iter_mut()
            .for_each(|pixel| *pixel = over(*pixel, colour));
    })
}
