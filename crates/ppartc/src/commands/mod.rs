//! One file a command.

pub mod bench;
pub mod check;
pub mod emit;
pub mod new;
pub mod render;
pub mod sample;
pub mod test;
