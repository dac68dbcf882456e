use std::rc::Rc;

use super::{Status, Workspace, answer, host, misuse, output_rect, perform};
use crate::bitmap::{Rect, is_opaque};
use crate::colour::Conversion;
use crate::decode::avif::{Colours, Structure};
use crate::decode::{Frame, Source};
use crate::error::Result;
use crate::file::File;
use crate::resample::{Axis, Filter, Orientation, resample};

fn open(eighths: usize, read: impl FnOnce(&File) -> Result<Source>) -> Status {
    perform(|workspace| {
        workspace.source = None;
        workspace.source = Some(read(&host::file())?);
        workspace.scale = eighths as f64 / 8.0;
        Ok(())
    })
}

/// Decodes at `eighths / 8` of the size. Later calls still measure in the pixels of the full picture.
#[unsafe(no_mangle)]
extern "C" fn open_jpeg(eighths: usize) -> Status {
    open(eighths, |file| Source::jpeg(file, eighths))
}

#[unsafe(no_mangle)]
extern "C" fn open_png() -> Status {
    open(8, Source::png)
}

#[unsafe(no_mangle)]
extern "C" fn open_gif() -> Status {
    open(8, Source::gif)
}

#[unsafe(no_mangle)]
extern "C" fn open_webp() -> Status {
    open(8, Source::webp)
}

/// These are the fields of `Structure`. `primaries` is negative if there is no description.
#[unsafe(no_mangle)]
extern "C" fn open_avif(
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    columns: usize,
    rows: usize,
    alpha_columns: usize,
    alpha_rows: usize,
    max_tile_area: u32,
    premultiplied: u32,
    primaries: i32,
    matrix: u32,
    full_range: u32,
) -> Status {
    let structure = Structure {
        visible: Rect {
            x,
            y,
            width,
            height,
        },
        colour_grid: (columns, rows),
        alpha_grid: (alpha_columns, alpha_rows),
        max_tile_area,
        premultiplied: premultiplied != 0,
        colours: u8::try_from(primaries).ok().map(|primaries| Colours {
            primaries,
            matrix: matrix as u8,
            full_range: full_range != 0,
        }),
    };
    open(8, |file| Source::avif(file.clone(), structure))
}

/// Leaves the values of the open source as they are, for a file that will keep its profile.
#[unsafe(no_mangle)]
extern "C" fn ignore_profile() -> Status {
    perform(|workspace| {
        workspace.source.as_mut().ok_or_else(misuse)?.to_srgb = Rc::new(Conversion::None);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn close_source() -> Status {
    perform(|workspace| {
        workspace.source = None;
        Ok(())
    })
}

/// Readies a frame for one of the calls below. Formats that cannot be streamed are decoded now.
#[unsafe(no_mangle)]
extern "C" fn next_frame() -> Status {
    perform(|workspace| {
        workspace.frame = Some((workspace.source.as_mut().ok_or_else(misuse)?.next_frame)()?);
        Ok(())
    })
}

fn take_frame(workspace: &mut Workspace) -> Result<(Frame, Rc<Conversion>)> {
    let to_srgb = workspace
        .source
        .as_ref()
        .map(|source| Rc::clone(&source.to_srgb));
    workspace.frame.take().zip(to_srgb).ok_or_else(misuse)
}

/// Scales a region of the frame to `width` by `height`, then turns it, `strip_height` rows at
/// a time. Gives its handle.
#[unsafe(no_mangle)]
extern "C" fn read_frame(
    left: f64,
    top: f64,
    region_width: f64,
    region_height: f64,
    width: usize,
    height: usize,
    orientation: u32,
    strip_height: usize,
) -> Status {
    answer(|workspace| {
        let scale = workspace.scale;
        let axis = |start: f64, length: f64, output| Axis {
            start: start * scale,
            length: length * scale,
            output,
        };
        let axes = [
            axis(left, region_width, width),
            axis(top, region_height, height),
        ];
        let [transpose, flip_x, flip_y] = [1, 2, 4].map(|bit| orientation & bit != 0);
        let (frame, to_srgb) = take_frame(workspace)?;
        let scaled = Box::new(move || resample(frame()?, axes, Filter::Scaling));
        let turned = Orientation {
            transpose,
            flip_x,
            flip_y,
        }
        .turn(scaled, strip_height)?;
        Ok(workspace.keep(to_srgb.convert(turned)))
    })
}

/// Uses up the frame, and gives 1 if any of it is less than opaque.
#[unsafe(no_mangle)]
extern "C" fn find_transparency() -> Status {
    answer(|workspace| {
        let mut rows = take_frame(workspace)?.0()?;
        for _ in 0..rows.size().1 {
            if !is_opaque(rows.next_row()?) {
                return Ok(1);
            }
        }
        Ok(0)
    })
}

/// Uses up the frame, and outputs the rectangle inside its border as four words.
#[unsafe(no_mangle)]
extern "C" fn find_content(has_colour: u32, colour: u32, tolerance: u32) -> Status {
    perform(|workspace| {
        let (frame, to_srgb) = take_frame(workspace)?;
        let rows = to_srgb.convert(frame()?);
        let border = (has_colour != 0).then_some(colour.to_le_bytes());
        crate::trim::find_content(rows, border, tolerance as u8).map(output_rect)
    })
}
