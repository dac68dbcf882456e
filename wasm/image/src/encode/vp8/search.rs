//! Chooses the predictions and levels of one macroblock.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::blocks::{Samples, add_inverse, forward, hadamard, misfit, predict_subblock};
use super::canvas::Canvas;
use super::modes::ModeBits;
use crate::encode::band::Band;
use crate::encode::quantise::{BIT, quantise};

const SCAN: [u16; 16] = [0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15];

#[derive(Clone, Copy, Default)]
pub struct Levels {
    /// In the order of coding. Only the first `count` are set.
    pub values: [i16; 16],
    pub count: usize,
}

#[derive(Clone, Copy)]
pub struct Steps {
    steps: [i32; 2],
    /// For the first row of coefficients, and for the others.
    reciprocals: [f32x4; 2],
}

impl Steps {
    pub fn new(dc: i32, ac: i32) -> Self {
        let reciprocals = [[dc, ac, ac, ac], [ac; 4]]
            .map(|row| f32x4::from_array(row.map(|step| 1.0 / step as f32)));
        Self {
            steps: [dc, ac],
            reciprocals,
        }
    }

    /// The levels from coefficient `first` on, and their cost.
    #[inline(always)]
    fn quantise(&self, coefficients: [f32x4; 4], first: usize, levels: &mut Levels) -> f32 {
        let mut values: [f32x4; 4] =
            from_fn(|row| coefficients[row] * self.reciprocals[row.min(1)]);
        values[0] *= f32x4::from_array([(1 - first) as f32, 1.0, 1.0, 1.0]);
        let (count, cost) = quantise(&values, &SCAN[first..], &mut levels.values);
        levels.count = count;
        cost
    }

    #[inline(always)]
    fn restore(&self, levels: &Levels, first: usize) -> [i32; 16] {
        let mut coefficients = [0; 16];
        for (&level, &at) in levels.values[..levels.count].iter().zip(&SCAN[first..]) {
            coefficients[usize::from(at) % 16] = i32::from(level) * self.steps[usize::from(at > 0)];
        }
        coefficients
    }

    /// The squared error that a bit is worth.
    fn bit(&self) -> f32 {
        BIT * (self.steps[1] as f32 / 2.0).powi(2)
    }

    #[inline(always)]
    fn reconstruct(&self, levels: &Levels, prediction: Samples) -> Samples {
        if levels.count == 0 {
            prediction
        } else {
            add_inverse(cast(self.restore(levels, 0)), prediction)
        }
    }
}

#[inline(always)]
fn source(band: &Band, plane: usize, x: usize, y: usize) -> Samples {
    cast::<[[i16; 4]; 4], [i16x8; 2]>(from_fn(|row| {
        *band
            .line(plane, x, y + row)
            .first_chunk()
            .expect("the band is padded")
    }))
}

fn best_of_four(cost: impl Fn(usize) -> f32) -> usize {
    (0..4)
        .map(|mode| (mode, cost(mode)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |best| best.0)
}

pub struct Luma {
    /// Of each subblock. With `means`, all are the macroblock's.
    pub modes: [u8; 16],
    /// If the macroblock is predicted whole, the transform of its subblocks' first coefficients.
    pub means: Option<Levels>,
    pub levels: [Levels; 16],
}

/// What the search for a macroblock's luma is given.
pub struct Search<'a> {
    pub band: &'a Band,
    pub canvas: &'a mut Canvas,
    pub x: usize,
    /// Of subblocks, and of their means.
    pub steps: [Steps; 2],
    /// The modes of the subblocks above and to the left; nothing if there is no room for more.
    pub neighbours: Option<[[u8; 4]; 2]>,
    pub mode_bits: &'a ModeBits,
}

