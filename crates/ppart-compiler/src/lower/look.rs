//! A particle's size, angle, colour and sprite frame, and what the draw keys tell a renderer.

use std::array;

use ppart_asset::{Blend, Extras, Look, Outline, SpriteFrame};
use ppart_ir::{Builder, Feature, Op, Paint, Role, Value, When};

use super::held;
use crate::{
    Image,
    carrier::Carrier,
    check::{Keys, Sheet},
    language::Key,
    library::remainder,
};

/// Builds a sprite's outputs.
pub(super) struct Sprite<'a> {
    b: &'a Builder,
    keys: &'a Keys,
    two_d: bool,
    /// The emitters that have `overrides` and `tint`.
    editable: When,
    /// A game's choice for each of [`Role::OVERRIDES`], which is NaN until it makes one.
    overrides: [Value; 4],
    tint: [Value; 4],
}

impl<'a> Sprite<'a> {
    pub fn new(b: &'a Builder, keys: &'a Keys, two_d: bool, carrier: &mut Carrier) -> Self {
        let editable = b.feature(Feature::Editable);
        let mut carry = |role, first| carrier.add_when(b, editable, role, b.float(first)).value;
        let overrides = Role::OVERRIDES.map(|role| carry(role, f32::NAN));
        let tint = [0, 1, 2, 3].map(|part| carry(Role::Tint(part), 1.0));
        Self { b, keys, two_d, editable, overrides, tint }
    }

    fn unless_overridden(&self, role: Role, own: Value) -> Value {
        let b = self.b;
        let chosen = Role::OVERRIDES.iter().zip(self.overrides).find(|(known, _)| **known == role);
        chosen.map_or(own, |(_, chosen)| {
            b.choose(self.editable, b.select(b.op(Op::Equal, &[chosen; 2]), chosen, own), own)
        })
    }

    fn unrounded_frame(&self) -> Value {
        let own = self.keys.given(Key::Frame).map_or_else(|| self.b.float(0.0), |frame| frame[0]);
        self.b.max(self.unless_overridden(Role::Frame, own), self.b.float(0.0))
    }

    /// The share of the next cell. A sheet that is played only once does not fade from its last cell into its first.
    fn frame_blend(&self) -> Value {
        let (b, frame, cells) = (self.b, self.unrounded_frame(), self.keys.sheet.frames.len() as f32);
        let is_played_once =
            self.keys.given(Key::Frame).is_some_and(|own| b.range(own[0]).high <= cells * 1.001);
        let frame = if is_played_once { b.min(frame, b.float(cells - 1.0)) } else { frame };
        b.sub(frame, b.unary(Op::Floor, frame))
    }

    /// The cell, as a whole `f32`.
    pub fn frame(&self) -> Value {
        let (b, cells) = (self.b, self.keys.sheet.frames.len());
        let frame = b.unary(Op::Floor, self.unrounded_frame());
        if cells == 0 {
            frame
        } else {
            b.clamp(remainder(b, frame, b.float(cells as f32)), 0.0, cells as f32 - 1.0)
        }
    }

    /// The width, the height and a mesh's depth, given the size that the base format's keys give.
    pub fn extent(&self, size: Value, frame: Value) -> [Value; 3] {
        let Self { b, keys, .. } = *self;
        let is_unit = keys.mesh.is_some() && !keys.has(Key::Size);
        let width =
            keys.given(Key::Width).map_or(if is_unit { b.float(1.0) } else { size }, |width| width[0]);
        let shaped = || {
            self.aspect(frame).filter(|_| keys.mesh.is_none()).map_or(width, |aspect| b.mul(width, aspect))
        };
        let height = keys.given(Key::Height).map_or_else(shaped, |height| height[0]);
        let [width, height] =
            [self.unless_overridden(Role::Width, width), self.unless_overridden(Role::Height, height)];
        let sides = [width, height, width];
        keys.given(Key::Scale)
            .map_or(sides, |scale| [0, 1, 2].map(|side| b.mul(sides[side], scale[side % scale.len()])))
    }

    /// The cell's height over its width, if there is a texture.
    fn aspect(&self, frame: Value) -> Option<Value> {
        let (b, cells) = (self.b, &self.keys.sheet.frames);
        let of = |cell: &SpriteFrame| cell.rect[3] / cell.rect[2];
        let changes = (1_u16..).zip(cells.windows(2)).filter(|(_, pair)| of(&pair[0]) != of(&pair[1]));
        Some(changes.fold(b.float(of(cells.first()?)), |earlier, (index, pair)| {
            b.select(b.less(frame, b.float(index.into())), earlier, b.float(of(&pair[1])))
        }))
    }

