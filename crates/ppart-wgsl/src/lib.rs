//! A profile as a WGSL compute shader, and the words that it reads. This crate's API is unstable; games use `ppart`.
//!
//! It needs no GPU. The shader's fixed parts are in `wgsl/`, and the rest is printed from the IR. No text from a user's file
//! goes into it.
#![forbid(unsafe_code)]

mod layout;
mod operations;
mod paint;
mod record;
mod stages;

pub use layout::{Columns, GROUP, Packed, Ring, Tally, elapsed, pack, pack_start, to_fixed};
pub use operations::maths;
pub use paint::paint;
use ppart_sim::Behavior;

/// The shader that simulates a profile. Its entry points are `step`, and then `mark`, `scan` and `draw`. After a
/// reload, `renew` comes first.
pub fn shader(behavior: &Behavior) -> String {
    let graphs = behavior.stages().kernels().map(|(_, stage)| stage.graph());
    let ops = graphs.flat_map(|graph| graph.iter()).filter_map(|(_, node)| match node {
        ppart_ir::Node::Op(op, _) => Some(*op),
        _ => None,
    });
    let fixed = [
        include_str!("wgsl/particle.wgsl"),
        include_str!("wgsl/step.wgsl"),
        include_str!("wgsl/renew.wgsl"),
        include_str!("wgsl/draw.wgsl"),
    ];
    [&stages::print(behavior), &fixed.join("\n"), &layout::declarations(), &maths(ops)]
        .map(String::as_str)
        .join("\n")
}
