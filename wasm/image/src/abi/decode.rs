use super::{Status, Workspace, answer, misuse, perform};
use crate::bitmap::Bitmap;
use crate::colour::Conversion;
use crate::decode::Source;
use crate::error::Result;
use crate::resample::{Axis, Filter, Orientation, resample};

fn open(eighths: usize, read: impl FnOnce(&mut Workspace) -> Result<Source>) -> Status {
    perform(|workspace| {
        workspace.source = Some(read(workspace)?);
        workspace.scale = eighths as f64 / 8.0;
        Ok(())
    })
}

/// Decodes at `eighths / 8` of the size. Later calls still measure in the pixels of the full picture.
#[unsafe(no_mangle)]
extern "C" fn open_jpeg(eighths: usize) -> Status {
    open(eighths, |workspace| {
        Source::jpeg(workspace.take_input(), eighths)
    })
}

#[unsafe(no_mangle)]
extern "C" fn open_png() -> Status {
    open(8, |workspace| Source::png(workspace.take_input()))
}

#[unsafe(no_mangle)]
extern "C" fn open_gif() -> Status {
    open(8, |workspace| Source::gif(workspace.take_input()))
}

#[unsafe(no_mangle)]
extern "C" fn open_webp() -> Status {
    open(8, |workspace| Source::webp(workspace.take_input()))
}

/// The input is RGBA pixels, then their ICC profile if they have one.
#[unsafe(no_mangle)]
extern "C" fn open_pixels(width: usize, height: usize) -> Status {
    open(8, |workspace| {
        let mut pixels = std::mem::take(&mut workspace.input);
        let profile = pixels.split_off(width * height).into_flattened();
        Ok(Source::decoded(
            Bitmap {
                width,
                height,
                pixels,
            },
            &profile,
        ))
    })
}

/// Leaves the values of the open source as they are, for a file that will keep its profile.
#[unsafe(no_mangle)]
extern "C" fn ignore_profile() -> Status {
    perform(|workspace| {
        workspace.source.as_mut().ok_or_else(misuse)?.to_srgb = Conversion::None;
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

/// Scales a region of the next frame to `width` by `height`, then turns it. Gives its handle.
#[unsafe(no_mangle)]
extern "C" fn read_frame(
    left: f64,
    top: f64,
    region_width: f64,
    region_height: f64,
    width: usize,
    height: usize,
    orientation: u32,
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
        let source = workspace.source.as_mut().ok_or_else(misuse)?;
        let orientation = Orientation {
            transpose,
            flip_x,
            flip_y,
        };
        let mut bitmap = resample(
            &mut *source.frames.next_frame()?,
            axes,
            Filter::Scaling,
            orientation,
        )?;
        source.to_srgb.apply(&mut bitmap.pixels);
        Ok(workspace.keep(bitmap))
    })
}

/// Uses up the next frame, and outputs the rectangle inside its border as four words.
#[unsafe(no_mangle)]
extern "C" fn find_content(has_colour: u32, colour: u32, tolerance: u32) -> Status {
    perform(|workspace| {
        let Source { frames, to_srgb } = workspace.source.as_mut().ok_or_else(misuse)?;
        let border = (has_colour != 0).then_some(colour.to_le_bytes());
        let content = crate::trim::find_content(
            &mut *frames.next_frame()?,
            to_srgb,
            border,
            tolerance as u8,
        )?;
        workspace.output_rect(content);
        Ok(())
    })
}
