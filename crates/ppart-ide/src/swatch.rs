//! Finds the colours in an expression, and spells a picked colour.

use ppart_compiler::language::Function;
use ppart_syntax::{Expr, ExprKind, Span};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Hex,
    Rgb,
    Tuple,
}

/// A colour that is written out in numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// Where it is written.
    pub span: Span,
    parts: [f32; 4],
    /// Whether it may have an alpha. A key of three parts, such as `emissive`, has none.
    pub takes_alpha: bool,
}

impl Swatch {
    fn new(span: Span, parts: &[f32]) -> Option<Self> {
        let rgba = match *parts {
            [red, green, blue] => [red, green, blue, 1.0],
            _ => parts.try_into().ok()?,
        };
        // A picker would lose a colour that is brighter than white.
        let fits = parts.iter().all(|part| (0.0..=1.0).contains(part));
        fits.then_some(Self { span, parts: rgba, takes_alpha: true })
    }

    /// Red, green, blue and alpha, in 0..1.
    pub fn parts(&self) -> [f32; 4] {
        self.parts
    }

    /// The swatch of a `#rrggbb` or of an `rgb(…)` of plain numbers, which are colours wherever they stand.
    pub fn of_literal(expr: &Expr<'_>) -> Option<Self> {
        match &expr.kind {
            ExprKind::Color(bytes) => Self::new(expr.span, &bytes.map(|byte| f32::from(byte) / 255.0)),
            ExprKind::Call(name, arguments) if name.text == Function::Rgb.name() => {
                let mut parts = numbers(arguments)?;
                parts.iter_mut().take(3).for_each(|part| *part /= 255.0);
                Self::new(expr.span, &parts)
            }
            _ => None,
        }
    }

    /// Adds the tuples that a colour is chosen or mixed from. Others in it may be factors or directions.
    pub fn find_tuples(color: &Expr<'_>, found: &mut Vec<Self>) {
        let inner: Vec<&Expr<'_>> = match &color.kind {
            ExprKind::Tuple(parts) => {
                return found.extend(numbers(parts).and_then(|parts| Self::new(color.span, &parts)));
            }
            ExprKind::Group(inner) => vec![inner],
            ExprKind::If(arms, otherwise) => {
                arms.iter().map(|[_, value]| value).chain([&**otherwise]).collect()
            }
            ExprKind::Call(name, arguments) => match Function::named(name.text) {
                Some(Function::Mix | Function::Random) => arguments.iter().take(2).collect(),
                Some(Function::Pick) => arguments.iter().collect(),
                Some(Function::Gradient | Function::Curve) => {
                    arguments.iter().filter_map(value_of_stop).collect()
                }
                _ => return,
            },
            _ => return,
        };
        inner.into_iter().for_each(|color| Self::find_tuples(color, found));
    }
}

fn value_of_stop<'a, 's>(stop: &'a Expr<'s>) -> Option<&'a Expr<'s>> {
    if let ExprKind::Tuple(pair) = &stop.kind { pair.get(1) } else { None }
}

fn numbers(parts: &[Expr<'_>]) -> Option<Vec<f32>> {
    parts
        .iter()
        .map(|part| if let ExprKind::Number(number) = part.kind { Some(number) } else { None })
        .collect()
}

/// Each way to write a colour in place of `written`, starting with the form that `written` has.
pub fn spellings(written: &str, color: [f32; 4], takes_alpha: bool) -> impl Iterator<Item = String> {
    let (forms, had_alpha): (&[Form], _) = match written.chars().next() {
        Some('(') => (&[Form::Tuple, Form::Hex, Form::Rgb], has_four_parts(written)),
        Some('r') => (&[Form::Rgb, Form::Hex], has_four_parts(written)),
        _ => (&[Form::Hex, Form::Rgb], written.len() == "#rrggbbaa".len()),
    };
    let parts = color.map(|part| part.clamp(0.0, 1.0));
    let count = if had_alpha || takes_alpha && parts[3] < 1.0 { 4 } else { 3 };
    forms.iter().map(move |&form| {
        let mut label = spell(form, &parts[..count]);
        if form == Form::Hex && written.contains(char::is_uppercase) {
            label.make_ascii_uppercase();
        }
        label
    })
}

fn has_four_parts(written: &str) -> bool {
    written.split(',').filter(|part| part.contains(|digit: char| digit.is_ascii_digit())).count() == 4
}

fn spell(form: Form, parts: &[f32]) -> String {
    let spelt = parts.iter().enumerate().map(|(index, part)| match form {
        Form::Hex => format!("{:02x}", (part * 255.0).round() as u8),
        Form::Rgb if index < 3 => (part * 255.0).round().to_string(),
        // Three places tell all 256 levels apart.
        Form::Rgb | Form::Tuple => ((part * 1000.0).round() / 1000.0).to_string(),
    });
    let spelt: Vec<String> = spelt.collect();
    match form {
        Form::Hex => format!("#{}", spelt.concat()),
        Form::Rgb => format!("{}({})", Function::Rgb.name(), spelt.join(", ")),
        Form::Tuple => format!("({})", spelt.join(", ")),
    }
}
