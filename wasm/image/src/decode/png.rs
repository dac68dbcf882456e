use std::io::Cursor;

use png::{BlendOp, ColorType, Decoder, DisposeOp, Reader, Transformations};

use super::stage::{Disposal, Stage};
use super::{Frames, Source, expand_in_place};
use crate::bitmap::{Bitmap, Pixel, Rect, Rows, TRANSPARENT};
use crate::colour::Space;
use crate::error::{Error, Result};

struct Png {
    reader: Reader<Cursor<Vec<u8>>>,
    /// Bytes per decoded pixel.
    channels: usize,
    /// One row of a plain PNG, which is streamed; the whole frame of an interlaced or animated one.
    pixels: Bitmap,
    stage: Option<Stage>,
}

impl Source {
    pub fn png(file: Vec<u8>) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        let reader = decoder.read_info().map_err(Error::corrupt)?;
        let info = reader.info();
        let (width, height) = (info.width as usize, info.height as usize);
        let grey = matches!(
            info.color_type,
            ColorType::Grayscale | ColorType::GrayscaleAlpha
        );
        let profile = info.icc_profile.as_deref().unwrap_or_default().to_vec();
        let animated = info.animation_control.is_some();
        let mut png = Png {
            channels: reader.output_color_type().0.samples(),
            pixels: Bitmap::filled(
                width,
                if animated || info.interlaced {
                    height
                } else {
                    1
                },
                TRANSPARENT,
            )?,
            stage: animated.then(|| Stage::new(width, height)).transpose()?,
            reader,
        };
        if animated && png.reader.info().frame_control.is_none() {
            // This picture is only for viewers that cannot animate.
            png.read_whole_frame()?;
        }
        Ok(Self::new(
            png,
            if grey { Space::Grey } else { Space::Rgb },
            &profile,
        ))
    }
}

impl Png {
    /// Gives the number of pixels read.
    fn read_whole_frame(&mut self) -> Result<usize> {
        let frame = self
            .reader
            .next_frame(self.pixels.pixels.as_flattened_mut())
            .map_err(Error::corrupt)?;
        let area = frame.width as usize * frame.height as usize;
        expand_in_place(&mut self.pixels.pixels[..area], self.channels);
        Ok(area)
    }
}

impl Frames for Png {
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>> {
        if self.stage.is_none() && !self.reader.info().interlaced {
            return Ok(Box::new(self));
        }
        let area = self.read_whole_frame()?;
        let (Some(stage), Some(frame)) = (&mut self.stage, self.reader.info().frame_control) else {
            return Ok(Box::new(self.pixels.rows()));
        };
        let [x, y, width, height] =
            [frame.x_offset, frame.y_offset, frame.width, frame.height].map(|n| n as usize);
        let disposal = match frame.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        };
        let blend = frame.blend_op == BlendOp::Over;
        stage.draw(
            Rect {
                x,
                y,
                width,
                height,
            },
            &self.pixels.pixels[..area],
            blend,
            disposal,
        )?;
        Ok(Box::new(stage.canvas.rows()))
    }
}

impl Rows for Png {
    fn size(&self) -> (usize, usize) {
        (self.pixels.width, self.reader.info().height as usize)
    }

    fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    fn next_row(&mut self) -> Result<&[Pixel]> {
        let row = self.pixels.row_mut(0);
        let read = self
            .reader
            .read_row(row.as_flattened_mut())
            .map_err(Error::corrupt)?;
        read.ok_or_else(|| Error::corrupt("the file is cut off"))?;
        expand_in_place(row, self.channels);
        Ok(row)
    }
}
