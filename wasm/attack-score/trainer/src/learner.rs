//! The network in floating point, learning from one sample at a time.
//!
//! A label belongs to a whole value, so the gradient goes to the window that scored highest. A
//! 3-gram's row is the sum of its own weights and those of its last two symbols and last symbol:
//! what is learned about one carries over to its relatives, and the sum is taken once, on export.

use std::array::from_fn;

use fastrand::Rng;
use selvedge_attack_score::network::{HIDDEN, KINDS, LOGIT_ONE, Network, WINDOW_TOKENS, window};
use selvedge_attack_score::vocabulary::Rows;

type Vector = [f32; HIDDEN];

/// Missing an attack costs this much less than flagging a harmless value.
const HARMLESS_WEIGHT: f32 = 4.0;
/// Calling an attack by the wrong name matters little.
const OTHER_KIND_WEIGHT: f32 = 0.2;
/// Smaller errors are not worth a backward pass.
const NEGLIGIBLE_ERROR: f32 = 0.002;
/// Pulls a row towards its parent, so that rare 3-grams stay modest.
const DECAY: f32 = 0.002;

/// Weights with Adagrad's running sum of squared gradients.
#[repr(C, align(64))]
struct Parameter {
    weights: Vector,
    squares: f32,
}

impl Parameter {
    fn random(spread: f32, random: &mut Rng) -> Self {
        let weights = from_fn(|_| (random.f32() * 2.0 - 1.0) * spread);
        Self {
            weights,
            squares: 1.0,
        }
    }

    fn step(&mut self, gradient: &Vector, square: f32, rate: f32, decay: f32) {
        self.squares += square;
        let rate = rate / self.squares.sqrt();
        for (weight, gradient) in self.weights.iter_mut().zip(gradient) {
            *weight -= rate * (gradient + decay * *weight);
        }
    }
}

pub struct Learner {
    rows: Vec<Parameter>,
    parents: Vec<u16>,
    hidden_bias: Parameter,
    output: [Parameter; KINDS],
}

/// Fixed, so that a window in which no unit fires is harmless.
const OUTPUT_BIAS: f32 = -3.0;

impl Learner {
    pub fn new(parents: Vec<u16>, random: &mut Rng) -> Self {
        let mut rows: Vec<_> = parents
            .iter()
            .map(|_| Parameter::random(0.01, random))
            .collect();
        rows[0].weights.fill(0.0);
        Self {
            rows,
            parents,
            hidden_bias: Parameter::random(0.1, random),
            output: from_fn(|_| Parameter::random(0.3, random)),
        }
    }

    pub fn parent(&self, row: u16) -> u16 {
        self.parents[usize::from(row)]
    }

    /// Takes one step, and gives the size of the error before it.
    pub fn learn(&mut self, features: &[Rows], label: Option<usize>, rate: f32) -> f32 {
        let mut total = 0.0;
        for (kind, (logit, last_token, hidden)) in self.peaks(features).into_iter().enumerate() {
            let belief = 1.0 / (1.0 + (-logit).exp());
            let error = match label {
                None => belief * HARMLESS_WEIGHT,
                Some(label) if label == kind => belief - 1.0,
                Some(_) => belief * OTHER_KIND_WEIGHT,
            };
            total += error.abs();
            if error.abs() > NEGLIGIBLE_ERROR {
                let rows = features[window(last_token)].as_flattened();
                self.backward(rows, &hidden, kind, error, rate);
            }
        }
        total
    }

    fn peaks(&self, features: &[Rows]) -> [(f32, usize, Vector); KINDS] {
        let mut window = self.hidden_bias.weights;
        let mut recent = [[0.0; HIDDEN]; WINDOW_TOKENS];
        let mut peaks = [(f32::MIN, 0, [0.0; HIDDEN]); KINDS];
        for (last, rows) in features.iter().enumerate() {
            let newest = self.sum(rows);
            let oldest = std::mem::replace(&mut recent[last % WINDOW_TOKENS], newest);
            window = from_fn(|unit| window[unit] + newest[unit] - oldest[unit]);
            let hidden = window.map(|sum| sum.max(0.0));
            for (peak, output) in peaks.iter_mut().zip(&self.output) {
                let logit = OUTPUT_BIAS + dot(&hidden, &output.weights);
                if logit > peak.0 {
                    *peak = (logit, last, hidden);
                }
            }
        }
        peaks
    }

    fn sum(&self, rows: &[u16]) -> Vector {
        let mut sum = [0.0; HIDDEN];
        for &row in rows {
            // Past the shortest term comes row 0, which is cheaper to add than to test for.
            for row in [row, self.parent(row), self.parent(self.parent(row))] {
                sum = plus(sum, &self.rows[usize::from(row)].weights);
            }
        }
        sum
    }

    fn backward(&mut self, rows: &[u16], hidden: &Vector, kind: usize, error: f32, rate: f32) {
        let output = &mut self.output[kind];
        let back: Vector = from_fn(|i| {
            if hidden[i] > 0.0 {
                error * output.weights[i]
            } else {
                0.0
            }
        });
        let gradient = hidden.map(|unit| unit * error);
        output.step(&gradient, dot(&gradient, &gradient), rate, 0.0);

        let square = dot(&back, &back);
        self.hidden_bias.step(&back, square, rate, 0.0);
        for mut row in rows.iter().copied() {
            while row != 0 {
                self.rows[usize::from(row)].step(&back, square, rate, DECAY);
                row = self.parent(row);
            }
        }
    }

    /// Rounds to integers, with a scale for each hidden unit that its output weights undo.
    pub fn export(&self) -> Network {
        let rows: Vec<Vector> = (0..self.rows.len() as u16)
            .map(|row| self.sum(&[row]))
            .collect();
        let largest = |unit: usize| {
            rows.iter()
                .fold(0.5_f32, |most, row| most.max(row[unit].abs()))
        };
        let scale: Vector = from_fn(|unit| f32::from(i8::MAX) / largest(unit));
        let one = LOGIT_ONE as f32;
        Network {
            rows: rows
                .iter()
                .map(|row| from_fn(|i| (row[i] * scale[i]).round() as i8))
                .collect(),
            hidden_bias: from_fn(|i| (self.hidden_bias.weights[i] * scale[i]).round() as i16),
            output: self
                .output
                .each_ref()
                .map(|output| from_fn(|i| (output.weights[i] / scale[i] * one).round() as i16)),
            output_bias: [(OUTPUT_BIAS * one) as i32; KINDS],
        }
    }
}

fn plus(left: Vector, right: &Vector) -> Vector {
    from_fn(|unit| left[unit] + right[unit])
}

/// Four running sums, so that it compiles to SIMD.
fn dot(left: &Vector, right: &Vector) -> f32 {
    let pairs = left.as_chunks::<4>().0.iter().zip(right.as_chunks::<4>().0);
    let sums = pairs.fold([0.0; 4], |sums, (a, b)| from_fn(|i| sums[i] + a[i] * b[i]));
    sums.iter().sum()
}
