//! Counts votes against every row of a segment at once.
//!
//! Each row has a four-bit counter, with each bit in a vector of its own, so that a few Boolean
//! operations add to 128 counters. A counter that overflows has proved its row too far from the
//! query.

use crate::plan::{COUNTER_BITS, Cut, Plan, Question, Round, VOTES_TO_REJECT};
use crate::segment::{LANES, Plane, ROWS, Segment, ZEROS};
use bytemuck::{Zeroable, cast, cast_slice};
use wide::{u8x16, u64x2};

/// A round costs about as much as measuring this many rows in full, cache misses included.
const ROWS_PER_ROUND: u32 = 16;
/// Until the average row has this many votes, too many rows are left to be worth counting.
const VOTES_BEFORE_COUNTING: f32 = 2.0 * VOTES_TO_REJECT as f32;

pub struct Sieve {
    /// A counter's bits lie side by side. As planes they would be exactly 4 KiB apart, where some
    /// processors make each load wait for the store before it.
    counters: [[u64x2; COUNTER_BITS]; ROWS / LANES],
    rejected: Plane,
}

impl Sieve {
    pub fn new() -> Self {
        Self {
            counters: Zeroable::zeroed(),
            rejected: ZEROS,
        }
    }

    /// Plays rounds of `plan` for as long as they pay, and gives the rows left, in order.
    pub fn sift(&mut self, segment: &Segment, plan: &mut Plan) -> impl Iterator<Item = usize> {
        self.counters = Zeroable::zeroed();
        self.rejected = *segment.vacant;
        let mut left = u32::MAX;
        let mut number = 0;
        while let Some(round) = plan.round(number) {
            number += 1;
            self.play(segment, round);
            if round.expected_votes >= VOTES_BEFORE_COUNTING {
                let before = left;
                left = self.estimate_left();
                if left <= ROWS_PER_ROUND || before - left <= ROWS_PER_ROUND / 2 {
                    break;
                }
            }
        }
        let words = cast_slice::<_, u64>(&self.rejected).iter().enumerate();
        words
            .filter(|&(_, &word)| word != u64::MAX)
            .flat_map(|(at, &word)| set_bits(!word).map(move |bit| at * 64 + bit))
    }

    /// Counts the groups of eight rows that have one left: close to the number of rows once they
    /// are few, and much cheaper to count.
    fn estimate_left(&self) -> u32 {
        let mut groups = u8x16::ZERO;
        for &bits in &self.rejected {
            let occupied = cast::<_, u8x16>(!bits).min(u8x16::splat(1));
            groups = groups.saturating_add(occupied);
        }
        groups.to_array().into_iter().map(u32::from).sum()
    }

    fn play(&mut self, segment: &Segment, round: &Round) {
        let Round {
            questions, weight, ..
        } = *round;
        let readers = questions.map(|question| Reader::new(segment, question));
        if questions.iter().all(|question| question.planes() == 1) {
            self.tally(weight, |at| {
                readers.each_ref().map(|reader| reader.answer_at_128(at))
            });
        } else {
            self.tally(weight, |at| {
                readers.each_ref().map(|reader| reader.answer(at))
            });
        }
    }

    fn tally(&mut self, weight: usize, answers: impl Fn(usize) -> [u64x2; 4]) {
        match weight {
            0 => self.tally_from::<0>(answers),
            1 => self.tally_from::<1>(answers),
            _ => self.tally_from::<2>(answers),
        }
    }

    /// Adds four answers to each counter, starting at bit `BIT`.
    fn tally_from<const BIT: usize>(&mut self, answers: impl Fn(usize) -> [u64x2; 4]) {
        let rows = self.counters.iter_mut().zip(&mut self.rejected);
        for (at, (counter, rejected)) in rows.enumerate() {
            let [a, b, c, d] = answers(at);
            let first = add(&mut counter[BIT], a, b);
            let second = add(&mut counter[BIT], c, d);
            let mut carry = add(&mut counter[BIT + 1], first, second);
            for bit in &mut counter[BIT + 2..] {
                carry = add(bit, carry, u64x2::ZERO);
            }
            *rejected |= carry;
        }
    }
}

/// Answers one question for 128 rows at a time, with no branch on its kind.
///
/// A value reaches 192 if both its top bits are set, is below 64 if both are clear, and reaches
/// 128 if its high bit is set. So each answer is an AND, with its inputs or its result negated.
struct Reader<'a> {
    planes: [&'a Plane; 2],
    negate_inputs: u64x2,
    negate_result: u64x2,
}

impl<'a> Reader<'a> {
    fn new(segment: &'a Segment, question: Question) -> Self {
        let [high, low] = [0, 1].map(|bit| &segment.planes[bit][usize::from(question.dimension)]);
        let mask = |set| u64x2::splat(if set { u64::MAX } else { 0 });
        let second = if question.planes() == 1 { high } else { low };
        Self {
            planes: [high, second],
            negate_inputs: mask(question.cut == Cut::At64),
            negate_result: mask(question.below != (question.cut == Cut::At64)),
        }
    }

    #[inline(always)]
    fn answer(&self, at: usize) -> u64x2 {
        let [high, low] = self.planes.map(|plane| plane[at] ^ self.negate_inputs);
        (high & low) ^ self.negate_result
    }

    /// The commonest kind, in less than half the instructions.
    #[inline(always)]
    fn answer_at_128(&self, at: usize) -> u64x2 {
        self.planes[0][at] ^ self.negate_result
    }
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
