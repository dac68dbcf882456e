//! The obvious way to compute what `grams` and `network` compute quickly: the reference for their
//! tests and the baseline of the benchmark.

use std::collections::HashMap;

use regex::bytes::Regex;

use crate::alphabet::{END, symbol};
use crate::grams::{self, NO_GRAM, STREAMS};
use crate::lexicon::{self, Lexicon, OTHER_WORD};
use crate::network::{BLOCK_BYTES, HIDDEN, KINDS, Network, Peak, first_window_end};
use crate::vocabulary::Rows;

pub type Counts = HashMap<[u8; 3], u32>;

pub struct Baseline {
    letters: Regex,
    token: Regex,
    classes: HashMap<&'static [u8], u8>,
}

impl Default for Baseline {
    fn default() -> Self {
        let regex = |pattern| Regex::new(pattern).expect("the pattern is valid");
        Self {
            letters: regex("(?-u)[a-z]+"),
            token: regex("(?-u)[a-z_]+|[0-9]+|[^ \n]"),
            classes: lexicon::words()
                .map(|(word, class)| (word.as_bytes(), class))
                .collect(),
        }
    }
}

impl Baseline {
    /// The 3-grams of the text and of its signature: the two kinds that Cloudflare describes.
    pub fn byte_counts(&self, text: &[u8]) -> [Counts; 2] {
        [count(text), count(&self.letters.replace_all(text, b"a"))]
    }

    /// The 3-grams of the tokens, as symbols.
    pub fn token_counts(&self, text: &[u8]) -> Counts {
        let tokens = self
            .token
            .find_iter(text)
            .map(|token| match token.as_bytes() {
                word @ [b'a'..=b'z' | b'_', ..] => *self.classes.get(word).unwrap_or(&OTHER_WORD),
                other => symbol(other[0]),
            });
        count(&tokens.collect::<Vec<u8>>())
    }

    /// Whether the one-pass scan sees the same 3-grams, as often, in a normalised `text`.
    pub fn agrees_with_scan(&self, text: &[u8], lexicon: &Lexicon) -> bool {
        let mut scanned = vec![[NO_GRAM; STREAMS]; text.len()];
        grams::scan(text, lexicon, &mut scanned, |grams| grams);

        let [spelling, signature] = self.byte_counts(text);
        let expected = [
            packed(&spelling, symbol),
            packed(&signature, symbol),
            packed(&self.token_counts(text), |token| token),
        ];
        expected.iter().enumerate().all(|(stream, expected)| {
            let mut found: Vec<u32> = scanned.iter().map(|grams| grams[stream]).collect();
            found.retain(|&gram| gram != NO_GRAM);
            found.sort_unstable();
            found == *expected
        })
    }
}

fn count(text: &[u8]) -> Counts {
    let mut counts = Counts::new();
    let mut gram = [END; 3];
    for &byte in text {
        gram = [gram[1], gram[2], byte];
        *counts.entry(gram).or_default() += 1;
    }
    counts
}

/// Every occurrence of every 3-gram, in the scan's form, sorted.
fn packed(counts: &Counts, symbol: fn(u8) -> u8) -> Vec<u32> {
    let pack = |gram: &[u8; 3]| {
        gram.iter()
            .fold(0, |all, &b| all * 64 + u32::from(symbol(b)))
    };
    let each = counts
        .iter()
        .flat_map(|(gram, &n)| std::iter::repeat_n(pack(gram), n as usize));
    let mut grams: Vec<u32> = each.filter(|&gram| gram != NO_GRAM).collect();
    grams.sort_unstable();
    grams
}

/// Sums each window from scratch, in wide integers.
pub fn peaks(network: &Network, features: &[Rows]) -> [Peak; KINDS] {
    let mut peaks = [Peak::NONE; KINDS];
    for last_block in first_window_end(features.len())..features.len().div_ceil(BLOCK_BYTES) {
        let bytes = Peak {
            logit: 0,
            last_block,
        }
        .bytes(features.len());
        let rows = features[bytes].as_flattened();
        let hidden: [i32; HIDDEN] = std::array::from_fn(|unit| {
            let weights = rows
                .iter()
                .map(|&row| i32::from(network.rows[usize::from(row)][unit]));
            (i32::from(network.hidden_bias[unit]) + weights.sum::<i32>()).max(0)
        });
        for (kind, peak) in peaks.iter_mut().enumerate() {
            let products = hidden
                .iter()
                .zip(network.output[kind])
                .map(|(h, w)| h * i32::from(w));
            let logit = network.output_bias[kind] + products.sum::<i32>();
            if logit > peak.logit {
                *peak = Peak { logit, last_block };
            }
        }
    }
    peaks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use crate::normalise::Normaliser;
    use crate::scorer::Scorer;

    #[test]
    fn the_fast_kernels_agree_with_their_plain_twins() {
        let scorer = Scorer::new(Model::from_bytes(crate::WEIGHTS).unwrap());
        let (baseline, lexicon) = (Baseline::default(), Lexicon::default());
        let words: Vec<&str> = lexicon::words().map(|(word, _)| word).collect();
        let mut normaliser = Normaliser::<false>::default();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut input = Vec::new();
            for _ in 0..random.usize(..60) {
                match random.u8(..4) {
                    0 => input.extend(words[random.usize(..words.len())].bytes()),
                    1 => input.push(b' '),
                    _ => input.push(random.u8(..140)),
                }
            }
            let text = normaliser.normalise(&input).bytes();
            assert!(
                baseline.agrees_with_scan(text, &lexicon),
                "{}",
                text.escape_ascii()
            );

            let mut features = vec![Rows::default(); text.len()];
            scorer.vocabulary.features(text, &mut features);
            assert_eq!(
                scorer.network.peaks(&features),
                peaks(&scorer.network, &features)
            );
        }
    }
}
