//! Chooses a palette by splitting, again and again, the group of colours with the largest error.

use crate::bitmap::Pixel;

/// More samples than this do not make a visibly better palette.
const MAX_SAMPLES: usize = 1 << 16;

/// How much an error counts in each channel, roughly as the eye weighs it.
pub const CHANNEL_WEIGHTS: [f32; 4] = [3.0, 4.0, 2.0, 6.0];

struct Cluster<'a> {
    members: &'a mut [Pixel],
    mean: [f32; 4],
    /// The weighted squared error of each channel.
    errors: [f32; 4],
}

impl<'a> Cluster<'a> {
    fn new(members: &'a mut [Pixel]) -> Self {
        let (mut sums, mut squares) = ([0u64; 4], [0u64; 4]);
        for pixel in members.iter() {
            for (channel, value) in pixel.map(u64::from).into_iter().enumerate() {
                sums[channel] += value;
                squares[channel] += value * value;
            }
        }
        let count = members.len().max(1) as u64;
        let error = |n: usize| (squares[n] * count - sums[n] * sums[n]) as f32 / count as f32;
        Self {
            members,
            mean: sums.map(|sum| sum as f32 / count as f32),
            errors: std::array::from_fn(|channel| error(channel) * CHANNEL_WEIGHTS[channel]),
        }
    }

    fn error(&self) -> f32 {
        self.errors.iter().sum()
    }

    /// Divides at the mean of the channel that varies most.
    fn split(self) -> [Self; 2] {
        let channel = (0..4)
            .max_by(|&a, &b| self.errors[a].total_cmp(&self.errors[b]))
            .unwrap_or(0);
        let mut below = 0;
        for index in 0..self.members.len() {
            if f32::from(self.members[index][channel]) < self.mean[channel] {
                self.members.swap(below, index);
                below += 1;
            }
        }
        let (lower, upper) = self.members.split_at_mut(below);
        [Self::new(lower), Self::new(upper)]
    }
}

/// From one to `count` colours for the visible `pixels`.
pub fn choose(pixels: &[Pixel], count: usize) -> Vec<Pixel> {
    let visible = || pixels.iter().copied().filter(|pixel| pixel[3] != 0);
    // An odd step does not fall in line with the columns of most pictures.
    let mut samples: Vec<Pixel> = visible()
        .step_by((visible().count() / MAX_SAMPLES) | 1)
        .collect();
    let mut clusters = vec![Cluster::new(&mut samples)];
    while clusters.len() < count {
        let worst = (0..clusters.len())
            .max_by(|&a, &b| clusters[a].error().total_cmp(&clusters[b].error()));
        let Some(worst) = worst.filter(|&index| clusters[index].error() > 0.0) else {
            break;
        };
        let halves = clusters.swap_remove(worst).split();
        clusters.extend(halves);
    }
    clusters
        .iter()
        .map(|cluster| cluster.mean.map(|value| value.round() as u8))
        .collect()
}
