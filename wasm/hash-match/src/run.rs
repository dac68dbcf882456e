//! A span of rows, sorted into cells and held as bit planes.
//!
//! The cells are the leaves of a k-d tree over the dimensions that vary most, called the keys.

use crate::rows::{Role, Rows};
use crate::{DIMENSIONS, Hash, distance};
use bytemuck::{Pod, Zeroable, cast};
use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::Range;
use wide::{u8x16, u64x2};

/// Rows in a cell. Its share of a plane is then one cache line.
pub const CELL: usize = 512;
/// Enough to give each level of the tree its own, up to two million rows.
const MAX_KEYS: usize = 12;
/// Rows sampled to choose keys and cuts. The sample affects speed, never answers.
const SAMPLE: usize = 1024;

/// One bit for each row of a cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [u64x2; CELL / 128]);

/// How the rows spread in one dimension.
#[derive(Clone, Copy)]
pub struct Spread {
    /// A row's bit is set if its value is at least this, which is so for about half of them.
    pub cut: u8,
    /// The share of the rows below the cut.
    pub below: f32,
    /// The mean distance from the cut.
    width: u32,
}

/// A row's position, and its values in the key dimensions.
type Keyed = ([u8; MAX_KEYS], u32);

pub struct Run {
    pub span: Range<u32>,
    pub spreads: [Spread; DIMENSIONS],
    pub keys: Vec<usize>,
    /// The positions, cell by cell. The last is repeated to fill its cell.
    pub order: Vec<u32>,
    /// For each cell, the least and the greatest value of every key.
    boxes: Vec<[u8x16; 2]>,
    /// For each dimension in turn, a line for each cell.
    planes: Vec<Line>,
}

impl Run {
    pub fn new(rows: &Rows, span: Range<u32>) -> Self {
        let is_live = |&position: &u32| rows.role(position) != Role::Removed;
        let mut order: Vec<u32> = span.clone().filter(is_live).collect();
        let cells = order.len().div_ceil(CELL);
        let spreads = spreads_of(rows, &order);

        let mut keys: Vec<usize> = (0..DIMENSIONS).collect();
        keys.sort_by_key(|&dimension| Reverse(spreads[dimension].width));
        keys.truncate(MAX_KEYS.min(cells.next_power_of_two().ilog2() as usize));

        let keyed = |&position: &u32| (project(rows.hash(position), &keys), position);
        let mut sorted: Vec<Keyed> = order.iter().map(keyed).collect();
        split(&mut sorted, 0);
        let boxes = sorted.chunks(CELL).map(box_around).collect();
        order = Vec::with_capacity(cells * CELL);
        order.extend(sorted.into_iter().map(|(_, position)| position));
        order.resize(cells * CELL, order.last().copied().unwrap_or_default());

        let planes = transpose(rows, &order, &spreads.map(|spread| spread.cut));
        Self {
            span,
            spreads,
            keys,
            order,
            boxes,
            planes,
        }
    }

    pub fn plane(&self, dimension: usize) -> &[Line] {
        &self.planes[dimension * self.boxes.len()..][..self.boxes.len()]
    }

    /// For each cell, a squared distance from `query` that all its rows reach in the keys alone.
    pub fn bounds(&self, query: &Hash) -> impl Iterator<Item = u32> {
        let point: u8x16 = cast(project::<16>(query, &self.keys));
        self.boxes.iter().map(move |&[least, greatest]| {
            let gaps = least.saturating_sub(point) | point.saturating_sub(greatest);
            distance::squares(gaps).reduce_add() as u32
        })
    }
}

/// The values of `keys`, and then zeros.
fn project<const N: usize>(values: &[u8], keys: &[usize]) -> [u8; N] {
    from_fn(|at| keys.get(at).map_or(0, |&dimension| values[dimension]))
}

fn spreads_of(rows: &Rows, positions: &[u32]) -> [Spread; DIMENSIONS] {
    let sample = positions.iter().step_by(positions.len() / SAMPLE + 1);
    let total = sample.len() as u32;
    let mut census = vec![[0u32; 256]; DIMENSIONS];
    for &position in sample {
        for (counts, &value) in census.iter_mut().zip(rows.hash(position)) {
            counts[usize::from(value)] += 1;
        }
    }
    from_fn(|dimension| {
        let counts = &census[dimension];
        let (mut cut, mut below) = (0, 0);
        // The median's own value goes to the side that it leaves nearer to half.
        while cut < u8::MAX && 2 * below + counts[usize::from(cut)] < total {
            below += counts[usize::from(cut)];
            cut += 1;
        }
        let distances = (0..=u8::MAX).map(|value| u32::from(value.abs_diff(cut)));
        Spread {
            cut,
            below: below as f32 / total.max(1) as f32,
            width: distances.zip(counts).map(|(far, count)| far * count).sum(),
        }
    })
}

/// Halves the rows by each key in turn, at a boundary between cells.
fn split(rows: &mut [Keyed], level: usize) {
    if rows.len() > CELL {
        let middle = rows.len().div_ceil(CELL) / 2 * CELL;
        rows.select_nth_unstable_by_key(middle, |(values, _)| values[level % MAX_KEYS]);
        let (lower, upper) = rows.split_at_mut(middle);
        split(lower, level + 1);
        split(upper, level + 1);
    }
}

fn box_around(cell: &[Keyed]) -> [u8x16; 2] {
    let mut corners = [u8x16::splat(u8::MAX), u8x16::ZERO];
    for (values, _) in cell {
        let point = u8x16::from_array(from_fn(|at| values.get(at).copied().unwrap_or(0)));
        corners = [corners[0].min(point), corners[1].max(point)];
    }
    corners
}

/// Builds a cell at a time. Writing the planes a row at a time is many times slower.
fn transpose(rows: &Rows, order: &[u32], cuts: &Hash) -> Vec<Line> {
    let cells = order.len() / CELL;
    let mut planes = vec![Line::zeroed(); DIMENSIONS * cells];
    for (cell, positions) in order.chunks(CELL).enumerate() {
        for (dimension, line) in lines_of(rows, positions, cuts).into_iter().enumerate() {
            planes[dimension * cells + cell] = line;
        }
    }
    planes
}

// Engines optimise a hot function at its next call, so the hot part must be one.
#[inline(never)]
fn lines_of(rows: &Rows, positions: &[u32], cuts: &Hash) -> [Line; DIMENSIONS] {
    let mut octets = [[0u8; DIMENSIONS]; CELL / 8];
    for (row, &position) in positions.iter().enumerate() {
        let values = rows.hash(position).iter().zip(cuts);
        for (octet, (value, cut)) in octets[row / 8].iter_mut().zip(values) {
            *octet |= if value >= cut { 1 << (row % 8) } else { 0 };
        }
    }
    from_fn(|dimension| cast(octets.each_ref().map(|octet| octet[dimension])))
}
