//! Assigns a template or a harmless value to a part by its own text, so that adding or removing
//! one never moves another.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Part {
    Train,
    Validation,
    Test,
}

impl Part {
    /// 75% train, 10% validation, 15% test.
    pub fn of(text: &str) -> Self {
        let fnv = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        match (fnv >> 16) % 20 {
            0..15 => Self::Train,
            15..17 => Self::Validation,
            _ => Self::Test,
        }
    }
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "validation" => Ok(Self::Validation),
            "test" => Ok(Self::Test),
            _ => Err("the parts that can be held out are validation and test"),
        }
    }
}
