use std::io::BufReader;

use gif::{Decoder, DisposalMethod};

use super::Source;
use super::stage::{Disposal, Stage};
use crate::bitmap::{Rect, TRANSPARENT};
use crate::colour::Space;
use crate::error::{Error, Result};
use crate::file::File;

impl Source {
    pub fn gif(file: &File) -> Result<Self> {
        let mut decoder = Decoder::new(file.buffered()).map_err(Error::corrupt)?;
        let mut stage = Stage::new(decoder.width().into(), decoder.height().into())?;
        Ok(Self::new(Space::Rgb, move || {
            draw_next_frame(&mut decoder, &mut stage).map(|()| stage.frame())
        }))
    }
}

fn draw_next_frame(decoder: &mut Decoder<BufReader<File>>, stage: &mut Stage) -> Result<()> {
    let global_palette = decoder.global_palette().unwrap_or_default().to_vec();
    let frame = decoder.read_next_frame().map_err(Error::corrupt)?;
    let frame = frame.ok_or_else(|| Error::corrupt("a frame is missing"))?;
    let entries = frame
        .palette
        .as_ref()
        .unwrap_or(&global_palette)
        .as_chunks()
        .0;
    let palette: [_; 256] = std::array::from_fn(|index| match entries.get(index) {
        Some(&[red, green, blue]) if frame.transparent != Some(index as u8) => {
            [red, green, blue, 255]
        }
        _ => TRANSPARENT,
    });
    let [x, y, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let disposal = match frame.dispose {
        DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
        DisposalMethod::Background => Disposal::Clear,
        DisposalMethod::Previous => Disposal::Restore,
    };
    let pixel = |index: usize| palette[usize::from(frame.buffer[index])];
    stage.draw(
        Rect {
            x,
            y,
            width,
            height,
        },
        pixel,
        true,
        disposal,
    )
}
