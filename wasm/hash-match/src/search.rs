//! One query's way through the runs.

use crate::plan::Plan;
use crate::rows::{Role, Rows};
use crate::run::Run;
use crate::sieve::Sieve;
use crate::{Hash, Match, distance};

/// Cells whose bound is within this share of the limit go first. A copy is nearly always in one of
/// them, and its distance then rules out most other cells.
const NEAR_SHARE: u32 = 32;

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

    #[inline(never)]
    pub fn scan(&mut self, run: &Run, sieve: &mut Sieve) {
        let plan = Plan::new(run, self.query, self.limit);
        let bounds: Vec<u32> = run.bounds(self.query).collect();
        let near = self.limit / NEAR_SHARE;
        for wave in [0..=near, near + 1..=u32::MAX] {
            for (cell, &bound) in (0..).zip(&bounds) {
                if bound <= self.limit && wave.contains(&bound) {
                    let needed = (self.limit - bound) / plan.vote + 1;
                    if sieve.admit(cell, needed) {
                        self.measure(sieve.sift(run, &plan));
                    }
                }
            }
            self.measure(sieve.sift(run, &plan));
        }
    }

    fn measure(&mut self, positions: impl Iterator<Item = u32>) {
        positions.for_each(|position| {
            let hash = self.rows.hash(position);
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
        });
    }
}
