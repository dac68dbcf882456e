use super::*;
use crate::bitmap::Bitmap;
use crate::rows::rows_of;

/// One output pixel, premultiplied, as a sum over both axes in floating point.
fn plain_pixel(
    source: &Bitmap,
    [across, down]: [Axis; 2],
    filter: Filter,
    x: usize,
    y: usize,
) -> [f64; 4] {
    let (left, columns) = filter.taps(&across, &across.pixels(source.width), x);
    let (top, rows) = filter.taps(&down, &down.pixels(source.height), y);
    let mut sum = [0.0; 4];
    for (y, vertical) in (top..).zip(rows) {
        for (x, horizontal) in (left..).zip(&columns) {
            let pixel = source.row(y)[x].map(f64::from);
            for channel in 0..4 {
                let coverage = if channel < 3 { pixel[3] / 255.0 } else { 1.0 };
                sum[channel] += pixel[channel] * coverage * horizontal * vertical;
            }
        }
    }
    sum
}

fn random_axis(random: &mut fastrand::Rng, available: usize) -> Axis {
    let start = random.f64() * available as f64 / 2.0;
    let length = (available as f64 - start) * (0.2 + 0.8 * random.f64());
    Axis {
        start,
        length,
        output: random.usize(1..30),
    }
}

#[test]
fn agrees_with_a_plain_sum() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..400 {
        let (width, height) = (random.usize(1..70), random.usize(1..70));
        let source = Bitmap::random(&mut random, width, height, round % 2 == 0);
        let axes = [width, height].map(|side| random_axis(&mut random, side));
        let filter = [
            Filter::Scaling,
            Filter::Gaussian(0.5 + random.f64() * 4.0),
            Filter::Box,
        ][round % 3];
        let fast = resample(rows_of(source.clone()), axes, filter)
            .and_then(Bitmap::collect)
            .unwrap();
        for (index, pixel) in fast.pixels.iter().enumerate() {
            let plain = plain_pixel(
                &source,
                axes,
                filter,
                index % fast.width,
                index / fast.width,
            );
            let alpha = plain[3].clamp(0.0, 255.0);
            assert!(
                (f64::from(pixel[3]) - alpha).abs() < 0.7,
                "alpha in round {round}"
            );
            for channel in (0..3).filter(|_| alpha >= 16.0) {
                let expected = (plain[channel] * 255.0 / plain[3]).clamp(0.0, 255.0);
                assert!(
                    (f64::from(pixel[channel]) - expected).abs() < 1.5,
                    "round {round}"
                );
            }
        }
    }
}

#[test]
fn a_flat_colour_stays_exact_at_any_scale() {
    let colour = [201, 3, 255, 255];
    let source = Bitmap::filled(3001, 5, colour).unwrap();
    for width in [1, 7, 1000, 3000, 9000] {
        let scaled = refilter(rows_of(source.clone()), (width, 3), Filter::Scaling)
            .and_then(Bitmap::collect)
            .unwrap();
        assert!(scaled.pixels.iter().all(|pixel| *pixel == colour));
    }
}
