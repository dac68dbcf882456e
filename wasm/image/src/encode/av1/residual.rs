//! From what a prediction leaves to levels, and back.

use std::sync::LazyLock;

use wide::{f32x4, i32x4};

use super::network::Network;
use super::step_tables::MATRIX;
use super::transform::{Samples, add_inverse, forward};
use crate::encode::quantise::{quantise, zigzag};

/// What goes with each size of transform.
pub struct Shape {
    pub scan: Vec<u16>,
    /// Luma's steps in 32nds, which grow with the frequency, and their reciprocals.
    matrix: Vec<u8>,
    reciprocals: Vec<f32x4>,
}

impl Shape {
    pub fn of(size: usize) -> &'static Self {
        static SHAPES: LazyLock<[Shape; 4]> = LazyLock::new(|| [4, 8, 16, 32].map(Shape::new));
        &SHAPES[size.ilog2() as usize - 2]
    }

    fn new(size: usize) -> Self {
        let in_largest = |index: usize| index * 32 / size + (32 / size - 1) / 2;
        let entry = |at: usize| {
            let [a, b] = [at / size, at % size].map(in_largest);
            MATRIX[a.max(b) * (a.max(b) + 1) / 2 + a.min(b)]
        };
        let matrix: Vec<u8> = (0..size * size).map(entry).collect();
        let transposed = |at: u16| at % size as u16 * size as u16 + at / size as u16;
        Self {
            scan: zigzag(size).into_iter().map(transposed).collect(),
            reciprocals: matrix
                .as_chunks::<4>()
                .0
                .iter()
                .map(|four| f32x4::from_array(four.map(|entry| 32.0 / f32::from(entry))))
                .collect(),
            matrix,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Steps {
    pub dc: u16,
    pub ac: u16,
    pub has_matrix: bool,
}

/// The levels of a block's residual, and their cost.
pub fn code<const N: usize, const L: usize>(
    source: &[&[i16; N]; N],
    prediction: &Samples<N>,
    networks: [&Network; 2],
    steps: Steps,
) -> (Vec<i16>, f32) {
    let (shape, mut values, mut levels) = (Shape::of(N), [[f32x4::ZERO; L]; N], [[0; N]; N]);
    forward(source, prediction, networks, &mut values);
    let (values, scale) = (
        values.as_flattened_mut(),
        16.0 / (N as f32 * f32::from(steps.ac)),
    );
    for (four, &reciprocals) in values.iter_mut().zip(&shape.reciprocals) {
        *four *= if steps.has_matrix {
            reciprocals * scale
        } else {
            f32x4::splat(scale)
        };
    }
    values[0] *= f32x4::from_array([f32::from(steps.ac) / f32::from(steps.dc), 1.0, 1.0, 1.0]);
    let (end, cost) = quantise(values, &shape.scan, levels.as_flattened_mut());
    (levels.as_flattened()[..end].to_vec(), cost)
}

pub fn reconstruct<const N: usize, const L: usize>(
    levels: &[i16],
    networks: [&Network; 2],
    steps: Steps,
    samples: &mut Samples<N>,
) {
    if levels.is_empty() {
        return;
    }
    let (shape, mut coefficients) = (Shape::of(N), [[i32x4::ZERO; L]; N]);
    let values: &mut [i32] = bytemuck::cast_slice_mut(coefficients.as_flattened_mut());
    for (&level, &at) in levels.iter().zip(&shape.scan) {
        let weight = if steps.has_matrix {
            shape.matrix[usize::from(at)].into()
        } else {
            32
        };
        let step = (i32::from(if at == 0 { steps.dc } else { steps.ac }) * weight + 16) >> 5;
        values[usize::from(at)] =
            (i32::from(level) * step / if N == 32 { 2 } else { 1 }).clamp(-32768, 32767);
    }
    add_inverse(&mut coefficients, networks, samples);
}
