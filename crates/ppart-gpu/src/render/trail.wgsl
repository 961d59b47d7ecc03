
// A trail: one quad for each of its segments. It narrows and fades with the distance along it. Every fragment measures
// all the segments, and only the one that covers it most paints it, so that a joint is not blended twice.

struct Past {
    @location(4) p1: vec3<f32>,
    @location(5) p2: vec3<f32>,
    @location(6) p3: vec3<f32>,
    @location(7) p4: vec3<f32>,
    @location(8) p5: vec3<f32>,
    @location(9) p6: vec3<f32>,
    @location(10) p7: vec3<f32>,
}

struct Trail {
    @builtin(position) position: vec4<f32>,
    @location(0) pixel: vec2<f32>,
    @location(1) world: vec3<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
    @location(3) @interpolate(flat, either) segment: u32,
    // Each point from the head on: where it is, half the width that a head would have there, and the distance to it.
    @location(4) @interpolate(flat, either) p0: vec4<f32>,
    @location(5) @interpolate(flat, either) p1: vec4<f32>,
    @location(6) @interpolate(flat, either) p2: vec4<f32>,
    @location(7) @interpolate(flat, either) p3: vec4<f32>,
    @location(8) @interpolate(flat, either) p4: vec4<f32>,
    @location(9) @interpolate(flat, either) p5: vec4<f32>,
    @location(10) @interpolate(flat, either) p6: vec4<f32>,
    @location(11) @interpolate(flat, either) p7: vec4<f32>,
}

@vertex
fn trail(@builtin(vertex_index) vertex: u32, instance: Instance, past: Past) -> Trail {
    var world = array(instance.position, past.p1, past.p2, past.p3, past.p4, past.p5, past.p6, past.p7);
    var path: array<vec4<f32>, 8>;
    let half = min(abs(instance.extent.x), abs(instance.extent.y)) / 2.0;
    var is_seen = is_shown(instance);
    for (var index = 0u; index < 8u; index++) {
        let at = spot(world[index]);
        let before = path[max(index, 1u) - 1u];
        // It ends where it leaves the camera's depth.
        is_seen = is_seen && at.zoom > 0.0;
        let travelled = select(before.w + distance(before.xy, at.pixel), 0.0, index == 0u);
        path[index] = select(before, vec4(at.pixel, half * pixels_a_unit(at), travelled), is_seen);
    }
    var out = Trail(
        NOWHERE, vec2(0.0), vec3(0.0), tint(instance), vertex / 6u,
        path[0], path[1], path[2], path[3], path[4], path[5], path[6], path[7],
    );
    let near = path[out.segment];
    let far = path[out.segment + 1u];
    if far.w > near.w {
        let corner = (0x312210u >> (4u * (vertex % 6u))) & 3u;
        let end = out.segment + (corner & 1u);
        let axis = normalize(far.xy - near.xy);
        let reach = max(max(near.z, far.z) * (1.0 - near.w / path[7].w), 0.5) + 0.5;
        let offset = reach * mat2x2(axis, perp(axis)) * (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0);
        let at = spot(world[end]);
        out.pixel = at.pixel + offset;
        out.position = vertex_at(out.pixel, at.depth);
        out.world = in_world(world[end], at, offset);
    }
    return out;
}

fn segment_coverage(pixel: vec2<f32>, near: vec4<f32>, far: vec4<f32>, whole: f32) -> f32 {
    let span = far.w - near.w;
    if span <= 0.0 {
        return 0.0;
    }
    let axis = normalize(far.xy - near.xy);
    let along = dot(pixel - near.xy, axis);
    // The fade goes on through the round ends, so that none stands out from the next segment.
    let strength = max(1.0 - (near.w + abs(along)) / whole, 0.0);
    let nearest = clamp(along, 0.0, span);
    let away = length(vec2(along - nearest, dot(pixel - near.xy, perp(axis))));
    let radius = mix(near.z, far.z, nearest / span) * strength;
    let drawn = max(radius, select(0.5, 1.0, style.shape == SOFT));
    let across = select(overlap(away, -drawn, drawn), soft_falloff(away * away / (drawn * drawn)), style.shape == SOFT);
    return strength * across * radius / drawn;
}

@fragment
fn fill_trail(in: Trail) -> @location(0) vec4<f32> {
    // The very centre of the pixel, so that every segment's fragments break ties alike.
    let pixel = floor(in.pixel + eye.viewport / 2.0) + 0.5 - eye.viewport / 2.0;
    var path = array(in.p0, in.p1, in.p2, in.p3, in.p4, in.p5, in.p6, in.p7);
    var most = 0.0;
    var painter = 0u;
    for (var segment = 0u; segment < 7u; segment++) {
        let covered = segment_coverage(pixel, path[segment], path[segment + 1u], in.p7.w);
        if covered > most {
            most = covered;
            painter = segment;
        }
    }
    return paint(in.color.rgb, select(0.0, in.color.a * most * inside_clip(in.world), painter == in.segment));
}
