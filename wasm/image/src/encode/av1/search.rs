//! Chooses the blocks of a superblock, their predictions and their levels.

use std::array::from_fn;

use wide::i32x4;

use super::network::Network;
use super::predict::{Canvas, Edges, Mode, Reach};
use super::residual::{Steps, code, reconstruct};
use super::transform::Samples;
use crate::encode::band::Band;
use crate::encode::quantise::BIT;

/// What a block takes beside its luma mode and levels.
const BLOCK_BITS: f32 = 9.0;

#[derive(Default)]
pub struct Block {
    pub x: usize,
    pub y: usize,
    pub size: usize,
    pub mode: Mode,
    /// How much of the luma's variation each chroma plane has, in eighths.
    pub alphas: [i32; 2],
    /// For each plane, in the order of coding and up to the last that is not zero.
    pub levels: [Vec<i16>; 3],
}

pub struct Search<'a> {
    pub band: &'a Band,
    /// Which plane of the band is luma here, and where the tile begins in it.
    pub plane: usize,
    pub left: usize,
    pub width: usize,
    pub canvases: &'a mut [Canvas],
    pub halved: bool,
    /// Chroma has the same, without the matrix.
    pub steps: Steps,
    /// Of each 8 by 8 of the superblock.
    pub slopes: [[[i32; 3]; 8]; 8],
    pub edges: Edges,
    pub blocks: Vec<Block>,
}

/// The squared error of a prediction. An even offset counts little, as one level mends it.
fn misfit<const N: usize>(source: &[&[i16; N]; N], prediction: &Samples<N>) -> f32 {
    let (mut sums, mut squares) = (i32x4::ZERO, i32x4::ZERO);
    for (source, prediction) in source.iter().zip(prediction) {
        for (a, b) in source.as_chunks().0.iter().zip(prediction.as_chunks().0) {
            let errors = wide::i16x8::from_array(*a) - wide::i16x8::from_array(*b);
            (sums, squares) = (
                sums + errors.dot(wide::i16x8::splat(1)),
                squares + errors.dot(errors),
            );
        }
    }
    squares.reduce_add() as f32 - 0.7 * (sums.reduce_add() as f32).powi(2) / (N * N) as f32
}

pub fn quarters(
    x: usize,
    y: usize,
    size: usize,
    [right, below]: Reach,
) -> [(usize, usize, Reach); 4] {
    let half = size / 2;
    [
        (x, y, [true, true]),
        (x + half, y, [right, false]),
        (x, y + half, [true, below]),
        (x + half, y + half, [false, false]),
    ]
}

impl<'a> Search<'a> {
    pub fn source<const N: usize>(&self, plane: usize, x: usize, y: usize) -> [&'a [i16; N]; N] {
        from_fn(|row| {
            self.band
                .line(plane, x, y + row)
                .first_chunk()
                .expect("the band is padded")
        })
    }

    /// Adds the best blocks for the luma of a square, and gives their cost.
    pub fn square(&mut self, x: usize, y: usize, size: usize, reach: Reach) -> f32 {
        let height = self.canvases[0].height;
        match size {
            _ if x >= self.width || y >= height => 0.0,
            8 => self.luma::<8, 2>(x, y, reach),
            16 | 32 if x + size > self.width || y + size > height => {
                self.split(x, y, size, reach, f32::MAX)
            }
            16 => self.luma::<16, 4>(x, y, reach),
            32 => self.luma::<32, 8>(x, y, reach),
            _ => self.split(x, y, size, reach, f32::MAX),
        }
    }

    /// Gives up once the cost is past `limit`.
    fn split(&mut self, x: usize, y: usize, size: usize, reach: Reach, limit: f32) -> f32 {
        quarters(x, y, size, reach)
            .into_iter()
            .fold(0.0, |cost, (x, y, reach)| {
                if cost < limit {
                    cost + self.square(x, y, size / 2, reach)
                } else {
                    cost
                }
            })
    }

    /// The best mode, and the bits that it takes.
    fn choose_mode<const N: usize>(
        &self,
        x: usize,
        y: usize,
        source: &[&[i16; N]; N],
        prediction: &mut Samples<N>,
    ) -> (Mode, f32) {
        let cells = self.slopes[y / 8..][..N / 8]
            .iter()
            .flat_map(|row| &row[x % 64 / 8..][..N / 8]);
        let along = Mode::along(cells.fold([0; 3], |sums, cell| from_fn(|n| sums[n] + cell[n])));
        let plain = along
            .filter(|mode| mode.delta != 0)
            .map(|mode| Mode { delta: 0, ..mode });
        let bit = 3.0 * BIT * (f32::from(self.steps.ac) / 8.0).powi(2);
        let mut best = (f32::MAX, Mode::MEAN, 0.0);
        let mut last = Mode::MEAN;
        for (mode, bits) in [
            (Some(Mode::MEAN), 2.0),
            (plain, 5.0),
            (along, 6.0),
            (Some(Mode::SMOOTH), 2.0),
        ] {
            let Some(mode) = mode else { continue };
            self.edges.predict(mode, prediction);
            last = mode;
            let cost = misfit(source, prediction) + bits * bit;
            if cost < best.0 {
                best = (cost, mode, bits);
            }
        }
        if best.1 != last {
            self.edges.predict(best.1, prediction);
        }
        (best.1, best.2)
    }

    fn luma<const N: usize, const L: usize>(&mut self, x: usize, y: usize, reach: Reach) -> f32 {
        let source = self.source::<N>(self.plane, self.left + x, y);
        let mut samples = [[0; N]; N];
        self.canvases[0].edges::<N>(x, y, reach, &mut self.edges);
        let (mode, bits) = self.choose_mode(x, y, &source, &mut samples);
        let networks = mode
            .prefers_adst()
            .map(|is_adst| Network::of(N, is_adst && N < 32));
        let (levels, cost) = code::<N, L>(&source, &samples, networks, self.steps);
        let cost = cost + BIT * (bits + BLOCK_BITS);
        let earlier = self.blocks.len();
        // Four blocks take more bits than one that has few levels can cost.
        if N > 8 && levels.iter().filter(|&&level| level != 0).count() > 3 {
            let cost_split = self.split(x, y, N, reach, cost);
            if cost_split < cost {
                return cost_split;
            }
            self.blocks.truncate(earlier);
        }
        reconstruct::<N, L>(&levels, networks, self.steps, &mut samples);
        self.canvases[0].put(x, y, &samples);
        self.blocks.push(Block {
            x,
            y,
            size: N,
            mode,
            levels: [levels, Vec::new(), Vec::new()],
            alphas: [0; 2],
        });
        cost
    }
}
