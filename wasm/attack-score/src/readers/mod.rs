//! Small automata that follow a text as SQL, HTML, a shell, a script and a file system would read it.
//!
//! A reader judges nothing. Its state is a feature, which says what a 3-gram cannot: that five
//! tokens after a quote are still valid SQL, or that a quote closes an attribute that was never
//! opened. Each is written as a plain function and run as a table. All of them fall back to a
//! resting state on prose, so what stands far before an attack does not change how it is read.

mod code;
mod html;
mod path;
mod shell;
mod sql;

use std::sync::LazyLock;

use self::{code::Code, html::Html, path::Path, shell::Shell, sql::Sql};
use crate::alphabet::{ALPHABET, END, FOREIGN, SYMBOLS};
use crate::lexicon::{self, Class, OTHER_WORD};
use crate::tokens::Gap;

pub const READERS: usize = 5;
const GAPS: [Gap; 3] = [Gap::None, Gap::Space, Gap::Line];

/// A token, as a reader sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word(Class),
    Number,
    Mark(u8),
    Foreign,
}

/// The default is the state at the start of a value.
pub trait Reader: Copy + Default + PartialEq {
    fn next(self, gap: Gap, kind: Kind) -> Self;
}

/// The next state for each state, gap and symbol. A fourth gap, unused, makes an index two shifts.
type Table = [[[u8; SYMBOLS]; 4]; SYMBOLS];

pub struct Readers {
    tables: Box<[Table; READERS]>,
}

impl Readers {
    pub fn shared() -> &'static Self {
        static TABLES: LazyLock<Readers> = LazyLock::new(|| Readers {
            tables: Box::new([
                compile::<Sql>().0,
                compile::<Html>().0,
                compile::<Shell>().0,
                compile::<Code>().0,
                compile::<Path>().0,
            ]),
        });
        &TABLES
    }

    #[inline(always)]
    pub fn next(&self, reader: usize, state: u8, gap: Gap, symbol: u8) -> u8 {
        self.tables[reader][usize::from(state) % SYMBOLS][gap as usize]
            [usize::from(symbol) % SYMBOLS]
    }

    pub fn bytes(&self) -> &[u8] {
        self.tables.as_flattened().as_flattened().as_flattened()
    }
}

/// What each symbol stands for. The end of a layer has no kind: it starts every reader again.
fn kinds() -> [Option<Kind>; SYMBOLS] {
    let mut kinds = std::array::from_fn(|symbol| match *ALPHABET.get(symbol)? {
        END => None,
        FOREIGN => Some(Kind::Foreign),
        b'0' => Some(Kind::Number),
        mark => Some(Kind::Mark(mark)),
    });
    kinds[usize::from(OTHER_WORD)] = Some(Kind::Word(Class::Other));
    for (class, symbol) in lexicon::classes() {
        kinds[usize::from(symbol)] = Some(Kind::Word(class));
    }
    kinds
}

/// Numbers the states in the order that they can be reached.
fn compile<State: Reader>() -> (Table, Vec<State>) {
    let (kinds, mut table) = (kinds(), [[[0; SYMBOLS]; 4]; SYMBOLS]);
    let mut states = vec![State::default()];
    for (index, rows) in table.iter_mut().enumerate() {
        let Some(&state) = states.get(index) else {
            break;
        };
        for (row, gap) in rows.iter_mut().zip(GAPS) {
            for (entry, kind) in row.iter_mut().zip(kinds) {
                let next = kind.map_or_else(State::default, |kind| state.next(gap, kind));
                *entry = states
                    .iter()
                    .position(|&known| known == next)
                    .unwrap_or_else(|| {
                        states.push(next);
                        states.len() - 1
                    }) as u8;
            }
        }
    }
    assert!(states.len() <= SYMBOLS, "a reader has too many states");
    (table, states)
}

/// The plain twin of the tables: each reader's state before the first token and after every one.
#[cfg(any(test, feature = "lab"))]
pub fn plain_states(tokens: &[crate::tokens::Token]) -> [Vec<u8>; READERS] {
    fn follow<State: Reader>(known: &[State], tokens: &[crate::tokens::Token]) -> Vec<u8> {
        let (kinds, mut state, mut numbers) = (kinds(), State::default(), vec![0]);
        for token in tokens {
            let kind = kinds[usize::from(token.symbol)];
            state = kind.map_or_else(State::default, |kind| state.next(token.gap, kind));
            numbers.extend(
                known
                    .iter()
                    .position(|&each| each == state)
                    .map(|at| at as u8),
            );
        }
        numbers
    }
    macro_rules! follow {
        ($State:ty) => {{
            static KNOWN: LazyLock<Vec<$State>> = LazyLock::new(|| compile().1);
            follow(&KNOWN, tokens)
        }};
    }
    [
        follow!(Sql),
        follow!(Html),
        follow!(Shell),
        follow!(Code),
        follow!(Path),
    ]
}

#[cfg(test)]
mod tests;
