//! The 64 symbols of normalised text. Six bits each make a 3-gram an index into a small table.

pub const SYMBOL_BITS: u32 = 6;
pub const SYMBOLS: usize = 1 << SYMBOL_BITS;

/// Stands before and after a value, so that the model knows where the value begins and ends.
pub const END: u8 = 0;
/// Stands for a run of non-ASCII text.
pub const FOREIGN: u8 = 0x80;

/// A symbol is a position in this list. All digits are `0`; `a` also serves as the signature's
/// mark for a run of letters, where a real `#` keeps its own symbol.
pub const ALPHABET: &[u8; 62] =
    b"\0 \n\x800!\"#$%&'()*,-./:;<=>?@[\\]^_`{|}~abcdefghijklmnopqrstuvwxyz";

pub const fn symbol(byte: u8) -> u8 {
    let wanted = if byte.is_ascii_digit() { b'0' } else { byte };
    let mut index = 0;
    while index < ALPHABET.len() {
        if ALPHABET[index] == wanted {
            return index as u8;
        }
        index += 1;
    }
    symbol(FOREIGN)
}
