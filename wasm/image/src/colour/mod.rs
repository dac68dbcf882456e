//! Conversion to sRGB or Display P3. It runs after resampling, where there are fewest pixels.

pub mod hdr;
mod inks;

use std::rc::Rc;

use qcms::{DataType, Intent, Profile, Transform};

use crate::bitmap::Pixel;
use crate::rows::{Rows, edit};

/// What a decoder's channels hold. Grey comes as three equal channels.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Rgb,
    /// RGB in the primaries that H.273 numbers so, unless a profile says otherwise.
    Video(u8),
    Grey,
    Cmyk,
}

enum Step {
    Rgb(Transform),
    Grey(Box<[u8; 256]>),
    Cmyk(Transform),
    UnprofiledCmyk,
}

#[derive(Default)]
pub struct Conversion(Vec<Step>);

const DISPLAY_P3: u8 = 12;

/// With sRGB's curve, as browsers show video.
fn with_primaries(code: u8) -> Option<Box<Profile>> {
    const SRGB_CURVE: u8 = 13;
    // BT.601 in both forms, BT.2020, DCI-P3 and Display P3.
    matches!(code, 5 | 6 | 9 | 11 | DISPLAY_P3)
        .then(|| Profile::new_cicp(code.into(), SRGB_CURVE.into()))?
}

/// A profile for another number of channels than the picture has is ignored, as browsers do.
fn parse(profile: &[u8], signature: &[u8]) -> Option<Box<Profile>> {
    (profile.get(16..20)? == signature).then(|| Profile::new_from_slice(profile, false))?
}

fn transform(source: &Profile, from: DataType, to_p3: bool) -> Option<Transform> {
    let mut target = if to_p3 {
        with_primaries(DISPLAY_P3)?
    } else {
        Profile::new_sRGB()
    };
    target.precache_output_transform();
    let to = if from == DataType::RGBA8 {
        from
    } else {
        DataType::RGB8
    };
    Transform::new_to(source, &target, from, to, Intent::Perceptual)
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
    pub fn new(space: Space, profile: &[u8], to_p3: bool) -> Self {
        let rgb = match space {
            Space::Rgb => parse(profile, b"RGB "),
            Space::Video(code) => parse(profile, b"RGB ").or_else(|| with_primaries(code)),
            Space::Grey | Space::Cmyk => None,
        };
        let to_srgb = |signature, from| transform(&*parse(profile, signature)?, from, false);
        let first = match space {
            Space::Grey => to_srgb(b"GRAY", DataType::Gray8)
                .map(grey_curve)
                .map(Step::Grey),
            Space::Cmyk => {
                Some(to_srgb(b"CMYK", DataType::CMYK).map_or(Step::UnprofiledCmyk, Step::Cmyk))
            }
            Space::Rgb | Space::Video(_) => None,
        };
        let second = rgb
            .or_else(|| to_p3.then(Profile::new_sRGB))
            .and_then(|source| transform(&source, DataType::RGBA8, to_p3))
            .filter(changes_colours)
            .map(Step::Rgb);
        Self(first.into_iter().chain(second).collect())
    }

    pub fn convert(self: Rc<Self>, rows: Rows) -> Rows {
        if self.0.is_empty() {
            return rows;
        }
        edit(rows.has_alpha(), rows, move |_, row| {
            self.0.iter().for_each(|step| step.apply(row))
        })
    }
}

impl Step {
    fn apply(&self, pixels: &mut [Pixel]) {
        match self {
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
