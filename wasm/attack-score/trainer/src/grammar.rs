//! Reads the files in `grammars/`.
//!
//! A heading starts at the margin and its entries are indented:
//!
//! - `rule NAME`: each entry is one way to write `‹NAME›`.
//! - `words NAME`: the same, with entries separated by spaces.
//! - `families LABEL`: each entry is a template, and all that it produces is one family.
//!
//! In an entry, `⟨a¦b¦⟩` is a choice, `⏎` a line break and `␣` a space. The marks are not ASCII
//! so that the samples need no escaping. `‹any:CLASS›` is a word of that class in the lexicon, `‹any:›`
//! a word of any class, and `‹base64:NAME›` a rule's output in base64.

use std::collections::HashMap;
use std::iter::Peekable;
use std::str::Chars;

use fastrand::Rng;

use crate::Result;

#[derive(Debug)]
enum Node {
    Text(String),
    Rule(String),
    Choice(Vec<Template>),
}

#[derive(Debug, Default)]
pub struct Template(Vec<Node>);

pub struct Family {
    pub label: &'static str,
    pub source: &'static str,
    pub template: Template,
}

#[derive(Default)]
pub struct Grammar {
    rules: HashMap<String, Vec<Template>>,
}

/// Writes the rules that no grammar file defines, such as `‹prose›`.
pub trait Builtins {
    fn write(&self, name: &str, random: &mut Rng, output: &mut String);
}

impl Grammar {
    pub fn parse(files: &[&'static str]) -> Result<(Self, Vec<Family>)> {
        let (mut grammar, mut families) = (Self::default(), Vec::new());
        let mut heading = ("", "");
        for line in files.iter().flat_map(|file| file.lines()) {
            let source = line.trim();
            if source.is_empty() || line.starts_with('#') {
                continue;
            }
            match heading {
                _ if !line.starts_with(' ') => heading = source.split_once(' ').unwrap_or_default(),
                ("rule", name) => grammar.add(name, source)?,
                ("words", name) => source.split(' ').try_for_each(|w| grammar.add(name, w))?,
                ("families", label) => families.push(Family {
                    label,
                    source,
                    template: template(source)?,
                }),
                _ => return Err(format!("No valid heading above: {source}").into()),
            }
        }
        Ok((grammar, families))
    }

    fn add(&mut self, name: &str, source: &str) -> Result<()> {
        self.rules
            .entry(name.into())
            .or_default()
            .push(template(source)?);
        Ok(())
    }

    pub fn expand(
        &self,
        template: &Template,
        builtins: &impl Builtins,
        random: &mut Rng,
        output: &mut String,
    ) {
        for node in &template.0 {
            match node {
                Node::Text(text) => output.push_str(text),
                Node::Rule(name) => self.expand_rule(name, builtins, random, output),
                Node::Choice(ways) => self.expand(pick(ways, random), builtins, random, output),
            }
        }
    }

    pub fn expand_rule(
        &self,
        name: &str,
        builtins: &impl Builtins,
        random: &mut Rng,
        output: &mut String,
    ) {
        match self.rules.get(name) {
            Some(ways) => self.expand(pick(ways, random), builtins, random, output),
            None => builtins.write(name, random, output),
        }
    }
}

/// Draws a `u32`, which gives the same sequence on every platform where a `usize` would not.
pub fn pick<'a, T>(items: &'a [T], random: &mut Rng) -> &'a T {
    &items[random.u32(..items.len() as u32) as usize]
}

fn template(source: &str) -> Result<Template> {
    let mut chars = source.chars().peekable();
    let parsed = sequence(&mut chars).filter(|_| chars.next().is_none());
    parsed.ok_or_else(|| format!("Unbalanced choice in: {source}").into())
}

fn sequence(chars: &mut Peekable<Chars>) -> Option<Template> {
    let mut nodes = Vec::new();
    while let Some(char) = chars.next_if(|char| !matches!(char, '¦' | '⟩')) {
        let literal = match char {
            '‹' => {
                nodes.push(Node::Rule(chars.take_while(|&char| char != '›').collect()));
                continue;
            }
            '⟨' => {
                let mut ways = vec![sequence(chars)?];
                while chars.next()? == '¦' {
                    ways.push(sequence(chars)?);
                }
                nodes.push(Node::Choice(ways));
                continue;
            }
            '⏎' => '\n',
            '␣' => ' ',
            other => other,
        };
        match nodes.last_mut() {
            Some(Node::Text(text)) => text.push(literal),
            _ => nodes.push(Node::Text(literal.into())),
        }
    }
    Some(Template(nodes))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    impl Builtins for () {
        fn write(&self, name: &str, _: &mut Rng, output: &mut String) {
            output.push_str(&name.to_uppercase());
        }
    }

    #[test]
    fn expands_rules_choices_and_builtins() {
        let file = "# note\nwords w\n  a b\nfamilies f\n  ‹w›⟨␣¦⟨⏎¦⟩⟩‹x›";
        let (grammar, families) = Grammar::parse(&[file]).unwrap();
        let mut random = Rng::with_seed(1);
        let seen: BTreeSet<String> = (0..200)
            .map(|_| {
                let mut text = String::new();
                grammar.expand(&families[0].template, &(), &mut random, &mut text);
                text
            })
            .collect();
        assert_eq!(
            Vec::from_iter(seen),
            ["a\nX", "a X", "aX", "b\nX", "b X", "bX"]
        );
    }

    #[test]
    fn refuses_an_unbalanced_choice() {
        assert!(template("⟨a¦b").is_err());
        assert!(template("a⟩").is_err());
    }
}
