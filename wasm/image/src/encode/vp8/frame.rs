//! A key frame: its header and modes, then its levels.

use std::array::from_fn;

use super::modes::{Writer, fit};
use super::tokens::Tokens;
use super::{CHROMA_DC_OFFSET, LUMA_DC_OFFSET, MAX_MODE_BYTES, Macroblock, Segment, each_subblock};
use crate::error::{Error, Result};

pub(super) fn write_frame(
    (width, height): (usize, usize),
    segments: &[Segment; 4],
    macroblocks: &[Macroblock],
    tokens: Tokens,
) -> Result<Vec<Vec<u8>>> {
    let count = |matches: &dyn Fn(&Macroblock) -> bool| {
        macroblocks.iter().filter(|each| matches(each)).count() as u32
    };
    let [a, b, c, d] = from_fn(|segment| count(&|each| usize::from(each.segment) == segment));
    let in_segment = [[a + b, c + d], [a, b], [c, d]].map(fit);
    let has_levels = fit([count(&|each| !each.is_empty), count(&|each| each.is_empty)]);
    // The decoder's filter is as strong as the errors that it is to hide.
    let smoothing = |segment: &Segment| segment.index * (segment.index + 50) / 450;
    let lowered = |offset: usize| (1 << 5 | offset << 1 | 1, 6);

    let mut header = Writer::new();
    // Plain YUV; segments, with their map and their absolute values.
    header.fields(&[(0b00_1111, 6)]);
    header.fields(
        &segments
            .each_ref()
            .map(|segment| (1 << 8 | segment.index << 1, 9)),
    );
    header.fields(
        &segments
            .each_ref()
            .map(|segment| (1 << 7 | smoothing(segment) << 1, 8)),
    );
    header.fields(&in_segment.map(|probability| (1 << 8 | usize::from(probability), 9)));
    // The normal filter, for all modes alike; one partition.
    header.fields(&[
        (0, 1),
        (smoothing(&segments[3]), 6),
        (0, 6),
        (segments[0].index, 7),
    ]);
    header.fields(&[
        lowered(LUMA_DC_OFFSET),
        (0, 2),
        lowered(CHROMA_DC_OFFSET),
        (0, 2),
    ]);
    let levels = tokens.finish(&mut header);
    header.fields(&[(1, 1), (has_levels.into(), 8)]);

    let mut above = vec![[0; 4]; width.div_ceil(16)];
    for row in macroblocks.chunks(above.len()) {
        let mut left = [0; 4];
        for (each, above) in row.iter().zip(&mut above) {
            header.put(in_segment[0], each.segment >= 2);
            header.put(
                in_segment[1 + usize::from(each.segment / 2)],
                each.segment % 2 == 1,
            );
            header.put(has_levels, each.is_empty);
            header.macroblock_mode(each.is_whole.then_some(each.modes[0]));
            each_subblock(&each.modes, above, &mut left, |above, left, mode| {
                if !each.is_whole {
                    header.subblock_mode(above, left, mode);
                }
            });
            header.chroma_mode(each.chroma_mode);
        }
    }
    let modes = header.finish();
    if modes.len() > MAX_MODE_BYTES {
        return Err(Error::Unsupported("a WebP of so many macroblocks"));
    }
    // A key frame that is shown.
    let tag = ((modes.len() as u32) << 5 | 1 << 4).to_le_bytes();
    let size = [width, height].map(|side| (side as u16).to_le_bytes());
    Ok(vec![
        [&tag[..3], &[0x9d, 0x01, 0x2a], size.as_flattened()].concat(),
        modes,
        levels,
    ])
}
