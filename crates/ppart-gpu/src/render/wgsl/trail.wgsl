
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

// All that a pixel is told. Each of a trail's vertices has a copy, so it is packed.
struct Fragment {
    position: vec4<f32>,
    pixel: vec2<f32>,
    world: vec4<f32>,
    // The bits of red, green and blue. Then the byte of alpha, with the number of the segment above it.
    ink: vec4<u32>,
    // For each point from the head on, half the width that a head would have there, as `shortened` gives it. Two to a word.
    halves: vec4<u32>,
    // Where those points are. Two to a field.
    points0: vec4<f32>,
    points1: vec4<f32>,
    points2: vec4<f32>,
    points3: vec4<f32>,
}

// The top 16 bits of a number that has no sign, rounded. That is good to a 500th.
fn shortened(size: f32) -> u32 { return ((bitcast<u32>(min(size, 1e30)) + 0x4000u) >> 15u) & 0xffffu; }

// Each point: where it is, its half width, and the distance to it along the trail. A short trail repeats its last.
fn path_of(in: Fragment) -> array<vec4<f32>, 8> {
    var points = array(
        in.points0.xy, in.points0.zw, in.points1.xy, in.points1.zw, in.points2.xy, in.points2.zw, in.points3.xy, in.points3.zw,
    );
    var path: array<vec4<f32>, 8>;
    var before = vec4(points[0], 0.0, 0.0);
    for (var index = 0u; index < 8u; index++) {
        if index <= TRAIL_POINTS {
            let half = bitcast<f32>(((in.halves[index / 2u] >> (16u * (index % 2u))) & 0xffffu) << 15u);
            before = vec4(points[index], half, before.w + distance(before.xy, points[index]));
        }
        path[index] = before;
    }
    return path;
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

// Each segment has four vertices.
@vertex
fn place(@builtin(vertex_index) vertex: u32, instance: Instance, past: Past) -> Varyings {
    var world = array(instance.position, past.p1, past.p2, past.p3, past.p4, past.p5, past.p6, past.p7);
    var points: array<vec2<f32>, 8>;
    var halves: array<u32, 8>;
    let half = min(abs(instance.extent.x), abs(instance.extent.y)) / 2.0;
    var is_seen = is_shown(instance);
    for (var index = 0u; index <= TRAIL_POINTS; index++) {
        let at = spot(world[index]);
        let before = max(index, 1u) - 1u;
        // It ends where it leaves the camera's depth.
        is_seen = is_seen && at.zoom > 0.0;
        points[index] = select(points[before], at.pixel, is_seen);
        halves[index] = select(halves[before], shortened(half * pixels_a_unit(at)), is_seen);
    }
    var color = instance.color.rgb;
    if IS_LIT {
        color *= light_on(instance.position, vec3(0.0), vec3(0.0));
    }
    color = glowing(color, instance.emissive, instance.intensity);
    let segment = vertex / 4u;
    var out = Fragment(
        NOWHERE, vec2(0.0), vec4(0.0),
        vec4(bitcast<vec3<u32>>(color), u32(instance.color.a * 255.0 + 0.5) | (segment << 8u)),
        vec4(halves[0], halves[2], halves[4], halves[6]) | (vec4(halves[1], halves[3], halves[5], halves[7]) << vec4(16u)),
        vec4(points[0], points[1]), vec4(points[2], points[3]), vec4(points[4], points[5]), vec4(points[6], points[7]),
    );
    var path = path_of(out);
    let near = path[segment];
    let far = path[segment + 1u];
    if far.w > near.w {
        let corner = vertex % 4u;
        let end = segment + (corner & 1u);
        let axis = normalize(far.xy - near.xy);
        let reach = max(max(near.z, far.z) * (1.0 - near.w / path[7].w), 0.5) + 0.5;
        let slopes = abs(slopes_of(&path, segment));
        let bowed = reach + (far.w - near.w) * max(slopes.x, slopes.y) / 4.0;
        let offset = mat2x2(axis * reach, perp(axis) * bowed) * (vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0);
        let at = spot(world[end]);
        out.pixel = at.pixel + offset;
        out.position = vertex_at(out.pixel, at.depth);
        out.world = in_world(world[end], at, offset);
    }
    return sent(out);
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
fn fill(varyings: Varyings) -> @location(0) vec4<f32> {
    let in = received(varyings);
    // The very centre of the pixel, so that every segment's fragments break ties alike.
    let pixel = floor(in.pixel + eye.viewport / 2.0) + 0.5 - eye.viewport / 2.0;
    var path = path_of(in);
    var most = 0.0;
    var painter = 0u;
    for (var segment = 0u; segment < TRAIL_POINTS; segment++) {
        let covered = segment_coverage(pixel, &path, segment);
        if covered > most {
            most = covered;
            painter = segment;
        }
    }
    let alpha = select(0.0, f32(in.ink.w & 0xffu) / 255.0 * most, painter == (in.ink.w >> 8u));
    return finish(vec4(bitcast<vec3<f32>>(in.ink.xyz), alpha), in.position, in.world);
}
