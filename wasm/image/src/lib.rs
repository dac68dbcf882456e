//! Decoding, resampling, effects and encoding for the image pipeline.
//!
//! A source is never held whole if its format allows: decoders hand rows to the resampler, which
//! keeps only those under its filter. Everything after that works on a [`bitmap::Bitmap`] of the
//! output's size. `packages/image-pipeline` decides what to do, and drives this through `abi`.

#[cfg(target_arch = "wasm32")]
mod abi;
pub mod bitmap;
pub mod colour;
pub mod decode;
pub mod effects;
pub mod encode;
pub mod error;
pub mod jpeg;
pub mod resample;
mod simd;
pub mod trim;
