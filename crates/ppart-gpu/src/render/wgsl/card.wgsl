
// A quad that lies in the world: along axes of its own, or upright and turned to the camera.

fn upright(instance: Instance) -> mat2x3<f32> {
    let level = unit_or(cross(vec3(0.0, 1.0, 0.0), toward_eye(instance.position)), eye.right);
    let right = level * select(1.0, -1.0, dot(level, eye.right) < 0.0);
    let turn = vec2(cos(instance.extent.z), sin(instance.extent.z));
    let size = instance.extent.xy * vec2(select(1.0, -1.0, has(MIRRORED)), 1.0);
    return mat2x3(right, vec3(0.0, 1.0, 0.0)) * mat2x2(turn * size.x, perp(turn) * size.y);
}

@vertex
fn place(@builtin(vertex_index) corner: u32, instance: Instance, extras: Extras) -> Varyings {
    var out = inked(instance, extras);
    if !is_shown(instance) {
        return sent(out);
    }
    var edges = mat2x3(extras.x, extras.y);
    if !HAS_AXES {
        edges = upright(instance);
    }
    edges *= unit_at(instance.position);
    let middle = instance.position + edges * (0.5 - style.anchor);
    edges *= select(1.0, style.core_scale, IS_CORE);

    // A pixel more on each side, as a share of the edge. One that is seen almost from its edge must not grow into a long streak.
    let side = corner_side(corner);
    let point = middle + edges * (side / 2.0);
    let w = to_clip(point).w;
    var margin = vec2(0.0);
    if w > 1e-6 {
        let seen = mat2x2(heading(point, edges[0]) / w, heading(point, edges[1]) / w);
        let lengths = max(vec2(length(seen[0]), length(seen[1])), vec2(1e-9));
        margin = min(min(lengths.yx / max(abs(determinant(seen)), 1e-12), 1.5 / lengths), vec2(4.0));
    }
    out.local = vec4(side * (0.5 + margin), 0.5, 0.5);
    out.world = vec4(middle + edges * out.local.xy, 1.0);
    out.position = to_clip(out.world.xyz);
    out.right = unit_or(edges[0], vec3(0.0));
    out.up = unit_or(edges[1], vec3(0.0));
    out.normal = cross(out.right, out.up);
    return sent(out);
}
