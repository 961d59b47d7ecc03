
// One vertex of a particle's mesh.

// Its position, its normal and its `uv`, one after the other.
struct Corner {
    @location(14) first: vec4<f32>,
    @location(15) second: vec4<f32>,
}

@vertex
fn place(instance: Instance, extras: Extras, corner: Corner) -> Varyings {
    var out = inked(instance, extras);
    if !is_shown(instance) {
        return sent(out);
    }
    // This turns normals as the inverse's transpose does, and is defined for a mesh that is squashed flat.
    let cofactors = mat3x3(cross(extras.y, extras.z), cross(extras.z, extras.x), cross(extras.x, extras.y));
    out.normal = unit_or(cofactors * vec3(corner.first.w, corner.second.xy), vec3(0.0));
    out.local = vec4(corner.second.zw - 0.5, 0.5, 0.5);
    out.world = vec4(instance.position + mat3x3(extras.x, extras.y, extras.z) * corner.first.xyz, 1.0);
    out.position = to_clip(out.world.xyz);
    return sent(out);
}
