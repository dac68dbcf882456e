//! Chooses the questions that reject the most rows of a run for one query.
//!
//! Squared distance is counted in votes. If the query's value in some dimension is 10 and the cut
//! is 128, any row at or above the cut is at least 118² away, which is worth a number of votes.
//! The best questions are about dimensions where the query is extreme.

use crate::run::Run;
use crate::{DIMENSIONS, Hash};

pub const COUNTER_BITS: usize = 6;
/// The most votes that it can take to reject a row.
pub const MAX_VOTES: u32 = 1 << COUNTER_BITS;
/// A yes is worth `1 << weight` votes, and at most a quarter of a full counter.
pub const MAX_WEIGHT: u32 = COUNTER_BITS as u32 - 2;
pub const QUESTIONS_PER_ROUND: usize = 4;
/// Votes are made large enough that no more than this many questions have theirs capped.
const CAPPED_QUESTIONS: usize = 19;
/// A question that a smaller share of the rows answers with yes is not worth asking.
const RAREST_ANSWER: f32 = 0.125;

/// "Is the row's value in this dimension below the cut?", or the opposite.
#[derive(Clone, Copy)]
pub struct Question {
    /// How far from the query a yes proves the row to be, in this dimension.
    gap: u8,
    pub dimension: u8,
    pub below: bool,
}

pub struct Plan {
    /// The squared distance that one vote proves.
    pub vote: u32,
    /// Best first.
    questions: Vec<Question>,
}

impl Plan {
    /// A plan that can prove any squared distance up to `limit` exceeded.
    pub fn new(run: &Run, query: &Hash, limit: u32) -> Self {
        let mut questions = Vec::with_capacity(DIMENSIONS);
        let mut spreads = run.spreads;
        for &key in &run.keys {
            // A cell's box already counts its keys. No row is below a cut of zero.
            (spreads[key].cut, spreads[key].below) = (0, 0.0);
        }
        for (dimension, (spread, &value)) in (0..).zip(spreads.iter().zip(query)) {
            let below = value >= spread.cut;
            let share = if below {
                spread.below
            } else {
                1.0 - spread.below
            };
            if share >= RAREST_ANSWER {
                questions.push(Question {
                    gap: value.abs_diff(spread.cut) + u8::from(below),
                    dimension,
                    below,
                });
            }
        }
        questions.sort_unstable_by_key(|question| !question.gap);
        let typical = questions.get(CAPPED_QUESTIONS).map_or(0, Question::proves);
        Self {
            vote: (limit / MAX_VOTES + 1).max(typical >> MAX_WEIGHT),
            questions,
        }
    }

    /// Questions to ask together, with the weight of the weakest of them.
    pub fn rounds(&self) -> impl Iterator<Item = (&[Question; QUESTIONS_PER_ROUND], u32)> {
        self.questions.as_chunks().0.iter().map_while(|round| {
            let votes = round[QUESTIONS_PER_ROUND - 1].proves() / self.vote;
            Some((round, votes.checked_ilog2()?.min(MAX_WEIGHT)))
        })
    }
}

impl Question {
    fn proves(&self) -> u32 {
        u32::from(self.gap).pow(2)
    }
}
