//! The network of face-api's tiny face detector: six convolutions, each pooled, then a guess at
//! five boxes for every 32 by 32 pixels. The host has the weights, and reads the guesses.

use wide::f32x4;

use crate::bitmap::Bitmap;
use crate::error::{Error, Result, try_with_capacity};

const CHANNELS: [usize; 6] = [16, 32, 64, 128, 256, 512];
/// For each of five boxes: its centre, its size and how sure it is.
const GUESSES: usize = 25;
const MEAN_COLOUR: [f32; 3] = [117.001, 114.697, 97.404];

/// Pixel by pixel, with `depth` values each.
struct Map {
    width: usize,
    height: usize,
    depth: usize,
    values: Vec<f32>,
}

/// Weights by input and then by output, and a bias for each output.
struct Dense<'a>(&'a [f32], &'a [f32]);

fn take<'a>(weights: &mut &'a [f32], count: usize) -> Result<&'a [f32]> {
    weights
        .split_off(..count)
        .ok_or_else(|| Error::encoding("the face model is too short"))
}

impl<'a> Dense<'a> {
    fn take(weights: &mut &'a [f32], inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self(
            take(weights, inputs * outputs)?,
            take(weights, outputs)?,
        ))
    }

    /// Sixteen outputs at a time, which stay in registers.
    fn apply(&self, inputs: &[f32], outputs: &mut [f32]) {
        let Self(weights, biases) = self;
        let rows = || inputs.iter().zip(weights.chunks_exact(biases.len()));
        let (groups, rest) = outputs.as_chunks_mut::<16>();
        for (index, group) in groups.iter_mut().enumerate() {
            let load =
                |row: &[f32]| bytemuck::cast::<_, [f32x4; 4]>(row.as_chunks::<16>().0[index]);
            let add = |sums: [f32x4; 4], (&input, row)| {
                let weights = load(row);
                std::array::from_fn(|n| sums[n] + weights[n] * f32x4::splat(input))
            };
            *group = bytemuck::cast(rows().fold(load(biases), add));
        }
        for (at, output) in (16 * groups.len()..).zip(rest) {
            *output = rows().fold(biases[at], |sum, (input, row)| sum + input * row[at]);
        }
    }
}

impl Map {
    /// The pixels around one that lie inside, each with its place among the nine.
    fn around(&self, x: usize, y: usize) -> impl Iterator<Item = (usize, &[f32])> {
        (0..9).filter_map(move |tap| {
            let (x, y) = ((x + tap % 3).wrapping_sub(1), (y + tap / 3).wrapping_sub(1));
            (x < self.width && y < self.height).then(|| {
                (
                    tap,
                    &self.values[(y * self.width + x) * self.depth..][..self.depth],
                )
            })
        })
    }

    /// A 3 by 3 convolution, the largest of each 2 by 2 at this `stride`, and a leaky rectifier.
    /// With `filters`, each channel is first convolved on its own.
    fn layer(&self, filters: Option<&[f32]>, dense: &Dense, stride: usize) -> Result<Self> {
        let (width, height, depth) = (
            self.width.div_ceil(stride),
            self.height.div_ceil(stride),
            dense.1.len(),
        );
        let mut values = try_with_capacity(width * height * depth)?;
        let (mut inputs, mut outputs) = (vec![0.0; dense.0.len() / depth], vec![0.0; depth]);
        for at in 0..width * height {
            values.resize((at + 1) * depth, f32::MIN);
            let corners =
                (0..4).map(|n| (at % width * stride + n % 2, at / width * stride + n / 2));
            for (x, y) in corners.filter(|&(x, y)| x < self.width && y < self.height) {
                inputs.fill(0.0);
                for (tap, pixel) in self.around(x, y) {
                    match filters {
                        None => inputs[tap * self.depth..]
                            .iter_mut()
                            .zip(pixel)
                            .for_each(|(input, value)| *input = *value),
                        Some(filters) => {
                            for ((input, value), weight) in inputs
                                .iter_mut()
                                .zip(pixel)
                                .zip(&filters[tap * self.depth..])
                            {
                                *input += value * weight;
                            }
                        }
                    }
                }
                dense.apply(&inputs, &mut outputs);
                for (most, &output) in values[at * depth..].iter_mut().zip(&outputs) {
                    let rectified = if output < 0.0 { 0.1 * output } else { output };
                    *most = if rectified > *most { rectified } else { *most };
                }
            }
        }
        Ok(Self {
            width,
            height,
            depth,
            values,
        })
    }
}

/// `weights` are those of each layer in turn. Gives the guesses of each cell, row by row.
pub fn guess(picture: &Bitmap, mut weights: &[f32]) -> Result<Vec<f32>> {
    let centred =
        |pixel: &[u8; 4]| [0, 1, 2].map(|n| (f32::from(pixel[n]) - MEAN_COLOUR[n]) / 255.0);
    let mut map = Map {
        width: picture.width,
        height: picture.height,
        depth: 3,
        values: picture.pixels.iter().flat_map(centred).collect(),
    };
    for (index, channels) in CHANNELS.into_iter().enumerate() {
        let filters = (index > 0)
            .then(|| take(&mut weights, 9 * map.depth))
            .transpose()?;
        let dense = Dense::take(
            &mut weights,
            if index > 0 { map.depth } else { 9 * map.depth },
            channels,
        )?;
        map = map.layer(
            filters,
            &dense,
            if index + 1 < CHANNELS.len() { 2 } else { 1 },
        )?;
    }
    let dense = Dense::take(&mut weights, map.depth, GUESSES)?;
    let mut guesses = vec![0.0; map.width * map.height * GUESSES];
    for (cell, guesses) in map
        .values
        .chunks(map.depth)
        .zip(guesses.chunks_mut(GUESSES))
    {
        dense.apply(cell, guesses);
    }
    Ok(guesses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_layer_agrees_with_plain_sums() {
        let mut random = fastrand::Rng::with_seed(13);
        for count in 1..50 {
            let numbers: Vec<f32> = (0..8 * count + 7).map(|_| random.f32() - 0.5).collect();
            let (inputs, mut weights) = numbers.split_at(7);
            let (dense, mut outputs) = (
                Dense::take(&mut weights, 7, count).unwrap(),
                vec![0.0; count],
            );
            dense.apply(inputs, &mut outputs);
            for (at, fast) in outputs.into_iter().enumerate() {
                let plain: f32 = (0..7).map(|n| inputs[n] * dense.0[n * count + at]).sum();
                assert!((fast - plain - dense.1[at]).abs() < 1e-5);
            }
        }
    }
}
