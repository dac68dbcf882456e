//! Rewrites that keep a value's meaning. Encodings apply to harmless values too, or the model
//! would learn that being encoded is an attack.

use fastrand::Rng;

use crate::grammar::pick;

/// Spells an SQL fragment's spaces in the other ways that databases accept.
pub fn respace_sql(sql: &str, random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => sql.replace(' ', pick(&["/**/", "\n", "\t", "/*x*/", "  "], random)),
        1 | 2 => tighten(sql),
        3 => sql.replace('=', " = ").replace(',', ", "),
        _ => sql.into(),
    }
}

/// Drops each space that does not separate two words.
pub fn tighten(text: &str) -> String {
    let mut tight = String::new();
    for piece in text.split(' ') {
        let joins = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '@');
        if tight.ends_with(joins) && piece.starts_with(joins) {
            tight.push(' ');
        }
        tight.push_str(piece);
    }
    tight
}

/// Applies one transport encoding, or more often none.
pub fn encode(text: String, random: &mut Rng) -> String {
    let escape = |text: &str, spell: fn(u8) -> String| -> String {
        let each = text.chars().map(|char| match u8::try_from(char) {
            Ok(byte) if byte.is_ascii() && !byte.is_ascii_alphanumeric() => spell(byte),
            _ => char.into(),
        });
        each.collect()
    };
    let percent = |byte| format!("%{byte:02X}");
    match random.u8(..60) {
        0 => escape(&text, percent),
        1 => escape(&escape(&text, percent), percent),
        2 => escape(&text, |byte| format!("&#{byte};")),
        3 => escape(&text, |byte| format!("\\u{byte:04x}")),
        // Base64 does not survive a change of case.
        4 if !text.contains("base64") => text
            .chars()
            .map(|c| {
                if random.bool() {
                    c.to_ascii_uppercase()
                } else {
                    c
                }
            })
            .collect(),
        5 if text.len() >= 7 && text.is_ascii() => base64(text.as_bytes()),
        _ => text,
    }
}

pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let quads = bytes.chunks(3).flat_map(|chunk| {
        let bits = (0..3).fold(0, |bits, i| {
            bits << 8 | usize::from(*chunk.get(i).unwrap_or(&0))
        });
        (0..4).map(move |i| {
            if i > chunk.len() {
                b'='
            } else {
                DIGITS[bits >> (18 - 6 * i) & 63]
            }
        })
    });
    quads.map(char::from).collect()
}

#[test]
fn rewrites_keep_the_meaning() {
    assert_eq!(base64(b"hello"), "aGVsbG8=");
    assert_eq!(tighten("a or ( b = 'c' )"), "a or(b='c')");
}
