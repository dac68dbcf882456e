use crate::rows::{Rows, edit};

/// Factors, each 1 for no change, applied in this order to the sRGB values.
pub struct Tone {
    pub brightness: f32,
    pub contrast: f32,
    pub gamma: f32,
    pub saturation: f32,
}

pub fn adjust(rows: Rows, tone: &Tone) -> Rows {
    let curve: [i32; 256] = std::array::from_fn(|level| {
        let bright = level as f32 / 255.0 * tone.brightness;
        let contrasted = ((bright - 0.5) * tone.contrast + 0.5).clamp(0.0, 1.0);
        (contrasted.powf(1.0 / tone.gamma) * 255.0).round() as i32
    });
    let saturation = (tone.saturation * 256.0).round() as i32;
    edit(rows.has_alpha(), rows, move |_, row| {
        for pixel in row {
            let colour = [0, 1, 2].map(|channel| curve[usize::from(pixel[channel])]);
            // The luminance weights of CSS's `saturate()`, out of 256.
            let grey = (54 * colour[0] + 183 * colour[1] + 19 * colour[2] + 128) >> 8;
            for (value, level) in pixel.iter_mut().zip(colour) {
                *value = (grey + (((level - grey) * saturation + 128) >> 8)).clamp(0, 255) as u8;
            }
        }
    })
}
