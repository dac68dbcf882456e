//! A growing list of hashes.

use crate::rows::{Role, Rows};
use crate::run::Run;
use crate::search::Search;
use crate::sieve::Sieve;
use crate::{Hash, Match};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Each run is over this many times as long as the next. So runs are few, and a hash is sorted
/// again only a logarithmic number of times as the list grows.
const RUN_RATIO: usize = 8;

#[derive(Default)]
pub struct Index {
    rows: Rows,
    /// Cover the rows in order, but for those added since the last search.
    runs: Vec<Run>,
    /// The positions of the entries, for exact look-ups.
    entries: HashTable<u32>,
    hasher: DefaultHashBuilder,
    sieve: Sieve,
}

impl Index {
    /// An empty index that takes `hashes` hashes before its look-up table has to grow.
    pub fn with_capacity(hashes: usize) -> Self {
        Self {
            entries: HashTable::with_capacity(hashes),
            ..Self::default()
        }
    }

    /// Gives each hash the next position, even if an equal hash already has one.
    pub fn append(&mut self, hashes: &[Hash], role: Role) {
        for hash in hashes {
            let position = self.rows.len();
            self.rows.push(hash, role);
            if role == Role::Entry {
                let key = |&position: &u32| self.hasher.hash_one(self.rows.hash(position));
                self.entries.insert_unique(key(&position), position, key);
            }
        }
    }

    /// Takes the hash at `position` out of all later answers. Other hashes keep their positions.
    pub fn remove(&mut self, position: u32) {
        if position >= self.rows.len() {
            return;
        }
        let key = self.hasher.hash_one(self.rows.hash(position));
        if let Ok(entry) = self.entries.find_entry(key, |&other| other == position) {
            entry.remove();
        }
        self.rows.roles[position as usize] = Role::Removed;
    }

    /// The position of an entry equal to `hash`.
    pub fn find(&self, hash: &Hash) -> Option<u32> {
        let is_equal = |&position: &u32| self.rows.hash(position) == hash;
        let key = self.hasher.hash_one(hash);
        self.entries.find(key, is_equal).copied()
    }

    /// The nearest hash whose squared distance is at most `limit`, and whose role is at most
    /// `up_to`. If several tie, the earliest added.
    pub fn nearest(&mut self, query: &Hash, limit: u32, up_to: Role) -> Option<Match> {
        self.sort_new_rows();
        let mut search = Search::new(&self.rows, query, limit, up_to);
        for run in &self.runs {
            search.scan(run, &mut self.sieve);
        }
        search.best
    }

    fn sort_new_rows(&mut self) {
        let sorted = self.runs.last().map_or(0, |run| run.span.end);
        let mut span = sorted..self.rows.len();
        if span.is_empty() {
            return;
        }
        while let Some(short) = self
            .runs
            .pop_if(|run| run.span.len() <= span.len() * RUN_RATIO)
        {
            span.start = short.span.start;
        }
        self.runs.push(Run::new(&self.rows, span));
    }
}
