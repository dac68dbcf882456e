//! The features: the 3-grams of three views of a normalised text, in one pass with no branch.
//!
//! | Stream    | `x' or 1=1` reads as      | Sees                                  |
//! |-----------|---------------------------|---------------------------------------|
//! | text      | `x' or 0=0`               | spelling                              |
//! | signature | `#' # 0=0`                | shape, whatever the words             |
//! | tokens    | word `'` logic 0 `=` 0    | grammar, however long or spaced       |

use std::hint::select_unpredictable as select;

use crate::alphabet::{END, SYMBOL, SYMBOL_BITS, symbol};
use crate::byte_table;
use crate::lexicon::{Lexicon, OTHER_WORD, hash_step};

pub const STREAMS: usize = 3;
pub const GRAMS: usize = 1 << (3 * SYMBOL_BITS);

/// What each stream emits at one byte: three symbols, the newest lowest, or [`NO_GRAM`].
pub type Grams = [u32; STREAMS];

/// A stream that is inside a run of letters, a word or a blank has nothing new to say.
pub const NO_GRAM: u32 = 0;

const LETTER: u8 = 1;
const WORD: u8 = 2;
const NUMBER: u8 = 4;
const BLANK: u8 = 8;

static KIND: [u8; 256] = byte_table!(|byte| match byte {
    b'a'..=b'z' => LETTER | WORD,
    b'_' => WORD,
    b'0'..=b'9' => NUMBER,
    b' ' | b'\n' => BLANK,
    _ => 0,
});

static SIGNATURE: [u8; 256] = byte_table!(|byte| symbol(if byte.is_ascii_lowercase() {
    b'a'
} else {
    byte
}));

static TOKEN: [u8; 256] = byte_table!(|byte| match byte {
    b'a'..=b'z' | b'_' => OTHER_WORD,
    _ => symbol(byte),
});

#[inline(always)]
fn push(gram: u32, symbol: impl Into<u32>) -> u32 {
    (gram << SYMBOL_BITS | symbol.into()) & (GRAMS as u32 - 1)
}

/// Fills `output`, which is as long as `text`, with `map` of the 3-grams that end at each byte.
#[inline(always)]
pub fn scan<T>(text: &[u8], lexicon: &Lexicon, output: &mut [T], map: impl Fn(Grams) -> T) {
    let (mut spelling, mut signature, mut tokens, mut hash) = (0, 0, 0, 0);
    let mut step = |byte: u8, next: u8| {
        let index = usize::from(byte);
        let kind = KIND[index];
        let continues = kind & KIND[usize::from(next)];

        spelling = push(spelling, SYMBOL[index]);

        let in_letters = continues & LETTER != 0;
        signature = select(in_letters, signature, push(signature, SIGNATURE[index]));

        let no_token = (continues | kind & BLANK) != 0;
        hash = hash_step(hash, byte);
        let token = lexicon.class(select(no_token, 0, hash), TOKEN[index].into());
        tokens = select(no_token, tokens, push(tokens, token));
        hash = select(continues & WORD != 0, hash, 0);

        map([
            spelling,
            select(in_letters, NO_GRAM, signature),
            select(no_token, NO_GRAM, tokens),
        ])
    };
    for (pair, slot) in text.windows(2).zip(output.iter_mut()) {
        *slot = step(pair[0], pair[1]);
    }
    if let Some(&last) = text.last() {
        output[text.len() - 1] = step(last, END);
    }
}
