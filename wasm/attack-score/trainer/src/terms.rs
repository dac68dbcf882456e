//! Chooses which 3-grams get a row of their own.

use fastrand::Rng;
use selvedge_attack_score::grams::{GRAMS, STREAMS, Scanner};
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::vocabulary::Term;

use crate::samples::Sampler;

/// How many terms of one, two and three symbols are kept, the most frequent first.
const QUOTAS: [usize; 3] = [usize::MAX, 6000, 10_000];
/// An attack's 3-grams are worth more rows than their share of the samples would give them.
const ATTACK_WEIGHT: u32 = 3;

/// Sorted, shorter terms first.
pub fn choose(sampler: &Sampler, samples: usize, random: &mut Rng) -> Vec<Term> {
    let (scanner, mut normaliser) = (Scanner::default(), Normaliser::<false>::default());
    let mut counts = vec![vec![0u32; GRAMS]; STREAMS];
    for _ in 0..samples {
        let sample = sampler.draw(random);
        let weight = sample.kind.map_or(1, |_| ATTACK_WEIGHT);
        let text = normaliser.normalise(sample.text.as_bytes()).bytes();
        scanner.scan(text, |grams| {
            for (counts, gram) in counts.iter_mut().zip(grams) {
                counts[gram as usize] += weight;
            }
        });
    }
    let each_length = (1..).zip(QUOTAS);
    let mut terms: Vec<Term> = each_length
        .flat_map(|(n, quota)| best(&counts, n, quota))
        .collect();
    terms.sort_unstable();
    terms
}

fn best(counts: &[Vec<u32>], length: u8, quota: usize) -> impl Iterator<Item = Term> {
    let mut ranked = Vec::new();
    for (counts, stream) in counts.iter().zip(0..) {
        for symbols in 0..Term::count(length) {
            let count: u32 = counts[symbols..].iter().step_by(Term::count(length)).sum();
            if count > 0 {
                ranked.push((
                    count,
                    Term {
                        length,
                        stream,
                        symbols: symbols as u32,
                    },
                ));
            }
        }
    }
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    ranked.into_iter().take(quota).map(|(_, term)| term)
}

/// For each row, the row of the longest term that its own term ends with, or 0.
pub fn parents(terms: &[Term]) -> Vec<u16> {
    let parent = |term: &Term| {
        (1..term.length).rev().find_map(|length| {
            let symbols = term.symbols % Term::count(length) as u32;
            terms
                .binary_search(&Term {
                    length,
                    symbols,
                    ..*term
                })
                .ok()
        })
    };
    let rows = terms
        .iter()
        .map(|term| parent(term).map_or(0, |index| index as u16 + 1));
    [0].into_iter().chain(rows).collect()
}
