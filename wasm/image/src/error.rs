use std::fmt::Display;

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    /// The file is damaged or cut off.
    Corrupt(String),
    /// The file is valid, but uses a part of its format that is not implemented.
    Unsupported(&'static str),
    OutOfMemory,
    Encoding(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn corrupt(cause: impl Display) -> Self {
        Self::Corrupt(cause.to_string())
    }

    #[cold]
    pub fn encoding(cause: impl Display) -> Self {
        Self::Encoding(cause.to_string())
    }
}

/// Reading fails only at the end of a file, and the host takes all that is written.
impl From<std::io::Error> for Error {
    fn from(_: std::io::Error) -> Self {
        Self::corrupt("the file is cut off")
    }
}

/// An empty vector with room for `length` items. Running out of memory is an error, not a trap.
pub fn try_with_capacity<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(length)
        .map_err(|_| Error::OutOfMemory)?;
    Ok(items)
}

/// `vec![value; length]`, for sizes that a file or a URL controls.
pub fn try_filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>> {
    let mut items = try_with_capacity(length)?;
    items.resize(length, value);
    Ok(items)
}
