//! The features: for each token, one 3-gram from each of several streams, in one pass.
//!
//! | Stream     | At the `or` of `x' or 1=1`        | Sees                            |
//! |------------|-----------------------------------|---------------------------------|
//! | head       | `or `                             | how a token starts              |
//! | tail       | ` or`                             | how it ends                     |
//! | signature  | `'`, a blank, a word              | shape, whatever the words       |
//! | tokens     | a word, `'`, logic                | grammar, however long or spaced |
//! | 5 readers  | a state, logic, the next state    | how an interpreter would read it |
//!
//! No feature depends on a token's offset, so a verdict cannot depend on alignment. And from the
//! third plain word in a row no stream says anything, so prose cannot outweigh what follows it.

use crate::alphabet::{END, FOREIGN, SYMBOL_BITS, symbol};
use crate::lexicon::{ENGLISH_WORD, Lexicon, OTHER_WORD};
use crate::readers::{READERS, Readers};
use crate::tokens::{Gap, SYMBOL, tokens};

/// The streams that come before the readers'.
pub const TEXT_STREAMS: usize = 4;
pub const STREAMS: usize = TEXT_STREAMS + READERS;
pub const GRAMS: usize = 1 << (3 * SYMBOL_BITS);

/// What each stream emits at one token: three symbols, the most telling lowest.
pub type Grams = [u32; STREAMS];

pub const NO_GRAMS: Grams = [0; STREAMS];
/// How many plain words in a row have features.
pub const HEARD_WORDS: usize = 2;

pub const fn gram([first, second, third]: [u8; 3]) -> u32 {
    push(push(first as u32, second), third)
}

const fn push(gram: u32, symbol: u8) -> u32 {
    (gram << SYMBOL_BITS | symbol as u32) % GRAMS as u32
}

#[derive(Default)]
pub struct Scanner {
    pub lexicon: Lexicon,
}

impl Scanner {
    /// Calls `emit` for each token of a normalised `text`.
    #[inline(always)]
    pub fn scan(&self, text: &[u8], mut emit: impl FnMut(Grams)) {
        let at = |index: usize| SYMBOL[usize::from(text.get(index).copied().unwrap_or(END))];
        let (mut signature, mut classes, mut states) = (0, 0, [0; READERS]);
        let (readers, mut plain_words) = (Readers::shared(), 0);
        for token in tokens(text, &self.lexicon) {
            let (first, last) = (token.bytes.start, token.bytes.end - 1);
            let head = gram([at(first + 2), at(first + 1), at(first)]);
            let tail = gram([at(last.wrapping_sub(2)), at(last.wrapping_sub(1)), at(last)]);
            let spaced = push(signature, at(first.wrapping_sub(1)));
            signature = std::hint::select_unpredictable(token.gap == Gap::None, signature, spaced);
            signature = push(signature, shape(at(first)));
            classes = push(classes, token.symbol);

            let mut grams = [head, tail, signature, classes, 0, 0, 0, 0, 0];
            for (reader, state) in states.iter_mut().enumerate() {
                let next = readers.next(reader, *state, token.gap, token.symbol);
                grams[TEXT_STREAMS + reader] = gram([*state, token.symbol, next]);
                *state = next;
            }
            plain_words = (plain_words + 1) * usize::from(is_plain(token.symbol));
            emit(if plain_words > HEARD_WORDS {
                NO_GRAMS
            } else {
                grams
            });
        }
    }
}

/// In the signature, every word is alike.
fn shape(first: u8) -> u8 {
    if first == const { symbol(b'_') } {
        OTHER_WORD
    } else {
        first.min(OTHER_WORD)
    }
}

/// A word that no interpreter knows.
pub fn is_plain(class: u8) -> bool {
    (class == OTHER_WORD) | (class == ENGLISH_WORD) | (class == const { symbol(FOREIGN) })
}
