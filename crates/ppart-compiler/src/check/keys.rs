//! The value of each key.

use std::collections::HashSet;

use ppart_asset::{Choice, SizeUnit};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Expr, ExprKind, Span};

use super::{
    colliders::Collider,
    expr::Lowering,
    scope::Scope,
    sheet::{Frames, Sheet},
    source::Source,
    types::{Parts, describe, report_decimal_commas},
    unknown_name,
};
use crate::{
    Image, MeshFile,
    context::Context,
    language::{Key, Preset, Read, Shape},
    library::frozen,
};

/// One key's value.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// The value, or the default where the file gives none that is usable. Some keys have no default.
    pub parts: Parts,
    /// The value's text, if the file sets it.
    pub span: Option<Span>,
    /// The file's value has a mistake, so nothing more should be said about it.
    pub broken: bool,
}

/// The value of every key. The last entry for each counts.
pub(crate) struct Keys {
    pub preset: Preset,
    /// Some entry is not a key, or cannot be read. It may be the misspelling of one that seems to be missing.
    pub has_unknown: bool,
    pub colliders: Vec<Collider>,
    /// Those that the emitter's block adds, which are in the world.
    pub world_colliders: Vec<Collider>,
    /// The block has `collide = world`.
    pub meets_world: bool,
    pub source: Option<Source>,
    pub sheet: Sheet,
    pub mesh: Option<MeshFile>,
    texture: Option<Image>,
    frames: Option<Frames>,
    /// Which word each key that takes one has.
    words: Vec<(Key, usize)>,
    settings: Vec<Setting>,
}

impl Keys {
    pub fn collides(&self) -> bool {
        self.meets_world || !(self.colliders.is_empty() && self.world_colliders.is_empty())
    }

    pub(super) fn new(b: &Builder) -> Self {
        let default = |key: &Key| Setting {
            parts: key.default_parts().iter().map(|&part| b.float(part)).collect(),
            span: None,
            broken: false,
        };
        Self {
            preset: Preset::None,
            has_unknown: false,
            colliders: Vec::new(),
            world_colliders: Vec::new(),
            meets_world: false,
            source: None,
            sheet: Sheet::default(),
            mesh: None,
            texture: None,
            frames: None,
            words: Vec::new(),
            settings: Key::ALL.iter().map(default).collect(),
        }
    }

    pub fn get(&self, key: Key) -> &Setting {
        &self.settings[key as usize]
    }

    /// Whether the file sets a key.
    pub fn has(&self, key: Key) -> bool {
        self.get(key).span.is_some()
    }

    /// The value of a key that takes a number and has a default.
    pub fn number(&self, key: Key) -> Value {
        self.get(key).parts[0]
    }

    /// The value of a key that has no default, if the file gives one.
    pub fn given(&self, key: Key) -> Option<&[Value]> {
        Some(&self.get(key).parts[..]).filter(|parts| !parts.is_empty())
    }

    /// The value of a key that takes a word, if the file gives one.
    pub fn choice<C: Choice>(&self, key: Key) -> Option<C> {
        self.words.iter().rfind(|(known, _)| *known == key).map(|&(_, index)| C::ALL[index])
    }

    /// Whether a key that takes `true` or `false` is true.
    pub fn is_on(&self, key: Key) -> bool {
        self.choice(key) == Some(true)
    }

    pub fn size_unit(&self) -> SizeUnit {
        if self.has(Key::Mesh) { SizeUnit::World } else { self.choice(Key::SizeUnit).unwrap_or_default() }
    }

    /// The value of `rotation`, if it is a vector.
    pub fn turn(&self) -> Option<[Value; 3]> {
        self.given(Key::Rotation)?.try_into().ok()
    }

    /// The least that a key may be in this file.
    pub fn floor(&self, key: Key) -> Option<f32> {
        let is_in_world_units = key == Key::Size && self.size_unit() == SizeUnit::World;
        if is_in_world_units { Some(0.0) } else { key.floor() }
    }

