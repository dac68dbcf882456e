//! The obvious scan, which is the definition of a correct answer.

use crate::{Hash, Match};

pub fn squared_distance(a: &Hash, b: &Hash) -> u32 {
    let square = |(&a, &b): (&u8, &u8)| (i32::from(a) - i32::from(b)).pow(2);
    a.iter().zip(b).map(square).sum::<i32>() as u32
}

/// The nearest of `hashes` whose squared distance is at most `limit`; the first, if several tie.
pub fn nearest<'a>(
    hashes: impl IntoIterator<Item = (u32, &'a Hash)>,
    query: &Hash,
    limit: u32,
) -> Option<Match> {
    hashes
        .into_iter()
        .map(|(position, hash)| Match {
            position,
            squared_distance: squared_distance(hash, query),
        })
        .filter(|found| found.squared_distance <= limit)
        .min_by_key(|found| found.squared_distance)
}
