//! The obvious way to compute what `grams` and `network` compute quickly: the reference for their
//! tests and the baseline of the benchmark.

use std::collections::HashMap;

use regex::bytes::Regex;

use crate::alphabet::{END, symbol};
use crate::grams::{Grams, HEARD_WORDS, NO_GRAMS, Scanner, gram, is_plain};
use crate::lexicon::{self, OTHER_WORD};
use crate::network::{HIDDEN, KINDS, Network, Peak, window};
use crate::readers;
use crate::tokens::{Gap, Token};
use crate::vocabulary::Rows;

pub struct Baseline {
    letters: Regex,
    token: Regex,
    classes: HashMap<&'static [u8], u8>,
}

impl Default for Baseline {
    fn default() -> Self {
        let regex = |pattern| Regex::new(pattern).expect("the pattern is valid");
        Self {
            letters: regex("(?-u)[a-z_]+|[0-9]+"),
            token: regex("(?-u)[a-z_]+|[0-9]+|[^ \n]"),
            classes: lexicon::words()
                .map(|(word, class)| (word.as_bytes(), class))
                .collect(),
        }
    }
}

impl Baseline {
    /// The 3-grams of the text and of its signature, in hash maps, as Cloudflare describes them.
    pub fn counts(&self, text: &[u8]) -> [HashMap<[u8; 3], u32>; 2] {
        [text, &self.signature(text)].map(|stream| {
            let mut counts = HashMap::new();
            for gram in stream.array_windows() {
                *counts.entry(*gram).or_default() += 1;
            }
            counts
        })
    }

    /// Whether the one-pass scan gives the same 3-grams for each token of a normalised `text`.
    pub fn agrees_with_scan(&self, text: &[u8], scanner: &Scanner) -> bool {
        let mut scanned = Vec::new();
        scanner.scan(text, |grams| scanned.push(grams));
        scanned == self.grams(text)
    }

    fn signature(&self, text: &[u8]) -> Vec<u8> {
        let mark = |run: &regex::bytes::Captures| {
            if run[0][0].is_ascii_digit() {
                b"0"
            } else {
                b"a"
            }
        };
        self.letters.replace_all(text, mark).into_owned()
    }

    fn grams(&self, text: &[u8]) -> Vec<Grams> {
        let tokens = self.tokens(text);
        let classes: Vec<u8> = tokens.iter().map(|token| token.symbol).collect();
        let symbols =
            |bytes: &[u8]| -> Vec<u8> { bytes.iter().map(|&byte| symbol(byte)).collect() };
        let states = readers::plain_states(&tokens);
        let of_token = |(
            index,
            Token {
                bytes,
                symbol: class,
                ..
            },
        ): (usize, &Token)| {
            let run = classes[..=index]
                .iter()
                .rev()
                .take_while(|&&class| is_plain(class));
            if run.count() > HEARD_WORDS {
                return NO_GRAMS;
            }
            let mut head = symbols(&text[bytes.start..text.len().min(bytes.start + 3)]);
            head.reverse();
            let signature = symbols(&self.signature(&text[..bytes.end]));
            let texts = [
                head,
                symbols(&text[..bytes.end]),
                signature,
                classes[..=index].to_vec(),
            ];
            let steps = states
                .iter()
                .map(|states| gram([states[index], *class, states[index + 1]]));
            let grams: Vec<u32> = texts
                .iter()
                .map(|text| last_three(text))
                .chain(steps)
                .collect();
            grams.try_into().expect("there is one for each stream")
        };
        tokens.iter().enumerate().map(of_token).collect()
    }

    fn tokens(&self, text: &[u8]) -> Vec<Token> {
        let tokens = self.token.find_iter(text).map(|found| Token {
            symbol: match found.as_bytes() {
                word @ [b'a'..=b'z' | b'_', ..] => *self.classes.get(word).unwrap_or(&OTHER_WORD),
                other => symbol(other[0]),
            },
            gap: match text[..found.start()].last() {
                Some(b' ') => Gap::Space,
                Some(b'\n') => Gap::Line,
                _ => Gap::None,
            },
            bytes: found.range(),
        });
        tokens.collect()
    }
}

fn last_three(symbols: &[u8]) -> u32 {
    let padded = [&[END; 3], symbols].concat();
    gram(*padded.last_chunk().expect("it is padded"))
}

/// Sums each window from scratch, in wide integers.
pub fn peaks(network: &Network, features: &[Rows]) -> [Peak; KINDS] {
    let mut peaks = [Peak::NONE; KINDS];
    for last_token in 0..features.len() {
        let rows = features[window(last_token)].as_flattened();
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
                *peak = Peak { logit, last_token };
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
        let Scorer {
            vocabulary,
            network,
            ..
        } = Scorer::new(Model::from_bytes(crate::WEIGHTS).unwrap());
        let baseline = Baseline::default();
        let words: Vec<&str> = lexicon::words().map(|(word, _)| word).collect();
        let (mut normaliser, mut features) = (Normaliser::<false>::default(), Vec::new());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut input = Vec::new();
            for _ in 0..random.usize(..60) {
                match random.u8(..4) {
                    0 => input.extend(words[random.usize(..words.len())].bytes()),
                    1 => input.push(b' '),
                    _ => input.push(random.u8(..140)),
                }
            }
            let text = normaliser.normalise(&input).bytes();
            let shown = text.escape_ascii();
            assert!(
                baseline.agrees_with_scan(text, &vocabulary.scanner),
                "{shown}"
            );
            vocabulary.features(text, &mut features);
            assert_eq!(
                network.peaks(&features),
                peaks(&network, &features),
                "{shown}"
            );
        }
    }
}
