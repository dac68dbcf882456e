//! Case, white space, repeated characters and non-ASCII text.

use super::Text;
use crate::alphabet::{END, FOREIGN};
use crate::byte_table;

const DROPPED: u8 = 0xff;
/// A longer run of one character has no new 3-gram: it would only tip a window, or fill it.
const LONGEST_RUN: usize = 3;

static FOLDED: [u8; 256] = byte_table!(|byte| match byte {
    // Dropping NUL also turns UTF-16 into ASCII.
    0 | 0x7f => DROPPED,
    b'\n' | b'\r' => b'\n',
    // Whether `+` means a blank depends on who decodes it, so assume that it does.
    1..=b' ' | b'+' => b' ',
    0x80.. => FOREIGN,
    _ => byte.to_ascii_lowercase(),
});

/// Two neighbours whose groups share a bit become one byte, the lower: a line break beats a space.
static GROUP: [u8; 256] = byte_table!(|byte| match byte {
    b'\n' | b' ' => 0b01,
    FOREIGN => 0b10,
    _ => 0,
});

/// Appends `text`, folded, and an [`END`].
pub(super) fn append<const TRACKED: bool>(text: &Text<TRACKED>, output: &mut Text<TRACKED>) {
    let mut length = output.bytes.len();
    output.grow(length + text.bytes.len());
    let (mut last, mut last_group, mut run) = (END, 0, 0);
    for (index, &byte) in text.bytes.iter().enumerate() {
        let folded = FOLDED[usize::from(byte)];
        let group = GROUP[usize::from(folded)];
        if folded == DROPPED {
            continue;
        }
        run = if folded == last { run + 1 } else { 1 };
        let merges = (group & last_group != 0) | (run > LONGEST_RUN);
        output.set_origin(length, text.origin(index));
        last = if merges { last.min(folded) } else { folded };
        last_group = group;
        length += usize::from(!merges);
        output.bytes[length - 1] = last;
    }
    output.truncate(length);
    let end = text.origin(text.bytes.len());
    output.push(END, end);
    output.end_at(end);
}
