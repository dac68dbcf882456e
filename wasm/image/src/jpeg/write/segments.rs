use crate::jpeg::block::position;
use crate::jpeg::frame::Frame;
use crate::jpeg::marker;

pub fn write_segment(file: &mut Vec<u8>, kind: u8, body: &[u8]) {
    file.extend([0xff, kind]);
    file.extend((body.len() as u16 + 2).to_be_bytes());
    file.extend(body);
}

/// Everything before the first scan.
pub fn write_header(file: &mut Vec<u8>, frame: &Frame, progressive: bool) {
    file.extend([0xff, marker::START_OF_IMAGE]);
    // Version 1.1, square pixels, no thumbnail.
    write_segment(file, marker::JFIF, b"JFIF\0\x01\x01\0\0\x01\0\x01\0\0");

    let mut tables: Vec<&[u16; 64]> = Vec::new();
    let mut header = vec![8];
    header.extend(
        [frame.height, frame.width]
            .map(|side| (side as u16).to_be_bytes())
            .as_flattened(),
    );
    header.push(frame.components.len() as u8);
    for component in &frame.components {
        let table = tables
            .iter()
            .position(|known| **known == component.quantisers)
            .unwrap_or_else(|| {
                tables.push(&component.quantisers);
                tables.len() - 1
            });
        header.extend([
            component.id,
            (component.across << 4 | component.down) as u8,
            table as u8,
        ]);
    }

    let wide = tables
        .iter()
        .any(|table| table.iter().any(|&quantiser| quantiser > 255));
    let mut definitions = Vec::new();
    for (id, table) in (0..).zip(tables) {
        definitions.push(u8::from(wide) << 4 | id);
        for k in 0..64 {
            definitions.extend(&table[position(k)].to_be_bytes()[usize::from(!wide)..]);
        }
    }
    write_segment(file, marker::QUANTISATION_TABLES, &definitions);
    let kind = match (progressive, wide) {
        (true, _) => marker::PROGRESSIVE,
        (false, true) => marker::EXTENDED,
        (false, false) => marker::BASELINE,
    };
    write_segment(file, kind, &header);
}
