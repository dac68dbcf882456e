//! Predicting a block from the samples above it and to its left.

use super::transform::Samples;

/// The direction in which the samples to copy lie, in degrees, for modes 1 to 8.
const ANGLES: [i32; 8] = [90, 180, 45, 135, 113, 157, 203, 67];
/// 64 over the tangent of each angle that is used, by a third of the angle.
const COTANGENTS: [usize; 30] = [
    0, 1023, 547, 372, 273, 215, 178, 151, 132, 116, 102, 0, 90, 80, 71, 64, 57, 51, 45, 40, 35,
    31, 27, 23, 19, 15, 0, 11, 7, 3,
];
/// How much of the near edge a smooth block has, out of 256: for 8, for 16, then for 32.
const SMOOTH_WEIGHTS: [u16; 56] = [
    255, 197, 146, 105, 73, 50, 37, 32, 255, 225, 196, 170, 145, 123, 102, 84, 68, 54, 43, 33, 26,
    20, 17, 16, 255, 240, 225, 210, 196, 182, 169, 157, 145, 133, 122, 111, 101, 92, 83, 74, 66,
    59, 52, 45, 39, 34, 29, 25, 21, 17, 14, 12, 10, 9, 8, 8,
];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mode {
    /// As the specification numbers them.
    pub number: usize,
    /// Steps of 3 degrees, from -3 to 3, that are added to a directional mode's angle.
    pub delta: i32,
}

impl Mode {
    pub const MEAN: Self = Self {
        number: 0,
        delta: 0,
    };
    pub const SMOOTH: Self = Self {
        number: 9,
        delta: 0,
    };

    /// The mode that runs along a block's edges, if its slopes agree enough to have a direction.
    pub fn along(slopes: [i32; 3]) -> Option<Self> {
        let [across, down, product] = slopes.map(|sum| sum as f32);
        let (x, y) = (across - down, 2.0 * product);
        if x * x + y * y <= 0.05 * (across + down).powi(2) {
            return None;
        }
        let angle = 90 - (y.atan2(x).to_degrees() / 2.0).round() as i32;
        let angle = if angle < 34 { angle + 180 } else { angle };
        let (index, nearest) = (1..)
            .zip(ANGLES)
            .min_by_key(|(_, each)| (angle - each).abs())?;
        Some(Self {
            number: index,
            delta: (angle - nearest + 1).div_euclid(3).clamp(-3, 3),
        })
    }

    pub fn is_directional(self) -> bool {
        (1..=8).contains(&self.number)
    }

    /// Whether what is left to code suits the ADST, across and down: it grows away from an edge.
    pub fn prefers_adst(self) -> [bool; 2] {
        [
            matches!(self.number, 2 | 4 | 6 | 7 | 9),
            matches!(self.number, 1 | 4 | 5 | 8 | 9),
        ]
    }
}

/// Each side begins with the corner, and has twice the block's length, then its end repeated.
pub struct Edges {
    pub above: [i16; 100],
    pub left: [i16; 100],
    pub mean: i16,
}

/// The samples of `edge` from a place that is given in 64ths.
#[inline(always)]
fn between(edge: &[i16], place: usize) -> impl Iterator<Item = i16> {
    let (edge, far) = (&edge[place >> 6..], (place >> 1 & 31) as i16);
    edge.iter()
        .zip(&edge[1..])
        .map(move |(a, b)| (a * (32 - far) + b * far + 16) >> 5)
}

impl Edges {
    pub fn predict<const N: usize>(&self, mode: Mode, block: &mut Samples<N>) {
        match mode {
            Mode::MEAN => block.as_flattened_mut().fill(self.mean),
            Mode::SMOOTH => self.smooth(block),
            _ => self.slanted((ANGLES[mode.number - 1] + 3 * mode.delta) as usize, block),
        }
    }

    fn smooth<const N: usize>(&self, block: &mut Samples<N>) {
        let weights = &SMOOTH_WEIGHTS[N - 8..][..N];
        let (bottom, right) = (self.left[N] as u16, self.above[N] as u16);
        for ((row, &down), &left) in block.iter_mut().zip(weights).zip(&self.left[1..]) {
            for ((sample, &across), &above) in row.iter_mut().zip(weights).zip(&self.above[1..]) {
                let (a, b) = (
                    down * above as u16 + (256 - down) * bottom,
                    across * left as u16 + (256 - across) * right,
                );
                // Halving first keeps the sum within 16 bits.
                *sample = (((a & b) + ((a ^ b) >> 1) + 128) >> 8) as i16;
            }
        }
    }

