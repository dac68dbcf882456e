//! The features: the 3-grams of three views of a normalised text, in one pass with no branch.
//!
//! | Stream    | `x' or 1=1` reads as      | Sees                                  |
//! |-----------|---------------------------|---------------------------------------|
//! | text      | `x' or 0=0`               | spelling                              |
//! | signature | `#' # 0=0`                | shape, whatever the words             |
//! | tokens    | word `'` logic 0 `=` 0    | grammar, however long or spaced       |
//!
//! The three streams share one `u64`, so that one shift and one mask advance them all.

use crate::alphabet::{END, SYMBOL_BITS, symbol};
use crate::byte_table;
use crate::lexicon::{Lexicon, OTHER_WORD, hash_step};

pub const STREAMS: usize = 3;
pub const GRAMS: usize = 1 << (3 * SYMBOL_BITS);

/// What each stream emits at one byte: three symbols, the newest lowest, or [`NO_GRAM`].
pub type Grams = [u32; STREAMS];

/// A stream that is inside a run of letters, a word or a blank has nothing new to say.
pub const NO_GRAM: u32 = 0;

const GRAM_BITS: u32 = 3 * SYMBOL_BITS;
const GRAM: u64 = GRAMS as u64 - 1;

const fn pack(text: u64, signature: u64, tokens: u64) -> u64 {
    tokens | signature << GRAM_BITS | text << (2 * GRAM_BITS)
}

/// Clears the symbols that a shift has pushed into the next stream.
const OLDER: u64 = GRAM >> SYMBOL_BITS << SYMBOL_BITS;
const OLDER_SYMBOLS: u64 = pack(OLDER, OLDER, OLDER);

/// What each byte adds to each stream. In the signature, `a` plays the part of `#`.
static SYMBOLS: [u64; 256] = byte_table!(|byte| pack(
    symbol(byte) as u64,
    symbol(if byte.is_ascii_lowercase() {
        b'a'
    } else {
        byte
    }) as u64,
    if kind(byte) & WORD != 0 {
        OTHER_WORD
    } else {
        symbol(byte)
    } as u64,
));

const LETTER: u8 = 1;
const WORD: u8 = 2;
const NUMBER: u8 = 4;
const BLANK: u8 = 8;

const fn kind(byte: u8) -> u8 {
    match byte {
        b'a'..=b'z' => LETTER | WORD,
        b'_' => WORD,
        b'0'..=b'9' => NUMBER,
        b' ' | b'\n' => BLANK,
        _ => 0,
    }
}

static KIND: [u8; 256] = byte_table!(|byte| kind(byte));

/// Which streams advance, given the kinds of run that go on into the next byte.
static ADVANCING: [u64; 256] = byte_table!(|running| pack(
    GRAM,
    if running & LETTER == 0 { GRAM } else { 0 },
    if running == 0 { GRAM } else { 0 },
));

/// Keeps the hash while a word goes on, and clears it otherwise.
static IN_WORD: [u32; 256] = byte_table!(|running| if running & WORD == 0 { 0 } else { u32::MAX });

/// Fills `output`, which is as long as `text`, with `map` of the 3-grams that end at each byte.
#[inline(always)]
pub fn scan<T>(text: &[u8], lexicon: &Lexicon, output: &mut [T], map: impl Fn(Grams) -> T) {
    let Some(&first) = text.first() else { return };
    let (mut streams, mut hash) = (0_u64, 0_u32);
    let (mut byte, mut kind) = (first, KIND[usize::from(first)]);
    let mut step = |next: u8| {
        let next_kind = KIND[usize::from(next)];
        // A blank always counts as running on, so that it never becomes a token.
        let running = usize::from(kind & (next_kind | BLANK));

        hash = hash_step(hash, byte);
        let newest = SYMBOLS[usize::from(byte)] ^ u64::from(lexicon.class_offset(hash));
        hash &= IN_WORD[running];

        let advancing = ADVANCING[running];
        let emitted = (streams << SYMBOL_BITS & OLDER_SYMBOLS | newest) & advancing;
        streams = streams & !advancing | emitted;
        (byte, kind) = (next, next_kind);
        map([2, 1, 0].map(|lane| (emitted >> (lane * GRAM_BITS) & GRAM) as u32))
    };
    for (&next, slot) in text[1..].iter().zip(output.iter_mut()) {
        *slot = step(next);
    }
    output[text.len() - 1] = step(END);
}
