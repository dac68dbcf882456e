//! Each of these outputs a file or a part of one, and releases the picture that it is given.

use std::io::{BufWriter, Write};

use super::{Handle, Picture, Status, host, misuse, perform};
use crate::effects::composite::underlay;
use crate::encode::{Coded, av1, gif, png, vp8};
use crate::jpeg;

const WHITE: [u8; 4] = [255; 4];

/// The pixels as they are, for an encoder outside this module.
#[unsafe(no_mangle)]
extern "C" fn output_pixels(handle: Handle) -> Status {
    perform(|workspace| {
        let mut rows = workspace.take(handle)?.into_rows();
        for _ in 0..rows.size().1 {
            host::output(rows.next_row()?.as_flattened());
        }
        Ok(())
    })
}

/// On white. Only a picture that is held can be seen to be grey.
#[unsafe(no_mangle)]
extern "C" fn encode_jpeg(
    handle: Handle,
    quality: f32,
    progressive: u32,
    full_chroma: u32,
) -> Status {
    perform(|workspace| {
        let picture = workspace.take(handle)?;
        let settings = jpeg::write::Settings {
            quality,
            progressive: progressive != 0,
            full_chroma: full_chroma != 0,
            grey: matches!(&picture, Picture::Held(bitmap) if bitmap.is_grey()),
        };
        jpeg::write::encode(
            underlay(picture.into_rows(), WHITE),
            settings,
            &mut host::Output,
        )
    })
}

/// Codes the host's JPEG again without loss, and without its metadata.
#[unsafe(no_mangle)]
extern "C" fn transcode_jpeg(progressive: u32) -> Status {
    perform(|_| {
        jpeg::write::transcode(
            jpeg::read::parse(&host::file(host::Input::Source))?,
            progressive != 0,
            &mut host::Output,
        )
    })
}

/// Only a picture that is held can be seen to be grey, or get a palette.
#[unsafe(no_mangle)]
extern "C" fn encode_png(handle: Handle, reduce: u32) -> Status {
    perform(|workspace| match workspace.take(handle)? {
        Picture::Streamed(rows) => png::encode_rows(rows, false, &mut host::Output),
        held => png::encode(held.into_bitmap()?, reduce != 0, &mut host::Output),
    })
}

/// The length of the alpha as a word, the alpha, then the colour.
fn output_coded(Coded { colour, alpha }: Coded) {
    host::output(&alpha.iter().map(Vec::len).sum::<usize>().to_le_bytes());
    alpha
        .into_iter()
        .chain(colour)
        .for_each(|piece| host::output(&piece));
}

#[unsafe(no_mangle)]
extern "C" fn encode_av1(handle: Handle, quality: f32, full_chroma: u32) -> Status {
    perform(|workspace| {
        av1::encode(
            workspace.take(handle)?.into_rows(),
            quality,
            full_chroma != 0,
        )
        .map(output_coded)
    })
}

#[unsafe(no_mangle)]
extern "C" fn encode_vp8(handle: Handle, quality: f32) -> Status {
    perform(|workspace| vp8::encode(workspace.take(handle)?.into_rows(), quality).map(output_coded))
}

#[unsafe(no_mangle)]
extern "C" fn start_gif(width: u32, height: u32, plays: u32) -> Status {
    perform(|workspace| {
        let file = BufWriter::new(host::Output);
        workspace.gif = Some(gif::Writer::new(file, width as u16, height as u16, plays)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn add_gif_frame(handle: Handle, delay_ms: u32) -> Status {
    perform(|workspace| {
        let frame = workspace.take(handle)?.into_bitmap()?;
        workspace
            .gif
            .as_mut()
            .ok_or_else(misuse)?
            .add(frame, delay_ms)
    })
}

#[unsafe(no_mangle)]
extern "C" fn finish_gif() -> Status {
    perform(|workspace| Ok(workspace.gif.take().ok_or_else(misuse)?.finish()?.flush()?))
}