    fn slanted<const N: usize>(&self, angle: usize, block: &mut Samples<N>) {
        // How far along an edge one step away from it leads, in 64ths.
        let step = |towards: usize| match angle.abs_diff(towards) {
            0 => 0,
            off => {
                COTANGENTS[(90 - off) / 3] as isize
                    * if (angle < towards) == (towards == 90) {
                        1
                    } else {
                        -1
                    }
            }
        };
        if angle > 90 {
            let step = step(180);
            for x in 0..N {
                // Rows whose line passes the corner are the upper edge's.
                let place = 64 + (x as isize + 1) * step;
                let first = ((63 - place).max(0) as usize / 64).min(N);
                let samples = between(&self.left, (place + 64 * first as isize).max(0) as usize);
                block[first..]
                    .iter_mut()
                    .zip(samples)
                    .for_each(|(row, sample)| row[x] = sample);
            }
        }
        if angle < 180 {
            let step = step(90);
            for (y, row) in block.iter_mut().enumerate() {
                let place = 64 + (y as isize + 1) * step;
                let first = ((63 - place).max(0) as usize / 64).min(N);
                let samples = between(&self.above, (place + 64 * first as isize).max(0) as usize);
                row[first..]
                    .iter_mut()
                    .zip(samples)
                    .for_each(|(slot, sample)| *slot = sample);
            }
        }
    }
}

/// The samples as the decoder will have them, for one row of superblocks and the line above it.
pub struct Canvas {
    samples: Vec<i16>,
    width: usize,
    /// Of the part that lies in the picture.
    pub height: usize,
    pub has_above: bool,
}

/// Whether the blocks to the upper right and lower left come before this one.
pub type Reach = [bool; 2];

impl Canvas {
    pub fn new(width: usize) -> Self {
        Self {
            samples: vec![0; 65 * width],
            width,
            height: 0,
            has_above: false,
        }
    }

    pub fn advance(&mut self, height: usize) {
        self.has_above = self.height > 0;
        self.samples
            .copy_within(self.height * self.width..(self.height + 1) * self.width, 0);
        self.height = height;
    }

    pub fn line(&self, x: usize, y: usize) -> &[i16] {
        &self.samples[(y + 1) * self.width + x..]
    }

    pub fn put<const N: usize>(&mut self, x: usize, y: usize, block: &Samples<N>) {
        for (line, row) in self.samples[(y + 1) * self.width + x..]
            .chunks_mut(self.width)
            .zip(block)
        {
            line[..N].copy_from_slice(row);
        }
    }

    pub fn edges<const N: usize>(&self, x: usize, y: usize, reach: Reach, edges: &mut Edges) {
        let (has_above, has_left) = (y > 0 || self.has_above, x > 0);
        // Row 0 is the line above.
        let at = |x: usize, row: usize| self.samples[row * self.width + x];
        let corner = match (has_above, has_left) {
            (false, false) => 128,
            _ => at(x - usize::from(has_left), y + usize::from(!has_above)),
        };
        let fill = |side: &mut [i16; 100], known: usize, fallback: i16| {
            let last = if known > 0 { side[known] } else { fallback };
            side[0] = corner;
            side[known + 1..3 * N + 2].fill(last);
        };
        let length = |has: bool, reaches: bool, room: usize| {
            if has {
                (N << usize::from(reaches)).min(room)
            } else {
                0
            }
        };
        let known = length(has_above, reach[0], self.width - x);
        edges.above[1..=known]
            .iter_mut()
            .zip(&self.samples[y * self.width + x..])
            .for_each(|(slot, sample)| *slot = *sample);
        fill(&mut edges.above, known, if has_left { corner } else { 127 });
        let known = length(has_left, reach[1], self.height - y);
        (1..=known).for_each(|n| edges.left[n] = at(x - 1, y + n));
        fill(&mut edges.left, known, if has_above { corner } else { 129 });

        let sum = |has: bool, side: &[i16; 100]| {
            if has {
                side[1..=N].iter().sum::<i16>()
            } else {
                0
            }
        };
        edges.mean = match (usize::from(has_above) + usize::from(has_left)) * N {
            0 => 128,
            count => {
                (sum(has_above, &edges.above) + sum(has_left, &edges.left) + count as i16 / 2)
                    >> count.ilog2()
            }
        };
    }
}
