
// Light, fog and depth: from a fragment's own colour to what it gives the target.

// The factor on an sRGB colour. `bulge` leads from the middle of a flat particle to here, and has a length of 1 at its edge.
fn light_on(point: vec3<f32>, plane: vec3<f32>, bulge: vec3<f32>) -> vec3<f32> {
    let toward = toward_eye(point);
    let front = unit_or(plane, toward) * select(1.0, -1.0, dot(plane, toward) < 0.0);
    let normal = unit_or(bulge + front * sqrt(max(1.0 - dot(bulge, bulge), 0.0)), front);
    var sum = eye.ambient;
    for (var index = 0u; index < 2u; index++) {
        sum += eye.suns[index].color.rgb * facing(normal, eye.suns[index].place.xyz);
    }
    for (var index = 0u; index < eye.lamp_count; index++) {
        let lamp = eye.lamps[index];
        let offset = lamp.place.xyz - point;
        let square = dot(offset, offset);
        let share = square * lamp.place.w * lamp.place.w;
        // Smoke drifts through lamps, so it is taken to be at least half a unit from each.
        sum += lamp.color.rgb * facing(normal, unit_or(offset, normal)) * soft_falloff(share * share) / max(square, 0.25);
    }
    return pow(max(sum, vec3(1e-9)), vec3(1.0 / 2.2));
}

// Light reaches a little way round a ball of smoke.
fn facing(normal: vec3<f32>, toward_light: vec3<f32>) -> f32 {
    let wrap = select(0.5, 0.0, IS_MESH);
    return max((dot(normal, toward_light) + wrap) / (1.0 + wrap), 0.0);
}

fn distance_at(depth: f32) -> f32 {
    let parts = eye.distance_from_depth.xz * depth + eye.distance_from_depth.yw;
    return select(1e30, parts.x / parts.y, abs(parts.y) > 1e-20);
}

// The share of the light that fog takes from a point (`part` 0), or of its own colour that it adds (`part` 1).
fn fog_at(point: vec3<f32>, part: u32) -> vec3<f32> {
    let away = distance(point, eye.position);
    let thickness = eye.fog_parts[part].xyz * away;
    if eye.fog_falloff == 1u {
        let start = eye.fog_parts[0].x;
        return vec3(saturate((away - start) / (eye.fog_parts[1].x - start)) * eye.fog_color.a);
    }
    return (1.0 - exp(-select(thickness, thickness * thickness, eye.fog_falloff == 3u))) * eye.fog_color.a;
}

// The same hue and saturation, with no part above `brightest`.
fn held_to(color: vec3<f32>, brightest: f32) -> vec3<f32> {
    return color * (brightest / max(max(color.r, max(color.g, color.b)), brightest));
}

// What a fragment of this sRGB colour gives the target. `position` is the built-in one.
fn finish(straight: vec4<f32>, position: vec4<f32>, world: vec4<f32>) -> vec4<f32> {
    var alpha = straight.a * inside_clip(world);
    if IS_SOFT {
        alpha *= saturate((distance_at(scene_depth(vec2<i32>(position.xy))) - distance_at(position.z)) / style.soft_depth);
    }
    if IS_OPAQUE {
        if alpha < 0.5 {
            discard;
        }
        alpha = 1.0;
    }
    var color = held_to(clamp(straight.rgb, vec3(0.0), vec3(1e30)), select(32.0, 1.0, STOPS_AT_WHITE));
    if eye.is_linear != 0u {
        color = select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
    }
    if eye.fog_falloff != 0u && !has(FLAT) {
        let kept = 1.0 - fog_at(world.xyz, 0u);
        if STOPS_AT_WHITE {
            alpha *= kept.g;
        } else {
            color = color * kept + select(vec3(0.0), eye.fog_color.rgb * fog_at(world.xyz, 1u), COVERS);
        }
    }
    return vec4(held_to(color * alpha, eye.brightest), alpha);
}
