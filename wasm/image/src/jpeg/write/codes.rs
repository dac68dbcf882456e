//! Huffman codes fitted to one scan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MAX_LENGTH: usize = 16;

pub struct Codes {
    /// Code and length, by symbol.
    pub by_symbol: [(u32, u32); 256],
    /// As a DHT segment has them: how many codes are of each length, then the symbols in order.
    pub definition: Vec<u8>,
}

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
    let mut leaves = vec![0; weights.len().max(MAX_LENGTH) + 1];
    for &depth in &depths[..weights.len()] {
        leaves[depth] += 1;
    }
    leaves
}

/// Lifts pairs of leaves that are too deep, as in annex K.2 of the standard.
fn limit_depth(leaves: &mut [u32]) {
    for depth in (MAX_LENGTH + 1..leaves.len()).rev() {
        while leaves[depth] > 0 {
            let shallower = (1..depth - 1).rfind(|&at| leaves[at] > 0).unwrap_or(1);
            leaves[depth] -= 2;
            leaves[depth - 1] += 1;
            leaves[shallower + 1] += 2;
            leaves[shallower] -= 1;
        }
    }
}

impl Codes {
    /// Nothing if no symbol occurs.
    pub fn fit(frequencies: &[u32; 256]) -> Option<Self> {
        let mut symbols: Vec<u8> = (0..=255)
            .filter(|&s| frequencies[usize::from(s)] > 0)
            .collect();
        symbols.first()?;
        symbols.sort_by_key(|&symbol| Reverse(frequencies[usize::from(symbol)]));
        // A last leaf that no symbol takes keeps the code of all ones unused, as is required.
        let weights: Vec<u32> = symbols
            .iter()
            .map(|&s| frequencies[usize::from(s)])
            .chain([0])
            .collect();
        let mut leaves = leaves_by_depth(&weights);
        limit_depth(&mut leaves);

        let mut codes = Self {
            by_symbol: [(0, 0); 256],
            definition: vec![0; MAX_LENGTH],
        };
        let mut symbols = symbols.into_iter();
        let mut code = 0;
        for (length, &count) in (1..).zip(&leaves[1..=MAX_LENGTH]) {
            for symbol in symbols.by_ref().take(count as usize) {
                codes.by_symbol[usize::from(symbol)] = (code, length);
                codes.definition[length as usize - 1] += 1;
                codes.definition.push(symbol);
                code += 1;
            }
            code <<= 1;
        }
        Some(codes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skewed_frequencies_still_give_a_valid_code_of_at_most_16_bits() {
        let frequencies = std::array::from_fn(|symbol| if symbol < 31 { 1 << symbol } else { 0 });
        let codes = Codes::fit(&frequencies).unwrap();
        let lengths = codes.by_symbol[..31].iter().map(|(_, length)| *length);
        assert!(lengths.clone().all(|length| (1..=16).contains(&length)));
        assert!(lengths.map(|length| 1 << (16 - length)).sum::<u32>() < 1 << 16);
    }
}
