use std::io::Cursor;

use gif::{ColorOutput, DecodeOptions, Decoder, DisposalMethod};

use super::stage::{Disposal, Stage};
use super::{Frames, Source};
use crate::bitmap::{Rect, Rows};
use crate::colour::Space;
use crate::error::{Error, Result};

struct Gif {
    decoder: Decoder<Cursor<Vec<u8>>>,
    stage: Stage,
}

impl Source {
    pub fn gif(file: Vec<u8>) -> Result<Self> {
        let mut options = DecodeOptions::new();
        options.set_color_output(ColorOutput::RGBA);
        let decoder = options
            .read_info(Cursor::new(file))
            .map_err(Error::corrupt)?;
        let stage = Stage::new(decoder.width().into(), decoder.height().into())?;
        let profile = decoder.icc_profile().unwrap_or_default().to_vec();
        Ok(Self::new(Gif { decoder, stage }, Space::Rgb, &profile))
    }
}

impl Frames for Gif {
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>> {
        let frame = self.decoder.read_next_frame().map_err(Error::corrupt)?;
        let frame = frame.ok_or_else(|| Error::corrupt("a frame is missing"))?;
        let [x, y, width, height] =
            [frame.left, frame.top, frame.width, frame.height].map(usize::from);
        let disposal = match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        };
        self.stage.draw(
            Rect {
                x,
                y,
                width,
                height,
            },
            frame.buffer.as_chunks().0,
            true,
            disposal,
        )?;
        Ok(Box::new(self.stage.canvas.rows()))
    }
}
