//! Reads a file's entries into the value of each key.

use std::collections::HashSet;

use ppart_ir::Value;
use ppart_syntax::{Code, Entry, Expr, ExprKind, Span, Tree};

use crate::{
    context::Context,
    expr::{Lowering, Scope},
    language::{Key, Preset, Shape},
    lower::Inputs,
    names,
    types::{Parts, describe, report_decimal_commas},
};

/// One key's value.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// The value, or the default where the file gives none that is usable.
    pub parts: Parts,
    /// The value's text, if the file sets it.
    pub span: Option<Span>,
    /// The file's value has a mistake, so nothing more should be said about it.
    pub broken: bool,
}

/// The value of every key. The last entry for each counts.
pub(crate) struct Keys {
    pub preset: Preset,
    settings: Vec<Setting>,
}

impl Keys {
    /// Reads every entry but `x`, `y` and `z`, whose inputs depend on the others.
    pub fn read_constants(cx: &mut Context<'_>, tree: &Tree<'_>) -> Self {
        let default = |key: &Key| {
            let parts = key.shape().default_parts().iter().map(|&part| cx.b.float(part)).collect();
            Setting { parts, span: None, broken: false }
        };
        let mut keys = Self { preset: Preset::None, settings: Key::ALL.iter().map(default).collect() };
        for entry in &tree.entries {
            match Key::written(entry.key.text) {
                None => names::unknown_key(cx, entry),
                Some(Key::Preset) => keys.read_preset(cx, &entry.value),
                Some(key) if key.shape() == Shape::Expression => {}
                Some(key) => keys.read(cx, key, entry, Scope::Constant(key)),
            }
        }
        keys
    }

    pub fn read_expressions(&mut self, cx: &mut Context<'_>, tree: &Tree<'_>, inputs: &Inputs) {
        for entry in &tree.entries {
            if let Some(key) = Key::written(entry.key.text).filter(|key| key.shape() == Shape::Expression) {
                self.read(cx, key, entry, Scope::Particle(inputs));
            }
        }
    }

    pub fn get(&self, key: Key) -> &Setting {
        &self.settings[key as usize]
    }

    /// The value of a key whose shape is a number.
    pub fn number(&self, key: Key) -> Value {
        self.get(key).parts[0]
    }

    fn read_preset(&mut self, cx: &mut Context<'_>, value: &Expr<'_>) {
        let preset = Preset::named(&cx.source.text()[value.span].to_ascii_lowercase());
        if preset.is_none() && !matches!(value.kind, ExprKind::Broken(_)) {
            names::unknown_preset(cx, value.span);
        }
        self.preset = preset.unwrap_or(Preset::None);
        self.set(Key::Preset, preset.map(|_| Vec::new()), value.span);
    }

    fn read(&mut self, cx: &mut Context<'_>, key: Key, entry: &Entry<'_>, scope: Scope<'_>) {
        let value = &entry.value;
        let parts = Lowering::new(cx, scope).lower(value).and_then(|parts| fit(cx, key, parts, value));
        let parts =
            parts.filter(|parts| key.shape() == Shape::Expression || is_finite(cx, key, parts, value.span));
        if key == Key::Force {
            for (axis, key) in Key::FORCES.into_iter().enumerate() {
                self.set(key, parts.as_ref().map(|parts| vec![parts[axis]]), value.span);
            }
        }
        self.set(key, parts, value.span);
    }

    fn set(&mut self, key: Key, parts: Option<Parts>, span: Span) {
        let setting = &mut self.settings[key as usize];
        (setting.span, setting.broken) = (Some(span), parts.is_none());
        if let Some(parts) = parts {
            setting.parts = parts;
        }
    }
}

/// The last word of each entry that is not a key, such as `r` in `let r = 2`.
pub(crate) fn invented_names<'s>(tree: &Tree<'s>) -> HashSet<&'s str> {
    let invented =
        tree.entries.iter().map(|entry| entry.key.text).filter(|text| Key::written(text).is_none());
    invented.filter_map(|text| text.split_whitespace().next_back()).collect()
}

/// Checks that a value has as many parts as its key takes, and fills in one that may be left out.
fn fit(cx: &mut Context<'_>, key: Key, mut parts: Parts, value: &Expr<'_>) -> Option<Parts> {
    let (wanted, left_out, example) = match key.shape() {
        Shape::Vector => (3, Some(0.0), "(0, -9.8, 0)"),
        Shape::Rgb => (3, None, "(1, 0.5, 0)"),
        Shape::Rgba(_) => (4, Some(1.0), "(1, 0.5, 0, 1)"),
        _ => (1, None, "1.5"),
    };
    let fits = |count: usize| count == wanted || count + 1 == wanted && left_out.is_some();
    let is_bare = matches!(value.kind, ExprKind::BareList(_));
    if is_bare && fits(parts.len()) {
        let help = format!("write `({})`", cx.quote(value.span));
        cx.out.report(Code::BadBracket, value.span, "a tuple needs `(` and `)` around it", help);
        return None;
    }
    if key.shape() == Shape::Rgb && matches!(value.kind, ExprKind::Color([.., u8::MAX])) {
        parts.pop();
    }
    if fits(parts.len()) {
        parts.extend(left_out.filter(|_| parts.len() < wanted).map(|part| cx.b.float(part)));
        return Some(parts);
    }

    let mut decimal_commas = false;
    value.walk(&mut |expr| {
        if let ExprKind::Tuple(list) | ExprKind::BareList(list) = &expr.kind {
            decimal_commas |= report_decimal_commas(cx, list, fits);
        }
    });
    if !decimal_commas {
        let name = key.name();
        let help = match (key, parts.len()) {
            (Key::Force, 1) => format!(
                "write `force = (0, {0}, 0)` or `force_y = {0}` for a vertical force",
                cx.quote(value.span)
            ),
            (Key::Size, 2) => "for a range, set the factors `size_min` and `size_max`".into(),
            _ => format!("write something like `{name} = {example}`"),
        };
        let message = format!("`{name}` takes {}, but this is {}", describe(wanted), describe(parts.len()));
        cx.out.report(Code::WrongType, value.span, message, help);
    }
    None
}

fn is_finite(cx: &mut Context<'_>, key: Key, parts: &Parts, span: Span) -> bool {
    let bad = parts.iter().filter_map(|&part| cx.b.constant(part)).find(|number| !number.is_finite());
    if let Some(number) = bad {
        let message = format!("`{}` must be finite, but this is {number}", key.name());
        cx.out.report(
            Code::BadNumber,
            span,
            message,
            "look for a division by zero, or a power that is too large",
        );
    }
    bad.is_none()
}
