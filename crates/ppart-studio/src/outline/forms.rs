//! Turns a constant into a random range, a curve, a gradient or a param, and back.

use ppart_compiler::language::{EmitterKey, Function, Key, Read, Shape};
use ppart_ide::vocabulary::{BuiltIn, tuple};
use ppart_syntax::{Edit, Expr, ExprKind, Mark, Role, scan};

use super::{Change, Kind, Number, Outline, Row, Section, number::spell};

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Constant,
    Random,
    Curve,
    Gradient,
    Param,
}

#[derive(Clone, Debug)]
pub(super) enum Constant {
    Numbers(Vec<f32>),
    /// As it is written.
    Color(String),
}

/// Three digits, which is as many as anyone tunes by.
fn short(value: f32) -> String {
    spell(format!("{value:.2e}").parse().unwrap_or(value))
}

impl Constant {
    fn of(expr: &Expr<'_>, text: &str, is_color: bool) -> Option<Self> {
        let parts = match &expr.kind {
            ExprKind::Tuple(parts) => &parts[..],
            _ => std::slice::from_ref(expr),
        };
        let numbers: Option<Vec<f32>> = parts.iter().map(|part| Some(Number::plain(part)?.value)).collect();
        if matches!(expr.kind, ExprKind::Color(_)) || is_color && numbers.is_some() {
            return Some(Self::Color(text[expr.span].into()));
        }
        numbers.map(Self::Numbers)
    }

    fn written(&self, each: impl Fn(f32) -> String) -> String {
        match self {
            Self::Numbers(numbers) => tuple(numbers.iter().copied().map(each).collect()),
            Self::Color(written) => written.clone(),
        }
    }
}

impl Form {
    pub fn label(self) -> &'static str {
        match self {
            Self::Constant => "Make it a constant",
            Self::Random => "Make it a random range",
            Self::Curve => "Make it a curve",
            Self::Gradient => "Make it a gradient",
            Self::Param => "Make it a param",
        }
    }

    /// The form of a value that is written out, with the constant that is most like it.
    pub(super) fn of(expr: &Expr<'_>, text: &str, is_color: bool) -> Option<(Self, Constant)> {
        let constant = |expr| Constant::of(expr, text, is_color);
        let ExprKind::Call(name, arguments) = &expr.kind else {
            return Some((Self::Constant, constant(expr)?));
        };
        let stops = || {
            arguments.iter().skip(1).filter_map(|stop| {
                if let ExprKind::Tuple(pair) = &stop.kind { constant(pair.get(1)?) } else { None }
            })
        };
        let size = |value: &Constant| {
            if let Constant::Numbers(parts) = value {
                parts.iter().map(|part| part.abs()).sum()
            } else {
                0.0_f32
            }
        };
        Some(match (Function::named(name.text)?, &arguments[..]) {
            (Function::Rgb, _) => (Self::Constant, Constant::Color(text[expr.span].into())),
            (Function::Random, [low, high]) => match (constant(low)?, constant(high)?) {
                (Constant::Numbers(low), Constant::Numbers(high)) if low.len() == high.len() => {
                    let middle = |(low, high): (&f32, f32)| short(low.midpoint(high)).parse().unwrap_or(high);
                    (Self::Random, Constant::Numbers(low.iter().zip(high).map(middle).collect()))
                }
                (low, _) => (Self::Random, low),
            },
            (Function::Mix, [first, _, weight]) if Self::of(weight, text, false)?.0 == Self::Random => {
                (Self::Random, constant(first)?)
            }
            (Function::Curve | Function::Spline, _) => {
                (Self::Curve, stops().max_by(|a, b| size(a).total_cmp(&size(b)))?)
            }
            (Function::Gradient, _) => {
                let is_clear = |stop: &Constant| matches!(stop, Constant::Color(hex) if hex.len() == "#rrggbbaa".len() && hex.ends_with("00"));
                (Self::Gradient, stops().find(|stop| !is_clear(stop)).or_else(|| stops().next())?)
            }
            _ => return None,
        })
    }
}

impl Row {
    /// Whether the compiler takes a value of some form here.
    fn takes(&self, kind: Kind, form: Form) -> bool {
        let varies = matches!(form, Form::Curve | Form::Gradient);
        match self.key {
            _ if self.role == Role::Param => false,
            _ if form == Form::Constant => true,
            Some(BuiltIn::Key(key)) if matches!(key.shape(), Shape::Frames) || key == Key::LifetimeMax => {
                false
            }
            Some(BuiltIn::Key(key)) => key.read() != Read::Once && !(varies && key.read() == Read::AtBirth),
            Some(BuiltIn::EmitterKey(EmitterKey::SpawnRate)) => matches!(form, Form::Curve | Form::Param),
            Some(BuiltIn::EmitterKey(key)) => {
                form == Form::Param && matches!(key, EmitterKey::Gravity | EmitterKey::Tint)
            }
            _ => form == Form::Param && kind == Kind::Placement,
        }
    }
}

