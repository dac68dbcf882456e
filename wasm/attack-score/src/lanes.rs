//! Eight 16-bit sums at a time: simd128 in Wasm, plain arrays elsewhere.

pub const LANES: usize = 8;

#[cfg(target_arch = "wasm32")]
mod platform {
    use std::arch::wasm32::*;

    #[derive(Clone, Copy)]
    pub struct Lanes(v128);

    impl Lanes {
        pub fn new([a, b, c, d, e, f, g, h]: [i16; 8]) -> Self {
            Self(i16x8(a, b, c, d, e, f, g, h))
        }

        pub fn widen(bytes: &[i8; 8]) -> Self {
            // SAFETY: the load reads the eight bytes of `bytes`, and needs no alignment.
            Self(unsafe { i16x8_load_extend_i8x8(bytes.as_ptr()) })
        }

        pub fn plus(self, other: Self) -> Self {
            Self(i16x8_add(self.0, other.0))
        }

        pub fn minus(self, other: Self) -> Self {
            Self(i16x8_sub(self.0, other.0))
        }

        pub fn rectified(self) -> Self {
            Self(i16x8_max(self.0, i16x8_splat(0)))
        }

        pub fn dot(left: &[Self], right: &[Self]) -> i32 {
            let products = left
                .iter()
                .zip(right)
                .map(|(a, b)| i32x4_dot_i16x8(a.0, b.0));
            let sum = products.fold(i32x4_splat(0), |sum, product| i32x4_add(sum, product));
            let halves = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
            i32x4_extract_lane::<0>(halves).wrapping_add(i32x4_extract_lane::<1>(halves))
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    #[derive(Clone, Copy)]
    pub struct Lanes([i16; 8]);

    impl Lanes {
        pub fn new(values: [i16; 8]) -> Self {
            Self(values)
        }

        pub fn widen(bytes: &[i8; 8]) -> Self {
            Self(bytes.map(i16::from))
        }

        pub fn plus(self, other: Self) -> Self {
            Self(std::array::from_fn(|i| self.0[i].wrapping_add(other.0[i])))
        }

        pub fn minus(self, other: Self) -> Self {
            Self(std::array::from_fn(|i| self.0[i].wrapping_sub(other.0[i])))
        }

        pub fn rectified(self) -> Self {
            Self(self.0.map(|value| value.max(0)))
        }

        pub fn dot(left: &[Self], right: &[Self]) -> i32 {
            let pairs = left
                .iter()
                .zip(right)
                .flat_map(|(a, b)| a.0.into_iter().zip(b.0));
            pairs.fold(0, |sum, (a, b)| {
                sum.wrapping_add(i32::from(a) * i32::from(b))
            })
        }
    }
}

pub use platform::Lanes;