    /// The angle, given what `spin` and `align` add to it.
    pub fn rotation(&self, added: [Option<Value>; 2]) -> Value {
        let angles = self
            .keys
            .given(Key::Rotation)
            .filter(|parts| parts.len() == 1)
            .map(|angle| angle[0])
            .into_iter()
            .chain(added.into_iter().flatten());
        let own = angles.reduce(|left, right| self.b.add(left, right)).unwrap_or_else(|| self.b.float(0.0));
        self.unless_overridden(Role::Rotation, own)
    }

    pub fn color(&self, t: Value) -> Value {
        let Self { b, keys, .. } = *self;
        let fades = keys.sheet.images.is_empty() && !keys.has(Key::Paint) && keys.mesh.is_none()
            || [Key::ColorStart, Key::ColorEnd].iter().any(|&key| keys.get(key).span.is_some());
        let byte = |key, part: usize| b.scale(b.clamp(keys.get(key).parts[part], 0.0, 1.0), 255.0);
        let mut bytes = [0, 1, 2, 3].map(|part| match keys.given(Key::Color) {
            Some(color) => b.scale(color[part], 255.0),
            None if fades => b.mix(byte(Key::ColorStart, part), byte(Key::ColorEnd, part), t),
            None => b.float(255.0),
        });
        if let Some(alpha) = keys.given(Key::Alpha) {
            bytes[3] = b.mul(bytes[3], alpha[0]);
        }
        let tinted: [Value; 4] =
            array::from_fn(|part| b.choose(self.editable, b.mul(bytes[part], self.tint[part]), bytes[part]));
        b.op(Op::PackColor, &tinted)
    }

    fn constants<const N: usize>(&self, key: Key) -> Option<[f32; N]> {
        let numbers: Option<Vec<f32>> =
            self.keys.given(key)?.iter().map(|&part| self.b.constant(part)).collect();
        numbers?.try_into().ok()
    }

    /// The numbers beside the instance, in the order of their layout, given the axes and what `paint` is handed.
    pub fn extras(&self, axes: &[[Value; 3]], handed: &[Value]) -> (Extras, Vec<Value>) {
        let Self { b, keys, two_d, .. } = *self;
        let mut extras = Extras::default();
        extras.axes = axes.len() as u8;
        extras.emissive = !two_d && self.constants::<3>(Key::Emissive).is_none();
        extras.intensity = self.constants::<1>(Key::Intensity).is_none();
        extras.frame_blend = keys.is_on(Key::FrameBlend) && keys.sheet.frames.len() > 1;
        extras.paint = handed.len() as u8;

        let mut values = axes.as_flattened().to_vec();
        values.extend(keys.get(Key::Emissive).parts.iter().filter(|_| extras.emissive));
        values.extend(extras.intensity.then(|| held(b, keys, Key::Intensity)));
        values.extend(extras.frame_blend.then(|| self.frame_blend()));
        values.extend(handed);
        values.resize_with(extras.stride(), || b.float(0.0));
        (extras, values)
    }

    /// `paint` comes with the images that it reads.
    pub fn look(&self, paint: Option<(Paint, &[Image])>) -> Look {
        let Self { b, keys, two_d, .. } = *self;
        let mut look = Look::default();
        look.mesh = keys.mesh.as_ref().map(|file| file.mesh.clone());
        look.blend =
            keys.choice(Key::Blend).unwrap_or(if look.mesh.is_some() { Blend::Opaque } else { Blend::Alpha });
        look.shape = keys.choice(Key::Shape).unwrap_or(if two_d { Outline::Circle } else { Outline::Square });
        look.images = keys.sheet.images.iter().map(|image| image.path.clone()).collect();
        look.frames.clone_from(&keys.sheet.frames);
        if let Some((paint, images)) = paint {
            let sheet = Sheet::of_images(images.into());
            look.images = sheet.images.into_iter().map(|image| image.path).collect();
            look.frames = sheet.frames;
            look.paint = Some(paint.into());
        }
        look.anchor = self.constants(Key::Anchor).unwrap_or_default();
        look.core = self.constants(Key::Core).map(|color| color.map(|part| part.clamp(0.0, 1.0)));
        look.intensity = b.constant(held(b, keys, Key::Intensity)).unwrap_or(1.0);
        look.ribbon = keys.is_on(Key::Ribbon);
        look.lit = keys.choice(Key::Lit).unwrap_or(look.mesh.is_some());
        look.filter = keys.choice(Key::Filter).unwrap_or_default();
        [look.core_scale, look.trail, look.soft_depth] = [Key::CoreScale, Key::Trail, Key::SoftDepth]
            .map(|key| b.constant(held(b, keys, key)).unwrap_or(0.0));
        look.size_unit = keys.size_unit();
        look.align = keys.choice(Key::Align).unwrap_or_default();
        look.emissive = self.constants(Key::Emissive).filter(|_| !two_d).unwrap_or_default();
        look
    }
}
