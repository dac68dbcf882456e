use std::io::BufReader;
use std::rc::Rc;

use png::{BlendOp, ColorType, Decoder, DisposeOp, Transformations};

use super::stage::{Disposal, Stage};
use super::{Source, expand_in_place, still};
use crate::bitmap::{Bitmap, Rect, TRANSPARENT};
use crate::colour::Space;
use crate::colour::hdr::ToneMap;
use crate::error::{Error, Result};
use crate::file::File;
use crate::rows::{Rows, painted};

type Reader = png::Reader<BufReader<File>>;

/// With `deep`, 16-bit samples stay so.
fn open(file: &File, deep: bool) -> Result<Reader> {
    let mut decoder = Decoder::new(file.buffered());
    decoder.set_transformations(if deep {
        Transformations::EXPAND
    } else {
        Transformations::normalize_to_color8()
    });
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    decoder.read_info().map_err(Error::corrupt)
}

fn size_of(reader: &Reader) -> (usize, usize) {
    (reader.info().width as usize, reader.info().height as usize)
}

impl Source {
    /// The layout is what `ToneMap::new` takes.
    pub fn png(file: File, mut layout: File) -> Result<Self> {
        let [transfer, peak] = layout.words()?;
        let tone_map = ToneMap::new(transfer, peak);
        let mut reader = open(&file, false)?;
        let info = reader.info();
        let space = match info.color_type {
            ColorType::Grayscale | ColorType::GrayscaleAlpha => Space::Grey,
            _ => Space::Rgb,
        };
        if !info.interlaced && info.animation_control.is_none() {
            return Ok(Self::streamed(space, move || match &tone_map {
                Some(tone_map) => {
                    open(&file, true).map(|reader| stream_hdr(reader, Rc::clone(tone_map)))
                }
                None => open(&file, false).map(stream),
            }));
        }
        let (width, height) = size_of(&reader);
        let mut frame = Bitmap::filled(width, height, TRANSPARENT)?;
        if info.frame_control.is_none() {
            // In an animation, such a picture is only for viewers that cannot animate.
            read_whole_frame(&mut reader, &mut frame, tone_map.as_deref())?;
        }
        if reader.info().animation_control.is_none() {
            let frame = Rc::new(frame);
            return Ok(Self::new(space, move || Ok(still(Rc::clone(&frame)))));
        }
        let mut stage = Stage::new(width, height)?;
        Ok(Self::new(space, move || {
            read_whole_frame(&mut reader, &mut frame, tone_map.as_deref())?;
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

fn stream_hdr(mut reader: Reader, tone_map: Rc<ToneMap>) -> Rows {
    let (colour_type, depth) = reader.output_color_type();
    let (channels, size) = (colour_type.samples(), depth as usize / 8);
    let has_alpha = channels.is_multiple_of(2);
    painted(size_of(&reader), has_alpha, move |_, row| {
        let read = reader.next_row().map_err(Error::corrupt)?;
        let samples = read
            .ok_or_else(|| Error::corrupt("the file is cut off"))?
            .data();
        for (pixel, bytes) in row.iter_mut().zip(samples.chunks(channels * size)) {
            let sample =
                |n: usize| u16::from_be_bytes([bytes[n * size], bytes[(n + 1) * size - 1]]);
            let [red, green, blue] = if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(sample);
            let alpha = if has_alpha {
                sample(channels - 1)
            } else {
                u16::MAX
            };
            *pixel = tone_map.apply([red, green, blue, alpha]);
        }
        Ok(())
    })
}

/// A frame that is smaller than `target` fills only its first pixels.
fn read_whole_frame(
    reader: &mut Reader,
    target: &mut Bitmap,
    tone_map: Option<&ToneMap>,
) -> Result<()> {
    let frame = reader
        .next_frame(target.pixels.as_flattened_mut())
        .map_err(Error::corrupt)?;
    let area = frame.width as usize * frame.height as usize;
    expand_in_place(&mut target.pixels[..area], frame.color_type.samples());
    if let Some(tone_map) = tone_map {
        for pixel in &mut target.pixels[..area] {
            *pixel = tone_map.apply(pixel.map(|level| u16::from(level) * 257));
        }
    }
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
