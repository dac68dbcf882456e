//! Decoding, resampling, effects and encoding for the image pipeline.
//!
//! Pictures are [`rows::Rows`]. Each step wraps the one before it, and an encoder pulls the rows
//! through them all, so neither a source nor a result is held whole unless a format demands it.
//! `packages/image-pipeline` decides what to do, and drives this through `abi`.

#[cfg(target_arch = "wasm32")]
mod abi;
pub mod bitmap;
pub mod colour;
pub mod decode;
pub mod effects;
pub mod encode;
pub mod error;
pub mod faces;
pub mod file;
mod huffman;
pub mod jpeg;
pub mod probe;
pub mod resample;
pub mod rows;
mod simd;
pub mod ssimulacra;
pub mod trim;
