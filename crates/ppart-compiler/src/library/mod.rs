//! The language's functions, written once in the IR's primitives. Arguments have been checked against each one's form.

mod image;
mod noise;
mod random;
mod scalar;
mod vector;

pub(crate) use image::image;
use ppart_ir::{Builder, Rate, Value};
pub(crate) use random::{Draws, StreamNames, Streams};
pub(crate) use scalar::{curve, partwise, remainder, spline};
pub(crate) use vector::{cross, dot, in_3d, length, normalize, rotate_about, rotate_flat};

use crate::language::Function;

/// `value` as it is at birth. Whether it could change afterwards may depend on the emitter, so it is specialising that
/// removes the freezing where it could not.
pub(crate) fn frozen(b: &Builder, value: Value) -> Value {
    if b.rate(value) == Rate::Constant { value } else { b.at_birth(value) }
}

/// A number, or a vector of up to four. The IR knows only the parts.
pub(crate) type Parts = Vec<Value>;

/// A function whose arguments are all single numbers.
pub(crate) fn of_scalars(draws: &mut Draws<'_>, function: Function, arguments: &[Value]) -> Parts {
    match function {
        Function::Rgb => vector::rgb(draws.b, arguments),
        Function::Hsv => vector::hsv(draws.b, arguments),
        shape => draws.shape(shape, arguments),
    }
}

/// A function whose arguments are vectors of one size.
pub(crate) fn of_vectors(draws: &mut Draws<'_>, function: Function, arguments: &[Parts]) -> Parts {
    let b = draws.b;
    match function {
        Function::Length => vec![length(b, &arguments[0])],
        Function::Normalize => normalize(b, &arguments[0]),
        Function::Dot => vec![dot(b, &arguments[0], &arguments[1])],
        Function::Line => draws.line(&arguments[0], &arguments[1]),
        Function::Pick => draws.pick(arguments),
        other => unreachable!("{other:?} has another form"),
    }
}

/// A function of a point or a direction, and perhaps of a second argument.
pub(crate) fn spatial(draws: &mut Draws<'_>, function: Function, first: &[Value], second: &[Value]) -> Parts {
    let b = draws.b;
    match function {
        Function::Noise => vec![noise::noise(b, first)],
        Function::Curl => noise::curl(b, &first[..if draws.dimension.is_2d() { 2 } else { first.len() }]),
        Function::Cross => cross(b, in_3d(b, first), in_3d(b, second)).to_vec(),
        Function::Cone => draws.cone(first, second[0]),
        other => unreachable!("{other:?} has another form"),
    }
}
