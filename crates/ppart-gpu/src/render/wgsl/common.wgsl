
// What every shader has. Pixels are counted from the target's centre, with y up. Each shape works out its own coverage of a pixel,
// as the CPU renderer does.

struct Eye {
    clip_from_world: mat4x4<f32>,
    // The screen's axes in the world, and the pixels that one unit takes where w is 1.
    right: vec3<f32>,
    focal: f32,
    up: vec3<f32>,
    pixel_scale: f32,
    viewport: vec2<f32>,
    is_linear: u32,
    // The most that the target holds.
    brightest: f32,
    position: vec3<f32>,
    has_perspective: u32,
    // The opposite of the direction that it looks in.
    back: vec3<f32>,
    lamp_count: u32,
    // A depth `d` is `(x * d + y) / (z * d + w)` ahead.
    distance_from_depth: vec4<f32>,
    fog_color: vec4<f32>,
    fog_parts: array<vec4<f32>, 2>,
    ambient: vec3<f32>,
    fog_falloff: u32,
    suns: array<Light, 2>,
    lamps: array<Light, 16>,
}

struct Light {
    // The direction towards a sun, or a lamp's position and the inverse of its range.
    place: vec4<f32>,
    color: vec4<f32>,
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
    intensity: f32,
    soft_depth: f32,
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
const NEAREST = 64u;

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var<uniform> style: Style;

struct Instance {
    @location(0) position: vec3<f32>,
    // Its width, height and rotation.
    @location(1) extent: vec3<f32>,
    @location(2) color: vec4<f32>,
    @location(3) frame: u32,
    @location(4) emissive: vec3<f32>,
    @location(5) intensity: f32,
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

fn unit_or(vector: vec3<f32>, otherwise: vec3<f32>) -> vec3<f32> {
    let longest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
    return select(otherwise, normalize(vector / longest), longest > 1e-30 && longest < 1e30);
}

fn toward_eye(point: vec3<f32>) -> vec3<f32> {
    return select(eye.back, unit_or(eye.position - point, eye.back), eye.has_perspective != 0u);
}

// How much of the world a pixel takes at a point.
fn pixel_at(point: vec3<f32>) -> f32 { return max(abs(to_clip(point).w), 1e-6) / eye.focal; }

// The same for one unit of a particle's size.
fn unit_at(point: vec3<f32>) -> f32 { return select(eye.pixel_scale * pixel_at(point), 1.0, has(WORLD_UNITS)); }

// How many pixels something at `point` goes on the screen for a small move, times the point's w.
fn heading(point: vec3<f32>, direction: vec3<f32>) -> vec2<f32> {
    let clip = to_clip(point);
    let change = eye.clip_from_world * vec4(direction, 0.0);
    return (change.xy - clip.xy / clip.w * change.w) * eye.viewport / 2.0;
}

fn is_clipped_away(instance: Instance) -> bool {
    return has(CLIPPED) && !has(FLAT) && (any(instance.position < style.clip_min) || any(instance.position > style.clip_max));
}

fn is_shown(instance: Instance) -> bool {
    let has_area = has(POINTS) || IS_MESH || all(instance.extent.xy != vec2(0.0));
    return instance.color.a > 0.0 && has_area && !is_clipped_away(instance);
}

// A colour with the emissive light added, times the intensity. The particle's own two count only where it has them.
fn glowing(color: vec3<f32>, emissive: vec3<f32>, intensity: f32) -> vec3<f32> {
    let added = select(select(style.emissive, emissive, HAS_EMISSIVE), vec3(0.0), IS_CORE);
    return (color + added) * select(style.intensity, intensity, HAS_INTENSITY);
}

// The place in the world that is some pixels away from a point, and the zoom there.
fn in_world(point: vec3<f32>, at: Spot, offset: vec2<f32>) -> vec4<f32> {
    return vec4(point + (eye.right * offset.x + eye.up * offset.y) / at.zoom, at.zoom);
}

// How much of a pixel-wide interval, centred on `center`, lies between `low` and `high`.
fn overlap(center: f32, low: f32, high: f32) -> f32 {
    return max(min(high - center, 0.5) - max(low - center, -0.5), 0.0);
}

fn inside_clip(world: vec4<f32>) -> f32 {
    if !(has(CLIPPED) && has(FLAT)) {
        return 1.0;
    }
    let low = (style.clip_min.xy - world.xy) * world.w;
    let high = (style.clip_max.xy - world.xy) * world.w;
    return overlap(0.0, low.x, high.x) * overlap(0.0, low.y, high.y);
}

fn soft_falloff(radius_squared: f32) -> f32 {
    let inside = max(1.0 - radius_squared, 0.0);
    return inside * inside;
}

// The least half size that is drawn. A shape that could fall between the pixels' centres is drawn wider, and as much fainter.
fn thinnest(shape: u32) -> f32 { return select(0.5, 1.0, shape == SOFT); }

// How much a band of this half width covers a pixel that is `away` from its middle.
fn band_coverage(shape: u32, away: f32, half: f32) -> f32 {
    let drawn = max(half, thinnest(shape));
    return select(overlap(away, -drawn, drawn), soft_falloff(away * away / (drawn * drawn)), shape == SOFT) * half / drawn;
}
