//! The benchmark's baseline: the plain scan, as a native program.
//!
//! `native-scan HASHES QUERIES LIMIT` reads two files of raw hashes. It prints, as JSON, the
//! position that each query found (or -1) and the CPU time of them all. It needs Linux.

use selvedge_hash_match::plain;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, hashes, queries, limit] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: native-scan HASHES QUERIES LIMIT".into());
    };
    let (hashes, queries, limit) = (fs::read(hashes)?, fs::read(queries)?, limit.parse()?);
    let scan = |query| plain::nearest((0..).zip(hashes.as_chunks().0), query, limit);
    let position = |query| scan(query).map_or(-1, |found| i64::from(found.position));

    let start = cpu_ms()?;
    let positions: Vec<_> = queries.as_chunks().0.iter().map(position).collect();
    let ms = cpu_ms()? - start;
    println!(r#"{{"ms": {ms}, "positions": {positions:?}}}"#);
    Ok(())
}

fn cpu_ms() -> Result<f64, Box<dyn Error>> {
    let stats = fs::read_to_string("/proc/self/schedstat")?;
    let nanoseconds: f64 = stats.split(' ').next().unwrap_or_default().parse()?;
    Ok(nanoseconds / 1e6)
}
