//! A growing list of hashes, and the search over it.

use crate::plan::{self, Candidate, Plan};
use crate::segment::{ROWS, Segment};
use crate::sieve::Sieve;
use crate::{Hash, Match, distance};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Hashes sampled to learn which values are common. The sample affects speed, never answers.
const SAMPLE: usize = 2048;

#[derive(Default)]
pub struct Index {
    segments: Vec<Segment>,
    /// The positions of the hashes that are not removed, for exact look-ups.
    positions: HashTable<u32>,
    hasher: DefaultHashBuilder,
    len: u32,
    /// Made from a sample of the hashes, when first needed after a change.
    ranking: Option<Vec<Candidate>>,
}

impl Index {
    /// An empty index that takes `hashes` hashes before its look-up table has to grow.
    pub fn with_capacity(hashes: usize) -> Self {
        Self {
            positions: HashTable::with_capacity(hashes),
            ..Self::default()
        }
    }

    /// Gives each hash the next position, even if an equal hash already has one.
    pub fn append(&mut self, mut hashes: &[Hash]) {
        while !hashes.is_empty() {
            let (segment, row) = locate(self.len);
            if row == 0 {
                self.segments.push(Segment::new());
            }
            let (fitting, rest) = hashes.split_at(hashes.len().min(ROWS - row));
            self.segments[segment].extend(fitting);
            let key = |&position: &u32| self.hasher.hash_one(stored(&self.segments, position));
            for _ in fitting {
                self.positions.insert_unique(key(&self.len), self.len, key);
                self.len += 1;
            }
            hashes = rest;
        }
        self.ranking = None;
    }

    /// Takes the hash at `position` out of all later answers. Other hashes keep their positions.
    pub fn remove(&mut self, position: u32) {
        if position >= self.len {
            return;
        }
        let key = self.hasher.hash_one(stored(&self.segments, position));
        if let Ok(entry) = self.positions.find_entry(key, |&other| other == position) {
            entry.remove();
        }
        let (segment, row) = locate(position);
        self.segments[segment].vacate(row);
    }

    /// The position of a hash equal to `hash`.
    pub fn find(&self, hash: &Hash) -> Option<u32> {
        let is_equal = |&position: &u32| stored(&self.segments, position) == hash;
        let key = self.hasher.hash_one(hash);
        self.positions.find(key, is_equal).copied()
    }

    /// For each query, the nearest hash whose squared distance is at most `limit`; the earliest
    /// added, if several tie.
    pub fn nearest(&mut self, queries: &[Hash], limit: u32) -> Vec<Option<Match>> {
        let ranking = &*self.ranking.get_or_insert_with(|| {
            let sample = (0..self.len).step_by(self.len as usize / SAMPLE + 1);
            plan::rank(sample.map(|position| stored(&self.segments, position)))
        });
        let start = |query| Search::new(query, limit, ranking);
        let mut searches: Vec<_> = queries.iter().map(start).collect();
        let mut sieve = Sieve::new();
        // Segments outside, queries inside: a batch reads each plane from memory once.
        for (first, segment) in (0..).step_by(ROWS).zip(&self.segments) {
            for search in &mut searches {
                search.scan(segment, first, &mut sieve);
            }
        }
        searches.into_iter().map(|search| search.best).collect()
    }
}

fn locate(position: u32) -> (usize, usize) {
    (position as usize / ROWS, position as usize % ROWS)
}

fn stored(segments: &[Segment], position: u32) -> &Hash {
    let (segment, row) = locate(position);
    &segments[segment].rows[row]
}

/// One query's progress through the segments.
struct Search<'a> {
    query: &'a Hash,
    ranking: &'a [Candidate],
    plan: Plan<'a>,
    /// The largest squared distance that would still improve on `best`; none after an exact hit.
    limit: Option<u32>,
    best: Option<Match>,
}

impl<'a> Search<'a> {
    fn new(query: &'a Hash, limit: u32, ranking: &'a [Candidate]) -> Self {
        Self {
            query,
            ranking,
            plan: Plan::new(query, limit, ranking),
            limit: Some(limit),
            best: None,
        }
    }

    // Engines optimise a hot function at its next call, so the hot part must be one.
    #[inline(never)]
    fn scan(&mut self, segment: &Segment, first: u32, sieve: &mut Sieve) {
        let Some(planned) = self.limit else { return };
        let mut limit = planned;
        for row in sieve.sift(segment, &mut self.plan) {
            if let Some(squared_distance) = distance::within(&segment.rows[row], self.query, limit)
            {
                self.best = Some(Match {
                    position: first + row as u32,
                    squared_distance,
                });
                self.limit = squared_distance.checked_sub(1);
                let Some(nearer) = self.limit else { return };
                limit = nearer;
            }
        }
        if limit < planned {
            self.plan = Plan::new(self.query, limit, self.ranking);
        }
    }
}
