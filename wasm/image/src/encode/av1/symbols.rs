//! AV1's arithmetic coder, and the distributions that adapt as it goes.

use crate::encode::range::Interval;

const ONE: u32 = 1 << 15;

/// For `LIMITS + 1` symbols: the chance, out of `ONE`, of each but the last or one before it.
#[derive(Clone, Copy)]
pub struct Cdf<const LIMITS: usize> {
    limits: [u16; LIMITS],
    uses: u8,
}

pub fn cdfs<const LIMITS: usize>(defaults: &[[u16; LIMITS]]) -> Vec<Cdf<LIMITS>> {
    defaults
        .iter()
        .map(|&limits| Cdf { limits, uses: 0 })
        .collect()
}

impl<const LIMITS: usize> Cdf<LIMITS> {
    pub fn chance(&self, symbol: usize) -> u32 {
        let limit = |symbol: usize| self.limits.get(symbol).map_or(ONE, |&limit| limit.into());
        limit(symbol) - symbol.checked_sub(1).map_or(0, limit)
    }
}

pub struct Writer {
    pub interval: Interval,
    range: u32,
}

impl Writer {
    pub fn new() -> Self {
        Self {
            interval: Interval::new(15),
            range: ONE,
        }
    }

    #[inline(always)]
    fn narrow<const LIMITS: usize>(&mut self, limits: &[u16; LIMITS], symbol: usize) {
        // The part of the range that lies past a symbol. Each has at least 4.
        let past = |symbol: usize| match limits.get(symbol) {
            Some(&limit) => {
                (((self.range >> 8) * ((ONE - u32::from(limit)) >> 6)) >> 1)
                    + 4 * (LIMITS - symbol) as u32
            }
            None => 0,
        };
        let (start, end) = (symbol.checked_sub(1).map_or(self.range, past), past(symbol));
        self.interval.low += u64::from(self.range - start);
        let shift = (start - end).leading_zeros() - 16;
        self.range = (start - end) << shift;
        self.interval.scale(shift);
    }

    #[inline(always)]
    pub fn symbol<const LIMITS: usize>(&mut self, cdf: &mut Cdf<LIMITS>, symbol: usize) {
        self.narrow(&cdf.limits, symbol);
        let rate = 4 + cdf.uses / 16 + u8::from(LIMITS > 2);
        for (index, limit) in cdf.limits.iter_mut().enumerate() {
            *limit = if index < symbol {
                *limit - (*limit >> rate)
            } else {
                *limit + ((ONE as u16 - *limit) >> rate)
            };
        }
        cdf.uses += u8::from(cdf.uses < 32);
    }

    /// A 1 whose chance is fixed.
    pub fn one(&mut self, chance: u32) {
        self.narrow(&[(ONE - chance) as u16], 1);
    }

    #[inline(always)]
    pub fn bits(&mut self, value: usize, count: u32) {
        for bit in (0..count).rev() {
            self.narrow(&[ONE as u16 / 2], value >> bit & 1);
        }
    }

    /// The data ends with a 1 and then zeros.
    pub fn finish(mut self) -> Vec<u8> {
        self.interval.low = self.interval.low.next_multiple_of(1 << 14) | 1 << 14;
        self.interval.finish(14)
    }
}
