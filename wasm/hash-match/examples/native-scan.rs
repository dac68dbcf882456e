//! The benchmark's baseline: the plain scan, as a native program.
//!
//! `native-scan HASHES QUERIES LIMIT` reads two files of raw hashes, and prints as JSON the
//! milliseconds that each query took and the position it found.

use selvedge_hash_match::plain;
use std::{env, error::Error, fs, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, hashes, queries, limit] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: native-scan HASHES QUERIES LIMIT".into());
    };
    let (hashes, queries, limit) = (fs::read(hashes)?, fs::read(queries)?, limit.parse()?);
    for query in queries.as_chunks().0 {
        let start = Instant::now();
        let found = plain::nearest((0..).zip(hashes.as_chunks().0), query, limit);
        let ms = start.elapsed().as_secs_f64() * 1000.0;
        let position = found.map_or("null".into(), |found| found.position.to_string());
        println!(r#"{{"ms": {ms}, "position": {position}}}"#);
    }
    Ok(())
}
