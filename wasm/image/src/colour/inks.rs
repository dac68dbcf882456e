//! CMYK without a profile, shown as process inks print on coated paper.
//!
//! Subtracting each ink from white gives garish colours that no press makes. This is Neugebauer's
//! model instead: a mix of the sixteen overprints, in the shares in which they cover the paper.
//! The constants are a least-squares fit to how libvips shows such files, to within about 4 levels.

use wide::f32x4;

use crate::bitmap::Pixel;
use crate::simd::round_small;

/// By inks present: cyan is bit 0, then magenta, yellow and black. Cyan lies outside sRGB.
const OVERPRINTS: [[i16; 3]; 16] = [
    [255, 255, 255],
    [-122, 149, 221],
    [224, 15, 126],
    [33, 30, 123],
    [254, 225, -10],
    [-62, 145, 50],
    [224, 25, 38],
    [31, 28, 41],
    [17, 3, 17],
    [3, 19, 27],
    [27, 10, 28],
    [-7, -14, 22],
    [23, 18, 25],
    [4, 13, 14],
    [25, 0, 10],
    [-6, -9, 14],
];

/// How much more paper than its nominal share each ink seems to cover, in red, green and blue.
const DOT_GAINS: [[f32; 4]; 4] = [
    [-0.34, 0.32, 0.92, 0.0],
    [0.56, -0.2, 0.19, 0.0],
    [-0.6, 0.68, -0.25, 0.0],
    [-0.18, -0.3, -0.2, 0.0],
];

pub fn to_srgb(inks: Pixel) -> Pixel {
    let mut mixes = OVERPRINTS.map(|[r, g, b]| f32x4::from_array([r, g, b, 255].map(f32::from)));
    for ink in (0..4).rev() {
        let nominal = f32::from(inks[ink]) / 255.0;
        let coverage = f32x4::from_array(DOT_GAINS[ink]) * (nominal * (1.0 - nominal)) + nominal;
        for without in 0..1 << ink {
            mixes[without] += (mixes[without + (1 << ink)] - mixes[without]) * coverage;
        }
    }
    round_small(mixes[0])
        .to_array()
        .map(|value| value.clamp(0, 255) as u8)
}
