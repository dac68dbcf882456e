//! Percent-encoding, HTML character references, and JavaScript and shell escapes.

use super::{Text, entities};
use crate::alphabet::FOREIGN;

/// A character, and the length of the escape that spelled it.
pub(super) type Decoded = Option<(u32, usize)>;

const NO_BREAK_SPACE: u32 = 0xa0;

/// Decodes one level of every escape, in place. Says whether anything changed.
pub(super) fn decode<const TRACKED: bool>(text: &mut Text<TRACKED>) -> bool {
    if !text.has(|byte| (byte == b'%') | (byte == b'&') | (byte == b'\\')) {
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
            _ => None,
        };
        let (byte, used) = match decoded {
            Some((code, used)) => (narrow(code, &text.bytes[..written]), used),
            None => (rest[0], 1),
        };
        text.rewrite(written, byte, read);
        written += 1;
        read += used;
    }
    text.truncate(written);
    written < length
}

/// The model tells ASCII characters apart and no others, so one byte is enough for any.
fn narrow(code: u32, before: &[u8]) -> u8 {
    match code {
        0..0x80 => code as u8,
        // MySQL reads a lone A0 as a blank. After another high byte it is part of a character.
        NO_BREAK_SPACE if before.last().is_none_or(u8::is_ascii) => b' ',
        _ => FOREIGN,
    }
}

fn percent(text: &[u8]) -> Decoded {
    match text.get(1)? {
        b'u' | b'U' => exactly(text, 2, 4, 16),
        _ => exactly(text, 1, 2, 16),
    }
}

fn backslash(text: &[u8]) -> Decoded {
    let simple = |byte: u8| Some((byte.into(), 2));
    match *text.get(1)? {
        b'x' => exactly(text, 2, 2, 16),
        b'u' if text.get(2) == Some(&b'{') => {
            let (code, end) = number(text, 3, 8, 16)?;
            (text.get(end) == Some(&b'}')).then_some((code, end + 1))
        }
        b'u' => exactly(text, 2, 4, 16),
        b'0'..=b'7' => number(text, 1, 3, 8).filter(|&(_, end)| end > 2),
        b'n' | b'r' => simple(b'\n'),
        b't' => simple(b'\t'),
        quoted @ (b'\\' | b'/' | b'"' | b'\'') => simple(quoted),
        _ => None,
    }
}

fn exactly(text: &[u8], start: usize, digits: usize, radix: u32) -> Decoded {
    number(text, start, digits, radix).filter(|&(_, end)| end == start + digits)
}

/// Reads from one to `most` digits at `start`.
pub(super) fn number(text: &[u8], start: usize, most: usize, radix: u32) -> Decoded {
    let digits = text.get(start..)?.iter().take(most);
    let (code, end) = digits
        .map_while(|&byte| char::from(byte).to_digit(radix))
        .fold((0u32, start), |(code, end), digit| {
            (code.saturating_mul(radix).saturating_add(digit), end + 1)
        });
    (end > start).then_some((code, end))
}
