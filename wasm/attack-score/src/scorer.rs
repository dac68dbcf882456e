//! From a value to its scores.

use std::ops::Range;

use crate::alphabet::END;
use crate::model::Model;
use crate::network::{KINDS, LOGIT_ONE, Network, Peak, window};
use crate::normalise::Normaliser;
use crate::tokens::tokens;
use crate::vocabulary::{Rows, Vocabulary};

/// For each kind of attack, from 1 (an attack) to 99 (clean).
pub type Scores = [u8; KINDS];

/// Its buffers grow to fit the longest value so far; after that, scoring allocates nothing.
pub struct Scorer {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) network: Network,
    normaliser: Normaliser<false>,
    features: Vec<Rows>,
}

impl Scorer {
    pub fn new(model: Model) -> Self {
        Self {
            vocabulary: Vocabulary::new(&model.terms),
            network: model.network,
            normaliser: Normaliser::default(),
            features: Vec::new(),
        }
    }

    pub fn score(&mut self, value: &[u8]) -> Scores {
        self.peaks(value).map(|peak| score_of(peak.logit))
    }

    /// The bytes of `value` behind its lowest score.
    pub fn explain(&mut self, value: &[u8]) -> Range<usize> {
        let peak = worst(self.peaks(value));
        if peak == Peak::NONE {
            return 0..0;
        }
        let mut normaliser = Normaliser::<true>::default();
        let text = normaliser.normalise(value);
        let tokens = tokens(text.bytes(), &self.vocabulary.scanner.lexicon);
        let window = window(peak.last_token);
        let tokens: Vec<_> = tokens
            .zip(&self.features)
            .take(window.end)
            .skip(window.start)
            .collect();
        // A window can straddle two layers, which come from different places: keep the worse one.
        let layers = tokens.split_inclusive(|(token, _)| token.symbol == END);
        let layer = layers.max_by_key(|layer| {
            let features: Vec<Rows> = layer.iter().map(|(_, rows)| **rows).collect();
            worst(self.network.peaks(&features)).logit
        });
        let shown = layer
            .into_iter()
            .flatten()
            .filter(|(token, _)| token.symbol != END);
        let bytes = shown.map(|(token, _)| token.bytes.clone());
        bytes
            .reduce(|first, last| first.start..last.end)
            .map_or(0..0, |range| text.source(range))
    }

    fn peaks(&mut self, value: &[u8]) -> [Peak; KINDS] {
        let text = self.normaliser.normalise(value).bytes();
        if is_inert(text) {
            return [Peak::NONE; KINDS];
        }
        self.vocabulary.features(text, &mut self.features);
        self.network.peaks(&self.features)
    }
}

/// An identifier or a token has nothing to break out with, whatever it spells by chance.
fn is_inert(text: &[u8]) -> bool {
    text.iter()
        .all(|byte| matches!(*byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | END))
}

fn worst(peaks: [Peak; KINDS]) -> Peak {
    peaks
        .into_iter()
        .max_by_key(|peak| peak.logit)
        .unwrap_or(Peak::NONE)
}

/// The model's belief that a value is harmless, in per cent.
pub fn score_of(logit: i32) -> u8 {
    // Nearly every value is this far on the harmless side, and `exp` is slow in Wasm.
    if logit < -5 * LOGIT_ONE {
        return 99;
    }
    let odds = (logit as f32 / LOGIT_ONE as f32).exp();
    (100.0 / (1.0 + odds)).round().clamp(1.0, 99.0) as u8
}
