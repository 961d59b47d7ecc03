//! Reads the triangles of a `.glb` or `.gltf` file. Each failure is its cause, in words.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{DMat4, DVec3, Mat4, Vec3, Vec4};
use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer::Source,
    mesh::Mode,
};
use ppart_ir::Op;

use super::{Mesh, MeshVertex};

/// The most bytes in a file together with its buffers.
const MAX_BYTES: usize = 64 << 20;

/// The most nodes that are visited. A file whose nodes form a loop has no end of them.
const MAX_NODES: usize = 100_000;

/// What a file holds.
pub struct Model {
    /// All the triangles of its scene, scaled about its origin until their longest side is 1.
    pub mesh: Mesh,
    /// That side in the file.
    pub size: f32,
    /// The sRGB colour of each vertex: its own, times its material's base colour.
    pub colors: Vec<[u8; 4]>,
}

/// Textures, skins and animations are passed over. `read` gives the bytes of a buffer that the file names.
pub fn read_gltf(
    bytes: &[u8],
    mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<Model, String> {
    let too_large = || format!("it is larger than {} MiB", MAX_BYTES >> 20);
    let mut room = MAX_BYTES.checked_sub(bytes.len()).ok_or_else(too_large)?;
    let (document, mut blob) = parse(bytes)?;
    let mut buffers = Vec::new();
    for buffer in document.buffers() {
        buffers.push(match buffer.source() {
            Source::Bin => blob.take().unwrap_or_default(),
            Source::Uri(uri) => match uri.split_once(";base64,").filter(|_| uri.starts_with("data:")) {
                Some((_, data)) => {
                    STANDARD.decode(data).map_err(|cause| format!("a buffer is damaged: {cause}"))?
                }
                None => {
                    let bytes = read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())?;
                    room = room.checked_sub(bytes.len()).ok_or_else(too_large)?;
                    bytes
                }
            },
        });
    }

    let mut gathered = Gathered { buffers, vertices: Vec::new(), indices: Vec::new(), colors: Vec::new() };
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mut waiting: Vec<_> =
        scene.iter().flat_map(|scene| scene.nodes()).map(|node| (node, DMat4::IDENTITY)).collect();
    let mut visits = 0;
    while let Some((node, parent)) = waiting.pop() {
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            gathered.add(&primitive, place)?;
            visits += 1;
        }
        waiting.extend(node.children().map(|child| (child, place)));
        visits += 1 + node.children().len();
        if visits > MAX_NODES {
            return Err(format!("it has over {MAX_NODES} nodes, or they form a loop"));
        }
    }
    for primitive in document.meshes().take(usize::from(scene.is_none())).flat_map(|mesh| mesh.primitives()) {
        gathered.add(&primitive, DMat4::IDENTITY)?;
    }
    gathered.finish()
}

/// The document, and any buffer that a `.glb` holds.
fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), String> {
    let unreadable = |cause: gltf::Error| format!("it is not a sound glTF 2 file: {cause}");
    // The crate takes the header's length from the stated one, and looks positions up before it has checked their index.
    if bytes.starts_with(b"glTF")
        && bytes.get(8..12).is_some_and(|length| length[1..] == [0; 3] && length[0] < 12)
    {
        return Err("its header is damaged".into());
    }
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(text).map_err(unreadable)?;
    let mut root = document.into_json();
    let mut indices =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if indices.any(|index| index.value() >= root.accessors.len()) {
        return Err("it names an accessor that it does not have".into());
    }
    root.extensions_required.retain(|name| !name.contains("material") && !name.contains("texture"));
    if let Some(name) = root.extensions_required.first() {
        return Err(format!("it needs the extension {name:.60}, so export it without compression"));
    }
    Ok((Document::from_json(root).map_err(unreadable)?, blob))
}

/// Whether the crate's reader can take an accessor, which it does on trust.
fn is_readable(accessor: &Accessor<'_>, dimensions: Dimensions, types: &[DataType]) -> bool {
    let holds = |view: gltf::buffer::View<'_>| {
        let stride = view.stride().unwrap_or(accessor.size());
        stride >= accessor.size()
            && [view.offset(), view.length(), accessor.offset()].iter().all(|&bytes| bytes <= MAX_BYTES)
    };
    accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.count() > 0
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(holds)
}

/// The power is our own, so that the bytes are the same on every platform.
fn to_srgb(linear: Vec4) -> [u8; 4] {
    let power = |base: f32| f32::from_bits(Op::Pow.evaluate([base, 1.0 / 2.4, 0.0, 0.0].map(f32::to_bits)));
    let encode = |part: f32| if part <= 0.003_130_8 { 12.92 * part } else { 1.055 * power(part) - 0.055 };
    [encode(linear.x), encode(linear.y), encode(linear.z), linear.w].map(|part| (part * 255.0).round() as u8)
}

