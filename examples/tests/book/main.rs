//! The book's profiles and effects, and the short pieces of Rust that its pages include.

mod games;
mod listings;
mod particles;
