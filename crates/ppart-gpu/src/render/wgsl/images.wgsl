
// A look's images lie side by side in one texture. A cell is two corners in it, in texels.

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var cells: texture_2d<f32>;
@group(1) @binding(2) var atlas_sampler: sampler;

fn cell_at(index: u32) -> vec4<f32> { return textureLoad(cells, vec2(index % 64u, index / 64u), 0); }

fn unpremultiplied(color: vec4<f32>) -> vec4<f32> { return vec4(min(color.rgb / max(color.a, 1e-6), vec3(1.0)), color.a); }

fn tap(cell: vec4<f32>, uv: vec2<f32>, level: f32) -> vec4<f32> {
    // Staying half a texel of the coarser level inside the cell keeps its neighbours out.
    let inset = 0.5 * exp2(ceil(level));
    let texel = clamp(mix(cell.xw, cell.zy, uv), cell.xy + inset, cell.zw - inset);
    if has(NEAREST) {
        return textureLoad(atlas, vec2<u32>(texel), 0);
    }
    return textureSampleLevel(atlas, atlas_sampler, texel / vec2<f32>(textureDimensions(atlas)), level);
}

// The premultiplied colour of a pixel that spans `footprint`. Both that and `place` are in shares of the cell, from its bottom left.
fn sample_cell(cell: vec4<f32>, place: vec2<f32>, footprint: vec2<f32>, repeats: bool) -> vec4<f32> {
    let texels = cell.zw - cell.xy;
    let each = texels * footprint;
    let longer = max(each.x, each.y);
    // A coarse level blurs both ways. So an image that is squeezed along one side, as across a ribbon, gets several taps of a finer one.
    let taps = select(clamp(floor(longer / max(min(each.x, each.y), 1.0) / 1.5), 1.0, 8.0), 1.0, has(NEAREST));
    // Bilinear filtering is about twice as wide as a texel, so the level is half a step sharper than one a tap.
    let level = clamp(log2(longer / taps) - 0.5, 0.0, select(min(floor(log2(min(texels.x, texels.y))), 6.0), 0.0, has(NEAREST)));
    let span = select(vec2(0.0, footprint.y), vec2(footprint.x, 0.0), each.x > each.y);
    var sum = vec4(0.0);
    for (var index = 0.5; index < taps; index += 1.0) {
        sum += sample_level(cell, place + span * (index / taps - 0.5), level, repeats);
    }
    return sum / taps;
}

fn sample_level(cell: vec4<f32>, place: vec2<f32>, level: f32, repeats: bool) -> vec4<f32> {
    let texels = cell.zw - cell.xy;
    let uv = select(place, fract(place), repeats);
    let beyond = max(0.5 - min(uv, 1.0 - uv) * texels, vec2(0.0));
    if !repeats || has(NEAREST) || all(beyond == vec2(0.0)) {
        return tap(cell, uv, level);
    }
    // Within half a texel of an edge, the opposite edge is blended in.
    let own = mix(tap(cell, uv, level), tap(cell, vec2(1.0 - uv.x, uv.y), level), beyond.x);
    return mix(own, mix(tap(cell, vec2(uv.x, 1.0 - uv.y), level), tap(cell, 1.0 - uv, level), beyond.x), beyond.y);
}

// What `paint` calls.
fn sample_image(image: u32, at: vec2<f32>, footprint: vec2<f32>) -> vec4<f32> {
    return unpremultiplied(sample_cell(cell_at(image), at, footprint, true));
}
