//! Real harmless values, read from the owner's files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::split::Part;
use crate::{Result, about};

pub struct Source {
    pub name: String,
    pub values: Vec<String>,
}

pub struct Corpus {
    pub sources: Vec<Source>,
}

impl Corpus {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut seen = HashSet::new();
        let mut sources = Vec::new();
        for path in paths {
            for file in files(path).map_err(|error| about(path, error))? {
                let text = fs::read_to_string(&file).map_err(|error| about(&file, error))?;
                let values = lines(&text).filter(|line| seen.insert(line.to_string()));
                sources.push(Source {
                    name: file.file_stem().unwrap_or_default().display().to_string(),
                    values: values.map(String::from).collect(),
                });
            }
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

fn files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("txt"))
    });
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
