//! Huffman codes of limited length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many leaves an optimal tree has at each depth.
fn leaves_by_depth(weights: &[u32]) -> Vec<u32> {
    let mut parents = vec![0; 2 * weights.len() - 1];
    let mut roots: BinaryHeap<_> = weights
        .iter()
        .map(|&w| u64::from(w))
        .zip(0..)
        .map(Reverse)
        .collect();
    let mut next = weights.len();
    while let (Some(Reverse(a)), Some(Reverse(b))) = (roots.pop(), roots.pop()) {
        (parents[a.1], parents[b.1]) = (next, next);
        roots.push(Reverse((a.0 + b.0, next)));
        next += 1;
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len() - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    let mut leaves = vec![0; weights.len().max(16) + 1];
    for &depth in &depths[..weights.len()] {
        leaves[depth] += 1;
    }
    leaves
}

/// Lifts pairs of leaves that are too deep, as in annex K.2 of the JPEG standard.
fn limit_depth(leaves: &mut [u32], max_length: usize) {
    for depth in (max_length + 1..leaves.len()).rev() {
        while leaves[depth] > 0 {
            let shallower = (1..depth - 1).rfind(|&at| leaves[at] > 0).unwrap_or(1);
            leaves[depth] -= 2;
            leaves[depth - 1] += 1;
            leaves[shallower + 1] += 2;
            leaves[shallower] -= 1;
        }
    }
}

/// The lengths of the best codes for `weights`, which descend. `max_length` is 16 at most.
pub fn lengths(weights: &[u32], max_length: usize) -> impl Iterator<Item = u32> + use<> {
    let mut leaves = leaves_by_depth(weights);
    limit_depth(&mut leaves, max_length);
    (0..)
        .zip(leaves)
        .flat_map(|(length, count)| std::iter::repeat_n(length, count as usize))
}

/// The symbols that occur, the commonest first.
pub fn by_frequency(frequencies: &[u32]) -> Vec<usize> {
    let mut symbols: Vec<_> = (0..frequencies.len())
        .filter(|&symbol| frequencies[symbol] > 0)
        .collect();
    symbols.sort_by_key(|&symbol| Reverse(frequencies[symbol]));
    symbols
}

/// Gives each of these symbols, whose lengths ascend, the next code of its length.
pub fn assign(symbols: impl IntoIterator<Item = (u32, usize)>, codes: &mut [(u32, u32)]) {
    let mut next = 0;
    for (length, symbol) in symbols {
        codes[symbol] = (next >> (16 - length), length);
        next += 1 << (16 - length);
    }
}
