//! Writes the blocks of one tile.

use std::iter::Peekable;

use super::BASE_INDEX;
use super::levels::Levels;
use super::mode_tables::*;
use super::search::{Block, quarters};
use super::symbols::{Cdf, Writer, cdfs};

const SPLIT: usize = 3;
/// The partitions that cut a square down its middle, and those that cut across.
const CUTS: [[usize; 6]; 2] = [[2, 3, 4, 6, 7, 9], [1, 3, 4, 5, 6, 8]];
const MODE_KINDS: [usize; 10] = [0, 1, 2, 3, 4, 4, 4, 4, 3, 0];
const CHROMA_FROM_LUMA: usize = 13;

/// What later blocks need to know of the last one that covered a stretch of 8 pixels.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    /// 0 outside the tile.
    size: usize,
    mode: usize,
    is_empty: bool,
    has_levels: [bool; 3],
    dc_signs: [i8; 3],
}

pub struct Syntax {
    pub writer: Writer,
    planes: usize,
    halved: bool,
    above: Vec<Neighbour>,
    left: [Neighbour; 8],
    index: usize,
    /// The change of quantiser index that the next block has to announce.
    pending: Option<isize>,
    levels: Levels,
    partition: Vec<Cdf<9>>,
    partition_of_8: Vec<Cdf<3>>,
    skip: Vec<Cdf<1>>,
    delta_q: Vec<Cdf<3>>,
    luma_mode: Vec<Cdf<12>>,
    angle_delta: Vec<Cdf<6>>,
    chroma_mode: Vec<Cdf<13>>,
    cfl_signs: Vec<Cdf<7>>,
    cfl_alpha: Vec<Cdf<15>>,
    transform_type: Vec<Cdf<4>>,
}

impl Syntax {
    pub fn new(width: usize, planes: usize, halved: bool) -> Self {
        Self {
            writer: Writer::new(),
            planes,
            halved,
            above: vec![Neighbour::default(); width / 8],
            left: Default::default(),
            index: BASE_INDEX,
            pending: None,
            levels: Levels::new(),
            partition: cdfs(&PARTITION),
            partition_of_8: cdfs(&PARTITION_OF_8),
            skip: cdfs(&SKIP),
            delta_q: cdfs(&DELTA_Q),
            luma_mode: cdfs(&LUMA_MODE),
            angle_delta: cdfs(&ANGLE_DELTA),
            chroma_mode: cdfs(&CHROMA_MODE),
            cfl_signs: cdfs(&CFL_SIGNS),
            cfl_alpha: cdfs(&CFL_ALPHA),
            transform_type: cdfs(&TRANSFORM_TYPE),
        }
    }

    /// `height` is that of the superblock's part of the picture, and `index` its quantiser.
    pub fn superblock(&mut self, x: usize, height: usize, index: usize, blocks: &[Block]) {
        if x == 0 {
            self.left = Default::default();
        }
        self.pending = Some(index as isize - self.index as isize);
        self.index = index;
        self.square((x, 0), 64, height, &mut blocks.iter().peekable());
    }

    fn square(
        &mut self,
        (x, y): (usize, usize),
        size: usize,
        height: usize,
        blocks: &mut Peekable<std::slice::Iter<Block>>,
    ) {
        let width = 8 * self.above.len();
        if x >= width || y >= height {
            return;
        }
        let is_finer = |neighbour: Neighbour| usize::from((1..size).contains(&neighbour.size));
        let context = is_finer(self.above[x / 8]) + 2 * is_finer(self.left[y / 8]);
        let whole = blocks.next_if(|block| block.size == size);
        if size == 8 {
            self.writer.symbol(&mut self.partition_of_8[context], 0);
        } else {
            let cdf = &mut self.partition[4 * (6 - size.ilog2() as usize) + context];
            // At the picture's edge there is less to choose from, or nothing.
            match (x + size / 2 < width, y + size / 2 < height) {
                (true, true) => self
                    .writer
                    .symbol(cdf, if whole.is_some() { 0 } else { SPLIT }),
                (false, false) => {}
                (_, has_rows) => self.writer.one(
                    CUTS[usize::from(has_rows)]
                        .iter()
                        .map(|&cut| cdf.chance(cut))
                        .sum(),
                ),
            }
        }
        match whole {
            Some(block) => self.block(block),
            None => {
                for (x, y, _) in quarters(x, y, size, [false; 2]) {
                    self.square((x, y), size / 2, height, blocks);
                }
            }
        }
    }

