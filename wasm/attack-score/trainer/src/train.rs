//! The training loop. Every sample is drawn afresh, so there are no epochs.

use fastrand::Rng;
use selvedge_attack_score::grams::STREAMS;
use selvedge_attack_score::model::Model;
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::vocabulary::{Rows, Vocabulary};

use crate::grammar::pick;
use crate::learner::Learner;
use crate::samples::Sampler;
use crate::terms;

const LEARNING_RATE: f32 = 0.2;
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
        if sample.kind.is_none() && random.bool() {
            blur(&mut features, &learner, &mut random);
        }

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

/// Hides part of a harmless sample, as a stand-in for text that the grammars never wrote, so that
/// no acquittal rests on one cue. Attacks are spared: it would teach that one cue can convict.
fn blur(features: &mut [Rows], learner: &Learner, random: &mut Rng) {
    const ERASED_IN_256: u8 = 38;
    const SHORTENED_IN_256: [u8; STREAMS] = [68, 26, 26];
    let erased_stream = *pick(&[Some(0), Some(0), Some(1), None, None, None], random);
    for rows in features {
        let dice = random.u32(..).to_le_bytes();
        for (stream, row) in rows.iter_mut().enumerate() {
            if dice[stream] < ERASED_IN_256 || erased_stream == Some(stream) {
                *row = 0;
            } else if dice[stream] < ERASED_IN_256 + SHORTENED_IN_256[stream] {
                *row = learner.parent(*row);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use selvedge_attack_score::scorer::Scorer;

    use super::*;
    use crate::corpus::{Corpus, Source};

    /// Trains a small model on the grammars and one value of the owner's.
    fn trained(own_value: &str) -> Model {
        let corpus = Corpus {
            sources: vec![Source {
                name: "own".into(),
                values: vec![own_value.into()],
            }],
        };
        train(&Sampler::new(&corpus, |_| true).unwrap(), 20_000, 1)
    }

    #[test]
    fn a_seed_gives_the_same_weights_every_time() {
        assert!(trained("hello") == trained("hello"));
    }

    #[test]
    fn an_owner_can_teach_it_that_a_value_is_harmless() {
        let own = "<body onload=\"initMap()\">";
        let xss = |model, value: &str| Scorer::new(model).score(value.as_bytes())[1];
        assert!(xss(trained("hello"), own) <= 20);
        assert!(xss(trained(own), own) > 80);
        assert!(xss(trained(own), "<script>alert(1)</script>") <= 20);
    }
}
