//! Filter weights along one axis.

use std::f64::consts::PI;
use std::ops::Range;

use crate::error::{Result, try_with_capacity};

/// Weights are fixed point with this many fractional bits.
pub const WEIGHT_BITS: i32 = 14;

#[derive(Clone, Copy, Debug)]
pub enum Filter {
    /// Lanczos 3 to shrink, Catmull-Rom to enlarge.
    Scaling,
    /// With this standard deviation, in source pixels.
    Gaussian(f64),
    /// Three source pixels wide.
    Box,
}

/// The stretch of the source that an axis of the output covers, and that output's length.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub start: f64,
    pub length: f64,
    pub output: usize,
}

impl Axis {
    pub fn whole(length: usize, output: usize) -> Self {
        Self {
            start: 0.0,
            length: length as f64,
            output,
        }
    }

    pub fn is_copy(&self) -> bool {
        self.start.fract() == 0.0 && self.length == self.output as f64
    }

    /// The source pixels that may contribute. What is cropped away never bleeds in.
    pub fn pixels(&self, available: usize) -> Range<usize> {
        let first = (self.start as usize).min(available - 1);
        first..((self.start + self.length).ceil() as usize).clamp(first + 1, available)
    }
}

impl Filter {
    /// How far the filter reaches, in source pixels, when `step` of them make one of the output.
    fn radius(self, step: f64) -> f64 {
        match self {
            Self::Scaling if step > 1.0 => 3.0 * step,
            Self::Scaling => 2.0,
            Self::Gaussian(sigma) => (3.0 * sigma).max(1.0),
            Self::Box => 1.5,
        }
    }

    fn weight(self, distance: f64, step: f64) -> f64 {
        let sinc = |x: f64| {
            if x == 0.0 {
                1.0
            } else {
                (PI * x).sin() / (PI * x)
            }
        };
        let x = distance.abs();
        match self {
            Self::Scaling if step > 1.0 => sinc(x / step) * sinc(x / step / 3.0),
            Self::Scaling if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
            Self::Scaling => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
            Self::Gaussian(sigma) => (-0.5 * (x / sigma).powi(2)).exp(),
            Self::Box => 1.0,
        }
    }

    /// The first source pixel under output pixel `index`, and weights from there that sum to 1.
    pub fn taps(self, axis: &Axis, pixels: &Range<usize>, index: usize) -> (usize, Vec<f64>) {
        let step = axis.length / axis.output as f64;
        let centre = axis.start + (index as f64 + 0.5) * step - 0.5;
        let centre = centre.clamp(pixels.start as f64 - 0.5, pixels.end as f64 - 0.5);
        let radius = self.radius(step);
        let first = ((centre - radius).ceil() as usize).max(pixels.start);
        let end = ((centre + radius) as usize + 1).min(pixels.end);
        let mut weights: Vec<f64> = (first..end)
            .map(|at| self.weight(at as f64 - centre, step))
            .collect();
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        (first, weights)
    }
}

/// The weights of every output pixel, for pairs of source pixels: one SIMD dot product takes two.
pub struct Weights {
    /// Pairs under each output pixel; the same for all, padded with zeros.
    pub pairs: usize,
    /// The first pair under each, counted from the first pixel that may contribute.
    pub starts: Vec<usize>,
    pub values: Vec<[i16; 2]>,
}

impl Weights {
    pub fn new(filter: Filter, axis: &Axis, pixels: &Range<usize>) -> Result<Self> {
        let all_pairs = pixels.len().div_ceil(2);
        let pairs = (filter.radius(axis.length / axis.output as f64) + 1.5) as usize;
        let pairs = pairs.min(all_pairs);
        let mut starts = Vec::with_capacity(axis.output);
        let mut values = try_with_capacity(axis.output * pairs)?;
        values.resize(axis.output * pairs, [0; 2]);
        for (index, values) in values.chunks_mut(pairs).enumerate() {
            let (first, taps) = filter.taps(axis, pixels, index);
            let start = ((first - pixels.start) / 2).min(all_pairs - pairs);
            let slots = &mut values.as_flattened_mut()[first - pixels.start - 2 * start..];
            // Rounding the running sum keeps the total exact, so flat areas keep their colour.
            let (mut sum, mut rounded) = (0.0, 0);
            for (slot, tap) in slots.iter_mut().zip(taps) {
                sum += tap;
                let next = (sum * f64::from(1 << WEIGHT_BITS)).round() as i32;
                *slot = (next - std::mem::replace(&mut rounded, next)) as i16;
            }
            starts.push(start);
        }
        Ok(Self {
            pairs,
            starts,
            values,
        })
    }

    /// The first pair under output pixel `index`, and the weights from there.
    pub fn at(&self, index: usize) -> (usize, &[[i16; 2]]) {
        (
            self.starts[index],
            &self.values[index * self.pairs..][..self.pairs],
        )
    }
}
