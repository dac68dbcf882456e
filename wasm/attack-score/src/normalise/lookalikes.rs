//! Characters that an origin may turn into ASCII: by Unicode's compatibility forms (NFKC), by a
//! change of case, by transliteration or a code page's "best fit", or by lenient UTF-8 decoding.

use super::escapes::Decoded;

/// DEL, which folding drops.
const INVISIBLE: u8 = 0x7f;
/// What U+FE50 to U+FE6B are small forms of.
const SMALL_FORMS: &[u8; 28] = b",,. ;:?!-(){}[]#&*+-<>= \\$%@";

/// The ASCII character that `code` is, or can become.
pub(super) fn ascii(code: u32) -> Option<u8> {
    let nth = |first: u8, start: u32, period: u32| first + ((code - start) % period) as u8;
    Some(match code {
        0..0x80 => code as u8,
        // Full-width, small, circled and mathematical forms.
        0xff01..=0xff5e => nth(b'!', 0xff01, 94),
        0xfe50..=0xfe6b => SMALL_FORMS[code as usize - 0xfe50],
        0x24b6..=0x24e9 => nth(b'a', 0x24b6, 26),
        0x1d400..=0x1d6a3 => nth(b'a', 0x1d400, 26),
        0x1d7ce..=0x1d7ff => nth(b'0', 0x1d7ce, 10),
        // Dotted and dotless I, long S and the kelvin sign, in the other case.
        0x130 | 0x131 => b'i',
        0x17f => b's',
        0x212a => b'k',
        0xa0 | 0x1680 | 0x2000..=0x200a | 0x202f | 0x205f | 0x3000 => b' ',
        0x85 | 0x2028 | 0x2029 => b'\n',
        0xad | 0x200b..=0x200f | 0x2060 | 0xfeff => INVISIBLE,
        0x2b9 | 0x2bc | 0x2c8 | 0x2018 | 0x2019 | 0x2032 => b'\'',
        0x2ba | 0x201c | 0x201d | 0x2033 => b'"',
        0x2cb | 0x1fef => b'`',
        0x2039 | 0x2329 | 0x3008 => b'<',
        0x203a | 0x232a | 0x3009 => b'>',
        0x2010..=0x2013 | 0x2212 => b'-',
        0x2044 | 0x2215 => b'/',
        0x2216 => b'\\',
        0x1c0 | 0x2223 => b'|',
        0x207c | 0x208c => b'=',
        0x207d | 0x208d => b'(',
        0x207e | 0x208e => b')',
        0x37e => b';',
        0x2024 => b'.',
        0x2217 => b'*',
        0x2236 => b':',
        _ => return None,
    })
}

/// The look-alike whose UTF-8 starts `text`. Overlong forms count: `C0 AF` is a slash.
pub(super) fn in_utf8(text: &[u8]) -> Decoded {
    let length = text[0].leading_ones() as usize;
    let rest = text.get(1..length).filter(|_| length <= 4)?;
    let code = rest
        .iter()
        .try_fold(u32::from(text[0] & 0x7f >> length), |code, &byte| {
            (byte & 0xc0 == 0x80).then_some(code << 6 | u32::from(byte & 0x3f))
        })?;
    Some((ascii(code)?, length))
}