impl Search<'_> {
    pub fn luma(mut self, luma: &mut Luma) {
        let (x, [steps, mean_steps]) = (self.x, self.steps);
        let sources: [Samples; 16] = from_fn(|n| source(self.band, 0, x + n % 4 * 4, n / 4 * 4));
        let predict = self.canvas.predictor::<4>(x);
        let mode = best_of_four(|mode| (0..16).map(|n| misfit(sources[n], predict(mode, n))).sum());
        let (mut levels, mut means, mut firsts) =
            ([Levels::default(); 16], Levels::default(), [0.0f32; 16]);
        let mut cost = 0.0;
        for n in 0..16 {
            let coefficients = forward(sources[n], predict(mode, n));
            firsts[n] = coefficients[0].as_array()[0] / 2.0;
            cost += steps.quantise(coefficients, 1, &mut levels[n]);
        }
        cost += mean_steps.quantise(hadamard(cast(firsts)), 0, &mut means);
        let is_plain = levels.iter().all(|levels| levels.count == 0);
        if let Some(neighbours) = self.neighbours.filter(|_| !is_plain)
            && self.subblocks(&sources, neighbours, cost + 8.0 * BIT, luma)
        {
            return;
        }
        let firsts: [i32; 16] = cast(hadamard::<i32x4>(cast(mean_steps.restore(&means, 0))));
        for n in 0..16 {
            let mut coefficients = steps.restore(&levels[n], 1);
            coefficients[0] = (firsts[n] + 3) >> 3;
            self.canvas.put(
                x + n % 4 * 4,
                n / 4 * 4,
                add_inverse(cast(coefficients), predict(mode, n)),
            );
        }
        *luma = Luma {
            modes: [mode as u8; 16],
            means: Some(means),
            levels,
        };
    }

    /// Predicts each subblock on its own, unless that comes to cost more than `limit`.
    fn subblocks(
        &mut self,
        sources: &[Samples; 16],
        [mut above, mut left]: [[u8; 4]; 2],
        limit: f32,
        luma: &mut Luma,
    ) -> bool {
        let (steps, mut cost) = (self.steps[0], 0.0);
        let (bit, weight) = (1.5 * steps.bit(), 0.8 * BIT);
        for (n, &source) in sources.iter().enumerate() {
            let (x, y) = (self.x + n % 4 * 4, n / 4 * 4);
            // The last column looks to the row of macroblocks above, as the next one is not there yet.
            let edge = [
                self.canvas.above(x, y),
                self.canvas.above(x + 4, if n % 4 == 3 { 0 } else { y }),
            ];
            let corner = self.canvas.corner(x, y);
            let predictions = predict_subblock(cast(edge), self.canvas.left(x, y), corner);
            let bits = self.mode_bits.after(above[n % 4], left[n / 4]);
            // Costs are not negative, so their bits order them, and the lowest four can hold the mode.
            let mut best = [u32::MAX; 2];
            for mode in 0..10 {
                let key = (misfit(source, predictions[mode]) + bit * bits[mode]).to_bits() & !15
                    | mode as u32;
                best = [best[0].min(key), best[1].min(best[0].max(key))];
            }
            let trial = |key: u32, levels: &mut Levels| {
                let mode = (key as usize & 15).min(9);
                (
                    steps.quantise(forward(source, predictions[mode]), 0, levels)
                        + weight * bits[mode],
                    mode,
                )
            };
            let mut chosen = trial(best[0], &mut luma.levels[n]);
            if luma.levels[n].count > 0 && f32::from_bits(best[1]) < 1.5 * f32::from_bits(best[0]) {
                let mut levels = Levels::default();
                let second = trial(best[1], &mut levels);
                if second.0 < chosen.0 {
                    (chosen, luma.levels[n]) = (second, levels);
                }
            }
            cost += chosen.0;
            if cost >= limit {
                return false;
            }
            self.canvas.put(
                x,
                y,
                steps.reconstruct(&luma.levels[n], predictions[chosen.1]),
            );
            [luma.modes[n], above[n % 4], left[n / 4]] = [chosen.1 as u8; 3];
        }
        luma.means = None;
        true
    }
}

/// The mode of both chroma planes. Their subblocks' levels go to `levels`.
pub fn chroma(
    band: &Band,
    canvases: &mut [Canvas; 2],
    x: usize,
    steps: Steps,
    levels: &mut [Levels; 8],
) -> u8 {
    let place = |n: usize| (x + n % 2 * 4, n / 2 % 2 * 4);
    let sources: [Samples; 8] = from_fn(|n| source(band, 1 + n / 4, place(n).0, place(n).1));
    let predictors = canvases.each_ref().map(|canvas| canvas.predictor::<2>(x));
    let predict = |mode: usize, n: usize| predictors[n / 4](mode, n % 4);
    let mode = best_of_four(|mode| {
        (0..8)
            .map(|n| misfit(sources[n], predict(mode, n)))
            .sum::<f32>()
            + steps.bit() * [0.0, 3.0, 1.5, 1.5][mode]
    });
    for (n, levels) in levels.iter_mut().enumerate() {
        steps.quantise(forward(sources[n], predict(mode, n)), 0, levels);
        canvases[n / 4].put(
            place(n).0,
            place(n).1,
            steps.reconstruct(levels, predict(mode, n)),
        );
    }
    mode as u8
}
