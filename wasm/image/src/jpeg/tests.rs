use super::read::{self, Coefficients, MAX_SCANS, Reader};
use super::write::{self, Settings};
use crate::bitmap::Bitmap;
use crate::error::{Error, Result};
use crate::file::File;
use crate::rows::rows_of;

fn parse(file: Vec<u8>) -> Result<Coefficients> {
    read::parse(&File::of(file))
}

fn decode(file: &[u8], eighths: usize) -> Result<Bitmap> {
    Bitmap::collect(Box::new(Reader::new(parse(file.to_vec())?, eighths)))
}

fn encode(bitmap: &Bitmap, quality: u32, progressive: bool) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let settings = Settings {
        quality: quality as f32,
        progressive,
        full_chroma: quality >= 90,
        grey: bitmap.is_grey(),
    };
    write::encode(rows_of(bitmap.clone()), settings, &mut file).map(|()| file)
}

fn transcode(source: Coefficients, progressive: bool) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    write::transcode(source, progressive, &mut file).map(|()| file)
}

fn noise(random: &mut fastrand::Rng) -> Bitmap {
    let (width, height) = (random.usize(1..50), random.usize(1..50));
    Bitmap::random(random, width, height, true)
}

#[test]
fn the_highest_quality_survives_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(4);
    // Two are long enough for each scan's window to move on several times.
    let mut originals = vec![Bitmap::random(&mut random, 600, 400, true); 2];
    originals.extend((0..40).map(|_| noise(&mut random)));
    for (round, original) in originals.into_iter().enumerate() {
        let decoded = decode(&encode(&original, 100, round % 2 == 0).unwrap(), 8).unwrap();
        let pairs = original
            .pixels
            .as_flattened()
            .iter()
            .zip(decoded.pixels.as_flattened());
        assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(4));
    }
}

#[test]
fn recoding_between_baseline_and_progressive_changes_no_pixel() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let progressive = random.bool();
        let file = encode(&noise(&mut random), random.u32(1..=100), progressive).unwrap();
        let recoded = transcode(parse(file.clone()).unwrap(), !progressive).unwrap();
        assert_ne!(file, recoded);
        assert_eq!(decode(&file, 8).unwrap(), decode(&recoded, 8).unwrap());
    }
}

#[test]
fn a_file_that_lacks_more_than_its_end_marker_is_an_error() {
    let bitmap = Bitmap::random(&mut fastrand::Rng::with_seed(6), 24, 24, true);
    for progressive in [false, true] {
        let file = encode(&bitmap, 80, progressive).unwrap();
        assert_eq!(decode(&file[..file.len() - 2], 8), decode(&file, 8));
        for length in 0..file.len() - 2 {
            assert!(
                decode(&file[..length], 8).is_err(),
                "{length} of {} bytes",
                file.len()
            );
        }
    }
}

#[test]
fn scans_are_limited() {
    let file = encode(&Bitmap::filled(8, 8, [9, 9, 9, 255]).unwrap(), 80, true).unwrap();
    let (body, end) = file.split_at(file.len() - 2);
    let last_scan = &body[body
        .windows(2)
        .rposition(|pair| pair == [0xff, 0xda])
        .unwrap()..];
    let with_scans = |count: usize| [body, &last_scan.repeat(count - 3), end].concat();
    assert!(decode(&with_scans(MAX_SCANS), 8).is_ok());
    assert!(matches!(
        decode(&with_scans(MAX_SCANS + 1), 8),
        Err(Error::Unsupported(_))
    ));
}

/// Overflow checks are on here, unlike in the module that ships. `FUZZ_ROUNDS` makes it longer.
#[test]
fn damaged_files_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut file = encode(&noise(&mut random), random.u32(1..=100), random.bool()).unwrap();
        for _ in 0..random.usize(1..6) {
            // Half of the damage goes just after a marker, where the headers are.
            let markers: Vec<usize> = (0..file.len() - 1)
                .filter(|&at| file[at] == 0xff && file[at + 1] >= 0xc0)
                .collect();
            let near_marker = random.choice(markers).unwrap_or(0) + random.usize(1..20);
            let at = if random.bool() {
                near_marker % file.len()
            } else {
                random.usize(..file.len())
            };
            file[at] = if random.bool() {
                random.u8(..)
            } else {
                file[at] ^ 1 << random.u8(..8)
            };
        }
        let Ok(coefficients) = parse(file.clone()) else {
            continue;
        };
        if coefficients.frame.width * coefficients.frame.height > 1 << 18 {
            continue;
        }
        let decoded = decode(&file, random.usize(1..=8));
        if let Ok(recoded) = transcode(coefficients, random.bool()) {
            assert!(
                decoded.is_ok() && decode(&recoded, 1).is_ok(),
                "seed {seed}"
            );
        }
    }
}