struct Gathered {
    buffers: Vec<Vec<u8>>,
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
    colors: Vec<[u8; 4]>,
}

impl Gathered {
    fn add(&mut self, primitive: &Primitive<'_>, place: DMat4) -> Result<(), String> {
        use DataType::{F32, U8, U16, U32};
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        let too_large =
            || format!("it has more than {} triangles, or three times as many vertices", Mesh::MAX_TRIANGLES);
        let damaged = || "its vertices are damaged, sparse or cut short".to_string();
        let parts = [
            (primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32][..]),
            (primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32]),
            (primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[F32, U8, U16]),
            (primitive.indices(), Dimensions::Scalar, &[U8, U16, U32]),
        ];
        for (accessor, dimensions, types) in parts {
            let Some(accessor) = accessor else { continue };
            (accessor.count() <= 3 * Mesh::MAX_TRIANGLES).then_some(()).ok_or_else(too_large)?;
            is_readable(&accessor, dimensions, types).then_some(()).ok_or_else(damaged)?;
        }

        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let mut uvs = reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32());
        let (mut normals, turn) = (reader.read_normals().into_iter().flatten(), place.inverse().transpose());
        let vertex = |position: [f32; 3]| MeshVertex {
            position: place.transform_point3(Vec3::from(position).as_dvec3()).as_vec3().into(),
            normal: normals
                .next()
                .map_or(DVec3::ZERO, |normal| turn.transform_vector3(Vec3::from(normal).as_dvec3()))
                .normalize_or_zero()
                .as_vec3()
                .into(),
            // glTF counts from an image's top.
            uv: uvs.next().map_or([0.5; 2], |[u, v]| [u, 1.0 - v]),
        };
        let vertices: Vec<MeshVertex> = reader.read_positions().ok_or_else(damaged)?.map(vertex).collect();
        let has_colors = primitive.get(&Semantic::Colors(0)).is_some_and(|colors| {
            [Dimensions::Vec3, Dimensions::Vec4]
                .into_iter()
                .any(|size| is_readable(&colors, size, &[F32, U8, U16]))
        });
        let mut own = has_colors
            .then(|| reader.read_colors(0))
            .flatten()
            .into_iter()
            .flat_map(|colors| colors.into_rgba_f32());
        let base = Vec4::from(primitive.material().pbr_metallic_roughness().base_color_factor());
        let colors: Vec<_> =
            vertices.iter().map(|_| to_srgb(base * own.next().map_or(Vec4::ONE, Vec4::from))).collect();
        let order: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or_else(damaged)?.into_u32().collect(),
            None => (0..vertices.len() as u32).collect(),
        };
        if order.iter().any(|&index| index as usize >= vertices.len()) {
            return Err(damaged());
        }
        let triangles: Vec<[u32; 3]> = match primitive.mode() {
            Mode::Triangles => order.as_chunks().0.into(),
            Mode::TriangleStrip => order.windows(3).map(|three| [three[0], three[1], three[2]]).collect(),
            _ => order[1..].windows(2).map(|two| [order[0], two[0], two[1]]).collect(),
        };
        if vertices.iter().any(|vertex| vertex.normal == [0.0; 3]) {
            self.colors.extend(triangles.as_flattened().iter().map(|&corner| colors[corner as usize]));
            triangles
                .iter()
                .for_each(|corners| self.add_flat(corners.map(|corner| vertices[corner as usize])));
        } else {
            self.indices
                .extend(triangles.as_flattened().iter().map(|index| index + self.vertices.len() as u32));
            self.vertices.extend(vertices);
            self.colors.extend(colors);
        }
        (self.indices.len().max(self.vertices.len()) <= 3 * Mesh::MAX_TRIANGLES)
            .then_some(())
            .ok_or_else(too_large)
    }

    /// Adds a triangle that has no normals, with that of its plane.
    fn add_flat(&mut self, corners: [MeshVertex; 3]) {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position).as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3().into();
        self.indices.extend((self.vertices.len() as u32..).take(3));
        self.vertices.extend(corners.map(|corner| MeshVertex { normal, ..corner }));
    }

    fn finish(mut self) -> Result<Model, String> {
        if self.indices.is_empty() {
            return Err("its scene has no triangles".into());
        }
        let positions = self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let longest = (positions.clone().fold(Vec3::MIN, Vec3::max) - positions.fold(Vec3::MAX, Vec3::min))
            .max_element();
        self.vertices
            .iter_mut()
            .for_each(|vertex| vertex.position = vertex.position.map(|part| part / longest));
        Mesh::new(self.vertices, self.indices)
            .map(|mesh| Model { mesh, size: longest, colors: self.colors })
            .ok_or_else(|| "it has no size, or numbers that are not finite".into())
    }
}
