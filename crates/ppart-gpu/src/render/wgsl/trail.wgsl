
// A trail: one quad for each of its segments, in which a cubic bows away from the straight line. It narrows and fades with the
// distance along it. Every fragment measures all the segments, and only the one that covers it most paints it, so that a joint is
// not blended twice.

struct Past {
    @location(6) p1: vec3<f32>,
    @location(7) p2: vec3<f32>,
    @location(8) p3: vec3<f32>,
    @location(9) p4: vec3<f32>,
    @location(10) p5: vec3<f32>,
    @location(11) p6: vec3<f32>,
    @location(12) p7: vec3<f32>,
}

struct Trail {
    @builtin(position) position: vec4<f32>,
    @location(0) pixel: vec2<f32>,
    @location(1) world: vec4<f32>,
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

// The unit direction of a segment, or zero if it has no length.
fn direction(near: vec4<f32>, far: vec4<f32>) -> vec2<f32> {
    return select(vec2(0.0), (far.xy - near.xy) / distance(far.xy, near.xy), far.w > near.w);
}

// The tangent of half the turn from one direction to the next. It falls to 0 past a right angle, so a bounce stays sharp.
fn bend(first: vec2<f32>, second: vec2<f32>) -> f32 {
    let cosine = dot(first, second);
    return dot(perp(first), second) * select(1.0 + cosine, 1.0 / (1.0 + cosine), cosine > 0.0);
}

// A segment's slopes against its straight line, at each end. An end with no neighbour bends as the other does.
fn slopes_of(path: ptr<function, array<vec4<f32>, 8>>, segment: u32) -> vec2<f32> {
    let before = direction(path[max(segment, 1u) - 1u], path[segment]);
    let own = direction(path[segment], path[segment + 1u]);
    let after = direction(path[segment + 1u], path[min(segment + 2u, 7u)]);
    let bends = vec2(bend(before, own), bend(own, after));
    return select(bends, bends.yx, vec2(all(before == vec2(0.0)), all(after == vec2(0.0)))) * vec2(-1.0, 1.0);
}

// How far the curve is from the straight line at a share of the way, in lengths of that line, and its slope there.
fn bow(slopes: vec2<f32>, share: f32) -> vec2<f32> {
    let rest = 1.0 - share;
    return vec2(share * rest * (slopes.x * rest - slopes.y * share), slopes.x * rest * (1.0 - 3.0 * share) + slopes.y * share * (3.0 * share - 2.0));
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, instance: Instance, past: Past) -> Trail {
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
    var color = instance.color.rgb;
    if IS_LIT {
        color *= light_on(instance.position, vec3(0.0), vec3(0.0));
    }
    let glow = glow_of(instance);
    var out = Trail(
        NOWHERE, vec2(0.0), vec4(0.0), vec4((color + glow.rgb) * glow.a, instance.color.a), vertex / 6u,
        path[0], path[1], path[2], path[3], path[4], path[5], path[6], path[7],
    );
    let near = path[out.segment];
    let far = path[out.segment + 1u];
    if far.w > near.w {
        let corner = (0x312210u >> (4u * (vertex % 6u))) & 3u;
        let end = out.segment + (corner & 1u);
        let axis = normalize(far.xy - near.xy);
        let reach = max(max(near.z, far.z) * (1.0 - near.w / path[7].w), 0.5) + 0.5;
        let slopes = abs(slopes_of(&path, out.segment));
        let bowed = reach + (far.w - near.w) * max(slopes.x, slopes.y) / 4.0;
        let offset = mat2x2(axis * reach, perp(axis) * bowed) * (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0);
        let at = spot(world[end]);
        out.pixel = at.pixel + offset;
        out.position = vertex_at(out.pixel, at.depth);
        out.world = in_world(world[end], at, offset);
    }
    return out;
}

fn segment_coverage(pixel: vec2<f32>, path: ptr<function, array<vec4<f32>, 8>>, segment: u32) -> f32 {
    let near = path[segment];
    let far = path[segment + 1u];
    let span = far.w - near.w;
    if span <= 0.0 || distance(pixel, (near.xy + far.xy) / 2.0) > span / 2.0 + max(near.z, far.z) + 1.0 {
        return 0.0;
    }
    let axis = direction(near, far);
    let point = vec2(dot(pixel - near.xy, axis), dot(pixel - near.xy, perp(axis))) / span;
    let slopes = slopes_of(path, segment);
    let guess = saturate(point.x);
    let curve = bow(slopes, guess);
    let along = guess + (point.x - guess + (point.y - curve.x) * curve.y) / (1.0 + curve.y * curve.y);
    let nearest = saturate(along);
    let away = distance(point, vec2(nearest, bow(slopes, nearest).x)) * span;
    // The fade goes on through the round ends, so that none stands out from the next segment.
    let strength = max(1.0 - (near.w + abs(along) * span) / path[7].w, 0.0);
    return strength * band_coverage(style.shape, away, mix(near.z, far.z, nearest) * strength);
}

@fragment
fn fill(in: Trail) -> @location(0) vec4<f32> {
    // The very centre of the pixel, so that every segment's fragments break ties alike.
    let pixel = floor(in.pixel + eye.viewport / 2.0) + 0.5 - eye.viewport / 2.0;
    var path = array(in.p0, in.p1, in.p2, in.p3, in.p4, in.p5, in.p6, in.p7);
    var most = 0.0;
    var painter = 0u;
    for (var segment = 0u; segment < 7u; segment++) {
        let covered = segment_coverage(pixel, &path, segment);
        if covered > most {
            most = covered;
            painter = segment;
        }
    }
    return finish(vec4(in.color.rgb, select(0.0, in.color.a * most, painter == in.segment)), in.position, in.world);
}
