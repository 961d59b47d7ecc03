//! ppart's blend modes, images and vertices as macroquad's, and macroquad's camera as ppart's.

use macroquad::{
    miniquad::{BlendFactor, BlendState, BlendValue, Equation},
    prelude::*,
};
use ppart::{Blend, Filter, glam, triangles};

const VERTEX: &str = "#version 100
    attribute vec3 position; attribute vec2 texcoord; attribute vec4 normal;
    uniform mat4 Projection; varying vec2 uv; varying vec4 tint;
    void main() { gl_Position = Projection * vec4(position, 1); uv = texcoord; tint = normal; }";

// The last line keeps the hue of a colour that is past white.
const FRAGMENT: &str = "precision highp float; uniform sampler2D Texture; varying vec2 uv; varying vec4 tint;
    void main() {
        vec4 color = texture2D(Texture, uv) * tint;
        if (IS_OPAQUE) { if (color.a < 0.5) discard; color /= color.a; }
        gl_FragColor = vec4(color.rgb / max(1.0, max(color.r, max(color.g, color.b))), color.a);
    }";

/// macroquad tests depth only for a material that also writes it, so nothing hides the blended particles.
pub fn material(blend: Blend) -> Material {
    use {BlendFactor::*, BlendValue::*};
    let (source, destination) = match blend {
        Blend::Add => (One, One),
        Blend::Screen => (One, OneMinusValue(SourceColor)),
        Blend::Multiply => (Value(DestinationColor), OneMinusValue(SourceAlpha)),
        _ => (One, OneMinusValue(SourceAlpha)),
    };
    let (color_blend, depth_write) =
        (Some(BlendState::new(Equation::Add, source, destination)), blend == Blend::Opaque);
    let pipeline_params = PipelineParams {
        color_blend,
        depth_write,
        depth_test: Comparison::LessOrEqual,
        ..Default::default()
    };
    let fragment = &format!("#version 100\n#define IS_OPAQUE {depth_write}\n{FRAGMENT}");
    let params = MaterialParams { pipeline_params, ..Default::default() };
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment }, params).expect("the shaders are valid")
}

pub fn texture(image: &triangles::Image) -> Texture2D {
    let texture = Texture2D::from_rgba8(image.width() as u16, image.height() as u16, image.pixels());
    texture.set_filter(if image.filter() == Filter::Nearest {
        FilterMode::Nearest
    } else {
        FilterMode::Linear
    });
    texture
}

/// macroquad's own colour is four bytes. Its spare `normal` is four floats, which can carry a glow past white.
pub fn vertex(vertex: &triangles::Vertex) -> Vertex {
    Vertex {
        position: vertex.position.into(),
        uv: vertex.uv.into(),
        color: vertex.color_bytes(),
        normal: vertex.color.into(),
    }
}

pub fn camera(eye: &Camera3D) -> triangles::Camera {
    let view = Mat4::look_at_rh(eye.position, eye.target, eye.up);
    let projection = Mat4::perspective_rh_gl(eye.fovy, 1.0, eye.z_near, eye.z_far);
    let [view, projection] =
        [view, projection].map(|matrix| glam::Mat4::from_cols_array(&matrix.to_cols_array()));
    triangles::Camera::new(view, projection, screen_height())
}
