//! Walks a file's segments and leaves every scan ready to decode.

use std::io::Seek;
use std::rc::Rc;

use super::coefficients::{Coefficients, Model};
use super::huffman::Table;
use super::markers::{next_marker, read_body, take, take_byte, take_nibbles, take_word};
use super::scan::{Pass, Scan, ScanHeader, Tables};
use super::standard_tables;
use crate::error::{Error, Result};
use crate::file::File;
use crate::jpeg::block::{self, position};
use crate::jpeg::frame::{Component, Frame};
use crate::jpeg::marker;

/// Encoders write about ten. Each scan visits every block, however little data it has.
pub const MAX_SCANS: usize = 100;

#[derive(Default)]
struct Parser {
    frame: Option<Frame>,
    progressive: bool,
    /// The table that each component asks for, until its first scan fixes the values.
    awaited_quantisers: Vec<Option<usize>>,
    quantisers: [Option<[u16; 64]>; 4],
    /// DC, then AC.
    huffman: [[Option<Rc<Table>>; 4]; 2],
    restart_interval: usize,
    jfif: bool,
    adobe_transform: Option<u8>,
    /// For each component, the coefficients whose last bit a scan has carried.
    finished: [u64; 4],
}

pub fn parse(file: &File) -> Result<Coefficients> {
    let mut parser = Parser::default();
    parser.read_huffman_tables(&standard_tables::definitions())?;
    let mut reader = file.buffered();
    let mut scans = Vec::new();
    let ended = loop {
        match next_marker(&mut reader)? {
            None => break false,
            Some(marker::END_OF_IMAGE) => break true,
            Some(marker::START_OF_SCAN) if scans.len() == MAX_SCANS => {
                return Err(Error::Unsupported("a JPEG with more than 100 scans"));
            }
            Some(marker::START_OF_SCAN) => {
                let header = parser.read_scan(&read_body(&mut reader)?)?;
                scans.push(Scan::new(header, file.at(reader.stream_position()?)));
            }
            Some(kind) => parser.read_segment(kind, &read_body(&mut reader)?)?,
        }
    };
    let frame = parser
        .frame
        .take()
        .filter(|_| !scans.is_empty())
        .ok_or_else(cut_off)?;
    let is_finished = parser.finished[..frame.components.len()]
        .iter()
        .all(|&bits| bits == u64::MAX);
    let model = parser.model(&frame);
    let coefficients = Coefficients::new(frame, scans, model);
    // With its end marker, a file is shown as far as its data goes, as browsers do. Without, it
    // must lack nothing else: it could be a download that was cut.
    let is_whole = ended || (is_finished && has_all_data(coefficients.clone()));
    if !is_whole {
        return Err(cut_off());
    }
    Ok(coefficients)
}

fn cut_off() -> Error {
    Error::corrupt("the file is cut off")
}

fn has_all_data(mut coefficients: Coefficients) -> bool {
    for _ in 0..coefficients.frame.mcu_rows() {
        coefficients.next_row();
    }
    !coefficients.is_short()
}

impl Parser {
    fn read_segment(&mut self, kind: u8, mut body: &[u8]) -> Result<()> {
        match kind {
            marker::BASELINE | marker::EXTENDED | marker::PROGRESSIVE => {
                self.progressive = kind == marker::PROGRESSIVE;
                self.read_frame(body)?;
            }
            marker::HUFFMAN_TABLES => self.read_huffman_tables(body)?,
            0xc3..=0xcf => return Err(Error::Unsupported("a lossless or arithmetic-coded JPEG")),
            marker::QUANTISATION_TABLES => self.read_quantisers(body)?,
            marker::RESTART_INTERVAL => self.restart_interval = take_word(&mut body)?.into(),
            marker::JFIF => self.jfif |= body.starts_with(b"JFIF\0"),
            marker::ADOBE if body.starts_with(b"Adobe") => {
                self.adobe_transform = body.get(11).copied()
            }
            _ => {}
        }
        Ok(())
    }

