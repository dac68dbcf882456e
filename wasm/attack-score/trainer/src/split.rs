//! Divides the data into a test part and the folds of a cross-validation.

pub const FOLDS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Fold(u8),
    Test,
}

impl Part {
    /// The fold of a template. Those of the test part have a file to themselves, so that no edit
    /// can move one in or out.
    pub fn of_template(source: &str) -> Self {
        Self::Fold(share(source, FOLDS))
    }

    /// The test part is as large as one fold.
    pub fn of_value(value: &str) -> Self {
        match share(value, FOLDS + 1) {
            FOLDS => Self::Test,
            fold => Self::Fold(fold),
        }
    }
}

/// Depends on the text alone, so that adding or removing one never moves another.
fn share(text: &str, shares: u8) -> u8 {
    let fnv = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    ((fnv >> 32) % u64::from(shares)) as u8
}
