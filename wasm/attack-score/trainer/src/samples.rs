//! Draws labelled samples from some parts of the templates and of the real harmless values.

use fastrand::Rng;
use selvedge_attack_score::lexicon;
use selvedge_attack_score::network::KINDS;

use crate::Result;
use crate::corpus::{Corpus, Source};
use crate::grammar::{Builtins, Family, Grammar, pick};
use crate::mutate;
use crate::split::Part;

pub const KIND_NAMES: [&str; KINDS] = ["sqli", "xss", "rce"];

const GRAMMARS: [&str; 7] = [
    include_str!("../grammars/common.txt"),
    include_str!("../grammars/sqli.txt"),
    include_str!("../grammars/xss.txt"),
    include_str!("../grammars/rce.txt"),
    include_str!("../grammars/harmless-prose.txt"),
    include_str!("../grammars/harmless-code.txt"),
    include_str!("../grammars/harmless-data.txt"),
];

const TEST_PART: &str = include_str!("../grammars/test-part.txt");

pub struct Sample {
    pub text: String,
    /// An index into [`KIND_NAMES`]; `None` if harmless.
    pub kind: Option<usize>,
}

pub struct Sampler {
    grammar: Grammar,
    pub attacks: [Vec<Family>; KINDS],
    pub harmless: Vec<Family>,
    pub sources: Vec<Source>,
    /// The real values that read as sentences, and their words.
    prose: Vec<String>,
    words: Vec<String>,
    /// The classes of the lexicon, each with its words.
    classes: Vec<(&'static str, Vec<&'static str>)>,
}

impl Sampler {
    pub fn new(corpus: &Corpus, wanted: impl Fn(Part) -> bool) -> Result<Self> {
        let (grammar, families) = Grammar::parse(&GRAMMARS)?;
        let (_, test_families) = Grammar::parse(&[TEST_PART])?;
        let families = (families.into_iter())
            .filter(|family| wanted(Part::of_template(family.source)))
            .chain(test_families.into_iter().filter(|_| wanted(Part::Test)));
        let (mut attacks, mut harmless) = (<[Vec<Family>; KINDS]>::default(), Vec::new());
        for family in families {
            match KIND_NAMES.iter().position(|&name| name == family.label) {
                Some(kind) => attacks[kind].push(family),
                None => harmless.push(family),
            }
        }

        let sources = corpus.parts(wanted);
        let lists = sources.iter().filter(|source| !source.has_documents);
        let values = lists.flat_map(|source| &source.values);
        let mut prose: Vec<String> = values.filter(|v| is_sentence(v)).cloned().collect();
        // An owner's traffic may have no sentences in it.
        prose.push("Thank you for the quick reply.".into());
        let words = prose
            .iter()
            .flat_map(|line| line.split(|c: char| !c.is_alphabetic()));
        let mut words: Vec<String> = words
            .filter(|w| w.len() > 2)
            .map(str::to_lowercase)
            .collect();
        words.retain(|word| word.is_ascii());
        words.sort_unstable();
        words.dedup();
        Ok(Self {
            grammar,
            attacks,
            harmless,
            sources,
            prose,
            words,
            classes: classes(),
        })
    }

    /// One training sample.
    pub fn draw(&self, random: &mut Rng) -> Sample {
        let (text, kind) = match random.u8(..100) {
            0..33 => {
                let kind = *pick(&[0, 0, 1, 1, 2, 2, 2], random);
                let attack = self.attack(pick(&self.attacks[kind], random), random);
                (self.bury(attack, random), Some(kind))
            }
            33..50 if !self.sources.is_empty() => {
                (self.dress(self.real(random).into(), " ", random), None)
            }
            50..65 => (self.collage(random), None),
            65..69 => (self.dress(stutter(random), " ", random), None),
            69..73 => {
                let text = self.hard_case(pick(&self.harmless, random), random);
                (format!("{} {text}", self.filler(random)), None)
            }
            _ => (self.hard_case(pick(&self.harmless, random), random), None),
        };
        Sample { text, kind }
    }

    pub fn attack(&self, family: &Family, random: &mut Rng) -> String {
        let text = self.expand(family, random);
        match family.label {
            "sqli" => self.dress(mutate::respace_sql(&text, random), " ", random),
            // Padding must not become the command's arguments.
            "rce" => self.dress(text, pick(&[" # ", "; ", " ", "\n"], random), random),
            _ => self.dress(text, pick(&[" ", ""], random), random),
        }
    }

    pub fn hard_case(&self, family: &Family, random: &mut Rng) -> String {
        self.dress(self.expand(family, random), " ", random)
    }

    /// A real value, or some lines of a long one.
    fn real(&self, random: &mut Rng) -> &str {
        excerpt(pick(&pick(&self.sources, random).values, random), random)
    }

    /// Sometimes puts markup, code or filler before an attack, so that such company acquits nothing.
    fn bury(&self, attack: String, random: &mut Rng) -> String {
        let before = match random.u8(..20) {
            0 if !self.sources.is_empty() => self.real(random).into(),
            1 => self.expand(pick(&self.harmless, random), random),
            2 | 3 => self.filler(random),
            _ => return attack,
        };
        format!("{before} {attack}")
    }

