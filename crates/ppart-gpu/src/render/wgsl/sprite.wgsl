
// A quad that faces the camera, laid out in pixels.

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

@vertex
fn place(@builtin(vertex_index) corner: u32, instance: Instance, extras: Extras) -> Varyings {
    let at = spot(instance.position);
    var out = inked(instance, extras);
    if !is_shown(instance) || at.zoom == 0.0 {
        return sent(out);
    }
    let turn = vec2(cos(instance.extent.z), sin(instance.extent.z));
    var frame = axes(instance.position, extras.x) * mat2x2(turn, perp(turn));
    let size = instance.extent.xy * vec2(select(1.0, -1.0, has(MIRRORED)), 1.0) * pixels_a_unit(at);
    var center = frame * ((0.5 - style.anchor) * size);
    var half = abs(size) / 2.0 * select(1.0, style.core_scale, IS_CORE);
    if has(POINTS) {
        let from_corner = at.pixel * vec2(1.0, -1.0) + eye.viewport / 2.0;
        center = (floor(from_corner) + 0.5 - from_corner) * vec2(1.0, -1.0);
        frame = mat2x2(1.0, 0.0, 0.0, 1.0);
        half = vec2(0.5);
    }

    let drawn = max(half, vec2(thinnest(shape())));
    out.color.a *= half.x / drawn.x * half.y / drawn.y;
    // A small circle's soft edge adds a twelfth of a pixel to the square of its radius.
    if shape() == CIRCLE && max(drawn.x, drawn.y) <= 2.0 {
        out.color.a /= 1.0 + 1.0 / (12.0 * drawn.x * drawn.y);
    }
    out.local = vec4((drawn + 0.5) * corner_side(corner), select(drawn, -drawn, size < vec2(0.0)));
    let offset = center + frame * out.local.xy;
    out.position = vertex_at(at.pixel + offset, at.depth);
    out.world = in_world(instance.position, at, offset);
    if IS_LIT {
        out.right = mat2x3(eye.right, eye.up) * frame[0];
        out.up = mat2x3(eye.right, eye.up) * frame[1];
    }
    return sent(out);
}
