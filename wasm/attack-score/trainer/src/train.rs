//! The training loop. Every sample is drawn afresh, so there are no epochs.

use fastrand::Rng;
use selvedge_attack_score::model::Model;
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::vocabulary::Vocabulary;

use crate::blur::{ATTACK_BLUR, HARMLESS_BLUR};
use crate::documents::Documents;
use crate::learner::Learner;
use crate::samples::Sampler;
use crate::terms;

const LEARNING_RATE: f32 = 0.2;
/// After each, progress is printed and the documents are searched again.
const ROUNDS: usize = 10;
/// The share of the samples that are suspect passages of real documents.
const SUSPECT_SHARE: f32 = 0.03;

pub fn train(sampler: &Sampler, samples: usize, seed: u64) -> Model {
    let mut random = Rng::with_seed(seed);
    let terms = terms::choose(sampler, samples.min(400_000), &mut random);
    let vocabulary = Vocabulary::new(&terms);
    let mut learner = Learner::new(terms::parents(&terms), &mut random);

    let mut documents = Documents::new(&sampler.sources, &vocabulary);
    let mut normaliser = Normaliser::<false>::default();
    let mut features = Vec::new();
    let per_round = samples.div_ceil(ROUNDS).max(1);
    let mut error = 0.0;
    for seen in 1..=samples {
        let kind = if random.f32() < SUSPECT_SHARE
            && let Some(passage) = documents.suspect(&mut random)
        {
            passage.clone_into(&mut features);
            None
        } else {
            let sample = sampler.draw(&mut random);
            let text = normaliser.normalise(sample.text.as_bytes()).bytes();
            vocabulary.features(text, &mut features);
            sample.kind
        };
        let blur = kind.map_or(HARMLESS_BLUR, |_| ATTACK_BLUR);
        blur.apply(&mut features, &learner, &mut random);

        let remaining = 1.0 - seen as f32 / samples as f32;
        error += learner.learn(&features, kind, LEARNING_RATE * remaining.min(0.5) * 2.0);
        if seen % per_round == 0 {
            eprintln!(
                "{seen:>9} samples, mean error {:.4}",
                error / per_round as f32
            );
            error = 0.0;
            documents.search(&learner.export());
        }
    }
    let network = learner.export();
    Model { terms, network }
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
                has_documents: false,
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
