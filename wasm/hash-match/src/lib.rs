//! Exact nearest-neighbour search over 144-byte hashes, within a Euclidean threshold.
//!
//! Trees do not prune at 144 dimensions, so this is a scan, but one that rejects 128 hashes per
//! instruction. Beside the hashes, a [`segment`] keeps the top two bits of every dimension as bit
//! planes. They answer, for a whole vector of hashes at once, "is this dimension on the far side
//! of 64, 128 or 192 from the query?", and each yes proves a known part of the squared distance.
//! A [`plan`] picks the questions that prove the most for one query, the [`sieve`] adds up their
//! answers, and only the few hashes not yet proved too far are measured in full.
//!
//! The sieve only ever adds up lower bounds, so results always equal those of [`plain::nearest`].

#[cfg(target_arch = "wasm32")]
mod abi;
mod distance;
mod index;
pub mod plain;
mod plan;
mod segment;
mod sieve;

pub use index::Index;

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
