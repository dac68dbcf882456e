//! Undoes the encodings that hide an attack from a filter but not from its target.
//!
//! Nothing is thrown away: the bodies of comments and the text inside base64 form a further
//! layer, which is normalised in turn and appended. Output is lower-case ASCII with single
//! blanks, one [`FOREIGN`](crate::alphabet::FOREIGN) byte for each run of other text, and an
//! [`END`](crate::alphabet::END) after each layer.

mod base64;
mod comments;
mod entities;
mod escapes;
mod fold;
mod lookalikes;
mod text;

pub use text::Text;

/// How many times escapes of escapes are decoded.
pub const MAX_DECODE_ROUNDS: usize = 4;
/// How deep comments and base64 may nest and still be read.
pub const MAX_NESTING: usize = 2;

/// Reusable buffers. With `TRACKED`, each output byte remembers where in the input it came from.
#[derive(Default)]
pub struct Normaliser<const TRACKED: bool> {
    layer: Text<TRACKED>,
    hidden: Text<TRACKED>,
    output: Text<TRACKED>,
}

impl<const TRACKED: bool> Normaliser<TRACKED> {
    pub fn normalise(&mut self, input: &[u8]) -> &Text<TRACKED> {
        self.output.truncate(0);
        self.layer.load(input);
        for depth in 0..=MAX_NESTING {
            self.hidden.truncate(0);
            for _ in 0..MAX_DECODE_ROUNDS {
                if !escapes::decode(&mut self.layer) {
                    break;
                }
            }
            if depth < MAX_NESTING {
                comments::lift(&mut self.layer, &mut self.hidden);
                base64::collect(&self.layer, &mut self.hidden);
            }
            fold::append(&self.layer, &mut self.output);
            if self.hidden.bytes.is_empty() {
                break;
            }
            std::mem::swap(&mut self.layer, &mut self.hidden);
        }
        &self.output
    }
}

#[cfg(test)]
mod tests;
