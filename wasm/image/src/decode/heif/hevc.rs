use heifer_hevc_dec::Error as HevcError;
use heifer_hevc_dec::decoder::{DecodeOptions, decode_picture};
use heifer_hevc_dec::recon::Frame;

use super::{Codec, Colours, Shape, Tile, UNSPECIFIED};
use crate::decode::yuv::Plane;
use crate::error::{Error, Result};

const START_CODE: [u8; 3] = [0, 0, 1];

/// Each unit of a sample follows its length, in `length_size` bytes. The decoder wants start codes.
pub fn start(max_area: usize, length_size: usize) -> Codec {
    let options = DecodeOptions {
        max_pixels: max_area as u64,
        ..DecodeOptions::default()
    };
    Box::new(move |sets, data| {
        let mut stream = Vec::new();
        for set in sets {
            stream.extend(START_CODE.iter().chain(&set));
        }
        let mut rest = &data[..];
        while let Some(length) = rest.split_off(..length_size) {
            let length = length
                .iter()
                .fold(0, |sum, &byte| sum << 8 | usize::from(byte));
            stream.extend(START_CODE);
            stream.extend(rest.split_off(..length).ok_or_else(damaged)?);
        }
        drop(data);
        check(decode_picture(&stream, options)).map(|frame| Box::new(frame) as _)
    })
}

fn damaged() -> Error {
    Error::corrupt("the HEVC data is damaged")
}

fn check(decoded: std::result::Result<Frame, HevcError>) -> Result<Frame> {
    match decoded {
        Ok(Frame {
            bit_depth: [luma, chroma],
            chroma_format,
            ..
        }) if luma > 12 || (chroma_format != 0 && luma != chroma) => {
            Err(Error::Unsupported("a HEIC of these bit depths"))
        }
        Ok(frame) => Ok(frame),
        Err(HevcError::Unimplemented(_)) => {
            Err(Error::Unsupported("a HEIC that uses these coding tools"))
        }
        Err(_) => Err(damaged()),
    }
}

impl Tile for Frame {
    fn shape(&self) -> Shape {
        Shape {
            size: (self.widths[0] as usize, self.heights[0] as usize),
            depth: self.bit_depth[0].into(),
            sample_bytes: 2,
            halved: (self.chroma_format != 0)
                .then_some([self.chroma_format != 3, self.chroma_format == 1]),
        }
    }

    fn colours(&self) -> Colours {
        Colours {
            primaries: UNSPECIFIED,
            transfer: UNSPECIFIED,
            matrix: self.matrix_coeffs,
            full_range: self.full_range,
        }
    }

    fn plane(&self, index: usize) -> Plane<'_> {
        Plane {
            bytes: bytemuck::cast_slice(&self.planes[index]),
            stride: 2 * self.widths[index] as usize,
        }
    }

    /// Writers mean that, whatever the stream says.
    fn has_full_range_as_alpha(&self) -> bool {
        true
    }
}
