//! Each way in which a TIFF's chunks are compressed, as a stream of their lines.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::ZlibDecoder;
use weezl::BitOrder;

use super::{Tiff, YCBCR};
use crate::error::{Error, Result, try_filled};
use crate::file::File;
use crate::jpeg::read::{self as jpeg, Model};
use crate::rows::RowReader;

const NONE: usize = 1;
const GROUP_4: usize = 4;
const LZW: usize = 5;
const JPEG: usize = 7;
const PACK_BITS: usize = 32773;

impl Tiff {
    pub(super) fn open(&self, chunk: [usize; 2]) -> Result<Box<dyn Read>> {
        let mut part = self.file.part(chunk);
        if self.bits_reversed && self.compression != JPEG {
            part = File::of(part.to_vec()?.into_iter().map(u8::reverse_bits).collect());
        }
        let data = BufReader::with_capacity(part.remaining().min(1 << 13), part.clone());
        Ok(match self.compression {
            NONE => Box::new(data),
            GROUP_4 => Box::new(Cursor::new(self.read_fax(data)?)),
            LZW => Box::new(Lzw::new(data)?),
            JPEG => Box::new(self.open_jpeg(&part)?),
            PACK_BITS => Box::new(pack_bits(data)),
            _ => Box::new(ZlibDecoder::new(data)),
        })
    }

    fn read_fax(&self, data: impl BufRead) -> Result<Vec<u8>> {
        let (width, height) = self.chunk_size;
        let mut bits = try_filled(0, self.line_length() * height)?;
        let mut lines = bits.chunks_mut(self.line_length());
        let bytes = data.bytes().map_while(io::Result::ok);
        fax::decoder::decode_g4(bytes, width as u16, Some(height as u16), |changes| {
            let Some(line) = lines.next() else { return };
            for (x, colour) in fax::decoder::pels(changes, width as u16).enumerate() {
                line[x / 8] |= u8::from(colour == fax::Color::Black) << (7 - x % 8);
            }
        })
        .ok_or_else(|| Error::corrupt("the fax data is damaged"))?;
        Ok(bits)
    }

    fn open_jpeg(&self, part: &File) -> Result<impl Read + use<>> {
        // The shared tables are a JPEG of their own, with an end marker.
        let tables = &self.jpeg_tables[..self.jpeg_tables.len().saturating_sub(2)];
        let mut coefficients = jpeg::parse(&File::of([tables, &part.to_vec()?].concat()))?;
        let (frame, samples) = (&coefficients.frame, self.samples);
        if frame.width != self.chunk_size.0 || frame.components.len() != samples {
            return Err(Error::corrupt("a JPEG in it is not of the stated size"));
        }
        coefficients.model = match samples {
            1 => Model::Grey,
            3 if self.photometric == YCBCR => Model::YCbCr,
            3 => Model::Rgb,
            _ => Model::Cmyk,
        };
        // Unlike a JPEG on its own, this has its fourth channel and its inks the right way up.
        let inversion = if samples == 4 { 255 } else { 0 };
        let mut reader = jpeg::Reader::new(coefficients, 8);
        let mut lines = 0..reader.size().1;
        Ok(Pieces::new(move |line: &mut Vec<u8>| {
            let row = lines.next().and_then(|_| reader.next_row().ok());
            let row = row.ok_or(io::ErrorKind::UnexpectedEof)?;
            line.extend(
                row.iter()
                    .flat_map(|pixel| &pixel[..samples])
                    .map(|sample| sample ^ inversion),
            );
            Ok(())
        }))
    }
}

/// The bytes that `fill` appends, call after call.
struct Pieces<Fill> {
    fill: Fill,
    piece: Cursor<Vec<u8>>,
}

impl<Fill> Pieces<Fill> {
    fn new(fill: Fill) -> Self {
        Self {
            fill,
            piece: Cursor::default(),
        }
    }
}

impl<Fill: FnMut(&mut Vec<u8>) -> io::Result<()>> Read for Pieces<Fill> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        while self.piece.fill_buf()?.is_empty() {
            self.piece.set_position(0);
            self.piece.get_mut().clear();
            (self.fill)(self.piece.get_mut())?;
        }
        self.piece.read(target)
    }
}

fn pack_bits(mut data: impl Read) -> impl Read {
    Pieces::new(move |run: &mut Vec<u8>| {
        let mut byte = [0];
        data.read_exact(&mut byte)?;
        match usize::from(byte[0]) {
            128 => Ok(()),
            literals @ ..128 => {
                run.resize(literals + 1, 0);
                data.read_exact(run)
            }
            repeats => data
                .read_exact(&mut byte)
                .map(|()| run.resize(257 - repeats, byte[0])),
        }
    })
}

struct Lzw<Data>(Data, weezl::decode::Decoder);

impl<Data: BufRead> Lzw<Data> {
    fn new(mut data: Data) -> Result<Self> {
        // Before TIFF 6, the first code was written from its low end.
        let decoder = match data.fill_buf()? {
            [0, second, ..] if second & 1 == 1 => weezl::decode::Decoder::new(BitOrder::Lsb, 8),
            _ => weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
        };
        Ok(Self(data, decoder))
    }
}

impl<Data: BufRead> Read for Lzw<Data> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.1.decode_bytes(self.0.fill_buf()?, target);
            self.0.consume(step.consumed_in);
            if step.consumed_out > 0 || step.consumed_in == 0 || step.status.is_err() {
                return Ok(step.consumed_out);
            }
        }
    }
}
