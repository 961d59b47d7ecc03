//! The executor for particles that are on a GPU.
//!
//! It runs no kernel. It writes each run of births and each tick down as [`Orders`], which `ppart-gpu` carries out. It
//! never hears back, so it takes each particle to be alive until the longest lifetime is up.

mod cohorts;
mod executor;
mod fetched;
mod orders;
mod placement;

pub(crate) use self::placement::Placement;
pub use self::{
    executor::{GpuExecutor, Resident},
    fetched::Fetched,
    orders::{Batch, Birthplace, Handover, Instant, Orders, Run},
    placement::{CpuReason, Offer, Site},
};
