//! From a value to its scores.

use std::ops::Range;

use crate::alphabet::END;
use crate::model::Model;
use crate::network::{KINDS, LOGIT_ONE, Network, Peak};
use crate::normalise::Normaliser;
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
        // A window can straddle two layers, which come from different places: keep the worse one.
        let window = peak.bytes(text.bytes().len());
        let pieces = text.bytes()[window.clone()].split_inclusive(|&byte| byte == END);
        let ranges = pieces.scan(window.start, |end, piece| {
            *end += piece.len();
            Some(*end - piece.len()..*end)
        });
        let logit =
            |range: &Range<usize>| worst(self.network.peaks(&self.features[range.clone()])).logit;
        let mut range = ranges.max_by_key(logit).unwrap_or(window);
        range.end -= usize::from(text.bytes()[range.end - 1] == END);
        text.source(whole_words(text.bytes(), range))
    }

    fn peaks(&mut self, value: &[u8]) -> [Peak; KINDS] {
        let text = self.normaliser.normalise(value).bytes();
        if is_inert(text) {
            return [Peak::NONE; KINDS];
        }
        if self.features.len() < text.len() {
            self.features.resize(text.len(), Rows::default());
        }
        let features = &mut self.features[..text.len()];
        self.vocabulary.features(text, features);
        self.network.peaks(features)
    }
}

/// An identifier or a token has nothing to break out with, whatever it spells by chance.
fn is_inert(text: &[u8]) -> bool {
    text.iter()
        .all(|byte| matches!(*byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | END))
}

/// Widens `range` so that it cuts no word of ordinary length.
fn whole_words(text: &[u8], range: Range<usize>) -> Range<usize> {
    const LONGEST_WORD: usize = 16;
    let is_inside_word = |at: &usize| {
        let neighbours = at.checked_sub(1).and_then(|before| text.get(before..=*at));
        neighbours.is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
    };
    let earlier = (0..=range.start).rev().take(LONGEST_WORD);
    let later = (range.end..).take(LONGEST_WORD);
    range.start - earlier.take_while(is_inside_word).count()
        ..range.end + later.take_while(is_inside_word).count()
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
