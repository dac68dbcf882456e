//! Finds the passages of real documents that the model likes least.
//!
//! One window in a million is enough to block a post, and random excerpts would seldom show it.

use fastrand::Rng;
use selvedge_attack_score::network::{LOGIT_ONE, Network, WINDOW_TOKENS};
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::vocabulary::{Rows, Vocabulary};

use crate::corpus::Source;
use crate::grammar::pick;

const PASSAGE_TOKENS: usize = 3 * WINDOW_TOKENS;
/// A passage that scores under about 90.
const SUSPECT_LOGIT: i32 = -2 * LOGIT_ONE;

pub struct Documents {
    /// Of whole documents, so that the readers are where they would be in a request.
    features: Vec<Rows>,
    /// Where each suspect passage starts. One that is found again counts again.
    suspects: Vec<usize>,
}

impl Documents {
    pub fn new(sources: &[Source], vocabulary: &Vocabulary) -> Self {
        let mut normaliser = Normaliser::<false>::default();
        let (mut features, mut of_one) = (Vec::new(), Vec::new());
        let sources = sources.iter().filter(|source| source.has_documents);
        for document in sources.flat_map(|source| &source.values) {
            vocabulary.features(
                normaliser.normalise(document.as_bytes()).bytes(),
                &mut of_one,
            );
            features.extend(&of_one);
        }
        Self {
            features,
            suspects: Vec::new(),
        }
    }

    pub fn search(&mut self, network: &Network) {
        for start in (0..self.features.len()).step_by(PASSAGE_TOKENS - WINDOW_TOKENS) {
            let peaks = network.peaks(self.passage(start));
            if peaks.iter().any(|peak| peak.logit > SUSPECT_LOGIT) {
                self.suspects.push(start);
            }
        }
    }

    pub fn suspect(&self, random: &mut Rng) -> Option<&[Rows]> {
        (!self.suspects.is_empty()).then(|| self.passage(*pick(&self.suspects, random)))
    }

    fn passage(&self, start: usize) -> &[Rows] {
        &self.features[start..self.features.len().min(start + PASSAGE_TOKENS)]
    }
}
