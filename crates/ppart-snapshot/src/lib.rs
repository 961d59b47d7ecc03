//! The `.psnap` files of `ppartc test`. This crate's API is unstable, and their format is not.
//!
//! An asset is played as a [`Setup`] says, at the times of a [`Plan`]. [`record`] makes a [`Snapshot`] of that, which is either
//! stored or given to [`differences`] with the stored one.
#![forbid(unsafe_code)]

mod compare;
mod keys;
mod plan;
mod read;
mod record;
mod setup;
mod snapshot;
mod totals;
mod write;

pub use compare::differences;
pub use keys::ReadImage;
pub use plan::Plan;
pub use read::{Unreadable, load};
pub use record::{Overgrown, record};
pub use setup::Setup;
pub use snapshot::{Column, Label, Millis, Section, Snapshot, Statistic, numbers_in};
