//! Percent-encoding, HTML character references, JavaScript and shell escapes, and look-alikes.

use super::{Text, entities, lookalikes};
use crate::alphabet::FOREIGN;

/// A byte, and the length of the escape that spelled it.
pub(super) type Decoded = Option<(u8, usize)>;
/// A number, and where its digits end.
type Number = Option<(u32, usize)>;

const NO_BREAK_SPACE: u8 = 0xa0;
const FIRST_UTF8_LEAD: u8 = 0xc0;

/// Decodes one level of every escape, in place. Says whether anything changed.
pub(super) fn decode<const TRACKED: bool>(text: &mut Text<TRACKED>) -> bool {
    if !text.has(|b| (b == b'%') | (b == b'&') | (b == b'\\') | (b >= FIRST_UTF8_LEAD)) {
        return false;
    }
    let length = text.bytes.len();
    let (mut read, mut written) = (0, 0);
    while read < length {
        let rest = &text.bytes[read..];
        let decoded = match rest[0] {
            b'%' => percent(rest),
            b'&' => entities::reference(rest),
            b'\\' => backslash(rest),
            FIRST_UTF8_LEAD.. => lookalikes::in_utf8(rest),
            _ => None,
        };
        let (mut byte, used) = decoded.unwrap_or((rest[0], 1));
        // MySQL reads a lone A0 as a blank. After another high byte it is part of a character.
        if byte == NO_BREAK_SPACE && text.bytes[..written].last().is_none_or(u8::is_ascii) {
            byte = b' ';
        }
        // Some databases stop reading at `;%00`, as at a comment. Folding would drop the NUL.
        if byte == 0 && used > 1 && text.bytes[..written].ends_with(b";") {
            byte = b'#';
        }
        text.rewrite(written, byte, read);
        written += 1;
        read += used;
    }
    text.truncate(written);
    written < length
}

/// The model tells ASCII characters apart and no others, so one byte is enough for any.
pub(super) fn character((code, end): (u32, usize)) -> (u8, usize) {
    (lookalikes::ascii(code).unwrap_or(FOREIGN), end)
}

/// Stays as it is, since it may be a part of a character that the next round reads.
fn byte((code, end): (u32, usize)) -> (u8, usize) {
    (code as u8, end)
}

fn percent(text: &[u8]) -> Decoded {
    match text.get(1)? {
        b'u' | b'U' => hex(text, 2, 4).map(character),
        _ => hex(text, 1, 2).map(byte),
    }
}

fn backslash(text: &[u8]) -> Decoded {
    match *text.get(1)? {
        b'x' => hex(text, 2, 2).map(byte),
        b'u' if text.get(2) == Some(&b'{') => {
            let (code, end) = number(text, 3, usize::MAX, 16)?;
            (text.get(end) == Some(&b'}')).then(|| character((code, end + 1)))
        }
        b'u' => hex(text, 2, 4).map(character),
        b'0'..=b'7' => number(text, 1, 3, 8).filter(|&(_, end)| end > 2).map(byte),
        b'n' | b'r' => Some((b'\n', 2)),
        b't' => Some((b'\t', 2)),
        quoted @ (b'\\' | b'/' | b'"' | b'\'') => Some((quoted, 2)),
        _ => None,
    }
}

fn hex(text: &[u8], start: usize, digits: usize) -> Number {
    number(text, start, digits, 16).filter(|&(_, end)| end == start + digits)
}

/// Reads from one to `most` digits at `start`.
pub(super) fn number(text: &[u8], start: usize, most: usize, radix: u32) -> Number {
    let digits = text.get(start..)?.iter().take(most);
    let (code, end) = digits
        .map_while(|&byte| char::from(byte).to_digit(radix))
        .fold((0u32, start), |(code, end), digit| {
            (code.saturating_mul(radix).saturating_add(digit), end + 1)
        });
    (end > start).then_some((code, end))
}
