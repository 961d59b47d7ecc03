//! A particle's size, angle, colour and sprite frame, and what the draw keys tell a renderer.

use std::array;

use ppart_asset::{Look, Outline, SpriteFrame};
use ppart_ir::{Builder, Feature, Op, Role, Value, When};

use super::held;
use crate::{carrier::Carrier, check::Keys, language::Key, library::remainder};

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

    /// The cell, as a whole `f32`.
    pub fn frame(&self) -> Value {
        let (b, cells) = (self.b, self.keys.sheet.frames.len());
        let own = self.keys.given(Key::Frame).map_or_else(|| b.float(0.0), |frame| frame[0]);
        let frame = b.unary(Op::Floor, b.max(self.unless_overridden(Role::Frame, own), b.float(0.0)));
        if cells == 0 {
            frame
        } else {
            b.clamp(remainder(b, frame, b.float(cells as f32)), 0.0, cells as f32 - 1.0)
        }
    }

    /// The width and the height, given the size that the base format's keys give.
    pub fn extent(&self, size: Value, frame: Value) -> [Value; 2] {
        let Self { b, keys, .. } = *self;
        let width = keys.given(Key::Width).map_or(size, |width| width[0]);
        let shaped = || self.aspect(frame).map_or(width, |aspect| b.mul(width, aspect));
        let height = keys.given(Key::Height).map_or_else(shaped, |height| height[0]);
        let sides =
            [self.unless_overridden(Role::Width, width), self.unless_overridden(Role::Height, height)];
        keys.given(Key::Scale).map_or(sides, |scale| [0, 1].map(|side| b.mul(sides[side], scale[side])))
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
            .map(|angle| angle[0])
            .into_iter()
            .chain(added.into_iter().flatten());
        let own = angles.reduce(|left, right| self.b.add(left, right)).unwrap_or_else(|| self.b.float(0.0));
        self.unless_overridden(Role::Rotation, own)
    }

    pub fn color(&self, t: Value) -> Value {
        let Self { b, keys, .. } = *self;
        let fades = keys.sheet.images.is_empty()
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
        // A renderer adds a constant glow, which can then pass white. One that changes has to be in the colour.
        if !self.two_d && self.constants::<3>(Key::Emissive).is_none() {
            for (byte, &glow) in bytes.iter_mut().zip(&keys.get(Key::Emissive).parts) {
                *byte = b.add(*byte, b.scale(glow, 255.0));
            }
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

    pub fn look(&self) -> Look {
        let Self { b, keys, two_d, .. } = *self;
        let mut look = Look::default();
        look.blend = keys.choice(Key::Blend).unwrap_or_default();
        look.shape = keys.choice(Key::Shape).unwrap_or(if two_d { Outline::Circle } else { Outline::Square });
        look.images = keys.sheet.images.iter().map(|image| image.path.clone()).collect();
        look.frames.clone_from(&keys.sheet.frames);
        look.anchor = self.constants(Key::Anchor).unwrap_or_default();
        look.core = self.constants(Key::Core).map(|color| color.map(|part| part.clamp(0.0, 1.0)));
        [look.core_scale, look.trail] =
            [Key::CoreScale, Key::Trail].map(|key| b.constant(held(b, keys, key)).unwrap_or(0.0));
        look.size_unit = keys.choice(Key::SizeUnit).unwrap_or_default();
        look.align = keys.choice(Key::Align).unwrap_or_default();
        look.emissive = self.constants(Key::Emissive).filter(|_| !two_d).unwrap_or_default();
        look
    }
}
