//! The `.psnap` files of `ppartc test`. This crate's API is unstable, and their format is not.
//!
//! A [`Subject`] is an asset that has been compiled and set up as a [`Setup`] says. It either records a new
//! [`Snapshot`], or compares itself with a stored one. A snapshot has three kinds of evidence:
//!
//! - `interface`: the params and the settings.
//! - `record`: samples of the particles, at the times of a `plan` and in each [`Trial`].
//! - `fingerprint`: hashes of the source, for whatever no sample reaches.
#![forbid(unsafe_code)]

mod compare;
mod fingerprint;
mod interface;
mod meter;
mod paint;
mod param_flag;
mod plan;
mod read;
mod record;
mod run;
mod setup;
mod snapshot;
mod subject;
mod totals;
mod trial;
mod write;

pub use compare::Differences;
pub use read::{Stored, Unreadable, load};
pub use setup::Setup;
pub use snapshot::{Column, Label, Millis, Section, Snapshot, Statistic, VERSION, numbers_in};
pub use subject::{ReadFile, Recording, Subject};
pub use trial::Trial;
