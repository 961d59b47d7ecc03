// What sprites and trails share. Both are laid out in the target's pixels, from its centre and with y up, and work out
// their own coverage of each pixel as the CPU renderer does.

struct Eye {
    clip_from_world: mat4x4<f32>,
    // The screen's axes in the world, and the pixels that one unit takes where w is 1.
    right: vec3<f32>,
    focal: f32,
    up: vec3<f32>,
    pixel_scale: f32,
    viewport: vec2<f32>,
    is_linear: u32,
    brightest: f32,
}

struct Style {
    core: vec4<f32>,
    emissive: vec3<f32>,
    shape: u32,
    clip_min: vec3<f32>,
    flags: u32,
    clip_max: vec3<f32>,
    frames: u32,
    anchor: vec2<f32>,
    core_scale: f32,
    // The z of a 2D emitter.
    lift: f32,
}

const SQUARE = 0u;
const CIRCLE = 1u;
const SOFT = 2u;

const FLAT = 1u;
const WORLD_UNITS = 2u;
const MIRRORED = 4u;
const POINTS = 8u;
const ALIGNED = 16u;
const CLIPPED = 32u;
const NEVER_PAST_WHITE = 64u;

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var<uniform> style: Style;

struct Instance {
    @location(0) position: vec3<f32>,
    // Its width, height and rotation.
    @location(1) extent: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) frame: u32,
}

// Where a vertex goes so that nothing is drawn.
const NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

fn has(flag: u32) -> bool { return (style.flags & flag) != 0u; }

// A point of the world on the screen.
struct Spot {
    pixel: vec2<f32>,
    depth: f32,
    // Pixels for each unit of the world there. It is 0 where the camera cannot see.
    zoom: f32,
}

fn to_clip(point: vec3<f32>) -> vec4<f32> { return eye.clip_from_world * vec4(point.xy, point.z + style.lift, 1.0); }

fn spot(point: vec3<f32>) -> Spot {
    let clip = to_clip(point);
    if !(clip.w > 0.0 && clip.z >= 0.0 && clip.z <= clip.w) {
        return Spot();
    }
    return Spot(clip.xy / clip.w * eye.viewport / 2.0, clip.z / clip.w, eye.focal / clip.w);
}

fn pixels_a_unit(at: Spot) -> f32 { return select(eye.pixel_scale, at.zoom, has(WORLD_UNITS)); }

fn vertex_at(pixel: vec2<f32>, depth: f32) -> vec4<f32> { return vec4(pixel * 2.0 / eye.viewport, depth, 1.0); }

fn perp(vector: vec2<f32>) -> vec2<f32> { return vec2(-vector.y, vector.x); }

fn is_shown(instance: Instance) -> bool {
    let is_outside = any(instance.position < style.clip_min) || any(instance.position > style.clip_max);
    let has_area = has(POINTS) || all(instance.extent.xy != vec2(0.0));
    return instance.color.a > 0.0 && has_area && !(has(CLIPPED) && !has(FLAT) && is_outside);
}

// Its colour and alpha, not premultiplied.
fn tint(instance: Instance) -> vec4<f32> {
    let brightest = select(eye.brightest, 1.0, has(NEVER_PAST_WHITE));
    return vec4(clamp(instance.color.rgb + style.emissive, vec3(0.0), vec3(brightest)), instance.color.a);
}

// The world's x and y some pixels away from a point, and the zoom, for `inside_clip`.
fn in_world(point: vec3<f32>, at: Spot, offset: vec2<f32>) -> vec3<f32> {
    return vec3(point.xy + (eye.right.xy * offset.x + eye.up.xy * offset.y) / at.zoom, at.zoom);
}

// How much of a pixel-wide interval, centred on `center`, lies between `low` and `high`.
fn overlap(center: f32, low: f32, high: f32) -> f32 {
    return max(min(high - center, 0.5) - max(low - center, -0.5), 0.0);
}

fn inside_clip(world: vec3<f32>) -> f32 {
    if !(has(CLIPPED) && has(FLAT)) {
        return 1.0;
    }
    let low = (style.clip_min.xy - world.xy) * world.z;
    let high = (style.clip_max.xy - world.xy) * world.z;
    return overlap(0.0, low.x, high.x) * overlap(0.0, low.y, high.y);
}

fn soft_falloff(radius_squared: f32) -> f32 {
    let inside = max(1.0 - radius_squared, 0.0);
    return inside * inside;
}

// What a fragment of this sRGB colour gives the target.
fn paint(color: vec3<f32>, alpha: f32) -> vec4<f32> {
    let linear = select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
    return vec4(select(color, linear, eye.is_linear != 0u), 1.0) * alpha;
}
