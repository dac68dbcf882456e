//! The hashes themselves, in the order they were added.

use crate::Hash;
use std::ops::Range;

/// Hashes in a segment. All have one size, so the rows grow without moving, and the memory of a
/// dropped index is reused exactly.
const SEGMENT: usize = 32_768;

/// What a stored hash is for. A search names the last role that it accepts.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Role {
    Entry,
    /// The hash of an edit of some entry. It can be matched, but not looked up.
    Variant,
    Removed,
}

#[derive(Default)]
pub struct Rows {
    segments: Vec<Vec<Hash>>,
    pub roles: Vec<Role>,
}

impl Rows {
    pub fn len(&self) -> u32 {
        self.roles.len() as u32
    }

    pub fn push(&mut self, hash: &Hash, role: Role) {
        let segment = self.roles.len() / SEGMENT;
        if segment == self.segments.len() {
            self.segments.push(Vec::with_capacity(SEGMENT));
        }
        self.segments[segment].push(*hash);
        self.roles.push(role);
    }

    pub fn hash(&self, position: u32) -> &Hash {
        &self.segments[position as usize / SEGMENT][position as usize % SEGMENT]
    }

    pub fn within(&self, span: Range<u32>) -> impl Iterator<Item = (u32, &Hash)> {
        let segments = (0..).step_by(SEGMENT).zip(&self.segments);
        segments.flat_map(move |(first, hashes): (u32, _)| {
            let upto_end = (first..span.end).zip(hashes);
            upto_end.skip(span.start.saturating_sub(first) as usize)
        })
    }

    pub fn role(&self, position: u32) -> Role {
        self.roles[position as usize]
    }
}
