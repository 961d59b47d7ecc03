
// A sprite, a point or a core: one quad for each particle.

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var cells: texture_2d<f32>;
@group(1) @binding(2) var atlas_sampler: sampler;

const IMAGE = 3u;

struct Sprite {
    @builtin(position) position: vec4<f32>,
    // From its centre, along its own axes.
    @location(0) local: vec2<f32>,
    @location(1) world: vec3<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
    // Half its size, negative on an axis where it is flipped, and then its image's mip level.
    @location(3) @interpolate(flat, either) size: vec3<f32>,
    @location(4) @interpolate(flat, either) cell: vec4<f32>,
    @location(5) @interpolate(flat, either) fill: u32,
}

// Which way something at `point` goes on the screen if it moves along `direction`.
fn heading(point: vec3<f32>, direction: vec3<f32>) -> vec2<f32> {
    let clip = to_clip(point);
    let change = eye.clip_from_world * vec4(direction, 0.0);
    return (change.xy - clip.xy / clip.w * change.w) * eye.viewport;
}

// The sprite's right and its top on the screen, before its rotation. A 2D one turns with its camera.
fn axes(point: vec3<f32>, velocity: vec3<f32>) -> mat2x2<f32> {
    let top = heading(point, select(velocity, vec3(0.0, 1.0, 0.0), has(FLAT)));
    let longest = max(abs(top.x), abs(top.y));
    if !(has(FLAT | ALIGNED) && longest > 0.0 && longest < 1e30) {
        return mat2x2(1.0, 0.0, 0.0, 1.0);
    }
    let unit = normalize(top / longest);
    let is_from_behind = has(FLAT) && dot(perp(unit), heading(point, vec3(1.0, 0.0, 0.0))) > 0.0;
    return mat2x2(select(-perp(unit), perp(unit), is_from_behind), unit);
}

fn quad(corner: u32, instance: Instance, velocity: vec3<f32>, color: vec4<f32>, fill: u32, scale: f32) -> Sprite {
    let at = spot(instance.position);
    var out: Sprite;
    out.position = NOWHERE;
    if !is_shown(instance) || at.zoom == 0.0 {
        return out;
    }
    let turn = vec2(cos(instance.extent.z), sin(instance.extent.z));
    var frame = axes(instance.position, velocity) * mat2x2(turn, perp(turn));
    let size = instance.extent.xy * vec2(select(1.0, -1.0, has(MIRRORED)), 1.0) * pixels_a_unit(at);
    var center = frame * ((0.5 - style.anchor) * size);
    var half = abs(size) / 2.0 * scale;
    out.fill = fill;
    if has(POINTS) {
        let from_corner = at.pixel * vec2(1.0, -1.0) + eye.viewport / 2.0;
        center = (floor(from_corner) + 0.5 - from_corner) * vec2(1.0, -1.0);
        frame = mat2x2(1.0, 0.0, 0.0, 1.0);
        half = vec2(0.5);
        out.fill = SQUARE;
    }

    // A sprite that could fall between the pixels' centres is drawn wider, and as much fainter.
    let drawn = max(half, vec2(select(0.5, 1.0, out.fill == SOFT)));
    var share = half.x / drawn.x * half.y / drawn.y;
    // A small circle's soft edge adds a twelfth of a pixel to the square of its radius.
    if out.fill == CIRCLE && max(drawn.x, drawn.y) <= 2.0 {
        share /= 1.0 + 1.0 / (12.0 * drawn.x * drawn.y);
    }
    out.color = vec4(color.rgb, color.a * share);
    out.size = vec3(drawn * sign(size + select(vec2(0.0), vec2(1.0), size == vec2(0.0))), 0.0);
    if out.fill == IMAGE {
        let index = instance.frame % style.frames;
        out.cell = textureLoad(cells, vec2(index % 64u, index / 64u), 0);
        let texels = out.cell.zw - out.cell.xy;
        let each = texels / (2.0 * drawn);
        // Bilinear filtering is about twice as wide as a texel, so the level is half a step sharper than one a pixel.
        out.size.z = clamp(log2(max(each.x, each.y)) - 0.5, 0.0, min(floor(log2(min(texels.x, texels.y))), 6.0));
    }
    out.local = (drawn + 0.5) * (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0);
    let offset = center + frame * out.local;
    out.position = vertex_at(at.pixel + offset, at.depth);
    out.world = in_world(instance.position, at, offset);
    return out;
}

@vertex
fn sprite(@builtin(vertex_index) corner: u32, instance: Instance, @location(4) velocity: vec3<f32>) -> Sprite {
    return quad(corner, instance, velocity, tint(instance), select(style.shape, IMAGE, style.frames > 0u), 1.0);
}

@vertex
fn core(@builtin(vertex_index) corner: u32, instance: Instance, @location(4) velocity: vec3<f32>) -> Sprite {
    return quad(corner, instance, velocity, style.core * vec4(1.0, 1.0, 1.0, instance.color.a), style.shape, style.core_scale);
}

fn coverage(fill: u32, local: vec2<f32>, half: vec2<f32>) -> f32 {
    let unit = local / half;
    if fill == SOFT {
        return soft_falloff(dot(unit, unit));
    } else if fill == CIRCLE {
        // The distance to an ellipse's edge is close to its equation's error over that error's slope.
        let radius = length(unit);
        let slope = length(unit / half);
        return select(1.0, clamp(0.5 + (1.0 - radius) * radius / slope, 0.0, 1.0), slope > 0.0);
    }
    return overlap(local.x, -half.x, half.x) * overlap(local.y, -half.y, half.y);
}

@fragment
fn fill_sprite(in: Sprite) -> @location(0) vec4<f32> {
    var color = in.color;
    if in.fill == IMAGE {
        let share = in.local / in.size.xy * vec2(0.5, -0.5) + 0.5;
        // Staying half a texel of the coarser level inside the cell keeps its neighbours out.
        let inset = 0.5 * exp2(ceil(in.size.z));
        let texel = clamp(mix(in.cell.xy, in.cell.zw, share), in.cell.xy + inset, in.cell.zw - inset);
        let sampled = textureSampleLevel(atlas, atlas_sampler, texel / vec2<f32>(textureDimensions(atlas)), in.size.z);
        color *= vec4(min(sampled.rgb / max(sampled.a, 1e-6), vec3(1.0)), sampled.a);
    }
    return paint(color.rgb, color.a * coverage(in.fill, in.local, abs(in.size.xy)) * inside_clip(in.world));
}
