//! One query's way through the runs.

use crate::plan::Plan;
use crate::rows::{Role, Rows};
use crate::run::Run;
use crate::sieve::Sieve;
use crate::{Hash, Match, distance};

/// Cells whose bound is within this share of the limit go first. A copy is nearly always in one of
/// them, and its distance then rules out most other cells.
const NEAR_SHARE: u32 = 32;
/// The rows of a cell lie all over memory. If more than one in this many is left to measure, it is
/// quicker to measure all of them in order.
const ROWS_PER_SURVIVOR: usize = 16;

pub struct Search<'a> {
    rows: &'a Rows,
    query: &'a Hash,
    up_to: Role,
    /// The largest squared distance that could still improve on `best`, by way of a tie.
    limit: u32,
    pub best: Option<Match>,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows, query: &'a Hash, limit: u32, up_to: Role) -> Self {
        Self {
            rows,
            query,
            up_to,
            limit,
            best: None,
        }
    }

    // Engines optimise a hot function at its next call, so the hot part must be one.
    #[inline(never)]
    pub fn scan(&mut self, run: &Run, sieve: &mut Sieve) {
        if self.sift(run, sieve).is_none() {
            let rows = self.rows.within(run.span.clone());
            rows.for_each(|(position, hash)| self.measure(position, hash));
        }
    }

    /// Measures the rows that the sieve leaves, or gives up if they are too many.
    fn sift(&mut self, run: &Run, sieve: &mut Sieve) -> Option<()> {
        let plan = Plan::new(run, self.query, self.limit);
        let bounds: Vec<u32> = run.bounds(self.query).collect();
        let mut allowance = run.order.len() / ROWS_PER_SURVIVOR;
        let mut flush = |search: &mut Self, sieve: &mut Sieve| {
            sieve.sift(run, &plan).try_for_each(|position| {
                search.measure(position, search.rows.hash(position));
                allowance = allowance.checked_sub(1)?;
                Some(())
            })
        };
        let near = self.limit / NEAR_SHARE;
        for wave in [0..=near, near + 1..=u32::MAX] {
            for (cell, &bound) in (0..).zip(&bounds) {
                if bound <= self.limit && wave.contains(&bound) {
                    let needed = (self.limit - bound) / plan.vote + 1;
                    if sieve.admit(cell, needed) {
                        flush(self, sieve)?;
                    }
                }
            }
            flush(self, sieve)?;
        }
        Some(())
    }

    #[inline(always)]
    fn measure(&mut self, position: u32, hash: &Hash) {
        let Some(squared_distance) = distance::within(hash, self.query, self.limit) else {
            return;
        };
        let is_better =
            |best: Match| (squared_distance, position) < (best.squared_distance, best.position);
        if self.rows.role(position) <= self.up_to && self.best.is_none_or(is_better) {
            self.limit = squared_distance;
            self.best = Some(Match {
                position,
                squared_distance,
            });
        }
    }
}
