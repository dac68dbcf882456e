//! Exact nearest-neighbour search over 144-byte hashes, within a Euclidean threshold.
//!
//! Trees alone do not prune at 144 dimensions, so this is a scan, but one that rejects 128 hashes
//! per instruction. A [`run`] sorts hashes into cells of 512 that are alike in a few dimensions,
//! so a cell's bounding box proves part of the squared distance for all of them. For every other
//! dimension it keeps a bit plane, which answers "is this hash on the far side of the median from
//! the query?", and each yes proves some more. A [`plan`] picks the questions that prove the most
//! for one query, the [`sieve`] adds up their answers, and only the few hashes not yet proved too
//! far are measured in full.
//!
//! All that is added up is lower bounds, so results always equal those of [`plain::nearest`].

#[cfg(target_arch = "wasm32")]
mod abi;
mod distance;
mod index;
pub mod plain;
mod plan;
mod rows;
mod run;
mod search;
mod sieve;

pub use index::Index;
pub use rows::Role;

/// Bytes in a hash. Each is one coordinate.
pub const DIMENSIONS: usize = 144;

pub type Hash = [u8; DIMENSIONS];

/// The stored hash nearest to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// How many hashes were added before this one, removed ones included.
    pub position: u32,
    pub squared_distance: u32,
}
