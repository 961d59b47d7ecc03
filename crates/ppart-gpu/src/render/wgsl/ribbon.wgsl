
// One of the two vertices beside a ribbon's point.

struct Joint {
    // The step from the point before, and how far along its strip this one is.
    @location(14) before: vec4<f32>,
    // The step to the next point, and the side that this vertex is on.
    @location(15) after: vec4<f32>,
}

@vertex
fn place(instance: Instance, extras: Extras, joint: Joint) -> Varyings {
    var out = inked(instance, extras);
    out.color.a *= f32(!is_clipped_away(instance));
    out.normal = select(select(toward_eye(instance.position), vec3(0.0, 0.0, 1.0), has(FLAT)), extras.x, HAS_AXES);
    let before = unit_or(cross(out.normal, joint.before.xyz), vec3(0.0));
    let after = unit_or(cross(out.normal, joint.after.xyz), vec3(0.0));
    // The joint is mitred, and is at most twice as wide.
    out.up = unit_or(before + after, after);
    let mitre = out.up / max(max(dot(out.up, before), dot(out.up, after)), 0.5);
    let pixel = pixel_at(instance.position);
    let half = abs(instance.extent.x) / 2.0 * unit_at(instance.position);
    out.local = vec4(joint.before.w - 0.5, joint.after.w * (half + pixel), 0.5, half);
    out.world = vec4(instance.position + mitre * out.local.y, 1.0 / pixel);
    out.position = to_clip(out.world.xyz);
    return sent(out);
}
