
// The pixels of a sprite, a card, a ribbon or a mesh. Each of those has its own `place`.

struct Extras {
    @location(6) frame_blend: f32,
    // The axes of a card or a mesh. The first is also a sprite's velocity, and a ribbon's normal.
    @location(7) x: vec3<f32>,
    @location(8) y: vec3<f32>,
    @location(9) z: vec3<f32>,
    @location(10) handed0: vec4<f32>,
    @location(11) handed1: vec4<f32>,
    @location(12) handed2: vec4<f32>,
    @location(13) handed3: vec4<f32>,
}

// All that a pixel may be told. `Varyings` has the fields that this pipeline reads, and the others arrive as zero.
struct Fragment {
    position: vec4<f32>,
    // Where it is from the middle, and the half size, which is negative on an axis that is flipped. A sprite's are in pixels.
    local: vec4<f32>,
    world: vec4<f32>,
    color: vec4<f32>,
    emissive: vec3<f32>,
    intensity: f32,
    normal: vec3<f32>,
    // The unit directions of `local` in the world, if it is lit as a ball.
    right: vec3<f32>,
    up: vec3<f32>,
    cell: vec4<f32>,
    next_cell: vec4<f32>,
    frame_blend: f32,
    handed0: vec4<f32>,
    handed1: vec4<f32>,
    handed2: vec4<f32>,
    handed3: vec4<f32>,
}

fn shape() -> u32 { return select(style.shape, SQUARE, IS_PAINTED || HAS_IMAGE || has(POINTS)); }

// A vertex with all that its particle gives it, and no place yet.
fn inked(instance: Instance, extras: Extras) -> Fragment {
    var out: Fragment;
    out.position = NOWHERE;
    out.color = select(instance.color, style.core * vec4(1.0, 1.0, 1.0, instance.color.a), IS_CORE);
    out.emissive = instance.emissive;
    out.intensity = instance.intensity;
    if HAS_IMAGE {
        out.cell = cell_at(instance.frame % style.frames);
        if HAS_FRAME_BLEND {
            out.next_cell = cell_at((instance.frame + 1u) % style.frames);
            out.frame_blend = extras.frame_blend;
        }
    }
    out.handed0 = extras.handed0;
    out.handed1 = extras.handed1;
    out.handed2 = extras.handed2;
    out.handed3 = extras.handed3;
    return out;
}

// The side of its quad that a vertex of a strip of four is on, as -1 or 1 on each axis.
fn corner_side(corner: u32) -> vec2<f32> { return vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0; }

fn coverage(outline: u32, local: vec2<f32>, half: vec2<f32>) -> f32 {
    let unit = local / half;
    if outline == SOFT {
        return soft_falloff(dot(unit, unit));
    } else if outline == CIRCLE {
        // The distance to an ellipse's edge is close to its equation's error over that error's slope.
        let radius = length(unit);
        let slope = length(unit / half);
        return select(1.0, clamp(0.5 + (1.0 - radius) * radius / slope, 0.0, 1.0), slope > 0.0);
    }
    return overlap(local.x, -half.x, half.x) * overlap(local.y, -half.y, half.y);
}

@fragment
fn fill(varyings: Varyings) -> @location(0) vec4<f32> {
    let in = received(varyings);
    // How much of `local` a pixel spans.
    let change = mat2x2(dpdx(in.local.xy), dpdy(in.local.xy));
    let span = select(max(sqrt(change[0] * change[0] + change[1] * change[1]), vec2(1e-12)), vec2(1.0), IS_SPRITE);
    let local = in.local.xy / span;
    let half = max(abs(in.local.zw) / span, vec2(1e-12));
    var drawn = half;
    var covered = 1.0;
    if IS_SPRITE {
        covered = coverage(shape(), local, half);
    } else if IS_RIBBON {
        drawn.y = max(half.y, thinnest(shape()));
        covered = band_coverage(shape(), local.y, half.y);
    } else if !IS_MESH {
        drawn = max(half, vec2(thinnest(shape())));
        covered = min(coverage(shape(), local, drawn), coverage(SQUARE, local, drawn)) * (half.x / drawn.x) * (half.y / drawn.y);
    }
    let unit = local / drawn;
    var uv = unit * select(vec2(0.5), vec2(-0.5), in.local.zw < vec2(0.0)) + 0.5;
    if !IS_MESH {
        // At 1, an image that repeats would show its other edge.
        uv = clamp(uv, vec2(0.0), vec2(0.99999));
    }

    var texel = vec4(1.0);
    if IS_PAINTED {
        texel = clamp(paint(uv, mat4x4(in.handed0, in.handed1, in.handed2, in.handed3), 0.5 / half), vec4(0.0), vec4(1e4));
    } else if HAS_IMAGE {
        texel = sample_cell(in.cell, uv, 0.5 / half, IS_MESH);
        if HAS_FRAME_BLEND {
            texel = mix(texel, sample_cell(in.next_cell, uv, 0.5 / half, IS_MESH), in.frame_blend);
        }
        texel = unpremultiplied(texel);
    }
    var color = in.color.rgb;
    if IS_LIT {
        color *= light_on(in.world.xyz, in.normal, in.right * unit.x + in.up * unit.y);
    }
    let straight = vec4(glowing(color, in.emissive, in.intensity) * texel.rgb, saturate(in.color.a * texel.a) * covered);
    return finish(straight, in.position, in.world);
}
