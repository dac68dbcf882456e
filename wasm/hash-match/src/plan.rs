//! Chooses the questions that reject the most stored hashes for one query.
//!
//! The squared limit is split into [`VOTES_TO_REJECT`] equal parts, or votes. If the query's value
//! in some dimension is 10, any hash at 128 or above there is at least 118² away, which is worth
//! a whole number of votes. The best questions are about dimensions where the query is extreme
//! and the stored hashes mostly are not, so they differ for each query and each list.

use crate::{DIMENSIONS, Hash};

pub const VOTES_TO_REJECT: u32 = 1 << COUNTER_BITS;
pub const COUNTER_BITS: usize = 4;
/// A question is worth 1, 2 or 4 votes: `1 << weight`.
const WEIGHTS: usize = 3;
pub const QUESTIONS_PER_ROUND: usize = 4;
/// A question that fewer than one hash in this many answers with yes is not worth asking.
const RAREST_ANSWER: u32 = 32;
/// No two hashes are farther apart, squared. A wider limit would overflow the votes.
const FARTHEST: u32 = DIMENSIONS as u32 * 255 * 255;

/// Where the top two bits of a byte divide its range.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cut {
    At64 = 64,
    #[default]
    At128 = 128,
    At192 = 192,
}

/// "Is the stored hash's value in this dimension below the cut?", or the opposite.
#[derive(Clone, Copy, Default)]
pub struct Question {
    pub dimension: u8,
    pub cut: Cut,
    pub below: bool,
}

impl Question {
    /// How many planes it takes to answer.
    pub fn planes(self) -> usize {
        if self.cut == Cut::At128 { 1 } else { 2 }
    }

    /// The lowest and the highest value that answer yes.
    fn bounds(self) -> (u8, u8) {
        let cut = self.cut as u8;
        if self.below { (0, cut - 1) } else { (cut, 255) }
    }
}

/// Questions of one cost that the sieve asks together. Each yes adds `1 << weight` votes.
#[derive(Clone, Copy, Default)]
pub struct Round {
    pub questions: [Question; QUESTIONS_PER_ROUND],
    pub weight: usize,
    /// The votes that an average hash has gathered once this round is over.
    pub expected_votes: f32,
}

pub struct Candidate {
    question: Question,
    bounds: (u8, u8),
    weight: u8,
    expected_votes: f32,
}

/// Every useful question at every weight, best first by the votes it gathers per plane read.
pub fn rank<'a>(sample: impl Iterator<Item = &'a Hash>) -> Vec<Candidate> {
    let mut census = [[0u32; 4]; DIMENSIONS];
    for hash in sample {
        for (quarters, value) in census.iter_mut().zip(hash) {
            quarters[usize::from(value / 64)] += 1;
        }
    }
    let mut ranking = Vec::new();
    for (dimension, quarters) in (0..).zip(census) {
        let total: u32 = quarters.iter().sum();
        for cut in [Cut::At64, Cut::At128, Cut::At192] {
            let under: u32 = quarters[..cut as usize / 64].iter().sum();
            for (below, yeses) in [(true, under), (false, total - under)] {
                if yeses <= total / RAREST_ANSWER {
                    continue;
                }
                let question = Question {
                    dimension,
                    cut,
                    below,
                };
                ranking.extend((0..WEIGHTS as u8).map(|weight| Candidate {
                    question,
                    bounds: question.bounds(),
                    weight,
                    expected_votes: (yeses << weight) as f32 / total as f32,
                }));
            }
        }
    }
    let worth = |it: &Candidate| it.expected_votes / it.question.planes() as f32;
    ranking.sort_unstable_by(|a, b| worth(b).total_cmp(&worth(a)));
    ranking
}

/// The rounds for one query. Most queries need only the first few, so they are made on demand.
pub struct Plan<'a> {
    query: &'a Hash,
    /// The squared distance that one vote proves.
    vote: u32,
    candidates: &'a [Candidate],
    /// The squared distance already claimed, by dimension and by side of the query. Ranges on one
    /// side nest, so their questions must share what the gap to the range proves.
    claimed: [[u16; 2]; DIMENSIONS],
    /// A round being filled for each weight and number of planes, and how many questions it has.
    open: [[(Round, usize); 2]; WEIGHTS],
    rounds: Vec<Round>,
}

impl<'a> Plan<'a> {
    /// A plan that rejects only hashes whose squared distance exceeds `limit`.
    pub fn new(query: &'a Hash, limit: u32, ranking: &'a [Candidate]) -> Self {
        Self {
            query,
            vote: limit.min(FARTHEST) / VOTES_TO_REJECT + 1,
            candidates: ranking,
            claimed: [[0; 2]; DIMENSIONS],
            open: Default::default(),
            rounds: Vec::new(),
        }
    }

    /// Round `number`, counting from 0 without gaps, or `None` once the questions run out.
    pub fn round(&mut self, number: usize) -> Option<&Round> {
        while self.rounds.len() <= number {
            let candidate = self.claim_next()?;
            self.enlist(candidate);
        }
        self.rounds.get(number)
    }

    /// The best question whose yes still proves its votes. A wide gap can pay for one many times.
    fn claim_next(&mut self) -> Option<&'a Candidate> {
        let best = self.candidates.iter().position(|candidate| {
            let dimension = usize::from(candidate.question.dimension);
            let (value, (lowest, highest)) = (self.query[dimension], candidate.bounds);
            let gap = lowest.saturating_sub(value) | value.saturating_sub(highest);
            let claimed = &mut self.claimed[dimension][usize::from(candidate.question.below)];
            let claim = u32::from(*claimed) + (self.vote << candidate.weight);
            // More than enough to reject a hash is of no use.
            let proved = claim <= u32::from(gap).pow(2).min(self.vote * VOTES_TO_REJECT);
            if proved {
                *claimed = claim as u16;
            }
            proved
        });
        self.candidates = &self.candidates[best.unwrap_or(self.candidates.len())..];
        self.candidates.first()
    }

    fn enlist(&mut self, candidate: &Candidate) {
        let weight = usize::from(candidate.weight);
        let open = &mut self.open[weight][candidate.question.planes() - 1];
        let (round, filled) = open;
        round.questions[*filled] = candidate.question;
        round.expected_votes += candidate.expected_votes;
        *filled += 1;
        if *filled == QUESTIONS_PER_ROUND {
            let (mut round, _) = std::mem::take(open);
            round.weight = weight;
            round.expected_votes += self.rounds.last().map_or(0.0, |last| last.expected_votes);
            self.rounds.push(round);
        }
    }
}
