//! Pictures that are read once, from top to bottom.

use std::rc::Rc;

use crate::bitmap::{Bitmap, Pixel, Rect};
use crate::error::Result;

pub type Rows = Box<dyn RowReader>;

pub trait RowReader {
    fn size(&self) -> (usize, usize);

    /// Whether the fourth channel may hold transparency, which has to weight the other three.
    fn has_alpha(&self) -> bool;

    fn next_row(&mut self) -> Result<&[Pixel]>;
}

struct Painted<Paint> {
    height: usize,
    has_alpha: bool,
    paint: Paint,
    row: Vec<Pixel>,
    next: usize,
}

impl<Paint: FnMut(usize, &mut [Pixel]) -> Result<()>> RowReader for Painted<Paint> {
    fn size(&self) -> (usize, usize) {
        (self.row.len(), self.height)
    }

    fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    fn next_row(&mut self) -> Result<&[Pixel]> {
        (self.paint)(self.next, &mut self.row)?;
        self.next += 1;
        Ok(&self.row)
    }
}

/// The picture whose rows `paint` fills, given the index of each in turn.
pub fn painted(
    (width, height): (usize, usize),
    has_alpha: bool,
    paint: impl FnMut(usize, &mut [Pixel]) -> Result<()> + 'static,
) -> Rows {
    Box::new(Painted {
        height,
        has_alpha,
        paint,
        row: vec![[0; 4]; width],
        next: 0,
    })
}

/// Applies `change` to each row. `has_alpha` describes the result.
pub fn edit(
    has_alpha: bool,
    mut rows: Rows,
    mut change: impl FnMut(usize, &mut [Pixel]) + 'static,
) -> Rows {
    painted(rows.size(), has_alpha, move |y, row| {
        row.copy_from_slice(rows.next_row()?);
        change(y, row);
        Ok(())
    })
}

pub fn crop(
    mut rows: Rows,
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> Result<Rows> {
    if rows.size() == (width, height) {
        return Ok(rows);
    }
    for _ in 0..y {
        rows.next_row()?;
    }
    Ok(painted((width, height), rows.has_alpha(), move |_, row| {
        row.copy_from_slice(&rows.next_row()?[x..][..width]);
        Ok(())
    }))
}

pub fn rows_of(bitmap: impl Into<Rc<Bitmap>>) -> Rows {
    let bitmap = bitmap.into();
    painted(
        (bitmap.width, bitmap.height),
        !bitmap.is_opaque(),
        move |y, row| {
            row.copy_from_slice(bitmap.row(y));
            Ok(())
        },
    )
}
