
// The scene's depth, where it has one sample a pixel. In OpenGL ES and WebGL 2, a depth texture reads as 0 unless it has a
// sampler that does not filter, and `textureLoad` binds none.

@group(2) @binding(0) var depths: texture_2d<f32>;
@group(2) @binding(1) var depth_sampler: sampler;

fn scene_depth(pixel: vec2<i32>) -> f32 {
    return textureSampleLevel(depths, depth_sampler, (vec2<f32>(pixel) + 0.5) / vec2<f32>(textureDimensions(depths)), 0.0).x;
}
