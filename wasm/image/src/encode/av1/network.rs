//! AV1's DCT and ADST, as the networks of rotations and sums by which its specification defines
//! their inverses. Those must match the decoder's to the bit. Run backwards, they go forward.
//! A network works on whole rows of a block at once.

use std::sync::LazyLock;

use wide::{f32x4, i32x4};

#[derive(Clone, Copy)]
struct Step {
    rows: [usize; 2],
    /// In 4096ths; nothing for the rows' sum and difference.
    matrix: Option<[i32; 4]>,
}

pub struct Network {
    steps: Vec<Step>,
    /// The row that the specification's steps call so.
    inputs: Vec<usize>,
    /// The row in which each sample ends, and its sign.
    pub outputs: Vec<(usize, i32)>,
}

fn reversed(value: usize, bits: u32) -> usize {
    value.reverse_bits() >> (usize::BITS - bits)
}

impl Network {
    /// The specification's B, for each `i` below `count`. Angles are in 256ths of a turn.
    fn rotate(&mut self, count: usize, flip: bool, step: impl Fn(usize) -> [usize; 3]) {
        for [a, b, angle] in (0..count)
            .map(step)
            .filter(|[a, ..]| *a < self.inputs.len())
        {
            let (sin, cos) = (angle as f64 * std::f64::consts::PI / 128.0).sin_cos();
            let [sin, cos] = [sin, cos].map(|value| (4096.0 * value).round() as i32);
            let matrix = Some(if flip {
                [sin, cos, cos, -sin]
            } else {
                [cos, -sin, sin, cos]
            });
            self.steps.push(Step {
                rows: [self.inputs[a], self.inputs[b]],
                matrix,
            });
        }
    }

    /// The specification's H. An odd third number swaps the two rows.
    fn sum(&mut self, count: usize, step: impl Fn(usize) -> [usize; 3]) {
        for [a, b, flip] in (0..count)
            .map(step)
            .filter(|[a, b, _]| *a.max(b) < self.inputs.len())
        {
            let rows = if flip % 2 == 1 { [b, a] } else { [a, b] }.map(|row| self.inputs[row]);
            self.steps.push(Step { rows, matrix: None });
        }
    }

    /// Each size is the one below, on the even frequencies, and a part of its own for the odd.
    fn dct(size: usize) -> Self {
        let inputs: Vec<_> = (0..size).map(|row| reversed(row, size.ilog2())).collect();
        let mut dct = Self {
            outputs: inputs.iter().map(|&row| (row, 1)).collect(),
            inputs,
            steps: Vec::new(),
        };
        let join = |dct: &mut Self, whole: usize| {
            dct.sum(if whole <= size { whole / 2 } else { 0 }, |i| {
                [i, whole - 1 - i, 0]
            })
        };
        dct.rotate(1, true, |_| [0, 1, 32]);
        dct.rotate(1, false, |_| [2, 3, 48]);
        join(&mut dct, 4);
        dct.rotate(2, false, |i| [4 + i, 7 - i, 56 - 32 * i]);
        dct.sum(2, |i| [4 + 2 * i, 5 + 2 * i, i]);
        dct.rotate(1, true, |_| [6, 5, 32]);
        join(&mut dct, 8);
        dct.rotate(4, false, |i| [8 + i, 15 - i, 12 + 16 * reversed(3 - i, 2)]);
        dct.sum(4, |i| [8 + 2 * i, 9 + 2 * i, i]);
        dct.rotate(2, true, |i| [14 - i, 9 + i, 48 + 64 * i]);
        dct.sum(4, |i| {
            [8 + i / 2 * 4 + i % 2, 11 + i / 2 * 4 - i % 2, i / 2]
        });
        dct.rotate(2, true, |i| [13 - i, 10 + i, 32]);
        join(&mut dct, 16);
        dct.rotate(8, false, |i| [16 + i, 31 - i, 6 + 8 * reversed(7 - i, 3)]);
        dct.sum(8, |i| [16 + 2 * i, 17 + 2 * i, i]);
        dct.rotate(4, true, |i| {
            [
                30 - i / 2 * 4 - i % 2,
                17 + i / 2 * 4 + i % 2,
                56 + i % 2 * 64 - i / 2 * 32,
            ]
        });
        dct.sum(8, |i| {
            [16 + i / 2 * 4 + i % 2, 19 + i / 2 * 4 - i % 2, i / 2]
        });
        dct.rotate(4, true, |i| [29 - i, 18 + i, 48 + i / 2 * 64]);
        dct.sum(8, |i| {
            [16 + i / 4 * 8 + i % 4, 23 + i / 4 * 8 - i % 4, i / 4]
        });
        dct.rotate(4, true, |i| [27 - i, 20 + i, 32]);
        join(&mut dct, 32);
        dct
    }

