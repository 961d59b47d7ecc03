//! Expressions that work out what they can as they are built, so that a file says `random(90, 180)` where the
//! conversion says `(0 + random(1.5, 3)) * 60`.

use std::{
    fmt,
    ops::{Add, Div, Mul, Neg, Sub},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(f64),
    Color([u8; 3]),
    /// A copy of this draws afresh. To use one draw twice, give it a name.
    Random(f64, f64),
    Pair(Box<[Expr; 2]>),
    Negated(Box<Expr>),
    Name(String),
    Text(String, Binding),
}

/// How tightly some text holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Binding {
    Choice,
    Sum,
    Product,
    Atom,
}

use Expr::{Name, Negated, Number, Pair, Random, Text};

pub(crate) fn name(name: &str) -> Expr {
    Name(name.into())
}

pub(crate) fn pair(x: impl Into<Expr>, y: impl Into<Expr>) -> Expr {
    Pair(Box::new([x.into(), y.into()]))
}

pub(crate) fn random(from: f64, to: f64) -> Expr {
    if from == to { Number(from) } else { Random(from.min(to), from.max(to)) }
}

pub(crate) fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.to_string()).collect();
    Text(format!("{function}({})", arguments.join(", ")), Binding::Atom)
}

pub(crate) fn curve(along: Expr, points: impl IntoIterator<Item = (f64, f64)>) -> Expr {
    call("curve", [along].into_iter().chain(points.into_iter().map(|(x, y)| pair(x, y))))
}

/// `before` while `value` is below `edge`, and then `after`.
pub(crate) fn until(value: &str, edge: impl Into<Expr>, before: Expr, after: Expr) -> Expr {
    match edge.into() {
        edge if before == after || edge.constant().is_some_and(|edge| edge <= 0.0) => after,
        edge => Text(
            format!("if {value} < {edge} then {} else {after}", before.held(Binding::Sum)),
            Binding::Choice,
        ),
    }
}

impl Expr {
    pub fn constant(&self) -> Option<f64> {
        if let Number(number) = self { Some(*number) } else { None }
    }

    pub fn is(&self, number: f64) -> bool {
        self.constant() == Some(number)
    }

    pub fn is_zero(&self) -> bool {
        if let Pair(parts) = self { parts.iter().all(Self::is_zero) } else { self.is(0.0) }
    }

    pub fn is_literal(&self) -> bool {
        match self {
            Pair(parts) => parts.iter().all(Self::is_literal),
            other => matches!(other, Number(_) | Self::Color(_)),
        }
    }

    /// The x or the y of a vector.
    pub fn part(&self, axis: usize) -> Self {
        match self {
            Pair(parts) => parts[axis].clone(),
            Number(_) => self.clone(),
            _ => Name(format!("{}.{}", self.held(Binding::Atom), ["x", "y"][axis])),
        }
    }

    pub fn at_least(self, least: f64) -> Self {
        match self {
            Number(number) => Number(number.max(least)),
            Random(low, _) if low >= least => self,
            _ => call("max", [self, Number(least)]),
        }
    }

    /// The text, in brackets unless it binds at least this tightly.
    pub fn held(&self, binding: Binding) -> String {
        let own = match self {
            Text(_, own) => *own,
            Negated(_) => Binding::Product,
            _ => Binding::Atom,
        };
        if own < binding { format!("({self})") } else { self.to_string() }
    }

    fn is_negative(&self) -> bool {
        matches!(self, Negated(_)) || self.constant().is_some_and(|number| number < 0.0)
    }

    fn map_parts(parts: [Self; 2], change: impl Fn(Self) -> Self) -> Self {
        Pair(Box::new(parts.map(change)))
    }
}

impl From<f64> for Expr {
    fn from(number: f64) -> Self {
        Number(number)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number(number) if number.abs() < 1e-12 => f.write_str("0"),
            // Seven digits are all that an `f32` keeps, and they hide the rounding of the conversion.
            Number(number) => write!(f, "{}", format!("{number:.6e}").parse().unwrap_or(*number)),
            Self::Color([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            Random(low, high) => write!(f, "random({}, {})", Number(*low), Number(*high)),
            Pair(parts) => write!(f, "({}, {})", parts[0], parts[1]),
            Negated(inner) => write!(f, "-{}", inner.held(Binding::Product)),
            Name(text) | Text(text, _) => f.write_str(text),
        }
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Number(number) => Number(-number),
            Random(low, high) => Random(-high, -low),
            Pair(parts) => Self::map_parts(*parts, Self::neg),
            Negated(inner) => *inner,
            other => Negated(Box::new(other)),
        }
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Self;

    fn add(self, right: T) -> Self {
        match (self, right.into()) {
            (only, zero) | (zero, only) if zero.is_zero() => only,
            (Number(left), Number(right)) => Number(left + right),
            (Random(low, high), Number(shift)) | (Number(shift), Random(low, high)) => {
                Random(low + shift, high + shift)
            }
            (Pair(left), Pair(right)) => {
                let ([left_x, left_y], [right_x, right_y]) = (*left, *right);
                pair(left_x + right_x, left_y + right_y)
            }
            (left, right) if right.is_negative() => Text(
                format!("{} - {}", left.held(Binding::Sum), (-right).held(Binding::Product)),
                Binding::Sum,
            ),
            (left, right) => {
                Text(format!("{} + {}", left.held(Binding::Sum), right.held(Binding::Sum)), Binding::Sum)
            }
        }
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Self;

    fn sub(self, right: T) -> Self {
        self.add(-right.into())
    }
}

impl<T: Into<Expr>> Mul<T> for Expr {
    type Output = Self;

    fn mul(self, right: T) -> Self {
        match (self, right.into()) {
            (zero, _) | (_, zero) if zero.is_zero() => zero,
            (only, one) | (one, only) if one.is(1.0) => only,
            (Number(left), Number(right)) => Number(left * right),
            (Random(low, high), Number(factor)) | (Number(factor), Random(low, high)) => {
                random(low * factor, high * factor)
            }
            (Pair(parts), Number(factor)) => Self::map_parts(*parts, |part| part * factor),
            (left, right) if left.is_negative() => -(-left * right),
            (left, right) if right.is_negative() => -(left * -right),
            (left, right) => {
                let [left, right] = [left, right].map(|side| side.held(Binding::Product));
                Text(format!("{left} * {right}"), Binding::Product)
            }
        }
    }
}

impl<T: Into<Expr>> Div<T> for Expr {
    type Output = Self;

    fn div(self, right: T) -> Self {
        match right.into() {
            right if right.is(1.0) || self.is_zero() => self,
            right => Text(
                format!("{} / {}", self.held(Binding::Product), right.held(Binding::Atom)),
                Binding::Product,
            ),
        }
    }
}
