//! Exports for tests and benchmarks. Each works on the first `bytes` of the input, and those that
//! take `rounds` repeat inside Wasm, so that the cost of the call is left out.

use std::hint::black_box;

use crate::abi::STATE;
use crate::normalise::Normaliser;
use crate::plain::{self, Baseline};
use crate::scorer::Scorer;
use crate::vocabulary::Rows;

thread_local! {
    static BASELINE: Baseline = Baseline::default();
}

fn with_normalised<T>(bytes: usize, work: impl FnOnce(&Scorer, &[u8], &mut Vec<Rows>) -> T) -> T {
    STATE.with_borrow(|state| {
        let mut normaliser = Normaliser::<false>::default();
        let text = normaliser.normalise(&state.input[..bytes]).bytes();
        work(&state.scorer, text, &mut Vec::new())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn repeat_features(bytes: usize, rounds: u32) {
    with_normalised(bytes, |scorer, text, features| {
        for _ in 0..rounds {
            scorer
                .vocabulary
                .features(black_box(text), black_box(features));
        }
    });
}

/// Counts the text and its signature in hash maps.
#[unsafe(no_mangle)]
pub extern "C" fn repeat_baseline(bytes: usize, rounds: u32) {
    with_normalised(bytes, |_, text, _| {
        BASELINE.with(|baseline| {
            for _ in 0..rounds {
                black_box(baseline.counts(black_box(text)));
            }
        });
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn twins_agree(bytes: usize) -> bool {
    with_normalised(bytes, |scorer, text, features| {
        scorer.vocabulary.features(text, features);
        let scanner = &scorer.vocabulary.scanner;
        let same_grams = BASELINE.with(|baseline| baseline.agrees_with_scan(text, scanner));
        same_grams && scorer.network.peaks(features) == plain::peaks(&scorer.network, features)
    })
}
