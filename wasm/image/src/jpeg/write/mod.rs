//! Baseline and progressive JPEG with fitted Huffman codes, from pixels or from another JPEG.

mod codes;
mod fdct;
mod planes;
mod scan;
mod segments;

use std::io::Write;

use fdct::{CHROMA_QUANTISERS, Fdct, LUMA_QUANTISERS, at_quality};
use planes::Planes;
use scan::Scan;

use super::block::Block;
use super::frame::{Component, Frame};
use super::marker;
use super::read::{Coefficients, Model};
use crate::error::{Error, Result};
use crate::rows::Rows;

/// The last luma coefficient of the early scan, which with the chroma gives a sharp preview.
const LAST_COARSE_COEFFICIENT: u32 = 5;
/// The standard's limit on an interleaved scan.
const MAX_BLOCKS_PER_MCU: usize = 10;

struct Writer {
    frame: Frame,
    progressive: bool,
    scans: Vec<Scan>,
}

impl Writer {
    fn new(frame: Frame, progressive: bool) -> Self {
        let all: Vec<usize> = (0..frame.components.len()).collect();
        let mut script = vec![(all.clone(), (0, if progressive { 0 } else { 63 }))];
        if progressive {
            script.push((vec![0], (1, LAST_COARSE_COEFFICIENT)));
            script.extend(all[1..].iter().map(|&chroma| (vec![chroma], (1, 63))));
            script.push((vec![0], (LAST_COARSE_COEFFICIENT + 1, 63)));
        }
        let scans = script
            .into_iter()
            .map(|(parts, band)| Scan::new(&frame, parts, band))
            .collect();
        Self {
            frame,
            progressive,
            scans,
        }
    }

    fn add_row(&mut self, mcu_row: usize, blocks: &[Block]) -> Result<()> {
        self.scans
            .iter_mut()
            .try_for_each(|scan| scan.add_row(mcu_row, blocks))
    }

    fn finish(self, file: &mut dyn Write) -> Result<()> {
        let mut header = Vec::new();
        segments::write_header(&mut header, &self.frame, self.progressive);
        file.write_all(&header)?;
        for scan in self.scans {
            scan.write(&self.frame, file)?;
        }
        Ok(file.write_all(&[0xff, marker::END_OF_IMAGE])?)
    }
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub quality: f32,
    pub progressive: bool,
    pub full_chroma: bool,
    /// Whether to write the luma alone.
    pub grey: bool,
}

fn frame_for(
    (width, height): (usize, usize),
    Settings {
        quality,
        full_chroma,
        grey,
        ..
    }: Settings,
) -> Frame {
    let component = |id, blocks, table| Component {
        id,
        across: blocks,
        down: blocks,
        quantisers: at_quality(table, quality),
    };
    let components = if grey {
        vec![component(1, 1, &LUMA_QUANTISERS)]
    } else {
        vec![
            component(1, if full_chroma { 1 } else { 2 }, &LUMA_QUANTISERS),
            component(2, 1, &CHROMA_QUANTISERS),
            component(3, 1, &CHROMA_QUANTISERS),
        ]
    };
    Frame {
        width,
        height,
        components,
    }
}

/// Alpha is ignored: flatten first.
pub fn encode(mut rows: Rows, settings: Settings, file: &mut dyn Write) -> Result<()> {
    let frame = frame_for(rows.size(), settings);
    let (mcus, mcu_side) = (frame.mcus_across(), frame.mcu_blocks().0 * 8);
    let transforms: Vec<Fdct> = frame
        .components
        .iter()
        .map(|c| Fdct::new(&c.quantisers))
        .collect();
    let mut planes = Planes::new(mcus * mcu_side, mcu_side);
    let mut writer = Writer::new(frame.clone(), settings.progressive);
    let mut blocks = Vec::with_capacity(frame.blocks_per_row());
    for mcu_row in 0..frame.mcu_rows() {
        planes.load(&mut rows, frame.height - mcu_row * mcu_side)?;
        if mcu_side == 16 {
            planes.halve_chroma();
        }
        blocks.clear();
        for ((component, fdct), plane) in frame
            .components
            .iter()
            .zip(&transforms)
            .zip(&planes.samples)
        {
            for band in plane.chunks(8 * planes.stride).take(component.down) {
                blocks.extend(
                    (0..mcus * component.across).map(|x| fdct.block(&band[x * 8..], planes.stride)),
                );
            }
        }
        writer.add_row(mcu_row, &blocks)?;
    }
    writer.finish(file)
}

/// Codes the same coefficients again, so that the file shrinks and no pixel changes.
pub fn transcode(mut source: Coefficients, progressive: bool, file: &mut dyn Write) -> Result<()> {
    let mut frame = source.frame.clone();
    let blocks_per_mcu = frame.blocks_per_row() / frame.mcus_across();
    if !matches!(source.model, Model::Grey | Model::YCbCr) || blocks_per_mcu > MAX_BLOCKS_PER_MCU {
        return Err(Error::Unsupported("recoding a JPEG with these components"));
    }
    for (id, component) in (1..).zip(&mut frame.components) {
        component.id = id;
    }
    let mut writer = Writer::new(frame, progressive);
    for mcu_row in 0..source.frame.mcu_rows() {
        writer.add_row(mcu_row, source.next_row())?;
    }
    if source.is_short() {
        return Err(Error::Unsupported(
            "recoding a JPEG that lacks some of its data",
        ));
    }
    writer.finish(file)
}
