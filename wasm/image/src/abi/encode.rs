use super::{Handle, Status, Workspace, misuse, perform};
use crate::encode::{gif, png};
use crate::error::Result;
use crate::jpeg;

fn output(write: impl FnOnce(&mut Workspace) -> Result<Vec<u8>>) -> Status {
    perform(|workspace| write(workspace).map(|file| workspace.output = file))
}

#[unsafe(no_mangle)]
extern "C" fn encode_jpeg(handle: Handle, quality: u32, progressive: u32) -> Status {
    output(|workspace| jpeg::write::encode(workspace.bitmap(handle)?, quality, progressive != 0))
}

/// Codes the JPEG in the input again without loss, and without its metadata.
#[unsafe(no_mangle)]
extern "C" fn transcode_jpeg(progressive: u32) -> Status {
    output(|workspace| {
        jpeg::write::transcode(jpeg::read::parse(workspace.take_input())?, progressive != 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn encode_png(handle: Handle, reduce: u32) -> Status {
    output(|workspace| png::encode(workspace.bitmap(handle)?, reduce != 0))
}

#[unsafe(no_mangle)]
extern "C" fn start_gif(width: u32, height: u32, plays: u32) -> Status {
    perform(|workspace| {
        workspace.gif = Some(gif::Writer::new(width as u16, height as u16, plays)?);
        Ok(())
    })
}

/// Releases the picture.
#[unsafe(no_mangle)]
extern "C" fn add_gif_frame(handle: Handle, delay_ms: u32) -> Status {
    perform(|workspace| {
        let frame = workspace.take_bitmap(handle)?;
        workspace
            .gif
            .as_mut()
            .ok_or_else(misuse)?
            .add(frame, delay_ms)
    })
}

#[unsafe(no_mangle)]
extern "C" fn finish_gif() -> Status {
    output(|workspace| workspace.gif.take().ok_or_else(misuse)?.finish())
}