impl Outline {
    /// The other forms that a row of this document can be given. `owner` is the name of its emitter, if that is in this file.
    pub fn conversions(&self, section: &Section, row: &Row, owner: Option<&str>) -> Vec<(Form, Change)> {
        let declared = || section.rows.iter().rev().chain(self.top.rows.iter().rev());
        let param = declared()
            .find(|other| other.role.declares() && other.name == self.text.as_str()[row.value])
            .filter(|other| other.role == Role::Param);
        let Some((form, constant)) = param.unwrap_or(row).form.clone() else { return Vec::new() };
        let (form, is_color) = (param.map_or(form, |_| Form::Param), matches!(constant, Constant::Color(_)));
        // A param that nothing else reads goes too.
        let unused =
            param.filter(|param| self.mentions(&param.name) == 2).map(|param| param.deletion(&self.text));
        let others =
            [Form::Constant, Form::Random, if is_color { Form::Gradient } else { Form::Curve }, Form::Param];
        let change = |to: Form| {
            let mut edits = Vec::from_iter(unused.clone());
            let value = match to {
                Form::Constant => constant.written(spell),
                Form::Random => random_around(&constant),
                Form::Curve | Form::Gradient => fading(&constant, section.kind == Kind::Emitter),
                Form::Param => {
                    let name = self.free_name(&format!("{}_{}", owner.unwrap_or("base"), row.name));
                    edits.push(self.declare(&format!(
                        "param {name} = {}{}",
                        constant.written(spell),
                        range_around(&constant, row)
                    )));
                    name
                }
            };
            edits.push(Edit::replace(row.value, value));
            (to, edits.into())
        };
        others
            .into_iter()
            .filter(|&to| to != form && !(self.is_scene && to == Form::Param) && row.takes(section.kind, to))
            .map(change)
            .collect()
    }

    fn mentions(&self, name: &str) -> usize {
        let marks = scan(&self.text, self.top.kind == Kind::Effect);
        marks
            .into_iter()
            .filter(|&(mark, span)| mark == Mark::Word && self.text.as_str()[span] == *name)
            .count()
    }

    /// A name like `wish` for a `let` or a `param`, which is no word of the text.
    pub fn free_name(&self, wish: &str) -> String {
        let words: Vec<&str> = wish
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem = words
            .join("_")
            .trim_start_matches(|letter: char| !letter.is_ascii_alphabetic())
            .to_ascii_lowercase();
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        [stem.clone()].into_iter().chain(numbered).find(|name| self.mentions(name) == 0).unwrap_or(stem)
    }
}

fn random_around(constant: &Constant) -> String {
    let Constant::Numbers(parts) = constant else {
        return format!("mix({}, #ffffff, random(0, 0.5))", constant.written(spell));
    };
    let largest = parts.iter().fold(0.0, |most: f32, part| most.max(part.abs()));
    let (below, above) = if largest == 0.0 { (0.0, 1.0) } else { (largest / 4.0, largest / 4.0) };
    format!(
        "random({}, {})",
        constant.written(|part| short(part - below)),
        constant.written(|part| short(part + above))
    )
}

/// It starts at the constant, and fades over a particle's life, or over a second of the emitter's time if it `is_rate`.
fn fading(constant: &Constant, is_rate: bool) -> String {
    let start = constant.written(spell);
    match constant {
        Constant::Color(hex) if hex.starts_with('#') => {
            format!("gradient(t, (0, {start}), (1, {}00))", hex.get(.."#rrggbb".len()).unwrap_or(hex))
        }
        Constant::Color(_) => format!("gradient(t, (0, {start}), (1, {start}))"),
        Constant::Numbers(parts) => {
            let end = constant
                .written(|part| short(if parts.iter().all(|&part| part == 0.0) { 1.0 } else { part / 4.0 }));
            format!("curve({}, (0, {start}), (1, {end}))", if is_rate { "emitter_time" } else { "t" })
        }
    }
}

/// The ` in low..high` of a new param. It gives the param a slider, and a lifetime its bound.
fn range_around(constant: &Constant, row: &Row) -> String {
    let Constant::Numbers(parts) = constant else { return String::new() };
    let &[value] = &parts[..] else { return String::new() };
    let (low, high) = match value {
        ..0.0 => (value * 3.0, 0.0),
        0.0 => (0.0, 1.0),
        _ => (value / 4.0, value * 3.0),
    };
    let key = if let Some(BuiltIn::Key(key)) = row.key { Some(key) } else { None };
    let is_share = key.is_some_and(|key| matches!(key, Key::Alpha | Key::Bounce | Key::Friction));
    let ceiling = if is_share { Some(1.0) } else { key.and_then(Key::ceiling) };
    format!(" in {}..{}", short(low), short(high.min(ceiling.unwrap_or(high).max(value))))
}
