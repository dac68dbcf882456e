//! Maps every possible 3-gram to a row of weights, with one table look-up.
//!
//! A 3-gram too rare to have a row of its own takes the row of its last two symbols, or of its
//! last one. That costs nothing here, because the table is filled in advance.

use crate::alphabet::SYMBOL_BITS;
use crate::grams::{GRAMS, Grams, NO_GRAMS, STREAMS, Scanner};

/// The row that each stream adds at one token. Row 0 is all zeros.
pub type Rows = [u16; STREAMS];

/// The last `length` symbols of a stream, from one to three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub length: u8,
    pub stream: u8,
    pub symbols: u32,
}

impl Term {
    /// How many different terms of this length a stream has.
    pub const fn count(length: u8) -> usize {
        1 << (SYMBOL_BITS * length as u32)
    }
}

pub struct Vocabulary {
    pub scanner: Scanner,
    rows: Box<[u16; STREAMS * GRAMS]>,
}

impl Vocabulary {
    /// Term `i` gets row `i + 1`.
    pub fn new(terms: &[Term]) -> Self {
        let mut rows: Box<[u16; STREAMS * GRAMS]> = zeroed();
        for (stream, table) in rows.chunks_exact_mut(GRAMS).enumerate() {
            for length in 1..=3 {
                let shorter = Term::count(length - 1);
                for start in (shorter..Term::count(length)).step_by(shorter) {
                    table.copy_within(..shorter, start);
                }
                for (term, row) in terms.iter().zip(1..) {
                    if (term.length, usize::from(term.stream)) == (length, stream) {
                        table[term.symbols as usize] = row;
                    }
                }
            }
            table[NO_GRAMS[stream] as usize] = 0;
        }
        let scanner = Scanner::default();
        Self { scanner, rows }
    }

    #[inline(always)]
    pub fn rows(&self, grams: Grams) -> Rows {
        std::array::from_fn(|stream| self.rows[stream * GRAMS + grams[stream] as usize % GRAMS])
    }

    /// The feature step: the rows for each token of a normalised `text`, in place of `output`.
    pub fn features(&self, text: &[u8], output: &mut Vec<Rows>) {
        output.clear();
        self.scanner
            .scan(text, |grams| output.push(self.rows(grams)));
    }
}

/// An array on the heap that never passes through the stack.
fn zeroed<T: Copy + Default, const LENGTH: usize>() -> Box<[T; LENGTH]> {
    let Ok(array) = vec![T::default(); LENGTH].try_into() else {
        unreachable!("the vector has the array's length")
    };
    array
}
