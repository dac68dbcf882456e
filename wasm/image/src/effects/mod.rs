//! What is done to a picture once it has its final scale.

pub mod composite;
pub mod focus;
pub mod margins;
pub mod tone;
