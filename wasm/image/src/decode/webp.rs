use std::io::Cursor;

use image_webp::WebPDecoder;

use super::{Frames, Source, expand_in_place};
use crate::bitmap::{Bitmap, Rows, TRANSPARENT};
use crate::colour::Space;
use crate::error::{Error, Result};

struct Webp {
    decoder: WebPDecoder<Cursor<Vec<u8>>>,
    frame: Bitmap,
}

impl Source {
    pub fn webp(file: Vec<u8>) -> Result<Self> {
        let length = file.len();
        let mut decoder = WebPDecoder::new(Cursor::new(file)).map_err(Error::corrupt)?;
        // This bounds what a chunk's stated length can make the decoder allocate.
        decoder.set_memory_limit(length);
        let profile = decoder
            .icc_profile()
            .map_err(Error::corrupt)?
            .unwrap_or_default();
        let (width, height) = decoder.dimensions();
        let frame = Bitmap::filled(width as usize, height as usize, TRANSPARENT)?;
        Ok(Self::new(Webp { decoder, frame }, Space::Rgb, &profile))
    }
}

impl Frames for Webp {
    fn next_frame(&mut self) -> Result<Box<dyn Rows + '_>> {
        let channels = if self.decoder.has_alpha() { 4 } else { 3 };
        let length = self.frame.pixels.len() * channels;
        let samples = &mut self.frame.pixels.as_flattened_mut()[..length];
        if self.decoder.is_animated() {
            self.decoder.read_frame(samples).map_err(Error::corrupt)?;
        } else {
            self.decoder.read_image(samples).map_err(Error::corrupt)?;
        }
        expand_in_place(&mut self.frame.pixels, channels);
        Ok(Box::new(self.frame.rows()))
    }
}
