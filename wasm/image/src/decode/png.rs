use std::io::BufReader;
use std::rc::Rc;

use png::{BlendOp, ColorType, Decoder, DisposeOp, Transformations};

use super::stage::{Disposal, Stage};
use super::{Source, expand_in_place, still};
use crate::bitmap::{Bitmap, Rect, TRANSPARENT};
use crate::colour::{Conversion, Space};
use crate::error::{Error, Result};
use crate::file::File;
use crate::rows::{Rows, painted};

type Reader = png::Reader<BufReader<File>>;

fn open(file: &File) -> Result<Reader> {
    let mut decoder = Decoder::new(file.buffered());
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.read_info().map_err(Error::corrupt)
}

fn size_of(reader: &Reader) -> (usize, usize) {
    (reader.info().width as usize, reader.info().height as usize)
}

impl Source {
    pub fn png(file: &File) -> Result<Self> {
        let mut reader = open(file)?;
        let info = reader.info();
        let space = match info.color_type {
            ColorType::Grayscale | ColorType::GrayscaleAlpha => Space::Grey,
            _ => Space::Rgb,
        };
        let to_srgb = Conversion::new(space, info.icc_profile.as_deref().unwrap_or_default());
        if !info.interlaced && info.animation_control.is_none() {
            let file = file.clone();
            return Ok(Self::streamed(to_srgb, move || open(&file).map(stream)));
        }
        let (width, height) = size_of(&reader);
        let mut frame = Bitmap::filled(width, height, TRANSPARENT)?;
        if info.frame_control.is_none() {
            // In an animation, such a picture is only for viewers that cannot animate.
            read_whole_frame(&mut reader, &mut frame)?;
        }
        if reader.info().animation_control.is_none() {
            let frame = Rc::new(frame);
            return Ok(Self::new(to_srgb, move || Ok(still(Rc::clone(&frame)))));
        }
        let mut stage = Stage::new(width, height)?;
        Ok(Self::new(to_srgb, move || {
            read_whole_frame(&mut reader, &mut frame)?;
            draw(&reader, &frame, &mut stage).map(|()| stage.frame())
        }))
    }
}

fn stream(mut reader: Reader) -> Rows {
    let channels = reader.output_color_type().0.samples();
    painted(
        size_of(&reader),
        channels.is_multiple_of(2),
        move |_, row| {
            let read = reader
                .read_row(row.as_flattened_mut())
                .map_err(Error::corrupt)?;
            read.ok_or_else(|| Error::corrupt("the file is cut off"))?;
            expand_in_place(row, channels);
            Ok(())
        },
    )
}

/// A frame that is smaller than `target` fills only its first pixels.
fn read_whole_frame(reader: &mut Reader, target: &mut Bitmap) -> Result<()> {
    let frame = reader
        .next_frame(target.pixels.as_flattened_mut())
        .map_err(Error::corrupt)?;
    let area = frame.width as usize * frame.height as usize;
    expand_in_place(&mut target.pixels[..area], frame.color_type.samples());
    Ok(())
}

fn draw(reader: &Reader, frame: &Bitmap, stage: &mut Stage) -> Result<()> {
    let control = reader
        .info()
        .frame_control
        .ok_or_else(|| Error::corrupt("a frame is missing"))?;
    let [x, y, width, height] = [
        control.x_offset,
        control.y_offset,
        control.width,
        control.height,
    ]
    .map(|n| n as usize);
    let disposal = match control.dispose_op {
        DisposeOp::None => Disposal::Keep,
        DisposeOp::Background => Disposal::Clear,
        DisposeOp::Previous => Disposal::Restore,
    };
    let blend = control.blend_op == BlendOp::Over;
    stage.draw(
        Rect {
            x,
            y,
            width,
            height,
        },
        |index| frame.pixels[index],
        blend,
        disposal,
    )
}
