//! Functions that work on each part of a vector alike.

use std::f32::consts::{PI, TAU};

use ppart_ir::{Builder, Op, Range, Value};

use super::Draws;
use crate::language::Function;

/// One part of a partwise function's result.
pub(crate) fn partwise(draws: &mut Draws<'_>, function: Function, arguments: &[Value]) -> Value {
    let (b, a) = (draws.b, arguments[0]);
    let direct = |op| b.op(op, arguments);
    let (zero, one) = (|| b.float(0.0), || b.float(1.0));
    let side = |a| b.unary(Op::Sqrt, b.mul(b.sub(one(), a), b.add(one(), a)));
    match function {
        Function::Sin => direct(Op::Sin),
        Function::Cos => direct(Op::Cos),
        Function::Tan => b.div(direct(Op::Sin), direct(Op::Cos)),
        Function::Abs => direct(Op::Abs),
        Function::Sqrt => b.unary(Op::Sqrt, b.max(a, zero())),
        Function::Min => direct(Op::Min),
        Function::Max => direct(Op::Max),
        Function::Clamp => b.min(b.max(a, b.op(Op::Min, &arguments[1..])), b.op(Op::Max, &arguments[1..])),
        Function::Hash => direct(Op::Hash),
        Function::Floor => direct(Op::Floor),
        Function::Ceil => b.unary(Op::Neg, b.unary(Op::Floor, b.unary(Op::Neg, a))),
        // Just under a half, or the sum would round the number below 0.5 up to 1.
        Function::Round => {
            b.mul(sign(b, a), b.unary(Op::Floor, b.shift(direct(Op::Abs), 0.5 - f32::EPSILON / 4.0)))
        }
        Function::Fract => fract(b, a),
        Function::Sign => sign(b, a),
        Function::Exp => direct(Op::Exp),
        Function::Log => direct(Op::Log),
        Function::Asin | Function::Acos => {
            let a = b.clamp(a, -1.0, 1.0);
            b.op(Op::Atan2, &if function == Function::Asin { [a, side(a)] } else { [side(a), a] })
        }
        Function::Atan2 => direct(Op::Atan2),
        Function::Deg => b.scale(a, PI / 180.0),
        Function::Mix => mix(b, a, arguments[1], arguments[2]),
        Function::Step => b.select(b.less(arguments[1], a), zero(), one()),
        Function::Smoothstep => {
            ease_in_out(b, b.clamp(b.div(b.sub(arguments[2], a), b.sub(arguments[1], a)), 0.0, 1.0))
        }
        Function::Bezier => {
            let (u, mut points) = (b.clamp(a, 0.0, 1.0), arguments[1..].to_vec());
            let [low, high] = hull(b, &points);
            while points.len() > 1 {
                points = points.windows(2).map(|pair| mix(b, pair[0], pair[1], u)).collect();
            }
            between(b, points[0], low, high)
        }
        Function::Random => mix(b, a, arguments[1], draws.unit()),
        easing => ease(b, easing, b.clamp(a, 0.0, 1.0)),
    }
}

/// Like `Builder::mix`, but it knows that a weight in 0..1 keeps the result between the ends.
fn mix(b: &Builder, from: Value, to: Value, weight: Value) -> Value {
    let mixed = b.mix(from, to, weight);
    let [from, to, weight] = [from, to, weight].map(|value| b.range(value));
    if weight.low >= 0.0 && weight.high <= 1.0 {
        b.assume(mixed, Range::new(from.low.min(to.low), from.high.max(to.high)));
    }
    mixed
}

fn sign(b: &Builder, a: Value) -> Value {
    let zero = b.float(0.0);
    b.select(b.less(zero, a), b.float(1.0), b.select(b.less(a, zero), b.float(-1.0), zero))
}

pub(super) fn fract(b: &Builder, a: Value) -> Value {
    let fraction = b.sub(a, b.unary(Op::Floor, a));
    b.assume(fraction, Range::UNIT);
    fraction
}

/// `a % divisor`, with the divisor's sign.
pub(crate) fn remainder(b: &Builder, a: Value, divisor: Value) -> Value {
    let rest = b.sub(a, b.mul(divisor, b.unary(Op::Floor, b.div(a, divisor))));
    // A quotient that rounded up to a whole number leaves a sliver of the wrong sign.
    let rest = b.select(b.less(b.mul(rest, divisor), b.float(0.0)), b.add(rest, divisor), rest);
    // Of a huge quotient, rounding leaves no remainder worth the name.
    let (zero, size) = (b.float(0.0), |value| b.unary(Op::Abs, value));
    let is_lost = b.op(Op::Either, &[b.less(b.mul(rest, divisor), zero), b.less(size(divisor), size(rest))]);
    b.op(Op::Within, &[b.select(is_lost, zero, rest), b.min(divisor, zero), b.max(divisor, zero)])
}

