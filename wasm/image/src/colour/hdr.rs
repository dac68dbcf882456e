//! From the PQ and HLG curves of BT.2100 to the range of an ordinary screen.
//!
//! Diffuse white is 203 nits (BT.2408). Shadows and mid-tones keep their light, and highlights roll
//! off to white along the knee of BT.2390. The brightest channel sets one gain for all three, so
//! hues stay. The result has the source's primaries and sRGB's curve.

use std::rc::Rc;

use crate::bitmap::Pixel;

const PQ: usize = 16;
const HLG: usize = 18;
const WHITE_NITS: f32 = 203.0;
/// What most pictures are mastered for, and the screen that HLG is defined on.
const USUAL_PEAK_NITS: f32 = 1000.0;
const STEPS: usize = 4096;

const M1: f32 = 2610.0 / 16384.0;
const M2: f32 = 2523.0 / 32.0;
const C1: f32 = 3424.0 / 4096.0;
const C2: f32 = 2413.0 / 128.0;
const C3: f32 = 2392.0 / 128.0;

type Curve = fn(f32) -> f32;

fn pq_to_nits(signal: f32) -> f32 {
    let root = signal.powf(1.0 / M2);
    10_000.0 * ((root - C1).max(0.0) / (C2 - C3 * root)).powf(1.0 / M1)
}

fn nits_to_pq(nits: f32) -> f32 {
    let power = (nits / 10_000.0).powf(M1);
    ((C1 + C2 * power) / (1.0 + C3 * power)).powf(M2)
}

/// The light of the scene, from 0 to 1.
fn hlg_to_scene(signal: f32) -> f32 {
    if signal <= 0.5 {
        signal * signal / 3.0
    } else {
        (((signal - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0
    }
}

/// The share of the screen's white at which `nits` are shown, in a picture that reaches `peak`.
fn roll_off(nits: f32, peak: f32) -> f32 {
    let [level, white] =
        [nits.min(peak), WHITE_NITS].map(|nits| nits_to_pq(nits) / nits_to_pq(peak));
    let knee = 1.5 * white - 0.5;
    if level <= knee {
        return (nits / WHITE_NITS).min(1.0);
    }
    let left = 1.0 - (level - knee) / (1.0 - knee);
    pq_to_nits((white - (white - knee) * left.powi(3)) * nits_to_pq(peak)) / WHITE_NITS
}

fn srgb_level(light: f32) -> u8 {
    let signal = if light < 0.003_130_8 {
        12.92 * light
    } else {
        1.055 * light.powf(1.0 / 2.4) - 0.055
    };
    (255.0 * signal).round() as u8
}

/// Each table has `STEPS` entries.
pub struct ToneMap {
    /// By signal.
    light: Vec<f32>,
    /// By the signal of the brightest channel: what turns light into an index of `levels`.
    gains: Vec<f32>,
    levels: Vec<u8>,
}

impl ToneMap {
    /// Nothing unless H.273's `transfer` is HDR. `peak` is the brightest pixel in nits, or 0.
    pub fn new(transfer: usize, peak: usize) -> Option<Rc<Self>> {
        let (to_light, to_nits): (Curve, Curve) = match transfer {
            PQ => (pq_to_nits, |nits| nits),
            HLG => (hlg_to_scene, |scene| USUAL_PEAK_NITS * scene.powf(1.2)),
            _ => return None,
        };
        let peak = if transfer == PQ && peak > 0 {
            (peak as f32).clamp(WHITE_NITS, 10_000.0)
        } else {
            USUAL_PEAK_NITS
        };
        let last = (STEPS - 1) as f32;
        let steps = || (0..STEPS).map(|step| step as f32 / last);
        let light: Vec<f32> = steps().map(to_light).collect();
        let gain = |&light: &f32| last * roll_off(to_nits(light), peak) / light.max(1e-9);
        Some(Rc::new(Self {
            gains: light.iter().map(gain).collect(),
            light,
            levels: steps().map(srgb_level).collect(),
        }))
    }

    pub fn apply(&self, [red, green, blue, alpha]: [u16; 4]) -> Pixel {
        let signals = [red, green, blue].map(|signal| usize::from(signal >> 4));
        let gain = self.gains[signals[0].max(signals[1]).max(signals[2])];
        let [red, green, blue] = signals
            .map(|signal| self.levels[((self.light[signal] * gain + 0.5) as usize).min(STEPS - 1)]);
        [red, green, blue, (alpha >> 8) as u8]
    }
}
