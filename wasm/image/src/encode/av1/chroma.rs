//! Chroma follows the blocks that were chosen for luma.

use super::network::Network;
use super::residual::{Steps, code, reconstruct};
use super::search::{Block, Search};
use super::transform::Samples;
use crate::encode::quantise::BIT;

impl Search<'_> {
    pub fn add_chroma(&mut self, block: &mut Block) {
        match block.size >> usize::from(self.halved) {
            4 => self.chroma::<4, 1>(block),
            8 => self.chroma::<8, 2>(block),
            16 => self.chroma::<16, 4>(block),
            _ => self.chroma::<32, 8>(block),
        }
    }

    /// A block's luma at the resolution of its chroma, in eighths, less its mean.
    fn variation<const N: usize>(&self, block: &Block) -> Samples<N> {
        let mut luma = [[0; N]; N];
        for (y, row) in luma.iter_mut().enumerate() {
            let line = |y: usize| self.canvases[0].line(block.x, block.y + y);
            if self.halved {
                let pairs = |y: usize| line(y)[..2 * N].as_chunks::<2>().0;
                for (sample, ([a, b], [c, d])) in row
                    .iter_mut()
                    .zip(pairs(2 * y).iter().zip(pairs(2 * y + 1)))
                {
                    *sample = 2 * (a + b + c + d);
                }
            } else {
                row.iter_mut()
                    .zip(line(y))
                    .for_each(|(sample, luma)| *sample = 8 * luma);
            }
        }
        let sum: i32 = luma
            .as_flattened()
            .iter()
            .map(|&sample| i32::from(sample))
            .sum();
        let mean = ((sum + (N * N / 2) as i32) >> (2 * N.ilog2())) as i16;
        luma.as_flattened_mut()
            .iter_mut()
            .for_each(|sample| *sample -= mean);
        luma
    }

    /// Each plane is predicted as its edges' mean, plus the share of the luma that fits it best.
    fn chroma<const N: usize, const L: usize>(&mut self, block: &mut Block) {
        let [left, x, y] =
            [self.left, block.x, block.y].map(|place| place >> usize::from(self.halved));
        let (luma, networks, steps) = (
            self.variation::<N>(block),
            [Network::of(N, false); 2],
            Steps {
                has_matrix: false,
                ..self.steps
            },
        );
        let dot = |rows: &[&[i16; N]; N]| {
            let row = |(a, b): (&&[i16; N], &[i16; N])| {
                a.iter()
                    .zip(b)
                    .map(|(&a, &b)| i32::from(a) * i32::from(b))
                    .sum::<i32>() as f32
            };
            rows.iter().zip(&luma).map(row).sum::<f32>()
        };
        let energy = dot(&luma.each_ref()).max(1.0);
        for plane in 1..3 {
            let source = self.source::<N>(plane, left + x, y);
            let fit = dot(&source) / energy;
            let alpha = (64.0 * fit).round().clamp(-16.0, 16.0);
            let saved = energy * alpha / 64.0 * (2.0 * fit - alpha / 64.0)
                / (f32::from(steps.ac) / 8.0).powi(2);
            let alpha = if saved > 12.0 * BIT { alpha as i16 } else { 0 };
            self.canvases[plane].edges::<N>(x, y, [false; 2], &mut self.edges);
            let mut samples = [[0; N]; N];
            for (sample, &luma) in samples
                .as_flattened_mut()
                .iter_mut()
                .zip(luma.as_flattened())
            {
                let product = alpha * luma;
                *sample = (self.edges.mean + ((product + 32 + (product >> 15)) >> 6)).clamp(0, 255);
            }
            let (levels, _) = code::<N, L>(&source, &samples, networks, steps);
            reconstruct::<N, L>(&levels, networks, steps, &mut samples);
            self.canvases[plane].put(x, y, &samples);
            (block.levels[plane], block.alphas[plane - 1]) = (levels, alpha.into());
        }
    }
}
