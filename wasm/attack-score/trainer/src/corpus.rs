//! Real harmless values, read from the owner's files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::split::Part;
use crate::{Result, about};

pub struct Source {
    pub name: String,
    pub values: Vec<String>,
    /// Each value was a whole file, such as a post or an e-mail.
    pub has_documents: bool,
}

pub struct Corpus {
    pub sources: Vec<Source>,
}

impl Corpus {
    /// `lists` are files with a value a line, and `documents` folders with a value a file.
    pub fn read(lists: &[PathBuf], documents: &[PathBuf]) -> Result<Self> {
        let mut seen = HashSet::new();
        let mut sources = Vec::new();
        let mut add = |path: &Path, mut values: Vec<String>, has_documents| {
            values.retain(|value| seen.insert(value.clone()));
            let name = path.file_stem().unwrap_or_default().display().to_string();
            sources.push(Source {
                name,
                values,
                has_documents,
            });
        };
        for path in lists {
            let is_list = |file: &PathBuf| {
                file == path
                    || file
                        .extension()
                        .is_some_and(|end| end.eq_ignore_ascii_case("txt"))
            };
            for file in files(path)?.into_iter().filter(is_list) {
                add(
                    &file,
                    lines(&read(&file)?).map(String::from).collect(),
                    false,
                );
            }
        }
        for folder in documents {
            let texts = files(folder)?.into_iter().map(|file| read(&file));
            add(folder, texts.collect::<Result<_>>()?, true);
        }
        if seen.is_empty() {
            return Err("Found no harmless values: give text files with one value a line.".into());
        }
        Ok(Self { sources })
    }

    /// The sources that have values in the wanted parts, with just those values.
    pub fn parts(&self, wanted: impl Fn(Part) -> bool) -> Vec<Source> {
        let sources = self.sources.iter().map(|source| Source {
            name: source.name.clone(),
            has_documents: source.has_documents,
            values: source
                .values
                .iter()
                .filter(|v| wanted(Part::of_value(v)))
                .cloned()
                .collect(),
        });
        sources.filter(|source| !source.values.is_empty()).collect()
    }
}

fn read(file: &Path) -> Result<String> {
    Ok(fs::read_to_string(file).map_err(|error| about(file, error))?)
}

/// The files directly in a folder, or the one file that `path` is.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| about(path, error))?;
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines.map(str::trim).filter(|line| !line.is_empty())
}

#[test]
fn reads_lines_as_editors_save_them() {
    let read: Vec<&str> = lines("\u{feff}one\r\n\r\n two \rthree\n").collect();
    assert_eq!(read, ["one", "two", "three"]);
}
