//! The output formats besides JPEG that are written here. WebP and AVIF have modules of their own.

pub mod gif;
mod palette;
pub mod png;
