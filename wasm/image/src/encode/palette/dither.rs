//! Maps pixels to a palette with Floyd and Steinberg's error diffusion.

use super::clusters::CHANNEL_WEIGHTS;
use super::hash;
use crate::bitmap::{Bitmap, Pixel, TRANSPARENT};
use crate::error::{Result, try_with_capacity};

const CACHE_BITS: u32 = 15;
/// Sixteenths of an error that are passed on. Less than all keeps flat areas free of speckles.
const DIFFUSION: i32 = 12;

/// Finds the closest entry of a palette, remembering recent answers.
struct Nearest {
    /// One channel of every entry in each, which lets the search vectorise.
    channels: [Vec<i32>; 4],
    cache: Vec<(Pixel, u8)>,
}

impl Nearest {
    fn new(palette: &[Pixel]) -> Self {
        let channels =
            std::array::from_fn(|n| palette.iter().map(|entry| entry[n].into()).collect());
        // No visible colour equals the filler, so every slot starts as a miss.
        Self {
            channels,
            cache: vec![(TRANSPARENT, 0); 1 << CACHE_BITS],
        }
    }

    fn find(&mut self, colour: Pixel) -> u8 {
        // Dropping a bit of colour makes hits far likelier, and dithering makes up for it.
        let key = [colour[0] & !1, colour[1] & !1, colour[2] & !1, colour[3]];
        let slot = hash(key, CACHE_BITS);
        if self.cache[slot].0 != key {
            self.cache[slot] = (key, self.search(key));
        }
        self.cache[slot].1
    }

    fn search(&self, colour: Pixel) -> u8 {
        let [reds, greens, blues, alphas] = &self.channels;
        let error = |n: usize, value: i32| {
            (value - i32::from(colour[n])).pow(2) * CHANNEL_WEIGHTS[n] as i32
        };
        let entries = reds.iter().zip(greens).zip(blues).zip(alphas).enumerate();
        // With the index in the low byte, the smallest number names the closest entry.
        let ranked = entries.map(|(index, (((&red, &green), &blue), &alpha))| {
            (error(0, red) + error(1, green) + error(2, blue) + error(3, alpha)) << 8 | index as i32
        });
        ranked.fold(i32::MAX, i32::min) as u8
    }
}

/// Invisible pixels get the index just past the palette.
pub fn remap(bitmap: &Bitmap, palette: &[Pixel]) -> Result<Vec<u8>> {
    let mut nearest = Nearest::new(palette);
    let mut indices = try_with_capacity(bitmap.pixels.len())?;
    // Errors in 256ths, with a spare column on each side.
    let [mut current, mut below] = [0; 2].map(|_| vec![[0i32; 3]; bitmap.width + 2]);
    for row in bitmap.pixels.chunks(bitmap.width) {
        for (x, pixel) in row.iter().enumerate() {
            if pixel[3] == 0 {
                indices.push(palette.len() as u8);
                continue;
            }
            let wanted =
                [0, 1, 2].map(|n| (i32::from(pixel[n]) + current[x + 1][n] / 256).clamp(0, 255));
            let index = nearest.find([wanted[0] as u8, wanted[1] as u8, wanted[2] as u8, pixel[3]]);
            indices.push(index);
            for (n, wanted) in wanted.into_iter().enumerate() {
                let error = (wanted - i32::from(palette[usize::from(index)][n])) * DIFFUSION;
                current[x + 2][n] += error * 7;
                below[x][n] += error * 3;
                below[x + 1][n] += error * 5;
                below[x + 2][n] += error;
            }
        }
        std::mem::swap(&mut current, &mut below);
        below.fill([0; 3]);
    }
    Ok(indices)
}
