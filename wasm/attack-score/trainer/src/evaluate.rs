//! Measures the quantised model, and libinjection on the same values, on what it has not seen.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use selvedge_attack_score::network::KINDS;
use selvedge_attack_score::normalise::Normaliser;
use selvedge_attack_score::scorer::Scorer;

use crate::grammar::Family;
use crate::samples::{KIND_NAMES, Sampler};

/// Cloudflare's class `attack`.
const THRESHOLD: u8 = 20;
const DRAWS_PER_FAMILY: usize = 300;
const MISTAKES_SHOWN_PER_FAMILY: usize = 4;
const LONGEST_MISTAKE_SHOWN: usize = 100;

/// Families weigh the same however many different values they have; real values weigh one each.
#[derive(Default)]
struct Row {
    groups: usize,
    values: usize,
    weight: f64,
    flagged: f64,
    libinjection: f64,
    /// Groups of which nine values in ten were judged rightly.
    mostly_right: usize,
}

#[derive(Default)]
pub struct Report {
    real: Row,
    /// By the name of their folder.
    documents: BTreeMap<String, Row>,
    generated: Row,
    attacks: [Row; KINDS],
    pub mistakes: Vec<String>,
}

impl Report {
    /// Measures `scorer` on the families and values of `sampler`.
    pub fn add(&mut self, scorer: &mut Scorer, sampler: &Sampler) {
        for source in &sampler.sources {
            let group = Group {
                name: &source.name,
                values: &source.values,
                is_attack: false,
            };
            let weight = source.values.len() as f64;
            let row = match source.has_documents {
                true => self.documents.entry(source.name.clone()).or_default(),
                false => &mut self.real,
            };
            group.judge(scorer, weight, row, &mut self.mistakes);
        }
        let attacks = self.attacks.iter_mut().zip(&sampler.attacks);
        for (row, families) in attacks.chain([(&mut self.generated, &sampler.harmless)]) {
            for family in families {
                let is_attack = KIND_NAMES.contains(&family.label);
                let group = Group {
                    name: family.source,
                    values: &draw(sampler, family, is_attack),
                    is_attack,
                };
                group.judge(scorer, 1.0, row, &mut self.mistakes);
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = (&str, &Row)> {
        let harmless = [("real", &self.real), ("generated", &self.generated)];
        harmless
            .into_iter()
            .chain(
                self.documents
                    .iter()
                    .map(|(name, row)| (name.as_str(), row)),
            )
            .chain(KIND_NAMES.into_iter().zip(&self.attacks))
    }
}

/// Values that are still different once normalised.
fn draw(sampler: &Sampler, family: &Family, is_attack: bool) -> Vec<String> {
    let sample = if is_attack {
        Sampler::attack
    } else {
        Sampler::hard_case
    };
    let mut random = Rng::with_seed(family.source.bytes().map(u64::from).sum());
    let (mut normaliser, mut seen) = (Normaliser::<false>::default(), HashSet::new());
    let values = (0..DRAWS_PER_FAMILY).map(|_| sample(sampler, family, &mut random));
    values
        .filter(|v| seen.insert(normaliser.normalise(v.as_bytes()).bytes().to_vec()))
        .collect()
}

struct Group<'a> {
    name: &'a str,
    values: &'a [String],
    is_attack: bool,
}

impl Group<'_> {
    fn judge(&self, scorer: &mut Scorer, weight: f64, row: &mut Row, mistakes: &mut Vec<String>) {
        let each = weight / self.values.len() as f64;
        let mut wrong = Vec::new();
        for value in self.values {
            let score = scorer
                .score(value.as_bytes())
                .into_iter()
                .min()
                .unwrap_or(u8::MAX);
            row.flagged += each * f64::from(score <= THRESHOLD);
            row.libinjection += each * f64::from(libinjection_flags(value));
            if (score <= THRESHOLD) != self.is_attack {
                let is_long = !self.is_attack && value.len() > LONGEST_MISTAKE_SHOWN;
                let bytes = value.as_bytes();
                let shown = if is_long {
                    &bytes[scorer.explain(bytes)]
                } else {
                    bytes
                };
                wrong.push(format!("  {score:>2} {:?}", String::from_utf8_lossy(shown)));
            }
        }
        row.groups += 1;
        row.values += self.values.len();
        row.weight += weight;
        row.mostly_right += usize::from(wrong.len() * 10 <= self.values.len());
        if !wrong.is_empty() {
            mistakes.push(format!(
                "{}/{} wrong: {}",
                wrong.len(),
                self.values.len(),
                self.name
            ));
            mistakes.extend(wrong.into_iter().take(MISTAKES_SHOWN_PER_FAMILY));
        }
    }
}

/// libinjection expects its caller to decode, so it also gets the value as the model sees it.
fn libinjection_flags(value: &str) -> bool {
    let mut normaliser = Normaliser::<false>::default();
    let layers = normaliser
        .normalise(value.as_bytes())
        .bytes()
        .split(|&byte| byte == 0);
    layers.chain([value.as_bytes()]).any(|text| {
        libinjectionrs::detect_sqli(text).is_injection()
            || libinjectionrs::detect_xss(text).is_injection()
    })
}

impl Row {
    fn percent(&self, amount: f64) -> f64 {
        100.0 * amount / self.weight.max(1.0)
    }
}

impl Report {
    pub fn table(&self) -> String {
        let heading = "            groups  90% right   values    flagged  by libinjection";
        let rows = self.rows().map(|(name, row)| {
            let Row {
                groups,
                mostly_right,
                values,
                ..
            } = row;
            let (ours, theirs) = (row.percent(row.flagged), row.percent(row.libinjection));
            format!(
                "\n{name:<10}{groups:>8}{mostly_right:>11}{values:>9}{ours:>10.3}%{theirs:>16.3}%"
            )
        });
        heading.to_string() + &rows.collect::<String>()
    }

    pub fn json(&self) -> String {
        let rows = self.rows().map(|(name, row)| {
            let Row { groups, mostly_right, values, .. } = row;
            let (ours, theirs) = (row.percent(row.flagged), row.percent(row.libinjection));
            format!(
                r#""{name}":{{"groups":{groups},"mostlyRight":{mostly_right},"values":{values},"flagged":{ours},"libinjection":{theirs}}}"#
            )
        });
        format!("{{{}}}", rows.collect::<Vec<_>>().join(","))
    }
}
