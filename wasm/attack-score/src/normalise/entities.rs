//! HTML character references that stand for ASCII.

use super::escapes::{Decoded, character, number};

const LONGEST_NAME: usize = "newline".len();

pub(super) fn reference(text: &[u8]) -> Decoded {
    let (byte, end) = match text {
        // Browsers allow any number of leading zeros, and no semicolon.
        [_, b'#', b'x' | b'X', ..] => character(number(text, 3, usize::MAX, 16)?),
        [_, b'#', ..] => character(number(text, 2, usize::MAX, 10)?),
        _ => named(text)?,
    };
    Some((byte, end + usize::from(text.get(end) == Some(&b';'))))
}

fn named(text: &[u8]) -> Decoded {
    let letters = text[1..].iter().take(LONGEST_NAME);
    let length = letters.take_while(|b| b.is_ascii_alphabetic()).count();
    let mut name = [0; LONGEST_NAME];
    name[..length].copy_from_slice(&text[1..=length]);
    name.make_ascii_lowercase();
    let name = &name[..length];

    // Without its semicolon, `&num=2` or `&lt=5` is a query parameter.
    let complete = match text.get(length + 1) {
        Some(b';') => true,
        Some(b'=') => false,
        _ => matches!(name, b"lt" | b"gt" | b"quot" | b"amp"),
    };
    let byte = meaning(name).filter(|_| complete)?;
    Some((byte, length + 1))
}

fn meaning(name: &[u8]) -> Option<u8> {
    Some(match name {
        b"lt" => b'<',
        b"gt" => b'>',
        b"amp" => b'&',
        b"quot" => b'"',
        b"apos" => b'\'',
        b"grave" => b'`',
        b"nbsp" | b"tab" => b' ',
        b"newline" => b'\n',
        b"colon" => b':',
        b"semi" => b';',
        b"comma" => b',',
        b"period" => b'.',
        b"excl" => b'!',
        b"quest" => b'?',
        b"equals" => b'=',
        b"plus" => b'+',
        b"ast" => b'*',
        b"num" => b'#',
        b"dollar" => b'$',
        b"percnt" => b'%',
        b"commat" => b'@',
        b"lowbar" => b'_',
        b"vert" | b"verbar" => b'|',
        b"sol" => b'/',
        b"bsol" => b'\\',
        b"lpar" => b'(',
        b"rpar" => b')',
        b"lsqb" | b"lbrack" => b'[',
        b"rsqb" | b"rbrack" => b']',
        b"lcub" | b"lbrace" => b'{',
        b"rcub" | b"rbrace" => b'}',
        _ => return None,
    })
}