/// Straight lines through some points, held at both ends.
pub(crate) fn curve(b: &Builder, along: Value, places: &[Value], values: &[Value]) -> Value {
    places.windows(2).zip(values.windows(2)).fold(values[0], |before, (places, values)| {
        let weight = b.clamp(b.div(b.sub(along, places[0]), b.sub(places[1], places[0])), 0.0, 1.0);
        b.select(b.less(along, places[0]), before, mix(b, values[0], values[1], weight))
    })
}

/// A smooth line through some points. Each slope is a harmonic mean of those on its two sides, which keeps every piece
/// between its ends.
pub(crate) fn spline(b: &Builder, along: Value, places: &[Value], values: &[Value]) -> Value {
    let (zero, step) = (b.float(0.0), |pair: &[Value]| b.sub(pair[1], pair[0]));
    let pieces: Vec<_> = places.windows(2).map(step).zip(values.windows(2).map(step)).collect();
    let inner = pieces.windows(2).map(|pair| {
        let [(width, rise), (next_width, next_rise)] = [pair[0], pair[1]];
        let goes_on =
            b.op(Op::Both, &[b.less(zero, b.mul(rise, next_rise)), b.less(zero, b.mul(width, next_width))]);
        let (before, after) =
            (b.add(width, b.scale(next_width, 2.0)), b.add(next_width, b.scale(width, 2.0)));
        let slowness = b.add(b.mul(before, b.div(width, rise)), b.mul(after, b.div(next_width, next_rise)));
        b.select(goes_on, b.div(b.add(before, after), slowness), zero)
    });
    let slopes: Vec<Value> = [zero].into_iter().chain(inner).chain([zero]).collect();
    pieces.iter().enumerate().fold(values[0], |before, (index, &(width, rise))| {
        let u = b.clamp(b.div(b.sub(along, places[index]), width), 0.0, 1.0);
        let [first, last] = [index, index + 1].map(|end| b.mul(slopes[end], width));
        let cubic = b.sub(b.add(first, last), b.scale(rise, 2.0));
        let square = b.sub(b.sub(rise, first), cubic);
        let piece =
            [square, first, values[index]].into_iter().fold(cubic, |sum, term| b.add(b.mul(sum, u), term));
        let [low, high] = hull(b, &values[index..index + 2]);
        b.select(b.less(along, places[index]), before, between(b, piece, low, high))
    })
}

/// The least and the greatest of some values.
fn hull(b: &Builder, values: &[Value]) -> [Value; 2] {
    [Op::Min, Op::Max].map(|op| values[1..].iter().fold(values[0], |all, &value| b.op(op, &[all, value])))
}

/// A value that only rounding can take past two others, held between them.
fn between(b: &Builder, value: Value, low: Value, high: Value) -> Value {
    b.min(b.max(value, low), high)
}

fn ease_in_out(b: &Builder, u: Value) -> Value {
    b.within(b.mul(b.mul(u, u), b.shift(b.scale(u, -2.0), 3.0)), 0.0, 1.0)
}

/// An easing at `u` in 0..1.
fn ease(b: &Builder, easing: Function, u: Value) -> Value {
    let flipped = |value| b.sub(b.float(1.0), value);
    let (square, cube) = (|a| b.mul(a, a), |a| b.mul(b.mul(a, a), a));
    match easing {
        Function::EaseIn => square(u),
        Function::EaseOut => flipped(square(flipped(u))),
        Function::EaseInOut => ease_in_out(b, u),
        Function::EaseInCubic => cube(u),
        Function::EaseOutCubic => flipped(cube(flipped(u))),
        Function::EaseOutBack => {
            /// Overshoots by a tenth.
            const BACK: f32 = 1.70158;
            let left = flipped(u);
            flipped(b.mul(square(left), b.shift(b.scale(left, BACK + 1.0), -BACK)))
        }
        Function::EaseOutElastic => {
            // The last factor makes the swing die out exactly at 1.
            let swing = b.mul(b.unary(Op::Cos, b.scale(u, 3.0 * TAU)), b.unary(Op::Exp, b.scale(u, -5.0)));
            flipped(b.mul(swing, flipped(u)))
        }
        Function::EaseOutBounce => {
            // Four arcs of one parabola, each half as long as the one before: where it starts, its middle and its height.
            let arc =
                |middle: f32, top: f32| b.shift(b.scale(square(b.shift(u, -middle / 2.75)), 7.5625), top);
            let later = [(1.0, 1.5, 0.75), (2.0, 2.25, 0.9375), (2.5, 2.625, 0.984375)];
            let eased = later.into_iter().fold(arc(0.0, 0.0), |before, (start, middle, top)| {
                b.select(b.less(u, b.float(start / 2.75)), before, arc(middle, top))
            });
            b.within(eased, 0.0, 1.0)
        }
        other => unreachable!("{other:?} has another form"),
    }
}
