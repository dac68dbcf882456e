//! GIF, with a palette for each frame. Frames hold only what changed wherever GIF allows that.

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{self, Indexed, MAX_COLOURS};
use crate::bitmap::{Bitmap, TRANSPARENT};
use crate::error::{Error, Result};

pub struct Writer<W: Write> {
    encoder: Encoder<W>,
    /// What is on the screen, if the next frame can be drawn over it.
    shown: Option<Bitmap>,
    /// A frame and its delay wait here, because the next one decides how it is disposed of.
    waiting: Option<(Bitmap, u16)>,
}

/// Some decoders clear a frame to transparency only if it has a transparent colour of its own.
fn index(picture: &Bitmap, needs_transparency: bool) -> Result<Indexed> {
    let Some(mut exact) = palette::exact(picture)? else {
        return palette::approximate(picture);
    };
    if needs_transparency && !exact.palette.contains(&TRANSPARENT) {
        if exact.palette.len() == MAX_COLOURS {
            return palette::approximate(picture);
        }
        exact.palette.push(TRANSPARENT);
    }
    Ok(exact)
}

impl<W: Write> Writer<W> {
    /// `plays` is how often the animation runs, with 0 for ever.
    pub fn new(file: W, width: u16, height: u16, plays: u32) -> Result<Self> {
        let mut encoder = Encoder::new(file, width, height, &[]).map_err(Error::encoding)?;
        if plays != 1 {
            let repeats = plays
                .checked_sub(1)
                .map(|count| count.try_into().unwrap_or(u16::MAX));
            encoder
                .set_repeat(repeats.map_or(Repeat::Infinite, Repeat::Finite))
                .map_err(Error::encoding)?;
        }
        Ok(Self {
            encoder,
            shown: None,
            waiting: None,
        })
    }

    pub fn add(&mut self, mut frame: Bitmap, delay_ms: u32) -> Result<()> {
        for pixel in &mut frame.pixels {
            *pixel = if pixel[3] < 128 {
                TRANSPARENT
            } else {
                [pixel[0], pixel[1], pixel[2], 255]
            };
        }
        // Drawing can cover a pixel but never uncover one: for that the screen must be cleared.
        let uncovers = self.waiting.as_ref().is_some_and(|(earlier, _)| {
            earlier
                .pixels
                .iter()
                .zip(&frame.pixels)
                .any(|(before, now)| now[3] < before[3])
        });
        self.write_waiting(uncovers)?;
        self.waiting = Some((frame, ((delay_ms + 5) / 10).try_into().unwrap_or(u16::MAX)));
        Ok(())
    }

    pub fn finish(mut self) -> Result<W> {
        self.write_waiting(false)?;
        self.encoder.into_inner().map_err(Error::encoding)
    }

    fn write_waiting(&mut self, then_clear: bool) -> Result<()> {
        let Some((frame, delay)) = self.waiting.take() else {
            return Ok(());
        };
        let shown = self.shown.take();
        // Only a frame's own rectangle is cleared after it, so that one has to be whole.
        let area = shown
            .as_ref()
            .filter(|_| !then_clear)
            .map_or(frame.bounds(), |shown| frame.changes_since(shown));
        let changes = shown.map(|shown| -> Result<Bitmap> {
            let mut changes = shown.crop(area)?;
            for y in 0..area.height {
                for (pixel, now) in changes
                    .row_mut(y)
                    .iter_mut()
                    .zip(&frame.row(area.y + y)[area.x..])
                {
                    *pixel = if pixel == now { TRANSPARENT } else { *now };
                }
            }
            Ok(changes)
        });
        let changes = changes.transpose()?;
        let picture = changes.as_ref().unwrap_or(&frame);
        let indexed = index(picture, then_clear)?;
        let encoded = Frame {
            delay,
            dispose: if then_clear {
                DisposalMethod::Background
            } else {
                DisposalMethod::Keep
            },
            transparent: indexed
                .palette
                .iter()
                .position(|entry| entry[3] == 0)
                .map(|index| index as u8),
            left: area.x as u16,
            top: area.y as u16,
            width: area.width as u16,
            height: area.height as u16,
            palette: Some(
                indexed
                    .palette
                    .iter()
                    .flat_map(|entry| &entry[..3])
                    .copied()
                    .collect(),
            ),
            buffer: indexed.indices.into(),
            ..Frame::default()
        };
        self.shown = (!then_clear).then_some(frame);
        self.encoder.write_frame(&encoded).map_err(Error::encoding)
    }
}