    /// One word or number over and over, as someone would pad an attack by hand.
    fn filler(&self, random: &mut Rng) -> String {
        let mut unit = String::new();
        self.grammar.expand_rule("filler", self, random, &mut unit);
        unit.repeat(random.u32(1..12) as usize).trim_end().into()
    }

    /// Scraps of several hard cases, run together: an unfamiliar sight must not be enough to convict.
    fn collage(&self, random: &mut Rng) -> String {
        let mut text = String::new();
        for _ in 0..random.u8(2..5) {
            let whole = self.expand(pick(&self.harmless, random), random);
            let start = random.u32(..=whole.len() as u32) as usize;
            text += piece(&whole, start, random.u32(3..30) as usize);
        }
        text
    }

    fn expand(&self, family: &Family, random: &mut Rng) -> String {
        let mut text = String::new();
        self.grammar
            .expand(&family.template, self, random, &mut text);
        text
    }

    /// Sometimes pads with real text, on either side, and sometimes encodes.
    fn dress(&self, mut text: String, joiner: &str, random: &mut Rng) -> String {
        if random.u8(..5) == 0 {
            text = self.padding(random) + &text;
        }
        if random.u8(..5) == 0 {
            text = text + joiner + self.padding(random).trim_end();
        }
        mutate::encode(text, random)
    }

    fn padding(&self, random: &mut Rng) -> String {
        if random.u8(..5) == 0 {
            return stutter(random) + pick(&[" ", ""], random);
        }
        let mut padding = String::new();
        self.grammar
            .expand_rule("padding", self, random, &mut padding);
        padding
    }
}

impl Builtins for Sampler {
    fn write(&self, name: &str, random: &mut Rng, output: &mut String) {
        match name {
            "prose" => output.push_str(pick(&self.prose, random)),
            "phrase" => {
                let words: Vec<&str> = pick(&self.prose, random).split(' ').collect();
                let start = random.u32(..words.len() as u32) as usize;
                let end = words.len().min(start + random.u32(1..6) as usize);
                output.push_str(&words[start..end].join(" "));
            }
            "word" => output.push_str(pick(&self.words, random)),
            "letter" => output.push(random.lowercase()),
            "hex" => output.extend((0..random.u8(2..17) * 2).map(|_| random.digit(16))),
            "token" => output.extend((0..random.u8(3..30)).map(|_| random.alphanumeric())),
            "noise" => output.extend((0..random.u8(6..20)).map(|_| random.char('!'..='~'))),
            "bytes64" => {
                let bytes: Vec<u8> = (0..random.u8(8..70)).map(|_| random.u8(..)).collect();
                output.push_str(&mutate::base64(&bytes));
            }
            "base64url" => output.extend((0..random.u8(10..65)).map(|_| match random.u8(..32) {
                0 => *pick(&['-', '_'], random),
                _ => random.alphanumeric(),
            })),
            _ => match name.split_once(':') {
                Some(("any", "")) => output.push_str(pick(&pick(&self.classes, random).1, random)),
                Some(("any", class)) => {
                    let found = self.classes.iter().find(|(name, _)| *name == class);
                    let (_, words) = found.unwrap_or_else(|| panic!("no class is named {class}"));
                    output.push_str(pick(words, random));
                }
                Some(("base64", rule)) => {
                    let mut text = String::new();
                    self.grammar.expand_rule(rule, self, random, &mut text);
                    output.push_str(&mutate::base64(text.as_bytes()));
                }
                _ => panic!("no grammar defines ‹{name}›"),
            },
        }
    }
}

/// A few characters over and over, as in `?!?!?!` or a row of pixels. A window adds up its
/// 3-grams, so without this a faint cue convicts once it is repeated.
fn stutter(random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.u8(1..3) {
        let unit: String = (0..random.u8(1..5))
            .map(|_| char::from(random.u8(b' '..=b'~')))
            .collect();
        text += &unit.repeat(random.u32(3..20) as usize);
    }
    text
}

fn classes() -> Vec<(&'static str, Vec<&'static str>)> {
    let entries: Vec<_> = lexicon::entries().collect();
    let classes = entries.chunk_by(|a, b| a.1 == b.1);
    classes
        .map(|class| (class[0].1, class.iter().map(|entry| entry.0).collect()))
        .collect()
}

fn is_sentence(value: &str) -> bool {
    value.len() < 120 && value.contains(' ') && value.ends_with(['.', '?', '!'])
}

/// A piece of a long value, so that long values cost no more to learn from than short ones.
fn excerpt<'a>(value: &'a str, random: &mut Rng) -> &'a str {
    const LONGEST: usize = 200;
    let start = random.u32(..=value.len().saturating_sub(LONGEST) as u32) as usize;
    let piece = piece(value, start, LONGEST);
    // What is cut from the middle of a tag looks like a way out of one.
    match piece.find(['<', '\n']) {
        Some(boundary) if start > 0 => &piece[boundary..],
        _ => piece,
    }
}

fn piece(text: &str, start: usize, bytes: usize) -> &str {
    &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + bytes)]
}
