//! Writes the levels of one transform.

use super::level_tables::*;
use super::residual::Shape;
use super::symbols::{Cdf, Writer, cdfs};

/// Levels from here on end in an Exp-Golomb code.
const LARGE: usize = 15;
/// A row of `Levels::sizes`: the widest transform, and two zeros.
const STRIDE: usize = 34;

pub struct Levels {
    all_zero: Vec<Cdf<1>>,
    ends: (Vec<Cdf<4>>, Vec<Cdf<6>>, Vec<Cdf<8>>, Vec<Cdf<10>>),
    end_bit: Vec<Cdf<1>>,
    last_base: Vec<Cdf<2>>,
    base: Vec<Cdf<3>>,
    range: Vec<Cdf<3>>,
    dc_sign: Vec<Cdf<1>>,
    /// Of the levels written so far, up to `LARGE`. All zero between transforms.
    sizes: Box<[u8; STRIDE * STRIDE]>,
}

impl Levels {
    pub fn new() -> Self {
        Self {
            all_zero: cdfs(&ALL_ZERO),
            ends: (
                cdfs(&END_OF_16),
                cdfs(&END_OF_64),
                cdfs(&END_OF_256),
                cdfs(&END_OF_1024),
            ),
            end_bit: cdfs(&END_BIT),
            last_base: cdfs(&LAST_BASE),
            base: cdfs(&BASE),
            range: cdfs(&RANGE),
            dc_sign: cdfs(&DC_SIGN),
            sizes: Box::new([0; _]),
        }
    }

    pub fn write_presence(
        &mut self,
        writer: &mut Writer,
        size: usize,
        context: usize,
        levels: &[i16],
    ) {
        writer.symbol(
            &mut self.all_zero[4 * (size.ilog2() as usize - 2) + context],
            levels.is_empty().into(),
        );
    }

    /// `signs` is the sum of the signs of the neighbours' first levels.
    pub fn write(
        &mut self,
        writer: &mut Writer,
        size: usize,
        is_chroma: bool,
        signs: i32,
        levels: &[i16],
    ) {
        let (shift, plane) = (size.ilog2(), usize::from(is_chroma));
        let set = 2 * (shift as usize - 2) + plane;
        let last = levels.len() - 1;
        self.write_end(writer, size, set, last);

        let scan = &Shape::of(size).scan[..=last];
        let place = |at: u16| (usize::from(at) >> shift, usize::from(at) & (size - 1));
        for (index, (level, &at)) in levels.iter().zip(scan).enumerate().rev() {
            let (level, (row, column)) = (usize::from(level.unsigned_abs()), place(at));
            let around = &mut self.sizes[row * STRIDE + column..][..=2 * STRIDE];
            let near = [1, STRIDE, STRIDE + 1].map(|offset| usize::from(around[offset]));
            if index == last {
                let context = [0, size * size / 8, size * size / 4]
                    .iter()
                    .filter(|&&limit| index > limit)
                    .count();
                writer.symbol(&mut self.last_base[4 * set + context], level.min(3) - 1);
            } else {
                let sizes = [
                    near[0],
                    near[1],
                    near[2],
                    around[2].into(),
                    around[2 * STRIDE].into(),
                ];
                let busy = sizes
                    .iter()
                    .map(|&size| size.min(3))
                    .sum::<usize>()
                    .div_ceil(2)
                    .min(4);
                let context = if at == 0 {
                    0
                } else {
                    busy + [0, 1, 6, 6, 21][(row + column).min(4)]
                };
                writer.symbol(&mut self.base[26 * set + context], level.min(3));
            }
            if level >= 3 {
                let busy = near.iter().sum::<usize>().div_ceil(2).min(6);
                let cdf = &mut self.range[21 * set + busy + 7 * row.max(column).min(2)];
                for base in (3..LARGE).step_by(3).take_while(|&base| base <= level) {
                    writer.symbol(cdf, (level - base).min(3));
                }
            }
            around[0] = level.min(LARGE) as u8;
        }
        for (&level, &at) in levels.iter().zip(scan).filter(|(level, _)| **level != 0) {
            if at == 0 {
                let context = [1, 0, 2][(signs.signum() + 1) as usize];
                writer.symbol(&mut self.dc_sign[3 * plane + context], (level < 0).into());
            } else {
                writer.bits((level < 0).into(), 1);
            }
            if let Some(excess @ 1..) = usize::from(level.unsigned_abs()).checked_sub(LARGE - 1) {
                writer.bits(excess, 2 * excess.ilog2() + 1);
            }
            self.sizes[place(at).0 * STRIDE + place(at).1] = 0;
        }
    }

    /// The index of the last level: how many bits it has, then those below the top one.
    fn write_end(&mut self, writer: &mut Writer, size: usize, set: usize, last: usize) {
        let bits = usize::BITS - last.leading_zeros();
        match size {
            4 => writer.symbol(&mut self.ends.0[set % 2], bits as usize),
            8 => writer.symbol(&mut self.ends.1[set % 2], bits as usize),
            16 => writer.symbol(&mut self.ends.2[set % 2], bits as usize),
            _ => writer.symbol(&mut self.ends.3[set % 2], bits as usize),
        }
        if let Some(rest) = bits.checked_sub(2) {
            writer.symbol(&mut self.end_bit[9 * set + rest as usize], last >> rest & 1);
            writer.bits(last, rest);
        }
    }
}
