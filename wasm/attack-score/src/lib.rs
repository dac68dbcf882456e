//! Scores text for SQL injection, cross-site scripting and remote code execution.
//!
//! A value is [normalised](normalise), split into [tokens], followed by the [readers], turned into
//! [3-grams](grams), looked up in a [vocabulary], and judged by a small [network] one short window at a time. The worst window
//! decides, so harmless padding cannot dilute an attack.

#[cfg(target_arch = "wasm32")]
mod abi;
pub mod alphabet;
pub mod grams;
#[cfg(all(target_arch = "wasm32", feature = "lab"))]
mod lab;
mod lanes;
pub mod lexicon;
pub mod model;
pub mod network;
pub mod normalise;
#[cfg(any(test, feature = "lab"))]
pub mod plain;
pub mod readers;
pub mod scorer;
pub mod tokens;
pub mod vocabulary;

/// The weights that ship, as the trainer wrote them.
#[cfg(any(test, target_arch = "wasm32"))]
const WEIGHTS: &[u8] = include_bytes!("../model/weights.bin");

/// Builds a table with an entry for every byte, at compile time.
macro_rules! byte_table {
    (|$byte:ident| $entry:expr) => {{
        let mut table = [0; 256];
        let mut index = 0;
        while index < 256 {
            let $byte = index as u8;
            table[index] = $entry;
            index += 1;
        }
        table
    }};
}
pub(crate) use byte_table;
