//! Calls that judge a picture.

use super::host::{self, Input};
use super::{Handle, Picture, Status, answer, output_rect, perform};
use crate::bitmap::Bitmap;
use crate::resample::{Filter, refilter};
use crate::rows::rows_of;

/// Holds two opaque pictures of one size, and gives the second's SSIMULACRA 2 in hundredths, from 0.
#[unsafe(no_mangle)]
extern "C" fn score(original: Handle, copy: Handle) -> Status {
    answer(|workspace| {
        let score = crate::ssimulacra::score(&*workspace.hold(original)?, &*workspace.hold(copy)?)?;
        Ok((100.0 * score) as usize)
    })
}

/// Gives the handle of a picture's probe, and outputs its bounds. A held picture stays held.
#[unsafe(no_mangle)]
extern "C" fn probe(handle: Handle) -> Status {
    answer(|workspace| {
        let rows = match workspace.pictures.get(handle) {
            Some(Some(Picture::Held(bitmap))) => rows_of(bitmap.clone()),
            _ => workspace.take(handle)?.into_rows(),
        };
        let probe = crate::probe::probe(rows)?;
        output_rect(probe.bounds());
        Ok(workspace.keep(rows_of(probe)))
    })
}

/// Holds the picture, and outputs as floats the detector's guesses for it at this size.
#[unsafe(no_mangle)]
extern "C" fn guess_faces(handle: Handle, width: usize, height: usize) -> Status {
    perform(|workspace| {
        let bytes = host::file(Input::FaceModel).to_vec()?;
        let weights: Vec<f32> = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect();
        let scaled = refilter(
            rows_of(workspace.hold(handle)?),
            (width, height),
            Filter::Scaling,
        )?;
        let guesses = crate::faces::guess(&Bitmap::collect(scaled)?, &weights)?;
        host::output(bytemuck::cast_slice(&guesses));
        Ok(())
    })
}
