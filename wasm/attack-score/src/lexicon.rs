//! The classes of the words in `model/lexicon.txt`, in a table with no collisions to resolve.

use crate::alphabet::{SYMBOLS, symbol};

pub const SOURCE: &str = include_str!("../model/lexicon.txt");

/// The token of a word that is in no class. Classes take the symbols after it, which in the other
/// streams are letters.
pub const OTHER_WORD: u8 = symbol(b'a');
/// The token stream skips blanks, which frees their symbols too.
const SPARE_SYMBOLS: [u8; 2] = [symbol(b' '), symbol(b'\n')];

const SLOT_BITS: u32 = 16;
const GOLDEN_RATIO: u32 = 0x9e37_79b1;
/// About one multiplier in twenty suits 600 words.
const MAX_ATTEMPTS: usize = 10_000;

/// Each word with the symbol of its class.
pub fn words() -> impl Iterator<Item = (&'static str, u8)> {
    let mut symbols = (OTHER_WORD + 1..SYMBOLS as u8).chain(SPARE_SYMBOLS);
    let mut class = OTHER_WORD;
    let lines = SOURCE.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(move |line| {
        let is_heading = line.starts_with(|c: char| !c.is_whitespace());
        if is_heading {
            class = symbols.next().expect("the lexicon has too many classes");
        }
        let words = line.split_whitespace().filter(move |_| !is_heading);
        words.map(move |word| (word, class))
    })
}

pub struct Lexicon {
    /// A word's hash XOR its class offset: XOR with the same hash leaves a number below 64.
    slots: Box<[u32; 1 << SLOT_BITS]>,
    multiplier: u32,
}

impl Default for Lexicon {
    /// Tries multipliers until one gives every word a slot of its own.
    fn default() -> Self {
        let words: Vec<_> = words().collect();
        let mut lexicon = Self {
            slots: crate::vocabulary::zeroed(),
            multiplier: GOLDEN_RATIO,
        };
        for _ in 0..MAX_ATTEMPTS {
            if lexicon.place(&words) {
                return lexicon;
            }
            lexicon.multiplier = lexicon.multiplier.wrapping_mul(GOLDEN_RATIO);
        }
        panic!("the lexicon lists a word twice, or is too large for its table");
    }
}

impl Lexicon {
    /// Extends the hash of a word by one byte. A word starts at 0.
    #[inline(always)]
    pub fn hash_step(&self, hash: u32, byte: u8) -> u32 {
        (hash ^ u32::from(byte)).wrapping_mul(self.multiplier)
    }

    /// What to XOR into [`OTHER_WORD`] to get the class of the word with this hash: 0 if it has none.
    #[inline(always)]
    pub fn class_offset(&self, hash: u32) -> u32 {
        let offset = self.slots[slot(hash)] ^ hash;
        std::hint::select_unpredictable(offset < SYMBOLS as u32, offset, 0)
    }

    /// Fills the slots, unless two words want the same one.
    fn place(&mut self, words: &[(&str, u8)]) -> bool {
        self.slots.fill(0);
        words.iter().all(|(word, class)| {
            let hash = word
                .bytes()
                .fold(0, |hash, byte| self.hash_step(hash, byte));
            let entry = hash ^ u32::from(class ^ OTHER_WORD);
            std::mem::replace(&mut self.slots[slot(hash)], entry) == 0
        })
    }
}

fn slot(hash: u32) -> usize {
    (hash >> (32 - SLOT_BITS)) as usize
}
