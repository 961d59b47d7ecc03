// Blooms what is brighter than white, and brings it down without changing its hue. The numbers are those of `ppartc render`.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var glow: texture_2d<f32>;

const MOST = 3.0;
const STRENGTH = 0.16;
const FALLOFF = 0.85;

struct Point {
    @builtin(position) position: vec4<f32>,
    @location(0) place: vec2<f32>,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> Point {
    let place = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Point(vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0), place);
}

fn held_to(color: vec3<f32>, brightest: f32) -> vec3<f32> {
    return color * (brightest / max(max(color.r, max(color.g, color.b)), brightest));
}

// The mean of four samples around a place, or of what they have past white.
fn blurred(place: vec2<f32>, takes_excess: bool) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = (vec2(f32(corner & 1u), f32(corner >> 1u)) - 0.5) * 1.5 / vec2<f32>(textureDimensions(source));
        let color = min(textureSampleLevel(source, bilinear, place + offset, 0.0).rgb, vec3(6e4));
        sum += select(color, held_to(color, 1.0 + MOST) - held_to(color, 1.0), takes_excess);
    }
    return sum / 4.0;
}

@fragment
fn excess(in: Point) -> @location(0) vec4<f32> { return vec4(blurred(in.place, true), 1.0); }

@fragment
fn halve(in: Point) -> @location(0) vec4<f32> { return vec4(blurred(in.place, false), 1.0); }

// It is added to the finer level.
@fragment
fn widen(in: Point) -> @location(0) vec4<f32> { return vec4(blurred(in.place, false) * FALLOFF, 0.0); }

@fragment
fn show(in: Point) -> @location(0) vec4<f32> {
    let own = min(textureSampleLevel(source, bilinear, in.place, 0.0).rgb, vec3(6e4));
    let color = own + textureSampleLevel(glow, bilinear, in.place, 0.0).rgb * STRENGTH;
    // The further past white it was, the paler it is.
    let paleness = 0.5 - 0.5 * inverseSqrt(max(max(color.r, color.g), max(color.b, 1.0)));
    return vec4(mix(held_to(color, 1.0), vec3(1.0), paleness), 1.0);
}
