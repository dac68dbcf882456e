//! The classes of the words in `model/lexicon.txt`, in a table with no collisions to resolve.

use crate::alphabet::{SYMBOL_BITS, SYMBOLS, symbol};

pub const SOURCE: &str = include_str!("../model/lexicon.txt");

/// The token of a word that is in no class. Classes take the symbols after it, which in the other
/// streams are letters.
pub const OTHER_WORD: u8 = symbol(b'a');
/// The token stream skips blanks, which frees their symbols too.
const SPARE_SYMBOLS: [u8; 2] = [symbol(b' '), symbol(b'\n')];

const SLOT_BITS: u32 = 15;
const CLASS_MASK: u32 = SYMBOLS as u32 - 1;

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

/// Extends the hash of a word by one byte. A word starts at 0.
#[inline(always)]
pub fn hash_step(hash: u32, byte: u8) -> u32 {
    (hash.rotate_left(5) ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)
}

pub struct Lexicon {
    /// The low 26 bits of a word's hash, then its class.
    slots: Box<[u32; 1 << SLOT_BITS]>,
    multiplier: u32,
}

impl Default for Lexicon {
    /// Tries multipliers until one gives every word a slot of its own.
    fn default() -> Self {
        let entries: Vec<u32> = words()
            .map(|(word, class)| word.bytes().fold(0, hash_step) << SYMBOL_BITS | u32::from(class))
            .collect();
        let mut lexicon = Self {
            slots: crate::vocabulary::zeroed(),
            multiplier: 1,
        };
        while !lexicon.place(&entries) {
            lexicon.multiplier = hash_step(lexicon.multiplier, 1) | 1;
        }
        lexicon
    }
}

impl Lexicon {
    fn slot(&self, key: u32) -> usize {
        (key.wrapping_mul(self.multiplier) >> (32 - SLOT_BITS)) as usize
    }

    /// Fills the slots, or leaves them empty if two words want the same one.
    fn place(&mut self, entries: &[u32]) -> bool {
        for (placed, &entry) in entries.iter().enumerate() {
            let slot = self.slot(entry & !CLASS_MASK);
            if self.slots[slot] != 0 {
                assert!(
                    (self.slots[slot] ^ entry) > CLASS_MASK,
                    "a word is listed twice"
                );
                for &entry in &entries[..placed] {
                    self.slots[self.slot(entry & !CLASS_MASK)] = 0;
                }
                return false;
            }
            self.slots[slot] = entry;
        }
        true
    }

    /// The class of the word with this hash, or `otherwise`.
    #[inline(always)]
    pub fn class(&self, hash: u32, otherwise: u32) -> u32 {
        let key = hash << SYMBOL_BITS;
        let class = self.slots[self.slot(key)] ^ key;
        std::hint::select_unpredictable(class.wrapping_sub(1) < CLASS_MASK, class, otherwise)
    }
}
