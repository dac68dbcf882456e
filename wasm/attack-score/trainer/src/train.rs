//! The training loop. Every sample is drawn afresh, so there are no epochs.

use fastrand::Rng;
use selvedge_attack_score::model::Model;
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::vocabulary::{Rows, Vocabulary};

use crate::learner::Learner;
use crate::samples::Sampler;
use crate::terms;

const LEARNING_RATE: f32 = 0.3;
const PROGRESS_LINES: usize = 10;

pub fn train(sampler: &Sampler, samples: usize, seed: u64) -> Model {
    let mut random = Rng::with_seed(seed);
    let terms = terms::choose(sampler, samples.min(400_000), &mut random);
    let vocabulary = Vocabulary::new(&terms);
    let mut learner = Learner::new(terms::parents(&terms), &mut random);

    let mut normaliser = Normaliser::<false>::default();
    let mut features = Vec::new();
    let per_line = samples.div_ceil(PROGRESS_LINES).max(1);
    let mut error = 0.0;
    for seen in 1..=samples {
        let sample = sampler.draw(&mut random);
        let text = normaliser.normalise(sample.text.as_bytes()).bytes();
        features.resize(text.len(), Rows::default());
        vocabulary.features(text, &mut features);
        blur(&mut features, &learner, &mut random);

        let remaining = 1.0 - seen as f32 / samples as f32;
        error += learner.learn(
            &features,
            sample.kind,
            LEARNING_RATE * remaining.min(0.5) * 2.0,
        );
        if seen % per_line == 0 {
            eprintln!(
                "{seen:>9} samples, mean error {:.4}",
                error / per_line as f32
            );
            error = 0.0;
        }
    }
    let network = learner.export();
    Model { terms, network }
}

/// In every other sample, swaps some 3-grams for their shorter relatives, as happens to text that
/// the grammars never wrote. Spelling is blurred most: it is the easiest to learn by heart.
fn blur(features: &mut [Rows], learner: &Learner, random: &mut Rng) {
    const CHANCES_IN_256: [u8; 3] = [80, 30, 30];
    if random.bool() {
        return;
    }
    for rows in features {
        let dice = random.u32(..).to_le_bytes();
        for ((row, chance), die) in rows.iter_mut().zip(CHANCES_IN_256).zip(dice) {
            if die < chance {
                *row = learner.parent(*row);
            }
        }
    }
}