    fn read_frame(&mut self, mut body: &[u8]) -> Result<()> {
        let body = &mut body;
        if take_byte(body)? != 8 {
            return Err(Error::Unsupported(
                "a JPEG with more than 8 bits per sample",
            ));
        }
        let (height, width) = (take_word(body)?.into(), take_word(body)?.into());
        let count = take_byte(body)?;
        if self.frame.is_some() || width == 0 || height == 0 || !matches!(count, 1 | 3 | 4) {
            return Err(Error::corrupt("the frame header is invalid"));
        }
        let mut frame = Frame {
            width,
            height,
            components: Vec::new(),
        };
        for _ in 0..count {
            let id = take_byte(body)?;
            let sampling = take_nibbles(body)?;
            // Sampling factors are relative, so they say nothing about a lone component.
            let (across, down) = if count == 1 { (1, 1) } else { sampling };
            frame.components.push(Component {
                id,
                across,
                down,
                quantisers: [0; 64],
            });
            self.awaited_quantisers
                .push(Some(usize::from(take_byte(body)? & 3)));
        }
        let (across, down) = frame.mcu_blocks();
        let divides =
            |c: &Component| across.is_multiple_of(c.across) && down.is_multiple_of(c.down);
        if across > 4 || down > 4 || !frame.components.iter().all(divides) {
            return Err(Error::Unsupported("a JPEG with these sampling factors"));
        }
        self.frame = Some(frame);
        Ok(())
    }

    fn read_huffman_tables(&mut self, mut body: &[u8]) -> Result<()> {
        while !body.is_empty() {
            let (class, id) = take_nibbles(&mut body)?;
            let counts = take(&mut body, 16)?;
            let symbols = take(&mut body, counts.iter().copied().map(usize::from).sum())?;
            self.huffman[class & 1][id & 3] = Some(Rc::new(Table::new(counts, symbols)?));
        }
        Ok(())
    }

    fn read_quantisers(&mut self, mut body: &[u8]) -> Result<()> {
        while !body.is_empty() {
            let (precision, id) = take_nibbles(&mut body)?;
            let mut table = [0; 64];
            for k in 0..64 {
                table[position(k)] = if precision == 0 {
                    take_byte(&mut body)?.into()
                } else {
                    take_word(&mut body)?
                };
            }
            self.quantisers[id & 3] = Some(table);
        }
        Ok(())
    }

    fn read_scan(&mut self, mut body: &[u8]) -> Result<ScanHeader> {
        let invalid = || Error::corrupt("a scan header is invalid");
        let body = &mut body;
        let frame = self.frame.as_mut().ok_or_else(invalid)?;
        let (mut components, mut tables) = (Vec::new(), Vec::new());
        for _ in 0..take_byte(body)? {
            let id = take_byte(body)?;
            let index = (0..frame.components.len())
                .find(|index| frame.components[*index].id == id && !components.contains(index))
                .ok_or_else(invalid)?;
            if let Some(table) = self.awaited_quantisers[index].take() {
                frame.components[index].quantisers = self.quantisers[table].ok_or_else(invalid)?;
            }
            let (dc, ac) = take_nibbles(body)?;
            // A scan may name a table that it has no use for, and that the file does not have.
            let table = |class: usize, id: usize| {
                let tables = &self.huffman[class];
                tables[id & 3]
                    .as_ref()
                    .or(tables[0].as_ref())
                    .cloned()
                    .ok_or_else(invalid)
            };
            components.push(index);
            tables.push(Tables {
                dc: table(0, dc)?,
                ac: table(1, ac)?,
            });
        }
        let band = (u32::from(take_byte(body)?), u32::from(take_byte(body)?));
        let (earlier_shift, shift) = take_nibbles(body)?;
        let pass = match (band, components.len()) {
            (_, 1..) if !self.progressive => Pass::Sequential,
            ((0, 0), 1..) if earlier_shift == 0 => Pass::FirstDc,
            ((0, 0), 1..) => Pass::RefineDc,
            ((first @ 1.., last @ ..64), 1) if first <= last => {
                if earlier_shift == 0 {
                    Pass::FirstAc
                } else {
                    Pass::RefineAc
                }
            }
            _ => return Err(invalid()),
        };
        for &component in &components {
            self.finished[component] |= match (pass, shift) {
                (Pass::Sequential, _) => u64::MAX,
                (_, 0) => block::band(band.0, band.1),
                _ => 0,
            };
        }
        let order = frame.scan_order(&components);
        let restart_interval = self.restart_interval;
        Ok(ScanHeader {
            pass,
            band,
            shift: shift as u32,
            tables,
            order,
            restart_interval,
        })
    }

    /// The standard leaves colour to the application, so this follows JFIF's and Adobe's marks.
    fn model(&self, frame: &Frame) -> Model {
        let ids: Vec<u8> = frame
            .components
            .iter()
            .map(|component| component.id)
            .collect();
        match (ids.len(), self.adobe_transform) {
            (1, _) => Model::Grey,
            (4, Some(2)) => Model::Ycck,
            (4, _) => Model::Cmyk,
            _ if self.jfif => Model::YCbCr,
            (_, Some(0)) => Model::Rgb,
            (_, None) if ids == b"RGB" => Model::Rgb,
            _ => Model::YCbCr,
        }
    }
}
