//! Each of these changes the picture that its handle names.

use super::{Handle, Picture, Status, misuse, perform};
use crate::effects::composite::{self, Operator, Placement};
use crate::effects::{focus, margins, tone};
use crate::error::Result;
use crate::resample::Filter;
use crate::rows::Rows;

const OPERATORS: [Operator; 6] = [
    Operator::Over,
    Operator::In,
    Operator::Atop,
    Operator::Out,
    Operator::Xor,
    Operator::Lighter,
];

fn change(handle: Handle, step: impl FnOnce(Rows) -> Result<Rows>) -> Status {
    perform(|workspace| {
        let changed = step(workspace.take(handle)?.into_rows())?;
        workspace.pictures[handle] = Some(Picture::Streamed(changed));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn blur(handle: Handle, sigma: f64) -> Status {
    change(handle, |rows| focus::blur(rows, sigma))
}

/// A `sigma` of 0 asks for a 3x3 box as the mask.
#[unsafe(no_mangle)]
extern "C" fn sharpen(handle: Handle, sigma: f64, amount: f32, threshold: u32) -> Status {
    let mask = if sigma > 0.0 {
        Filter::Gaussian(sigma)
    } else {
        Filter::Box
    };
    change(handle, |rows| {
        focus::sharpen(rows, mask, amount, threshold as u8)
    })
}

#[unsafe(no_mangle)]
extern "C" fn adjust_tone(
    handle: Handle,
    brightness: f32,
    contrast: f32,
    gamma: f32,
    saturation: f32,
) -> Status {
    let tone = tone::Tone {
        brightness,
        contrast,
        gamma,
        saturation,
    };
    change(handle, |rows| Ok(tone::adjust(rows, &tone)))
}

#[unsafe(no_mangle)]
extern "C" fn underlay(handle: Handle, colour: u32) -> Status {
    change(handle, |rows| {
        Ok(composite::underlay(rows, colour.to_le_bytes()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn extend(
    handle: Handle,
    top: usize,
    right: usize,
    bottom: usize,
    left: usize,
    colour: u32,
) -> Status {
    change(handle, |rows| {
        Ok(margins::extend(
            rows,
            [top, right, bottom, left],
            colour.to_le_bytes(),
        ))
    })
}

/// Holds the overlay. `repeat` has bit 0 for across and bit 1 for down.
#[unsafe(no_mangle)]
extern "C" fn draw(
    handle: Handle,
    overlay: Handle,
    left: isize,
    top: isize,
    repeat: u32,
    operator: usize,
    opacity: f32,
) -> Status {
    perform(|workspace| {
        let place = |offset, bit: u32| Placement {
            offset,
            repeat: repeat & bit != 0,
        };
        let operator = *OPERATORS.get(operator).ok_or_else(misuse)?;
        let (base, overlay) = (
            workspace.take(handle)?.into_rows(),
            workspace.hold(overlay)?,
        );
        let drawn = composite::draw(
            base,
            overlay,
            [place(left, 1), place(top, 2)],
            operator,
            opacity,
        );
        workspace.pictures[handle] = Some(Picture::Streamed(drawn));
        Ok(())
    })
}
