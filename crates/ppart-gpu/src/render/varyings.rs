//! What a vertex hands to its pixels.
//!
//! A tiling GPU, as phones have, keeps these for every vertex of a render pass in memory. So each pipeline declares only
//! those that it reads.

use super::style::{Form, Kind, Mark};

/// Every vertex has a position.
const POSITION_BYTES: u64 = 16;

/// A field of the shader's `Fragment`.
#[derive(Clone, Copy)]
struct Varying {
    name: &'static str,
    /// The type of each of its parts, and how many those are.
    scalar: &'static str,
    parts: u64,
    is_flat: bool,
}

const fn smooth(name: &'static str, parts: u64) -> Varying {
    Varying { name, scalar: "f32", parts, is_flat: false }
}

const fn flat(name: &'static str, parts: u64) -> Varying {
    Varying { name, scalar: "f32", parts, is_flat: true }
}

const fn words(name: &'static str, parts: u64) -> Varying {
    Varying { name, scalar: "u32", parts, is_flat: true }
}

/// Each field of `Fragment` in `trail.wgsl`, and whether it is read.
fn of_trail(kind: Kind) -> [(bool, Varying); 8] {
    [
        (true, smooth("pixel", 2)),
        (true, smooth("world", 4)),
        (true, words("ink", 4)),
        (true, words("halves", 4)),
        (true, flat("points0", 4)),
        (kind.trail_points >= 2, flat("points1", 4)),
        (kind.trail_points >= 4, flat("points2", 4)),
        (kind.trail_points >= 6, flat("points3", 4)),
    ]
}

/// The same for `body.wgsl`.
fn of_body(kind: Kind, mark: Mark) -> [(bool, Varying); 15] {
    let Kind { form, extras, .. } = kind;
    // A number that is the same all over a particle must reach its pixels exactly. Along a ribbon it is blended.
    let per_particle = if form == Form::Ribbon { smooth } else { flat };
    let (is_lit, has_image) = (kind.is_lit && mark == Mark::Body, kind.has_image && mark == Mark::Body);
    let handed = if mark == Mark::Body && !kind.is_points { extras.paint } else { 0 };
    [
        (true, smooth("local", 4)),
        (true, smooth("world", 4)),
        (true, per_particle("color", 4)),
        (extras.emissive && mark == Mark::Body, per_particle("emissive", 3)),
        (extras.intensity, per_particle("intensity", 1)),
        (is_lit && form != Form::Sprite, smooth("normal", 3)),
        (is_lit && matches!(form, Form::Sprite | Form::Card), per_particle("right", 3)),
        (is_lit && form != Form::Mesh, per_particle("up", 3)),
        (has_image, flat("cell", 4)),
        (has_image && extras.frame_blend, flat("next_cell", 4)),
        (has_image && extras.frame_blend, flat("frame_blend", 1)),
        (handed > 0, per_particle("handed0", 4)),
        (handed > 4, per_particle("handed1", 4)),
        (handed > 8, per_particle("handed2", 4)),
        (handed > 12, per_particle("handed3", 4)),
    ]
}

fn used(kind: Kind, mark: Mark) -> impl Iterator<Item = Varying> {
    let trail = (mark == Mark::Trail).then(|| of_trail(kind)).into_iter().flatten();
    let body = (mark != Mark::Trail).then(|| of_body(kind, mark)).into_iter().flatten();
    trail.chain(body).filter_map(|(is_read, varying)| is_read.then_some(varying))
}

/// The bytes that each vertex puts out.
pub(super) fn bytes(kind: Kind, mark: Mark) -> u64 {
    POSITION_BYTES + used(kind, mark).map(|varying| 4 * varying.parts).sum::<u64>()
}

/// The struct `Varyings`, and the functions `sent` and `received`, which convert from and to a whole `Fragment`.
pub(super) fn declarations(kind: Kind, mark: Mark) -> String {
    let mut fields = String::from("    @builtin(position) position: vec4<f32>,\n");
    let mut copies = String::from("    out.position = in.position;\n");
    for (location, Varying { name, scalar, parts, is_flat }) in used(kind, mark).enumerate() {
        let interpolation = if is_flat { "@interpolate(flat, either) " } else { "" };
        let ty = if parts == 1 { scalar.into() } else { format!("vec{parts}<{scalar}>") };
        fields += &format!("    @location({location}) {interpolation}{name}: {ty},\n");
        copies += &format!("    out.{name} = in.{name};\n");
    }
    let convert = |name: &str, from: &str, to: &str| {
        format!("fn {name}(in: {from}) -> {to} {{\n    var out: {to};\n{copies}    return out;\n}}\n")
    };
    let (sent, received) =
        (convert("sent", "Fragment", "Varyings"), convert("received", "Varyings", "Fragment"));
    format!("struct Varyings {{\n{fields}}}\n{sent}{received}")
}