    pub(super) fn read(&mut self, cx: &mut Context<'_>, scope: &mut Scope<'_>, key: Key, value: &Expr<'_>) {
        if key == Key::Preset {
            return self.read_preset(cx, value);
        }
        let mut lowering = Lowering::new(cx, scope, key.name());
        let without_parts = |()| Vec::new();
        let parts = match key.shape() {
            Shape::Word(words) => lowering
                .word(value, key.name(), words)
                .map(|index| self.words.push((key, index)))
                .map(without_parts),
            Shape::Image => lowering.image(value).map(|image| self.texture = Some(image)).map(without_parts),
            Shape::Frames => {
                lowering.frames(value).map(|frames| self.frames = Some(frames)).map(without_parts)
            }
            Shape::Mesh => lowering.mesh(value).map(|mesh| self.mesh = Some(mesh)).map(without_parts),
            Shape::Source => {
                lowering.source(value).map(|source| self.source = Some(source)).map(without_parts)
            }
            Shape::Paint => lower(&mut lowering.for_pixels(), key, value),
            Shape::Colliders => lowering.colliders(value).map(|all| self.colliders = all).map(without_parts),
            Shape::Condition => lowering.condition(value).map(|condition| vec![condition]),
            _ => lower(&mut lowering, key, value),
        };
        if key == Key::Force {
            for (axis, key) in Key::FORCES.into_iter().enumerate() {
                self.set(key, parts.as_ref().map(|parts| vec![parts[axis]]), value.span);
            }
        }
        self.set(key, parts, value.span);
    }

    fn read_preset(&mut self, cx: &mut Context<'_>, value: &Expr<'_>) {
        let preset = Preset::named(&cx.source.text()[value.span].trim_matches('"').to_ascii_lowercase());
        if preset.is_none() && !matches!(value.kind, ExprKind::Broken(_)) {
            unknown_name::report_preset(cx, value.span);
        }
        self.preset = preset.unwrap_or(Preset::None);
        self.set(Key::Preset, preset.map(|_| Vec::new()), value.span);
    }

    fn set(&mut self, key: Key, parts: Option<Parts>, span: Span) {
        let setting = &mut self.settings[key as usize];
        (setting.span, setting.broken) = (Some(span), parts.is_none());
        if let Some(parts) = parts {
            setting.parts = parts;
        }
    }

    /// Checks the keys against each other, once all are read. They stand in `extent`.
    pub(super) fn finish(&mut self, cx: &mut Context<'_>, extent: Span) {
        self.check_conflicts(cx);
        self.check_drawing(cx);
        self.has_unknown |= cx.out.errors_in(extent).any(|code| code == Code::BadEntry);
        if !self.get(Key::Texture).broken && (self.texture.is_some() || !self.has_unknown) {
            self.sheet =
                Sheet::new(cx, self.texture.take(), self.frames.take().zip(self.get(Key::Frames).span));
        }
    }

    fn check_conflicts(&self, cx: &mut Context<'_>) {
        for &key in Key::ALL {
            let replaced =
                key.replaces().iter().filter_map(|&other| Some((other, self.get(other).span?))).next();
            if let Some((span, (other, other_span))) = self.get(key).span.zip(replaced) {
                let (name, line) = (key.name(), cx.source.line_of(span.start));
                let message = format!("`{}` cannot be used with the `{name}` on line {line}", other.name());
                let all: Vec<String> =
                    key.replaces().iter().map(|other| format!("`{}`", other.name())).collect();
                cx.out.report(
                    Code::Conflict,
                    other_span,
                    message,
                    format!("`{name}` takes the place of {}; keep one or the other", all.join(", ")),
                );
            }
        }
    }
}

fn lower(lowering: &mut Lowering<'_, '_, '_>, key: Key, value: &Expr<'_>) -> Option<Parts> {
    let parts = lowering.numbers(value)?;
    let parts = fit(lowering, key, parts, value)?;
    let role = format!("`{}`", key.name());
    let is_forever = key == Key::Lifetime
        && lowering.scope.inputs.has_forever()
        && lowering.cx.b.constant(parts[0]) == Some(f32::INFINITY);
    if !is_forever && !Key::POSITIONS.contains(&key) && !lowering.are_finite(&parts, value.span, &role) {
        return None;
    }
    match key.read() {
        Read::Once => lowering.constants(&parts, value, &role).map(|_| parts),
        Read::AtBirth => lowering
            .is_known_at_birth(&parts, value, key.name())
            .then(|| parts.iter().map(|&part| frozen(lowering.cx.b, part)).collect()),
        Read::EachTick | Read::EachFrame | Read::EachPixel => Some(parts),
    }
}

