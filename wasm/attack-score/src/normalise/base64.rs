//! Finds base64 that holds text. Words, identifiers and binary data decode to unprintable bytes
//! within a few characters, which is what tells them apart.

use super::Text;
use crate::byte_table;

/// The shortest run that is tried: seven bytes of text.
const MIN_RUN: usize = 10;
/// So many printable bytes are no accident, whatever follows them.
const CONVINCING_BYTES: usize = 12;

const INVALID: u8 = 64;

/// Both the standard and the URL-safe alphabet.
static SEXTET: [u8; 256] = byte_table!(|byte| match byte {
    b'A'..=b'Z' => byte - b'A',
    b'a'..=b'z' => byte - b'a' + 26,
    b'0'..=b'9' => byte - b'0' + 52,
    b'+' | b'-' => 62,
    b'/' | b'_' => 63,
    _ => INVALID,
});

/// Appends to `hidden` the text inside each base64 run of `text`.
pub(super) fn collect<const TRACKED: bool>(text: &Text<TRACKED>, hidden: &mut Text<TRACKED>) {
    let is_base64 = |byte: &u8| SEXTET[usize::from(*byte)] != INVALID;
    let mut start = 0;
    while let Some(window) = text.bytes.get(start..start + MIN_RUN) {
        // Looking from the far end skips most of any prose.
        if let Some(gap) = window.iter().rposition(|byte| !is_base64(byte)) {
            start += gap + 1;
            continue;
        }
        let stop = decode(text, start, hidden);
        // In a path or a prefixed token, the next attempt starts after a `/`, `-` or `_`.
        let mut rest = text.bytes[start..].iter().skip(stop - start - 1);
        match rest.position(|byte| !byte.is_ascii_alphanumeric()) {
            Some(gap) => start = stop + gap,
            None => return,
        }
    }
}

/// Decodes while the bytes are printable, keeps them if they convince, and says where it stopped.
fn decode<const TRACKED: bool>(
    text: &Text<TRACKED>,
    start: usize,
    hidden: &mut Text<TRACKED>,
) -> usize {
    let sextets = text.bytes[start..].iter().map(|&b| SEXTET[usize::from(b)]);
    let before = hidden.bytes.len();
    hidden.separate();
    let (mut bits, mut bit_count, mut at, mut printable) = (0u32, 0, start, true);
    for sextet in sextets.take_while(|&sextet| sextet != INVALID) {
        bits = bits << 6 | u32::from(sextet);
        bit_count += 6;
        at += 1;
        if bit_count >= 8 {
            bit_count -= 8;
            let byte = (bits >> bit_count) as u8;
            printable = matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
            if !printable {
                break;
            }
            hidden.push(byte, text.origin(at - 2));
        }
    }
    if printable || hidden.bytes.len() - before > CONVINCING_BYTES {
        hidden.end_at(text.origin(at));
        at
    } else {
        hidden.truncate(before);
        start + 1
    }
}
