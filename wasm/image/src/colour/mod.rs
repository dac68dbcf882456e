//! Conversion to sRGB. It runs after resampling, where there are fewest pixels.

mod inks;

use std::rc::Rc;

use qcms::{DataType, Intent, Profile, Transform};

use crate::bitmap::Pixel;
use crate::rows::{Rows, edit};

/// What a decoder's channels hold. Grey comes as three equal channels.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Rgb,
    Grey,
    Cmyk,
}

pub enum Conversion {
    None,
    Rgb(Transform),
    Grey(Box<[u8; 256]>),
    Cmyk(Transform),
    UnprofiledCmyk,
}

fn transform(profile: &[u8], signature: &[u8], from: DataType, to: DataType) -> Option<Transform> {
    // A profile for another number of channels than the picture has is ignored, as browsers do.
    if profile.get(16..20)? != signature {
        return None;
    }
    to_srgb(&*Profile::new_from_slice(profile, false)?, from, to)
}

fn to_srgb(source: &Profile, from: DataType, to: DataType) -> Option<Transform> {
    let mut srgb = Profile::new_sRGB();
    srgb.precache_output_transform();
    Transform::new_to(source, &srgb, from, to, Intent::Perceptual)
}

/// Most embedded profiles are some vendor's sRGB, and converting would only add rounding.
fn changes_colours(transform: &Transform) -> bool {
    let levels = [0, 32, 128, 200, 255];
    let probes: Vec<u8> = (0..125)
        .flat_map(|n| [levels[n % 5], levels[n / 5 % 5], levels[n / 25], 255])
        .collect();
    let mut converted = probes.clone();
    transform.apply(&mut converted);
    probes
        .iter()
        .zip(converted)
        .any(|(before, after)| before.abs_diff(after) > 2)
}

fn grey_curve(transform: Transform) -> Box<[u8; 256]> {
    let mut colours = [[0; 3]; 256];
    transform.convert(
        &std::array::from_fn::<u8, 256, _>(|level| level as u8),
        colours.as_flattened_mut(),
    );
    Box::new(colours.map(|[_, green, _]| green))
}

impl Conversion {
    /// `profile` is an ICC profile. If it is empty or unusable, RGB and grey are taken as sRGB.
    pub fn new(space: Space, profile: &[u8]) -> Self {
        match space {
            Space::Rgb => transform(profile, b"RGB ", DataType::RGBA8, DataType::RGBA8)
                .filter(changes_colours)
                .map_or(Self::None, Self::Rgb),
            Space::Grey => transform(profile, b"GRAY", DataType::Gray8, DataType::RGB8)
                .map(grey_curve)
                .map_or(Self::None, Self::Grey),
            Space::Cmyk => transform(profile, b"CMYK", DataType::CMYK, DataType::RGB8)
                .map_or(Self::UnprofiledCmyk, Self::Cmyk),
        }
    }

    /// For the primaries that H.273 numbers so, with sRGB's curve, as browsers show them.
    pub fn from_primaries(code: u8) -> Self {
        const SRGB_CURVE: u8 = 13;
        // BT.601 in both forms, BT.2020, DCI-P3 and Display P3.
        matches!(code, 5 | 6 | 9 | 11 | 12)
            .then(|| Profile::new_cicp(code.into(), SRGB_CURVE.into()))
            .flatten()
            .and_then(|profile| to_srgb(&profile, DataType::RGBA8, DataType::RGBA8))
            .map_or(Self::None, Self::Rgb)
    }

    pub fn convert(self: Rc<Self>, rows: Rows) -> Rows {
        match *self {
            Self::None => rows,
            _ => edit(rows.has_alpha(), rows, move |_, row| self.apply(row)),
        }
    }

    fn apply(&self, pixels: &mut [Pixel]) {
        match self {
            Self::None => {}
            Self::Rgb(transform) => transform.apply(pixels.as_flattened_mut()),
            Self::Grey(curve) => {
                for pixel in pixels {
                    let level = curve[usize::from(pixel[0])];
                    pixel[..3].fill(level);
                }
            }
            Self::Cmyk(transform) => {
                let mut colours = [[0; 3]; 256];
                for inks in pixels.chunks_mut(colours.len()) {
                    transform.convert(
                        inks.as_flattened(),
                        colours[..inks.len()].as_flattened_mut(),
                    );
                    for (pixel, [red, green, blue]) in inks.iter_mut().zip(colours) {
                        *pixel = [red, green, blue, 255];
                    }
                }
            }
            Self::UnprofiledCmyk => pixels
                .iter_mut()
                .for_each(|pixel| *pixel = inks::to_srgb(*pixel)),
        }
    }
}
