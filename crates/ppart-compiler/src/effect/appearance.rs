//! Whether a scene's node is drawn, in what colour and in what order.

use std::array;

use ppart_syntax::{Code, ExprKind, NodeKey};

use super::{Reader, emitter::Draft, values::Field};
use crate::language::EmitterKey;

#[derive(Clone, Copy)]
pub(super) struct Appearance {
    is_visible: bool,
    z_index: i32,
    modulate: [f32; 4],
    self_modulate: [f32; 4],
    children_modulate: [f32; 4],
}

impl Appearance {
    pub const PLAIN: Self = Self {
        is_visible: true,
        z_index: 0,
        modulate: [1.0; 4],
        self_modulate: [1.0; 4],
        children_modulate: [1.0; 4],
    };

    /// The same, below a parent that has taken in its own parents.
    pub fn within(self, parent: Self) -> Self {
        let inherited = product(parent.modulate, parent.children_modulate);
        Self {
            is_visible: self.is_visible && parent.is_visible,
            modulate: product(inherited, self.modulate),
            ..self
        }
    }

    pub fn apply_to(self, draft: &mut Draft<'_, '_>) {
        draft.settings.active &= self.is_visible;
        draft.settings.tint = product(self.modulate, self.self_modulate);
        if draft.dimension.is_2d() && draft.field(EmitterKey::Order).is_none() {
            draft.settings.order = self.z_index;
        }
    }
}

fn product(left: [f32; 4], right: [f32; 4]) -> [f32; 4] {
    array::from_fn(|part| left[part] * right[part])
}

/// A colour as Perro takes it in text: 3, 4, 6 or 8 hexadecimal digits, perhaps after a `#`.
pub(super) fn hex_color(value: &ExprKind<'_>) -> Option<[f32; 4]> {
    let (ExprKind::Text(text) | ExprKind::Name(text)) = value else { return None };
    let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
    let (width, most) = match digits.len() {
        3 | 4 => (1, 15.0),
        6 | 8 => (2, 255.0),
        _ => return None,
    };
    let mut color = [1.0; 4];
    for (part, digits) in color.iter_mut().zip(digits.as_bytes().chunks(width)) {
        let number =
            digits.iter().try_fold(0, |high, &digit| Some(high * 16 + char::from(digit).to_digit(16)?));
        *part = number? as f32 / most;
    }
    Some(color)
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads `visible`, `z_index` or a colour.
    pub(super) fn read_appearance(
        &mut self,
        key: NodeKey,
        field: Field<'a, 's>,
        own: &mut Appearance,
    ) -> Option<()> {
        match key {
            NodeKey::Visible => own.is_visible = self.flag(field)?,
            NodeKey::ZIndex => {
                let parts = self.constants(field)?;
                own.z_index = self.one(field, &parts)? as i32;
            }
            NodeKey::Modulate => own.modulate = self.modulation(field)?,
            NodeKey::SelfModulate => own.self_modulate = self.modulation(field)?,
            _ => own.children_modulate = self.modulation(field)?,
        }
        Some(())
    }

    fn modulation(&mut self, field: Field<'a, 's>) -> Option<[f32; 4]> {
        let written = match (hex_color(&field.expr.kind), &field.expr.kind) {
            (Some(color), _) => color,
            (None, ExprKind::Text(_)) => return self.refuse(field, Code::BadColor, "takes a colour"),
            // The key `tint` would draw a second warning for a colour out of 255, with advice that Perro cannot read.
            (None, ExprKind::Tuple(parts)) if parts.len() > 2 => {
                self.color(Field { key: "modulate", ..field })?
            }
            (None, _) => self.color(field)?,
        };
        let used @ [red, green, blue, alpha] = written.map(|part| part.clamp(0.0, 1.0));
        if used != written {
            let message =
                format!("Perro holds a colour's parts in 0..1, so ({red}, {green}, {blue}, {alpha}) is used");
            self.warn(field, Code::OutOfRange, message, "write parts from 0 to 1");
        }
        Some(used)
    }
}
