//! Counts votes against every row of some cells at once.
//!
//! Each row has a counter, with each bit in a vector of its own, so that a few Boolean operations
//! add to 128 counters. A counter that overflows has proved its row too far from the query.

use crate::plan::{COUNTER_BITS, MAX_VOTES, Plan, QUESTIONS_PER_ROUND, Question};
use crate::run::{CELL, Line, Run};
use bytemuck::{Zeroable, cast};
use wide::u64x2;

/// Cells sifted together. Their counters fit the L1 cache.
pub const BATCH: usize = 64;

#[derive(Clone, Copy, Zeroable)]
struct Counters {
    bits: [Line; COUNTER_BITS],
    rejected: Line,
}

/// A cell that still has a row standing.
#[derive(Clone, Copy)]
struct Open {
    cell: u32,
    slot: u32,
}

pub struct Sieve {
    counters: Box<[Counters; BATCH]>,
    open: Vec<Open>,
}

impl Default for Sieve {
    fn default() -> Self {
        Self {
            counters: bytemuck::zeroed_box(),
            open: Vec::with_capacity(BATCH),
        }
    }
}

impl Sieve {
    /// Takes in a cell whose rows are too far once they have `needed` votes. True when it is full.
    pub fn admit(&mut self, cell: u32, needed: u32) -> bool {
        let slot = self.open.len();
        let start = MAX_VOTES - needed;
        let counters = &mut self.counters[slot % BATCH];
        for (bit, line) in counters.bits.iter_mut().enumerate() {
            *line = Line([mask(start >> bit & 1 == 1); _]);
        }
        counters.rejected = Line::zeroed();
        self.open.push(Open {
            cell,
            slot: slot as u32,
        });
        self.open.len() == BATCH
    }

    /// Plays `plan` on the cells taken in, and gives the positions of the rows left standing.
    pub fn sift(&mut self, run: &Run, plan: &Plan) -> impl Iterator<Item = u32> {
        for (questions, weight) in plan.rounds() {
            if self.open.is_empty() {
                break;
            }
            match weight {
                0 => self.play::<0>(run, questions),
                1 => self.play::<1>(run, questions),
                2 => self.play::<2>(run, questions),
                3 => self.play::<3>(run, questions),
                _ => self.play::<4>(run, questions),
            }
        }
        self.open.drain(..).flat_map(|Open { cell, slot }| {
            let words: [u64; CELL / 64] = cast(self.counters[slot as usize].rejected);
            let rows = run.order[cell as usize * CELL..].chunks(64);
            rows.zip(words)
                .flat_map(|(positions, word)| set_bits(!word).map(|bit| positions[bit]))
        })
    }

    /// Adds four answers to each counter at bit `BIT`, and closes the cells with no row left.
    #[inline(never)]
    fn play<const BIT: usize>(&mut self, run: &Run, questions: &[Question; QUESTIONS_PER_ROUND]) {
        let planes = questions.map(|question| run.plane(question.dimension.into()));
        let negations = questions.map(|question| mask(question.below));
        let (open, all) = (&mut self.open[..], &mut *self.counters);
        let mut kept = 0;
        for at in 0..open.len() {
            let Open { cell, slot } = open[at];
            let lines = planes.map(|plane| &plane[cell as usize]);
            let Counters { bits, rejected } = &mut all[slot as usize % BATCH];
            let mut all_rejected = mask(true);
            for lane in 0..CELL / 128 {
                let answer = |question: usize| lines[question].0[lane] ^ negations[question];
                let mut ones = bits[BIT].0[lane];
                let first = add(&mut ones, answer(0), answer(1));
                let second = add(&mut ones, answer(2), answer(3));
                bits[BIT].0[lane] = ones;
                let mut carry = add(&mut bits[BIT + 1].0[lane], first, second);
                for bit in &mut bits[BIT + 2..] {
                    carry = add(&mut bit.0[lane], carry, u64x2::ZERO);
                }
                rejected.0[lane] |= carry;
                all_rejected &= rejected.0[lane];
            }
            // A branch here would be a coin toss, and would hold up the next cell's loads.
            open[kept] = open[at];
            let [low, high] = all_rejected.to_array();
            kept += usize::from(low & high != u64::MAX);
        }
        self.open.truncate(kept);
    }
}

fn mask(set: bool) -> u64x2 {
    u64x2::splat(if set { u64::MAX } else { 0 })
}

/// A full adder in every bit: adds `a` and `b` to `sum`, and gives the carry.
#[inline]
fn add(sum: &mut u64x2, a: u64x2, b: u64x2) -> u64x2 {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *sum);
    *sum ^= odd;
    carry
}

fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