/// Checks that a value has as many parts as its key takes, and fills in one that may be left out.
fn fit(lowering: &mut Lowering<'_, '_, '_>, key: Key, mut parts: Parts, value: &Expr<'_>) -> Option<Parts> {
    let b = lowering.cx.b;
    let (wanted, left_out, example) = match key.shape() {
        Shape::Vector => (3, Some(b.float(0.0)), "(0, -9.8, 0)"),
        Shape::Rgb => (3, None, "(1, 0.5, 0)"),
        Shape::Rgba => (4, Some(b.float(1.0)), "(1, 0.5, 0, 1)"),
        Shape::Factor | Shape::Turn if parts.len() == 3 => (3, None, "1.5"),
        Shape::Paint if parts.len() == 1 => {
            return Some([b.float(1.0); 3].into_iter().chain(parts).collect());
        }
        Shape::Paint => (4, Some(b.float(1.0)), "1 - length(uv * 2 - 1)"),
        Shape::Factor => (2, Some(parts[0]), "1.5"),
        Shape::Pair => (2, None, "(0.5, 0)"),
        Shape::Stretch if parts.len() == 1 => return Some(vec![parts[0]; 3]),
        Shape::Stretch => (3, Some(b.float(1.0)), "0.5"),
        _ => (1, None, "1.5"),
    };
    let fits = |count: usize| count == wanted || count + 1 == wanted && left_out.is_some();
    if let ExprKind::BareList(list) = &value.kind
        && fits(parts.len())
    {
        let is_one_number = key.shape() == Shape::Factor && report_decimal_commas(lowering.cx, list, fits);
        return if is_one_number { None } else { lowering.refuse_bare_list(value.span) };
    }
    // A colour that is worked out, as by `gradient`, has an alpha whether or not its author wants one.
    let spells_alpha = match value.kind {
        ExprKind::Color([.., alpha]) => alpha != u8::MAX,
        ref kind => matches!(kind, ExprKind::Tuple(_) | ExprKind::BareList(_)),
    };
    if key.shape() == Shape::Rgb && parts.len() == 4 && !spells_alpha {
        parts.pop();
    }
    if fits(parts.len()) {
        parts.extend(left_out.filter(|_| parts.len() < wanted));
        return Some(parts);
    }

    let (mut decimal_commas, mut arguments) = (false, HashSet::new());
    value.walk(&mut |expr| match &expr.kind {
        ExprKind::Call(_, list) => arguments.extend(list.iter().map(|argument| argument.span.start)),
        // Nobody brackets an argument that is one number, so that one is a tuple.
        ExprKind::Tuple(list) | ExprKind::BareList(list) if !arguments.contains(&expr.span.start) => {
            decimal_commas |= report_decimal_commas(lowering.cx, list, fits);
        }
        _ => {}
    });
    if decimal_commas {
        return None;
    }
    let name = key.name();
    let help = match (key, parts.len()) {
        (Key::Force, 1) => format!(
            "write `force = (0, {0}, 0)` or `force_y = {0}` for a vertical force",
            lowering.cx.quote(value.span)
        ),
        (Key::Size, 2) => "for a range, set the factors `size_min` and `size_max`".into(),
        (Key::Lifetime, 2) => "for a range, write `random(low, high)`".into(),
        (Key::Velocity, 1) => {
            format!(
                "give it a direction, as in `cone((0, 1, 0), deg(15)) * {}`",
                lowering.cx.quote(value.span)
            )
        }
        (Key::Width, 2) => "set `width` and `height` on a line each".into(),
        (Key::Rotation, _) => "write an angle, or in 3D a vector of 3 numbers to turn about".into(),
        (Key::Paint, _) => "write a colour, or one number for the coverage of white".into(),
        _ => format!("write something like `{name} = {example}`"),
    };
    lowering.refuse(
        Code::WrongType,
        value.span,
        format!("`{name}` takes {}, but this is {}", describe(wanted), describe(parts.len())),
        help,
    )
}
