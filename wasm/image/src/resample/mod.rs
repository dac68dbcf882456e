//! Crops and scales a picture, keeping only the rows that are under the filter.

mod convolve;
mod filter;
mod orientation;
#[cfg(test)]
mod tests;

use convolve::{Pair, filter_across, filter_down, load_row};
use filter::Weights;
pub use filter::{Axis, Filter};
pub use orientation::Orientation;

use crate::bitmap::{Rect, TRANSPARENT};
use crate::error::{Error, Result, try_filled};
use crate::rows::{Rows, crop, painted};

pub fn resample(source: Rows, [across, down]: [Axis; 2], filter: Filter) -> Result<Rows> {
    let (width, height) = source.size();
    let (columns, rows) = (across.pixels(width), down.pixels(height));
    let size = (across.output, down.output);
    let used = Rect {
        x: columns.start,
        y: rows.start,
        width: columns.len(),
        height: rows.len(),
    };
    let mut source = crop(source, used)?;
    if matches!(filter, Filter::Scaling)
        && across.is_copy()
        && down.is_copy()
        && source.size() == size
    {
        return Ok(source);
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
    let mut next_pair = 0;

    Ok(painted(size, premultiply, move |y, row| {
        let slot = |pair: usize| pair % vertical.pairs * groups;
        let (start, weights) = vertical.at(y);
        while next_pair < start + vertical.pairs {
            for input in inputs.iter_mut().take(rows.len() - 2 * next_pair) {
                load_row(source.next_row()?, premultiply, input);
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
        row.copy_from_slice(&finished.as_flattened()[..across.output]);
        Ok(())
    }))
}

/// Filters the whole of a picture to a new size.
pub fn refilter(rows: Rows, (width, height): (usize, usize), filter: Filter) -> Result<Rows> {
    let axes = [
        Axis::whole(rows.size().0, width),
        Axis::whole(rows.size().1, height),
    ];
    resample(rows, axes, filter)
}
