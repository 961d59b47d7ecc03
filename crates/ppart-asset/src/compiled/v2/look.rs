//! A profile's draw keys in version 2.

use std::{path::PathBuf, sync::Arc};

use ppart_ir::{self as ir, Value};
use serde::{Deserialize, Serialize};

use super::{graph::Graph, wire::Wire};
use crate::{Align, Blend, Filter, Outline, SizeUnit, compiled::Fault};

record!(Look for crate::Look {
    defaults {
        blend: Blend = Blend::Alpha,
        shape: Outline = Outline::Square,
        images: Vec<PathBuf> = Vec::new(),
        frames: Vec<SpriteFrame> = Vec::new(),
        anchor: [f32; 2] = [0.5; 2],
        core: Option<[f32; 4]> = None,
        core_scale: f32 = 1.0,
        size_unit: SizeUnit = SizeUnit::Pixels,
        align: Align = Align::View,
        trail: f32 = 0.0,
        emissive: [f32; 3] = [0.0; 3],
        intensity: f32 = 1.0,
        mesh: Option<Mesh> = None,
        ribbon: bool = false,
        lit: bool = false,
        soft_depth: f32 = 0.0,
        filter: Filter = Filter::Linear,
        paint: Option<Paint> = None,
        extras: Extras = Wire::store(&crate::Extras::default()),
    }
});

record!(SpriteFrame for crate::SpriteFrame {
    required {
        rect: [f32; 4],
    }
    defaults {
        image: u32 = 0,
    }
});

record!(Extras for crate::Extras {
    defaults {
        axes: u8 = 0,
        emissive: bool = false,
        intensity: bool = false,
        frame_blend: bool = false,
        paint: u8 = 0,
    }
});

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mesh {
    /// The position, the normal and the `uv` of each.
    vertices: Vec<[f32; 8]>,
    indices: Vec<u32>,
}

impl Wire<Arc<crate::Mesh>> for Mesh {
    fn store(live: &Arc<crate::Mesh>) -> Self {
        Self { vertices: bytemuck::cast_slice(live.vertices()).into(), indices: live.indices().into() }
    }

    fn load(self) -> Result<Arc<crate::Mesh>, Fault> {
        let mesh = crate::Mesh::new(bytemuck::cast_slice(&self.vertices).into(), self.indices);
        mesh.map(Arc::new).ok_or_else(|| Fault::impossible("a mesh"))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PaintInput {
    Uv(u8),
    Handed(u8),
    Sampled(u8, u8),
}

impl Wire<ir::PaintInput> for PaintInput {
    fn store(live: &ir::PaintInput) -> Self {
        match *live {
            ir::PaintInput::Uv(axis) => Self::Uv(axis),
            ir::PaintInput::Handed(index) => Self::Handed(index),
            ir::PaintInput::Sampled(sample, part) => Self::Sampled(sample, part),
        }
    }

    fn load(self) -> Result<ir::PaintInput, Fault> {
        Ok(match self {
            Self::Uv(axis) => ir::PaintInput::Uv(axis),
            Self::Handed(index) => ir::PaintInput::Handed(index),
            Self::Sampled(sample, part) => ir::PaintInput::Sampled(sample, part),
        })
    }
}

impl super::graph::TypedInput for ir::PaintInput {
    fn ty(self) -> ir::Type {
        ir::Type::F32
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Paint {
    graph: Graph<PaintInput>,
    color: [u32; 4],
    /// The image of each, and the two values of its place.
    samples: Vec<[u32; 3]>,
}

impl Wire<Arc<ir::Paint>> for Paint {
    fn store(live: &Arc<ir::Paint>) -> Self {
        let sample = |&ir::Sample { image, at: [x, y] }: &ir::Sample| {
            [image, x.index(), y.index()].map(|index| index as u32)
        };
        Self {
            graph: Wire::store(live.graph()),
            color: live.color().map(|part| part.index() as u32),
            samples: live.samples().iter().map(sample).collect(),
        }
    }

    fn load(self) -> Result<Arc<ir::Paint>, Fault> {
        let graph: ir::Graph<ir::PaintInput> = self.graph.load()?;
        if graph.size() > ir::Paint::MAX_OPERATIONS || self.samples.len() > ir::Paint::MAX_SAMPLES {
            return Err(Fault::impossible("the size of a `paint`"));
        }
        let sample =
            |[image, x, y]: [u32; 3]| ir::Sample { image: image as usize, at: [x, y].map(Value::at) };
        let paint =
            ir::Paint::new(graph, self.color.map(Value::at), self.samples.into_iter().map(sample).collect())?;
        if paint.shader_size() > ir::Paint::MAX_SHADER_SIZE {
            return Err(Fault::impossible("the size of a `paint`"));
        }
        Ok(paint.into())
    }
}
