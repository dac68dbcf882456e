//! Trains and evaluates the attack model. The same inputs and seed give the same weights.

mod blur;
mod corpus;
mod documents;
mod evaluate;
mod grammar;
mod learner;
mod mutate;
mod samples;
mod split;
mod terms;
mod train;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use selvedge_attack_score::scorer::Scorer;

use crate::corpus::Corpus;
use crate::evaluate::Report;
use crate::samples::Sampler;
use crate::split::{FOLDS, Part};

const USAGE: &str = "\
Usage: selvedge-attack-trainer train|validate|test --harmless PATH... [options]

  train            Learn from everything, and write the weights.
  validate         Measure each of four folds with a model that learned from the other three.
  test             Measure the test part with a model that learned from the rest. Not for tuning.

  --harmless PATH  A UTF-8 file with one harmless value a line, or a folder of such .txt files.
                   Give it as often as you like.
  --documents DIR  A folder in which each file is one harmless value: a post, an e-mail, a style
                   sheet. Give it as often as you like.
  --seed N         The random seed [default: 1]
  --samples N      How many samples to learn from [default: 3000000]
  --weights FILE   train: where to write [default: the crate's model/weights.bin]
  --mistakes       validate, test: also print values that were misjudged
  --json           validate, test: print the figures as JSON";

const DEFAULT_WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../model/weights.bin");

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run(pico_args::Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: pico_args::Arguments) -> Result<()> {
    if args.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let command = args.subcommand()?;
    let harmless: Vec<PathBuf> = args.values_from_str("--harmless")?;
    let documents: Vec<PathBuf> = args.values_from_str("--documents")?;
    let weights: PathBuf = args
        .opt_value_from_str("--weights")?
        .unwrap_or(DEFAULT_WEIGHTS.into());
    let seed = args.opt_value_from_str("--seed")?.unwrap_or(1);
    let samples = args.opt_value_from_str("--samples")?.unwrap_or(3_000_000);
    let (mistakes, json) = (args.contains("--mistakes"), args.contains("--json"));
    if let Some(unknown) = args.finish().first() {
        return Err(format!("Unknown argument {}.\n\n{USAGE}", unknown.display()).into());
    }
    let held_out = match command.as_deref() {
        _ if harmless.is_empty() => return Err(USAGE.into()),
        Some("train") => Vec::new(),
        Some("validate") => (0..FOLDS).map(Part::Fold).collect(),
        Some("test") => vec![Part::Test],
        _ => return Err(USAGE.into()),
    };

    let corpus = Corpus::read(&harmless, &documents)?;
    if held_out.is_empty() {
        let model = train::train(&Sampler::new(&corpus, |_| true)?, samples, seed);
        std::fs::write(&weights, model.to_bytes()).map_err(|error| about(&weights, error))?;
        eprintln!("Wrote {} rows to {}.", model.terms.len(), weights.display());
        return Ok(());
    }

    let mut report = Report::default();
    for part in held_out {
        let seen = Sampler::new(&corpus, |other| other != part && other != Part::Test)?;
        let mut scorer = Scorer::new(train::train(&seen, samples, seed));
        report.add(&mut scorer, &Sampler::new(&corpus, |other| other == part)?);
    }
    if mistakes {
        report
            .mistakes
            .iter()
            .for_each(|mistake| eprintln!("{mistake}"));
    }
    println!("{}", if json { report.json() } else { report.table() });
    Ok(())
}

fn about(path: &Path, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", path.display())
}
