//! The classes of the words in `model/lexicon.txt`.

use crate::alphabet::{SYMBOLS, symbol};

const SOURCE: &str = include_str!("../model/lexicon.txt");

/// The token of a word that is in no class. Classes take the symbols after it, which in the other
/// streams are letters.
pub const OTHER_WORD: u8 = symbol(b'a');
/// The token stream skips blanks, which frees their symbols too.
const SPARE_SYMBOLS: [u8; 2] = [symbol(b' '), symbol(b'\n')];

/// The last class takes the last of them.
pub const ENGLISH_WORD: u8 = SPARE_SYMBOLS[1];

const SLOT_BITS: u32 = 12;
const SLOTS: usize = 1 << SLOT_BITS;
const GOLDEN_RATIO: u32 = 0x9e37_79b1;
const MAX_EVICTIONS: usize = 100;

/// Each word with the name of its class.
pub fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut class = "";
    let lines = SOURCE.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(move |line| {
        let is_heading = line.starts_with(|c: char| !c.is_whitespace());
        if is_heading {
            class = line;
        }
        let words = line.split_whitespace().filter(move |_| !is_heading);
        words.map(move |word| (word, class))
    })
}

/// The headings of the lexicon, in its order.
macro_rules! classes {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Class { Other, $($name),* }
        const CLASSES: &[Class] = &[$(Class::$name),*];
    };
}
classes! {
    SqlSelect SqlUnion SqlLogic SqlComparison SqlSource SqlClause SqlStatement SqlFunction
    SqlDelay SqlProbe Literal ShellCommand ShellWord ShellTool ShellInterpreter SystemDirectory
    SystemFile CodeExecution CodeGadget CodeLibrary HtmlScript HtmlActive HtmlPassive HtmlHandler
    HtmlAttribute ScriptScheme ScriptSink ScriptGlobal English
}

/// Each class with its symbol.
pub fn classes() -> impl Iterator<Item = (Class, u8)> {
    let symbols = (OTHER_WORD + 1..SYMBOLS as u8).chain(SPARE_SYMBOLS);
    CLASSES.iter().copied().zip(symbols)
}

/// Each word with the symbol of its class.
pub fn words() -> impl Iterator<Item = (&'static str, u8)> {
    let mut classes = classes();
    let (mut last_heading, mut symbol) = ("", OTHER_WORD);
    entries().map(move |(word, heading)| {
        if heading != last_heading {
            last_heading = heading;
            (_, symbol) = classes.next().expect("the lexicon has too many classes");
        }
        (word, symbol)
    })
}

/// A cuckoo table: a word is in one of two slots, so a look-up needs no branch.
pub struct Lexicon {
    /// A word's hash XOR its class offset: XOR with the same hash leaves a number below 64.
    halves: Box<[[u32; SLOTS]; 2]>,
}

impl Default for Lexicon {
    fn default() -> Self {
        let mut lexicon = Self {
            halves: Box::new([[0; SLOTS]; 2]),
        };
        for (word, class) in words() {
            lexicon.insert(hash(word) ^ u32::from(class ^ OTHER_WORD));
        }
        lexicon
    }
}

impl Lexicon {
    /// What to XOR into [`OTHER_WORD`] to get the class of the word with this hash: 0 if it has none.
    #[inline(always)]
    pub fn class_offset(&self, hash: u32) -> u32 {
        let [first, second] = [0, 1].map(|half| self.halves[half][slot(hash, half)] ^ hash);
        let offset = first.min(second);
        std::hint::select_unpredictable(offset < SYMBOLS as u32, offset, 0)
    }

    fn insert(&mut self, mut entry: u32) {
        for half in [0, 1].into_iter().cycle().take(MAX_EVICTIONS) {
            entry = std::mem::replace(&mut self.halves[half][slot(entry, half)], entry);
            if entry == 0 {
                return;
            }
        }
        panic!("the lexicon is too large for its table");
    }
}

/// Extends the hash of a word by one byte. A word starts at 0.
#[inline(always)]
pub fn hash_step(hash: u32, byte: u8) -> u32 {
    (hash ^ u32::from(byte)).wrapping_mul(GOLDEN_RATIO)
}

fn hash(word: &str) -> u32 {
    word.bytes().fold(0, hash_step)
}

/// Leaves out the low bits, so that an entry has the same slots as its hash.
fn slot(hash: u32, half: usize) -> usize {
    (hash >> (32 - SLOT_BITS * (half as u32 + 1))) as usize % SLOTS
}

#[test]
fn every_word_is_listed_once_and_found_in_its_class() {
    let lexicon = Lexicon::default();
    let mut seen = std::collections::HashSet::new();
    for (word, class) in words() {
        assert!(seen.insert(word), "{word} is listed twice");
        let found = OTHER_WORD ^ lexicon.class_offset(hash(word)) as u8;
        assert_eq!(found, class, "{word}");
    }
}

#[test]
fn the_classes_are_the_headings() {
    let mut headings: Vec<_> = entries().map(|(_, name)| name.replace('-', "")).collect();
    headings.dedup();
    let names = classes().map(|(class, _)| format!("{class:?}").to_lowercase());
    assert_eq!(classes().last(), Some((Class::English, ENGLISH_WORD)));
    assert_eq!(names.collect::<Vec<_>>(), headings);
}
