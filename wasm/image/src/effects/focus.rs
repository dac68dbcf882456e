//! Blurring and sharpening.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::error::Result;
use crate::resample::{Filter, refilter};
use crate::rows::{Rows, edit};

/// A blur wider than this is made at a lower resolution, where it is this wide, and enlarged.
/// Nothing that survives such a blur is lost that way, and the cost stops growing with its radius.
const WORKING_SIGMA: f64 = 3.0;

pub fn blur(rows: Rows, sigma: f64) -> Result<Rows> {
    let (width, height) = rows.size();
    let shrink = (sigma / WORKING_SIGMA).max(1.0);
    let reduce = |side: usize| (side as f64 / shrink).ceil() as usize;
    let blurred = refilter(
        rows,
        (reduce(width), reduce(height)),
        Filter::Gaussian(sigma),
    )?;
    refilter(blurred, (width, height), Filter::Scaling)
}

/// An unsharp mask. Differences from the `mask` filter of `threshold` or less are left alone.
pub fn sharpen(rows: Rows, mask: Filter, amount: f32, threshold: u8) -> Result<Rows> {
    let (size, has_alpha) = (rows.size(), rows.has_alpha());
    // The filter reads ahead, and each row waits here for its blurred form.
    let waiting = Rc::new(RefCell::new(VecDeque::new()));
    let arrivals = Rc::clone(&waiting);
    let rows = edit(has_alpha, rows, move |_, row| {
        arrivals.borrow_mut().push_back(row.to_vec())
    });
    let gain = (amount * 256.0) as i32;
    let sharpened = move |value: u8, blurred: u8| {
        let detail = i32::from(value) - i32::from(blurred);
        let boost = if detail.abs() > threshold.into() {
            (detail * gain + 128) >> 8
        } else {
            0
        };
        (i32::from(value) + boost).clamp(0, 255) as u8
    };
    Ok(edit(
        has_alpha,
        refilter(rows, size, mask)?,
        move |_, row| {
            let originals = waiting.borrow_mut().pop_front().unwrap_or_default();
            for (pixel, original) in row.iter_mut().zip(originals) {
                let [red, green, blue] = [0, 1, 2].map(|n| sharpened(original[n], pixel[n]));
                *pixel = [red, green, blue, original[3]];
            }
        },
    ))
}
