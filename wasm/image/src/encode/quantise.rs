//! What AV1 and VP8 share in choosing what to lose. Costs are in squared quantiser steps.
//! Here and in both encoders, the constants were fitted for SSIMULACRA 2 on photographs.

/// What one bit is worth.
pub const BIT: f32 = 0.07;
/// Steps grow with this power of how busy an area is, as detail hides errors.
pub const MASKING: f32 = 0.15;
/// No smaller value repays its bits.
const SMALLEST: f32 = 0.56;

/// The step, for an orthonormal transform, that gives what libwebp gives at a quality of 1 to 100.
pub fn step_for(quality: f32) -> f32 {
    let share = quality / 100.0;
    let linear = if share < 0.75 {
        share / 1.5
    } else {
        2.0 * share - 1.0
    };
    let index = 127.0 * (1.0 - linear.cbrt());
    (4.0 + index + (index - 54.0).max(0.0)) / 2.0
}

/// How busy 8 by 8 samples are, from their slopes, as a power of two. 0 is typical of a photograph.
pub fn busyness([across, down, _]: [i32; 3]) -> f32 {
    rough_log2((across + down) as f32 + 400.0) - 12.5
}

/// The index of the step in `steps`, which ascend, that is nearest to `wanted`.
pub fn nearest<Step: Copy + Into<f64>>(steps: &[Step], wanted: f32) -> usize {
    let is_below = |pair: &[Step]| pair[0].into() + pair[1].into() < 2.0 * f64::from(wanted);
    steps.windows(2).take_while(|pair| is_below(pair)).count()
}

#[inline(always)]
pub fn rough_log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}

/// The positions in a square of coefficients in the order of their coding, row by row.
pub fn zigzag(side: usize) -> Vec<u16> {
    let mut order: Vec<_> = (0..side * side).map(|at| (at / side, at % side)).collect();
    order.sort_by_key(|&(row, column)| {
        (
            row + column,
            if (row + column) % 2 == 1 { row } else { column },
        )
    });
    order
        .into_iter()
        .map(|(row, column)| (row * side + column) as u16)
        .collect()
}

/// Rounds `values`, in steps, to `levels` in the order of `scan`, and leaves out those that would
/// cost more bits than they repay. Gives how many levels count, and the cost of error and bits.
#[inline(always)]
pub fn quantise(values: &[wide::f32x4], scan: &[u16], levels: &mut [i16]) -> (usize, f32) {
    let squares = values.iter().map(|&four| four * four);
    let (energy, largest) = squares.fold(
        (wide::f32x4::ZERO, wide::f32x4::ZERO),
        |(sum, most), four| (sum + four, most.fast_max(four)),
    );
    let energy = energy.reduce_add();
    if largest
        .to_array()
        .iter()
        .all(|&square| square < SMALLEST * SMALLEST)
    {
        return (0, energy);
    }
    let values: &[f32] = bytemuck::cast_slice(values);
    // Having any level at all takes a bit.
    let (mut next, mut gain, mut best) = (0, -BIT, (0, 0.0));
    for (index, (&at, slot)) in scan.iter().zip(levels).enumerate() {
        let value = values[usize::from(at)];
        let size = value.abs();
        *slot = 0;
        if size < SMALLEST {
            continue;
        }
        let (level, run) = (
            (size + 0.47).floor().clamp(1.0, 2047.0),
            (index - next) as f32,
        );
        let bits = 2.5 + 2.0 * rough_log2(level) + rough_log2(1.0 + run);
        let saved = level * (2.0 * size - level) - BIT * bits;
        if saved > 0.0 {
            *slot = level.copysign(value) as i16;
            // The zeros before a level cost a little too, but only if the block does not end there.
            gain += saved - BIT * 0.2 * run;
            next = index + 1;
            if gain > best.1 {
                best = (next, gain);
            }
        }
    }
    (best.0, energy - best.1)
}
