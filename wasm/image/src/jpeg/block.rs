use wide::i16x8;

/// The row-major position of each coefficient, in the order in which they are coded.
pub const ZIGZAG: [u8; 64] = {
    let mut order = [0; 64];
    let mut next = 0;
    let mut diagonal: u8 = 0;
    while diagonal < 15 {
        let mut step = 0;
        while step <= diagonal {
            let row = if diagonal % 2 == 1 {
                step
            } else {
                diagonal - step
            };
            let column = diagonal - row;
            if row < 8 && column < 8 {
                order[next] = row * 8 + column;
                next += 1;
            }
            step += 1;
        }
        diagonal += 1;
    }
    order
};

/// The quantised coefficients of 8x8 samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Row-major.
    pub values: [i16; 64],
    /// Bit `k` is set if AC coefficient `k`, in zigzag order, is not zero. Most are zero, and
    /// with this no loop has to look at them.
    pub nonzero: u64,
}

impl Block {
    pub const ZERO: Self = Self {
        values: [0; 64],
        nonzero: 0,
    };

    pub fn new(values: [i16; 64]) -> Self {
        let mut block = Self { values, nonzero: 0 };
        block.nonzero = (1..64).fold(0, |mask, k| mask | u64::from(block.get(k) != 0) << k);
        block
    }

    /// A zero that the compiler can see would become `memory.fill`, which V8 makes a call.
    #[inline(always)]
    pub fn clear(&mut self) {
        let zeros = std::hint::black_box(i16x8::ZERO);
        self.values = bytemuck::cast([zeros; 8]);
        self.nonzero = 0;
    }

    #[inline(always)]
    pub fn get(&self, k: u32) -> i16 {
        self.values[position(k)]
    }

    #[inline(always)]
    pub fn set_ac(&mut self, k: u32, value: i16) {
        self.values[position(k)] = value;
        self.nonzero |= 1u64.wrapping_shl(k);
    }
}

/// Masked, so that a damaged run length spoils one block and needs no check in the hot loop.
#[inline(always)]
pub fn position(k: u32) -> usize {
    usize::from(ZIGZAG[k as usize & 63] & 63)
}

/// Bits `first..=last`.
#[inline(always)]
pub fn band(first: u32, last: u32) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

/// The zigzag bits of the coefficients in the first `columns` and `rows`.
pub fn corner(columns: usize, rows: usize) -> u64 {
    (0..64)
        .filter(|&k| position(k) % 8 < columns && position(k) / 8 < rows)
        .map(|k| 1 << k)
        .sum()
}

/// The weight of `frequency` in one of `samples` evenly spaced points across a block.
pub fn basis(frequency: usize, sample: usize, samples: usize) -> f32 {
    let angle = ((2 * sample + 1) * frequency) as f32 * std::f32::consts::PI / (2 * samples) as f32;
    angle.cos() * if frequency == 0 { 0.125f32.sqrt() } else { 0.5 }
}
