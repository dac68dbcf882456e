//! The weights file. All numbers are little-endian.
//!
//! | Field | Size |
//! |---|---|
//! | `SVAS`, format version, fingerprint, term count | 4 × 4 bytes |
//! | hidden bias, output weights | `HIDDEN` × (1 + `KINDS`) × i16 |
//! | output bias | `KINDS` × i32 |
//! | for each term: symbols, then length × 16 + stream, then its row | 3 + 1 + `HIDDEN` bytes |

use crate::grams::STREAMS;
use crate::lexicon;
use crate::network::{HIDDEN, KINDS, Network};
use crate::readers::Readers;
use crate::vocabulary::Term;

const MAGIC: [u8; 4] = *b"SVAS";
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Term `i` owns row `i + 1` of the network.
    pub terms: Vec<Term>,
    pub network: Network,
}

impl Model {
    pub fn to_bytes(&self) -> Vec<u8> {
        let network = &self.network;
        let mut bytes = MAGIC.to_vec();
        let header = [VERSION, fingerprint(), self.terms.len() as u32];
        bytes.extend(header.iter().flat_map(|n| n.to_le_bytes()));
        let shorts = network
            .hidden_bias
            .iter()
            .chain(network.output.as_flattened());
        bytes.extend(shorts.flat_map(|n| n.to_le_bytes()));
        bytes.extend(network.output_bias.iter().flat_map(|n| n.to_le_bytes()));
        for (term, row) in self.terms.iter().zip(&network.rows[1..]) {
            bytes.extend(&term.symbols.to_le_bytes()[..3]);
            bytes.push(term.length << 4 | term.stream);
            bytes.extend(row.map(i8::cast_unsigned));
        }
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, &'static str> {
        let bytes = &mut bytes;
        if take(bytes)? != MAGIC {
            return Err("this is not a weights file");
        }
        if u32::from_le_bytes(take(bytes)?) != VERSION {
            return Err("the weights are in another version of the format: retrain");
        }
        if u32::from_le_bytes(take(bytes)?) != fingerprint() {
            return Err("the weights were trained with another lexicon or other readers: retrain");
        }
        let count = u32::from_le_bytes(take(bytes)?);

        let mut network = Network {
            rows: vec![[0; HIDDEN]],
            hidden_bias: [0; HIDDEN],
            output: [[0; HIDDEN]; KINDS],
            output_bias: [0; KINDS],
        };
        for short in network
            .hidden_bias
            .iter_mut()
            .chain(network.output.as_flattened_mut())
        {
            *short = i16::from_le_bytes(take(bytes)?);
        }
        for bias in &mut network.output_bias {
            *bias = i32::from_le_bytes(take(bytes)?);
        }
        let mut terms = Vec::new();
        for _ in 0..count {
            terms.push(term(take(bytes)?)?);
            network.rows.push(take(bytes)?.map(u8::cast_signed));
        }
        Ok(Self { terms, network })
    }
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Result<[u8; COUNT], &'static str> {
    let (taken, rest) = bytes
        .split_first_chunk()
        .ok_or("the weights file is cut short")?;
    *bytes = rest;
    Ok(*taken)
}

fn term([low, middle, high, tag]: [u8; 4]) -> Result<Term, &'static str> {
    let term = Term {
        length: tag >> 4,
        stream: tag & 0xf,
        symbols: u32::from_le_bytes([low, middle, high, 0]),
    };
    let valid = (1..=3).contains(&term.length)
        && usize::from(term.stream) < STREAMS
        && (term.symbols as usize) < Term::count(term.length);
    valid.then_some(term).ok_or("the weights file is damaged")
}

/// Weights mean nothing beside a lexicon or readers other than their own.
fn fingerprint() -> u32 {
    let bytes = lexicon::words().flat_map(|(word, class)| word.bytes().chain([class]));
    let bytes = bytes.chain(Readers::shared().bytes().iter().copied());
    bytes.fold(0, |hash, byte| {
        (hash.rotate_left(5) ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WEIGHTS;

    #[test]
    fn the_committed_weights_load_and_save_unchanged() {
        assert_eq!(Model::from_bytes(WEIGHTS).unwrap().to_bytes(), WEIGHTS);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let error_with = |at: usize| {
            let mut bytes = WEIGHTS.to_vec();
            bytes[at] ^= 0xff;
            Model::from_bytes(&bytes).unwrap_err()
        };
        assert!(error_with(0).contains("not a weights file"));
        assert!(error_with(4).contains("another version"));
        assert!(error_with(8).contains("another lexicon"));
        assert!(error_with(WEIGHTS.len() - HIDDEN - 1).contains("damaged"));
        let cut = Model::from_bytes(&WEIGHTS[..WEIGHTS.len() - 1]);
        assert!(cut.unwrap_err().contains("cut short"));
    }
}
