use std::rc::Rc;

use super::host::{self, Input};
use super::{Status, Workspace, answer, misuse, output_rect, perform};
use crate::colour::Conversion;
use crate::decode::{Frame, Source, heif};
use crate::error::Result;
use crate::file::File;
use crate::resample::{Axis, Filter, Orientation, resample};

/// `read` is given the host's source and its layout.
fn open(eighths: usize, read: impl FnOnce(File, File) -> Result<Source>) -> Status {
    perform(|workspace| {
        workspace.source = None;
        workspace.source = Some(read(host::file(Input::Source), host::file(Input::Layout))?);
        workspace.conversion = Rc::default();
        workspace.scale = eighths as f64 / 8.0;
        Ok(())
    })
}

/// Decodes at `eighths / 8` of the size. Later calls still measure in the pixels of the full picture.
#[unsafe(no_mangle)]
extern "C" fn open_jpeg(eighths: usize) -> Status {
    open(eighths, |file, _| Source::jpeg(&file, eighths))
}

#[unsafe(no_mangle)]
extern "C" fn open_png() -> Status {
    open(8, Source::png)
}

#[unsafe(no_mangle)]
extern "C" fn open_gif() -> Status {
    open(8, |file, _| Source::gif(&file))
}

#[unsafe(no_mangle)]
extern "C" fn open_webp() -> Status {
    open(8, |file, _| Source::webp(&file))
}

#[unsafe(no_mangle)]
extern "C" fn open_heif() -> Status {
    open(8, Source::heif)
}

#[unsafe(no_mangle)]
extern "C" fn open_tiff() -> Status {
    open(8, Source::tiff)
}

#[unsafe(no_mangle)]
extern "C" fn open_bmp() -> Status {
    open(8, Source::bmp)
}

/// After a trap, whether it was a video decoder's: they panic on some damaged data.
#[unsafe(no_mangle)]
extern "C" fn is_decoding_video() -> Status {
    heif::IS_DECODING.get().into()
}

/// Has the open source converted from the host's profile to sRGB, or to Display P3.
#[unsafe(no_mangle)]
extern "C" fn convert_colours(to_p3: u32) -> Status {
    perform(|workspace| {
        let space = workspace.source.as_ref().ok_or_else(misuse)?.space;
        let profile = host::file(Input::Profile).to_vec()?;
        workspace.conversion = Rc::new(Conversion::new(space, &profile, to_p3 != 0));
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
    let frame = workspace.frame.take().ok_or_else(misuse)?;
    Ok((frame, Rc::clone(&workspace.conversion)))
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
        let (frame, conversion) = take_frame(workspace)?;
        let scaled = Box::new(move || resample(frame()?, axes, Filter::Scaling));
        let turned = Orientation {
            transpose,
            flip_x,
            flip_y,
        }
        .turn(scaled, strip_height)?;
        Ok(workspace.keep(conversion.convert(turned)))
    })
}

/// Uses up the frame, and outputs the rectangle inside its border as four words.
#[unsafe(no_mangle)]
extern "C" fn find_content(has_colour: u32, colour: u32, tolerance: u32) -> Status {
    perform(|workspace| {
        let (frame, conversion) = take_frame(workspace)?;
        let rows = conversion.convert(frame()?);
        let border = (has_colour != 0).then_some(colour.to_le_bytes());
        crate::trim::find_content(rows, border, tolerance as u8).map(output_rect)
    })
}
