//! `/* … */`, which SQL and JavaScript read as a blank.

use super::Text;

/// Replaces each comment by a blank and moves its body to `hidden`: what is a comment to one
/// interpreter is live text to another. MySQL runs the body of `/*! … */`, so that stays in place.
pub(super) fn lift<const TRACKED: bool>(text: &mut Text<TRACKED>, hidden: &mut Text<TRACKED>) {
    if !text.has(|byte| byte == b'*') {
        return;
    }
    let (mut read, mut written) = (0, 0);
    while let Some((open, close)) = next_comment(&text.bytes, read) {
        written = shift(text, read..open, written);
        text.rewrite(written, b' ', open);
        written += 1;

        let body = open + 2..close;
        if text.bytes[body.start] == b'!' {
            let version = text.bytes[body.start + 1..close].iter().take(5);
            let skipped = 1 + version.take_while(|b| b.is_ascii_digit()).count();
            written = shift(text, body.start + skipped..close, written);
            text.rewrite(written, b' ', close);
            written += 1;
        } else if !body.is_empty() {
            hidden.separate();
            body.for_each(|index| hidden.push(text.bytes[index], text.origin(index)));
            hidden.end_at(text.origin(close));
        }
        read = close + 2;
    }
    written = shift(text, read..text.bytes.len(), written);
    text.truncate(written);
}

fn next_comment(bytes: &[u8], from: usize) -> Option<(usize, usize)> {
    let find = |pair: &[u8; 2], from: usize| {
        let found = bytes[from..].windows(2).position(|window| window == pair)?;
        Some(from + found)
    };
    let open = find(b"/*", from)?;
    Some((open, find(b"*/", open + 2)?))
}

/// Moves `range` down to `to`, and gives its new end.
fn shift<const TRACKED: bool>(
    text: &mut Text<TRACKED>,
    range: std::ops::Range<usize>,
    to: usize,
) -> usize {
    let end = to + range.len();
    if to != range.start {
        for (to, from) in (to..).zip(range) {
            text.rewrite(to, text.bytes[from], from);
        }
    }
    end
}
