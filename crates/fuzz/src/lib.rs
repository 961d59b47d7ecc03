//! What the fuzz targets share.

pub mod generate;
pub mod play;
pub mod text;
