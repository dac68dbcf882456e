//! Huffman codes fitted to one scan.

use crate::huffman;

const MAX_LENGTH: usize = 16;

pub struct Codes {
    /// Code and length, by symbol.
    pub by_symbol: [(u32, u32); 256],
    /// As a DHT segment has them: how many codes are of each length, then the symbols in order.
    pub definition: Vec<u8>,
}

impl Codes {
    /// Nothing if no symbol occurs.
    pub fn fit(frequencies: &[u32; 256]) -> Option<Self> {
        let symbols = huffman::by_frequency(frequencies);
        symbols.first()?;
        // A last leaf that no symbol takes keeps the code of all ones unused, as is required.
        let weights: Vec<u32> = symbols
            .iter()
            .map(|&symbol| frequencies[symbol])
            .chain([0])
            .collect();
        let lengths: Vec<_> = huffman::lengths(&weights, MAX_LENGTH)
            .zip(symbols)
            .collect();
        let mut codes = Self {
            by_symbol: [(0, 0); 256],
            definition: vec![0; MAX_LENGTH],
        };
        for &(length, symbol) in &lengths {
            codes.definition[length as usize - 1] += 1;
            codes.definition.push(symbol as u8);
        }
        huffman::assign(lengths, &mut codes.by_symbol);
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
