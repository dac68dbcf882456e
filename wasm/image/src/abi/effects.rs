//! Each of these changes the picture that its handle names.

use super::{Handle, Status, misuse, perform};
use crate::bitmap::Bitmap;
use crate::effects::composite::{self, Operator, Placement};
use crate::effects::{focus, tone};
use crate::error::Result;
use crate::resample::Filter;

const OPERATORS: [Operator; 6] = [
    Operator::Over,
    Operator::In,
    Operator::Atop,
    Operator::Out,
    Operator::Xor,
    Operator::Lighter,
];

fn change(handle: Handle, edit: impl FnOnce(&mut Bitmap) -> Result<()>) -> Status {
    perform(|workspace| edit(workspace.bitmap_mut(handle)?))
}

#[unsafe(no_mangle)]
extern "C" fn blur(handle: Handle, sigma: f64) -> Status {
    change(handle, |bitmap| {
        focus::blur(bitmap, sigma).map(|blurred| *bitmap = blurred)
    })
}

/// A `sigma` of 0 asks for a 3x3 box as the mask.
#[unsafe(no_mangle)]
extern "C" fn sharpen(handle: Handle, sigma: f64, amount: f32, threshold: u32) -> Status {
    let mask = if sigma > 0.0 {
        Filter::Gaussian(sigma)
    } else {
        Filter::Box
    };
    change(handle, |bitmap| {
        focus::sharpen(bitmap, mask, amount, threshold as u8)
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
    change(handle, |bitmap| {
        tone::adjust(
            bitmap,
            &tone::Tone {
                brightness,
                contrast,
                gamma,
                saturation,
            },
        );
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn underlay(handle: Handle, colour: u32) -> Status {
    change(handle, |bitmap| {
        composite::underlay(bitmap, colour.to_le_bytes());
        Ok(())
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
    change(handle, |bitmap| {
        *bitmap = composite::extend(bitmap, [top, right, bottom, left], colour.to_le_bytes())?;
        Ok(())
    })
}

/// `repeat` has bit 0 for across and bit 1 for down.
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
        let Ok([Some(base), Some(overlay)]) = workspace.bitmaps.get_disjoint_mut([handle, overlay])
        else {
            return Err(misuse());
        };
        composite::draw(
            base,
            overlay,
            [place(left, 1), place(top, 2)],
            operator,
            opacity,
        );
        Ok(())
    })
}
