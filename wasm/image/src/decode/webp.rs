use std::io::Read;
use std::rc::Rc;

use image_webp::WebPDecoder;
use image_webp::vp8::{self, Vp8Decoder};

use super::yuv::{Converter, Format, Matrix, Plane};
use super::{Source, expand_in_place, still};
use crate::bitmap::{Bitmap, TRANSPARENT};
use crate::colour::Space;
use crate::error::{Error, Result};
use crate::file::File;
use crate::rows::{Rows, painted};

const FIRST_CHUNK: u64 = 12;

impl Source {
    pub fn webp(file: &File) -> Result<Self> {
        let mut decoder = WebPDecoder::new(file.buffered()).map_err(Error::corrupt)?;
        // This bounds what a chunk's stated length can make the decoder allocate.
        decoder.set_memory_limit(file.remaining());
        let (width, height) = decoder.dimensions();
        if decoder.is_lossy() && !decoder.has_alpha() && !decoder.is_animated() {
            // Its planes take a quarter of the memory that they and their pixels would.
            let planes = Rc::new(decode_planes(file)?);
            if (planes.width.into(), planes.height.into()) != (width, height) {
                return Err(Error::corrupt(
                    "the picture is not of the size that the header states",
                ));
            }
            return Ok(Self::streamed(Space::Rgb, move || {
                Ok(convert(Rc::clone(&planes)))
            }));
        }
        Ok(Self::new(Space::Rgb, move || {
            let mut frame = Bitmap::filled(width as usize, height as usize, TRANSPARENT)?;
            let channels = if decoder.has_alpha() { 4 } else { 3 };
            let length = frame.pixels.len() * channels;
            let samples = &mut frame.pixels.as_flattened_mut()[..length];
            if decoder.is_animated() {
                decoder.read_frame(samples).map_err(Error::corrupt)?;
            } else {
                decoder.read_image(samples).map_err(Error::corrupt)?;
            }
            expand_in_place(&mut frame.pixels, channels);
            Ok(still(Rc::new(frame)))
        }))
    }
}

fn decode_planes(file: &File) -> Result<vp8::Frame> {
    let mut file = file.at(FIRST_CHUNK);
    loop {
        let mut head = [[0; 4]; 2];
        file.read_exact(head.as_flattened_mut())?;
        let length = u32::from_le_bytes(head[1]);
        if head[0] == *b"VP8 " {
            return Vp8Decoder::decode_frame(file.buffered().take(length.into()))
                .map_err(Error::corrupt);
        }
        file.skip(length.saturating_add(length % 2) as usize);
    }
}

fn convert(frame: Rc<vp8::Frame>) -> Rows {
    let size = (frame.width.into(), frame.height.into());
    let format = Format {
        size,
        depth: 8,
        sample_bytes: 1,
        halved: [true; 2],
        matrix: Matrix::BT601,
        full_range: false,
    };
    let mut converter = Converter::new(format, None);
    // The planes hold whole macroblocks.
    let stride = size.0.next_multiple_of(16);
    painted(size, false, move |y, row| {
        let planes = [
            (&frame.ybuf, stride),
            (&frame.ubuf, stride / 2),
            (&frame.vbuf, stride / 2),
        ];
        converter.colours(
            &planes.map(|(bytes, stride)| Plane { bytes, stride }),
            y,
            row,
        );
        Ok(())
    })
}