    fn block(&mut self, block: &Block) {
        let Block {
            x, y, size, mode, ..
        } = *block;
        let (above, left) = (self.above[x / 8], self.left[y / 8]);
        let is_empty = block.levels.iter().all(Vec::is_empty);
        self.writer.symbol(
            &mut self.skip[usize::from(above.is_empty) + usize::from(left.is_empty)],
            is_empty.into(),
        );
        if let Some(change) = self.pending.take() {
            self.change_quantiser(change);
        }
        self.writer.symbol(
            &mut self.luma_mode[5 * MODE_KINDS[above.mode] + MODE_KINDS[left.mode]],
            mode.number,
        );
        if mode.is_directional() {
            self.writer.symbol(
                &mut self.angle_delta[mode.number - 1],
                (mode.delta + 3) as usize,
            );
        }
        if self.planes > 1 {
            self.chroma_mode(mode.number, block.alphas);
        }
        if !is_empty {
            (0..self.planes).for_each(|plane| self.residual(block, plane));
        }
        let neighbour = Neighbour {
            size,
            mode: mode.number,
            is_empty,
            has_levels: block.levels.each_ref().map(|levels| !levels.is_empty()),
            dc_signs: block
                .levels
                .each_ref()
                .map(|levels| levels.first().map_or(0, |dc| dc.signum() as i8)),
        };
        self.above[x / 8..][..size / 8].fill(neighbour);
        self.left[y / 8..][..size / 8].fill(neighbour);
    }

    fn change_quantiser(&mut self, change: isize) {
        let size = change.unsigned_abs();
        self.writer.symbol(&mut self.delta_q[0], size.min(3));
        if size >= 3 {
            let bits = (size - 1).ilog2();
            self.writer.bits(bits as usize - 1, 3);
            self.writer.bits(size - 1, bits);
        }
        self.writer.bits((change < 0).into(), (size > 0).into());
    }

    fn chroma_mode(&mut self, luma_mode: usize, alphas: [i32; 2]) {
        let signs: [usize; 2] = alphas.map(|alpha| [1, 0, 2][(alpha.signum() + 1) as usize]);
        let Some(joint) = (3 * signs[0] + signs[1]).checked_sub(1) else {
            return self.writer.symbol(&mut self.chroma_mode[luma_mode], 0);
        };
        self.writer
            .symbol(&mut self.chroma_mode[luma_mode], CHROMA_FROM_LUMA);
        self.writer.symbol(&mut self.cfl_signs[0], joint);
        for plane in (0..2).filter(|&plane| alphas[plane] != 0) {
            let cdf = &mut self.cfl_alpha[3 * (signs[plane] - 1) + signs[1 - plane]];
            self.writer
                .symbol(cdf, alphas[plane].unsigned_abs() as usize - 1);
        }
    }

    fn residual(&mut self, block: &Block, plane: usize) {
        let sides = [&self.above[block.x / 8..], &self.left[block.y / 8..]]
            .map(|side| &side[..block.size / 8]);
        let has_levels = |side: &&&[Neighbour]| side.iter().any(|each| each.has_levels[plane]);
        let context = if plane == 0 {
            0
        } else {
            1 + sides.iter().filter(has_levels).count()
        };
        let (levels, size) = (
            &block.levels[plane],
            block.size >> usize::from(self.halved && plane > 0),
        );
        self.levels
            .write_presence(&mut self.writer, size, context, levels);
        if levels.is_empty() {
            return;
        }
        if plane == 0 && size < 32 {
            let [across, down] = block.mode.prefers_adst().map(usize::from);
            self.writer.symbol(
                &mut self.transform_type[size / 16 * 13 + block.mode.number],
                [[1, 3], [4, 2]][across][down],
            );
        }
        let signs = sides
            .into_iter()
            .flatten()
            .map(|each| i32::from(each.dc_signs[plane]))
            .sum();
        self.levels
            .write(&mut self.writer, size, plane > 0, signs, levels);
    }
}
