//! The output formats besides JPEG. Lossless WebP is libwebp's work, in a module of its own.

pub mod av1;
mod band;
pub mod gif;
mod palette;
pub mod png;
mod quantise;
mod range;
pub mod vp8;

/// The streams of a picture, in pieces, for the host to put in a container.
pub struct Coded {
    pub colour: Vec<Vec<u8>>,
    /// Empty if the picture is opaque.
    pub alpha: Vec<Vec<u8>>,
}
