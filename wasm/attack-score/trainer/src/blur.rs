//! Hides part of a sample's features, as a stand-in for text that the grammars never wrote.

use fastrand::Rng;
use selvedge_attack_score::grams::STREAMS;
use selvedge_attack_score::vocabulary::Rows;

use crate::learner::Learner;

/// The streams that spell words: the head and the tail.
const SPELLING_STREAMS: usize = 2;

/// Each is a chance in 256.
pub struct Blur {
    /// That a sample is blurred at all.
    sample: u8,
    /// That it loses its spelling, and that it loses each other stream.
    spelling: u8,
    stream: u8,
    /// That one 3-gram is erased, and that it is cut to its last two symbols.
    erased: u8,
    shortened: u8,
}

/// So that no acquittal rests on one cue.
pub const HARMLESS_BLUR: Blur = Blur {
    sample: 77,
    spelling: 102,
    stream: 26,
    erased: 38,
    shortened: 38,
};
/// So that an attack is known by its structure, and not by the words of its family.
pub const ATTACK_BLUR: Blur = Blur {
    sample: 205,
    spelling: 154,
    stream: 26,
    erased: 38,
    shortened: 102,
};

impl Blur {
    pub fn apply(&self, features: &mut [Rows], learner: &Learner, random: &mut Rng) {
        if random.u8(..) >= self.sample {
            return;
        }
        let mut is_lost: [bool; STREAMS] = std::array::from_fn(|_| random.u8(..) < self.stream);
        is_lost[..SPELLING_STREAMS].fill(random.u8(..) < self.spelling);
        for rows in features {
            let dice = random.u128(..).to_le_bytes();
            for (stream, row) in rows.iter_mut().enumerate() {
                if dice[stream] < self.erased || is_lost[stream] {
                    *row = 0;
                } else if dice[stream] < self.erased + self.shortened {
                    *row = learner.parent(*row);
                }
            }
        }
    }
}
