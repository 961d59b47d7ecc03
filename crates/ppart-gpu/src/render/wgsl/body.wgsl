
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

struct Body {
    @builtin(position) position: vec4<f32>,
    // Where it is from the middle, and the half size, which is negative on an axis that is flipped. A sprite's are in pixels.
    @location(0) local: vec4<f32>,
    @location(1) world: vec4<f32>,
    @location(2) /* per particle */ color: vec4<f32>,
    @location(3) /* per particle */ glow: vec4<f32>,
    @location(4) normal: vec3<f32>,
    // The unit directions of `local` in the world, if it is lit as a ball.
    @location(5) /* per particle */ right: vec3<f32>,
    @location(6) /* per particle */ up: vec3<f32>,
    @location(7) @interpolate(flat, either) cell: vec4<f32>,
    @location(8) @interpolate(flat, either) next_cell: vec4<f32>,
    @location(9) @interpolate(flat, either) frame_blend: f32,
    @location(10) /* per particle */ handed0: vec4<f32>,
    @location(11) /* per particle */ handed1: vec4<f32>,
    @location(12) /* per particle */ handed2: vec4<f32>,
    @location(13) /* per particle */ handed3: vec4<f32>,
}

fn has_image() -> bool { return style.frames > 0u && !IS_CORE && !IS_PAINTED && !has(POINTS); }

fn shape() -> u32 { return select(style.shape, SQUARE, IS_PAINTED || has_image() || has(POINTS)); }

// A vertex with all that its particle gives it, and no place yet.
fn inked(instance: Instance, extras: Extras) -> Body {
    var out: Body;
    out.position = NOWHERE;
    out.color = select(instance.color, style.core * vec4(1.0, 1.0, 1.0, instance.color.a), IS_CORE);
    out.glow = glow_of(instance);
    if has_image() {
        out.cell = cell_at(instance.frame % style.frames);
        if HAS_FRAME_BLEND {
            out.next_cell = cell_at((instance.frame + 1u) % style.frames);
            out.frame_blend = extras.frame_blend;
        }
    }
    if IS_PAINTED {
        out.handed0 = extras.handed0;
        out.handed1 = extras.handed1;
        out.handed2 = extras.handed2;
        out.handed3 = extras.handed3;
    }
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
fn fill(in: Body) -> @location(0) vec4<f32> {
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
    } else if has_image() {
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
    let straight = vec4((color + in.glow.rgb) * in.glow.a * texel.rgb, saturate(in.color.a * texel.a) * covered);
    return finish(straight, in.position, in.world);
}
