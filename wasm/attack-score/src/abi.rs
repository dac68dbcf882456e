//! The exports that `packages/attack-score` calls. An address stays valid until the next call.

use std::cell::RefCell;

use crate::model::Model;
use crate::scorer::{Scorer, Scores};

pub(crate) struct State {
    pub scorer: Scorer,
    pub input: Vec<u8>,
    scores: Vec<Scores>,
    span: [u32; 2],
}

thread_local! {
    pub(crate) static STATE: RefCell<State> = RefCell::new(State {
        scorer: Scorer::new(Model::from_bytes(crate::WEIGHTS).expect("the weights are tested")),
        input: Vec::new(),
        scores: Vec::new(),
        span: [0; 2],
    });
}

/// Makes room for `bytes` of input, which stays where it is until this is called again.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_input(bytes: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.input.resize(bytes, 0);
        state.input.as_mut_ptr()
    })
}

/// Scores the NUL-separated values in the first `bytes` of the input: three bytes for each.
#[unsafe(no_mangle)]
pub extern "C" fn score_values(bytes: usize) -> *const Scores {
    STATE.with_borrow_mut(|state| {
        let values = state.input[..bytes].split(|&byte| byte == 0);
        state.scores.clear();
        state
            .scores
            .extend(values.map(|value| state.scorer.score(value)));
        state.scores.as_ptr()
    })
}

/// The start and end, in bytes, of what drove the score of the one value in the input.
#[unsafe(no_mangle)]
pub extern "C" fn explain_value(bytes: usize) -> *const u32 {
    STATE.with_borrow_mut(|state| {
        let span = state.scorer.explain(&state.input[..bytes]);
        state.span = [span.start as u32, span.end as u32];
        state.span.as_ptr()
    })
}
