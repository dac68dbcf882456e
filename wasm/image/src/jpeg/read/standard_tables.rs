//! The Huffman tables of annex K.3 of the standard. Motion JPEG, as webcams write it, leaves them out.

#[rustfmt::skip]
const DC_COUNTS: [[u8; 16]; 2] = [
    [0, 1, 5, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0],
    [0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0],
];
#[rustfmt::skip]
const AC_COUNTS: [[u8; 16]; 2] = [
    [0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125],
    [0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119],
];
/// The symbols with codes under 16 bits. The others follow them in ascending order.
#[rustfmt::skip]
const COMMON_AC_SYMBOLS: [&[u8]; 2] = [
    &[
        0x01, 0x02, 0x03, 0x00, 0x04, 0x11, 0x05, 0x12, 0x21, 0x31, 0x41, 0x06, 0x13, 0x51, 0x61,
        0x07, 0x22, 0x71, 0x14, 0x32, 0x81, 0x91, 0xa1, 0x08, 0x23, 0x42, 0xb1, 0xc1, 0x15, 0x52,
        0xd1, 0xf0, 0x24, 0x33, 0x62, 0x72, 0x82,
    ],
    &[
        0x00, 0x01, 0x02, 0x03, 0x11, 0x04, 0x05, 0x21, 0x31, 0x06, 0x12, 0x41, 0x51, 0x07, 0x61,
        0x71, 0x13, 0x22, 0x32, 0x81, 0x08, 0x14, 0x42, 0x91, 0xa1, 0xb1, 0xc1, 0x09, 0x23, 0x33,
        0x52, 0xf0, 0x15, 0x62, 0x72, 0xd1, 0x0a, 0x16, 0x24, 0x34, 0xe1, 0x25, 0xf1,
    ],
];

/// As the body of a DHT segment: luma's tables are number 0, and chroma's number 1.
pub fn definitions() -> Vec<u8> {
    let mut body = Vec::new();
    for (id, common) in COMMON_AC_SYMBOLS.into_iter().enumerate() {
        body.push(id as u8);
        body.extend(DC_COUNTS[id].into_iter().chain(0..12));
        body.push(0x10 | id as u8);
        body.extend(AC_COUNTS[id].iter().chain(common));
        body.extend(
            (0..=255).filter(|symbol| matches!(symbol & 15, 1..=10) && !common.contains(symbol)),
        );
    }
    body
}