    /// Of 8 or 16.
    fn adst(size: usize) -> Self {
        let inputs: Vec<_> = (0..size)
            .map(|row| {
                if row % 2 == 1 {
                    row - 1
                } else {
                    size - 1 - row
                }
            })
            .collect();
        let output = |at: usize| {
            (
                inputs[reversed(at ^ at >> 1, size.ilog2())],
                if at % 2 == 1 { -1 } else { 1 },
            )
        };
        let mut adst = Self {
            outputs: (0..size).map(output).collect(),
            inputs,
            steps: Vec::new(),
        };
        adst.rotate(size / 2, true, |i| {
            [2 * i, 2 * i + 1, 64 - (32 + 128 * i) / size]
        });
        adst.sum(8, |i| [i, 8 + i, 0]);
        adst.rotate(2, true, |i| [8 + 2 * i, 9 + 2 * i, 56 - 32 * i]);
        adst.rotate(2, true, |i| [13 + 2 * i, 12 + 2 * i, 8 + 32 * i]);
        adst.sum(8, |i| [i / 4 * 8 + i % 4, 4 + i / 4 * 8 + i % 4, 0]);
        adst.rotate(4, true, |i| {
            [
                4 + i / 2 * 8 + i % 2 * 3,
                5 + i / 2 * 8 + i % 2,
                48 - i % 2 * 32,
            ]
        });
        adst.sum(8, |i| [i / 2 * 4 + i % 2, 2 + i / 2 * 4 + i % 2, 0]);
        adst.rotate(4, true, |i| [2 + 4 * i, 3 + 4 * i, 32]);
        adst
    }

    pub fn of(size: usize, is_adst: bool) -> &'static Self {
        static DCTS: LazyLock<[Network; 4]> = LazyLock::new(|| [4, 8, 16, 32].map(Network::dct));
        static ADSTS: LazyLock<[Network; 2]> = LazyLock::new(|| [8, 16].map(Network::adst));
        if is_adst {
            &ADSTS[size / 16]
        } else {
            &DCTS[size.ilog2() as usize - 2]
        }
    }

    #[inline(always)]
    pub fn run<const N: usize, const L: usize>(&self, block: &mut [[i32x4; L]; N]) {
        for &Step {
            rows: [a, b],
            matrix,
        } in &self.steps
        {
            let (a, b) = (a % N, b % N);
            let weights = matrix.map(|weights| weights.map(i32x4::splat));
            let half = i32x4::splat(2048);
            match weights {
                None => each_pair(block, a, b, |x, y| (x + y, x - y)),
                Some([p, q, r, s]) => each_pair(block, a, b, |x, y| {
                    ((x * p + y * q + half) >> 12, (x * r + y * s + half) >> 12)
                }),
            }
        }
    }

    #[inline(always)]
    pub fn run_backwards<const N: usize, const L: usize>(&self, block: &mut [[f32x4; L]; N]) {
        for &Step {
            rows: [a, b],
            matrix,
        } in self.steps.iter().rev()
        {
            let (a, b) = (a % N, b % N);
            let weights = matrix.map(|weights| {
                (f32x4::from_i32x4(i32x4::from_array(weights)) * (1.0 / 4096.0))
                    .to_array()
                    .map(f32x4::splat)
            });
            match weights {
                None => each_pair(block, a, b, |x, y| (x + y, x - y)),
                Some([p, q, r, s]) => each_pair(block, a, b, |x, y| (x * p + y * r, x * q + y * s)),
            }
        }
    }
}

#[inline(always)]
fn each_pair<V: Copy, const N: usize, const L: usize>(
    block: &mut [[V; L]; N],
    a: usize,
    b: usize,
    change: impl Fn(V, V) -> (V, V),
) {
    if let Ok([a, b]) = block.get_disjoint_mut([a, b]) {
        for (x, y) in a.iter_mut().zip(b) {
            (*x, *y) = change(*x, *y);
        }
    }
}
