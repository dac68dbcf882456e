//! The WebAssembly exports. Hashes go in, and answers come out, through one transfer buffer.
//!
//! An `&mut Index` here is a pointer that `index_new` gave and `index_free` has not yet taken.
//! `no_mangle` is safe because these are the module's only unmangled names.

use crate::{DIMENSIONS, Hash, Index, Role};
use std::cell::RefCell;

/// The position written for a query that found nothing.
const NONE: u32 = u32::MAX;

thread_local! {
    static TRANSFER: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// Sizes the transfer buffer for `count` hashes, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn transfer(count: usize) -> *mut u32 {
    TRANSFER.with_borrow_mut(|words| {
        words.resize(count * DIMENSIONS / size_of::<u32>(), 0);
        words.as_mut_ptr()
    })
}

/// Hands the transferred hashes to `work`, and overwrites the first of them with its answers.
fn exchange(work: impl FnOnce(&[Hash]) -> Vec<u32>) {
    TRANSFER.with_borrow_mut(|words| {
        let answers = work(bytemuck::cast_slice::<u32, u8>(words).as_chunks().0);
        words[..answers.len()].copy_from_slice(&answers);
    });
}

fn role(variants: u32) -> Role {
    if variants == 0 {
        Role::Entry
    } else {
        Role::Variant
    }
}

#[unsafe(no_mangle)]
extern "C" fn index_new(capacity: usize) -> Box<Index> {
    Box::new(Index::with_capacity(capacity))
}

#[unsafe(no_mangle)]
extern "C" fn index_free(index: Box<Index>) {
    drop(index);
}

#[unsafe(no_mangle)]
extern "C" fn index_append(index: &mut Index, variants: u32) {
    exchange(|hashes| {
        index.append(hashes, role(variants));
        Vec::new()
    });
}

#[unsafe(no_mangle)]
extern "C" fn index_remove(index: &mut Index, position: u32) {
    index.remove(position);
}

/// Answers each hash with a position.
#[unsafe(no_mangle)]
extern "C" fn index_find(index: &mut Index) {
    let position = |hash: &Hash| index.find(hash).unwrap_or(NONE);
    exchange(|hashes| hashes.iter().map(position).collect());
}

/// Answers each hash with a position and a squared distance.
#[unsafe(no_mangle)]
extern "C" fn index_nearest(index: &mut Index, limit: u32, variants: u32) {
    exchange(|queries| {
        queries
            .iter()
            .map(|query| index.nearest(query, limit, role(variants)))
            .flat_map(|found| found.map_or([NONE, 0], |m| [m.position, m.squared_distance]))
            .collect()
    });
}
