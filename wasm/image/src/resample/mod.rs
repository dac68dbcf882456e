//! Crops, scales and turns a picture in one pass over its rows.

mod convolve;
mod filter;
mod orientation;
#[cfg(test)]
mod tests;

use convolve::{Pair, filter_across, filter_down, load_row};
use filter::Weights;
pub use filter::{Axis, Filter};
pub use orientation::Orientation;

use crate::bitmap::{Bitmap, Rows, TRANSPARENT};
use crate::error::{Error, Result, try_filled};

pub fn resample(
    source: &mut dyn Rows,
    [across, down]: [Axis; 2],
    filter: Filter,
    orientation: Orientation,
) -> Result<Bitmap> {
    let (width, height) = source.size();
    let (columns, rows) = (across.pixels(width), down.pixels(height));
    let (output_width, output_height) = orientation.size(across.output, down.output);
    let mut output = Bitmap::filled(output_width, output_height, TRANSPARENT)?;
    for _ in 0..rows.start {
        source.next_row()?;
    }

    let fits = (columns.len(), rows.len()) == (across.output, down.output);
    if matches!(filter, Filter::Scaling) && across.is_copy() && down.is_copy() && fits {
        for y in 0..rows.len() {
            orientation.place(&source.next_row()?[columns.clone()], y, &mut output);
        }
        return Ok(output);
    }

    let premultiply = source.has_alpha();
    let horizontal = Weights::new(filter, &across, &columns)?;
    let vertical = Weights::new(filter, &down, &rows)?;
    let mut inputs = [0; 2].map(|_| vec![[Pair::ZERO; 2]; columns.len().div_ceil(4)]);
    let groups = across.output.div_ceil(4);
    let mut finished = vec![[TRANSPARENT; 4]; groups];
    // The pairs of rows that are under the vertical filter, each already filtered across.
    let ring_size = groups
        .checked_mul(vertical.pairs)
        .ok_or(Error::OutOfMemory)?;
    let mut ring = try_filled([Pair::ZERO; 4], ring_size)?;
    let slot = |pair: usize| pair % vertical.pairs * groups;
    let mut next_pair = 0;

    for (y, (start, weights)) in vertical.iter().enumerate() {
        while next_pair < start + vertical.pairs {
            for input in inputs.iter_mut().take(rows.len() - 2 * next_pair) {
                load_row(&source.next_row()?[columns.clone()], premultiply, input);
            }
            let target = ring[slot(next_pair)..][..groups].as_flattened_mut();
            filter_across(
                inputs[0].as_flattened(),
                inputs[1].as_flattened(),
                &horizontal,
                target,
            );
            next_pair += 1;
        }
        let weighted: Vec<_> = (start..)
            .zip(weights)
            .filter(|(_, weight)| **weight != [0; 2])
            .map(|(pair, weight)| (&ring[slot(pair)..][..groups], *weight))
            .collect();
        filter_down(&weighted, premultiply, &mut finished);
        orientation.place(&finished.as_flattened()[..across.output], y, &mut output);
    }
    Ok(output)
}

/// Filters the whole of `bitmap` to a new size.
pub fn refilter(bitmap: &Bitmap, width: usize, height: usize, filter: Filter) -> Result<Bitmap> {
    let axes = [
        Axis::whole(bitmap.width, width),
        Axis::whole(bitmap.height, height),
    ];
    resample(&mut bitmap.rows(), axes, filter, Orientation::default())
}
