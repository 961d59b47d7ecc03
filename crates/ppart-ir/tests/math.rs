//! Each function against `f64`, for the error that the book states.

use ppart_ir::{
    Op,
    math::{Scalar, floor_by_addition},
};

fn unary(op: Op, a: f32) -> f32 {
    binary(op, a, a)
}

fn binary(op: Op, a: f32, b: f32) -> f32 {
    f32::from_bits(op.evaluate([a, b, a, a].map(f32::to_bits)))
}

/// Every `step`th float from `low` to `high`, with both signs.
fn sweep(low: f32, high: f32, step: usize) -> impl Iterator<Item = f32> + Clone {
    (low.to_bits()..=high.to_bits()).step_by(step).map(f32::from_bits).flat_map(|value| [value, -value])
}

fn same(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

#[test]
fn sine_and_cosine_are_within_a_millionth_up_to_a_million() {
    for angle in sweep(0.0, 1e6, 499).chain(sweep(9e5, 1e6, 1)) {
        let (sin, cos) = f64::from(angle).sin_cos();
        assert!((f64::from(unary(Op::Sin, angle)) - sin).abs() <= 1e-6, "sin({angle})");
        assert!((f64::from(unary(Op::Cos, angle)) - cos).abs() <= 1e-6, "cos({angle})");
    }
}

#[test]
fn sine_and_cosine_never_leave_their_range() {
    // Every angle is reduced to within 1.68 of zero, so the first sweep covers each result near the sine's peak.
    for angle in sweep(1.45, 1.69, 1).chain(sweep(0.0, f32::MAX, 1009)) {
        assert!(unary(Op::Sin, angle).abs() <= 1.0 && unary(Op::Cos, angle).abs() <= 1.0, "{angle}");
    }
    for angle in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(unary(Op::Sin, angle).is_nan() && unary(Op::Cos, angle).is_nan());
    }
}

#[test]
fn powers_are_within_their_relative_error() {
    let near_one =
        sweep(0.999, 1.001, 97).flat_map(|base| sweep(1e2, 1e9, 1_000_003).map(move |power| (base, power)));
    let anywhere = sweep(0.0, f32::MAX, 2_000_003)
        .flat_map(|base| sweep(1e-3, 200.0, 300_007).map(move |power| (base, power)));
    for (base, power) in
        near_one.chain(anywhere).flat_map(|(base, power)| [(base, power), (base, power.round())])
    {
        let (got, exact) = (binary(Op::Pow, base, power), f64::from(base).powf(power.into()));
        let close = (f64::from(got) - exact).abs() <= 1e-5 * exact.abs() + 1.5e-45;
        assert!(close || same(got, exact as f32), "{base} ^ {power} is {got}, not {exact}");
    }
}

#[test]
fn powers_have_the_special_cases_of_powf() {
    let sizes =
        [0.0, 1e-45, 0.25, 0.5, 1.0, 2.0, 3.0, 16_777_215.0, 16_777_216.0, f32::MAX, f32::INFINITY, f32::NAN];
    let values = || sizes.iter().flat_map(|&size| [size, -size]);
    for (base, power) in values().flat_map(|base| values().map(move |power| (base, power))) {
        let (got, exact) = (binary(Op::Pow, base, power), f64::from(base).powf(power.into()) as f32);
        assert!(
            same(got, exact) || exact.is_normal() && (got / exact - 1.0).abs() < 1e-6,
            "{base} ^ {power} is {got}, not {exact}"
        );
    }
}

#[test]
fn whole_powers_are_exact_and_a_square_is_a_product() {
    for (base, power) in (1..=12_u32).flat_map(|base| (0..=6).map(move |power| (base, power))) {
        assert_eq!(binary(Op::Pow, base as f32, power as f32), base.pow(power) as f32);
    }
    for base in sweep(0.0, f32::INFINITY, 10_007) {
        assert!(same(binary(Op::Pow, base, 2.0), base * base), "{base}");
    }
}

#[test]
fn exp_and_log_are_within_their_relative_error() {
    for value in sweep(0.0, f32::NAN, 2003).chain([1.0, f32::INFINITY, f32::NEG_INFINITY]) {
        for (op, exact) in [(Op::Exp, f64::from(value).exp()), (Op::Log, f64::from(value).ln())] {
            let got = unary(op, value);
            let close =
                (f64::from(got) - exact).abs() <= 1e-6 * exact.abs() + 1.5e-45 && (exact as f32).is_finite();
            assert!(close || same(got, exact as f32), "{op:?} of {value} is {got}");
        }
    }
}

#[test]
fn atan2_is_within_a_millionth() {
    let values = |step| sweep(1e-30, 1e30, step).chain([f32::INFINITY, f32::NEG_INFINITY, 1.0, -1.0]);
    for (y, x) in values(400_009).flat_map(|y| values(7_000_003).map(move |x| (y, x))) {
        assert!(
            (f64::from(binary(Op::Atan2, y, x)) - f64::from(y).atan2(x.into())).abs() <= 1e-6,
            "atan2({y}, {x})"
        );
    }
    assert_eq!(binary(Op::Atan2, 0.0, 0.0), 0.0);
    assert!(binary(Op::Atan2, f32::NAN, 1.0).is_nan() && binary(Op::Atan2, 1.0, f32::NAN).is_nan());
}

#[test]
fn hash_follows_a_correctly_rounded_sine() {
    let mut differing = 0;
    for whole in (0..10_000_000).step_by(7) {
        let scaled = f64::from(whole as f32 * 12.9898 + 78.233).sin() as f32 * 43758.547;
        let distance = (unary(Op::Hash, whole as f32) - (scaled - scaled.floor())).abs();
        assert!(distance.min(1.0 - distance) <= 0.004, "hash({whole})");
        differing += usize::from(distance > 0.0);
    }
    assert!(differing < 1500, "{differing} of 1.4 million differ");
}

#[test]
fn hash_stays_below_one() {
    for value in sweep(0.0, f32::INFINITY, 1013).chain([f32::INFINITY, -78.233 / 12.9898]) {
        assert!((0.0..1.0).contains(&unary(Op::Hash, value)), "hash({value})");
    }
}

#[test]
fn exact_operations_match_the_standard_library() {
    for value in sweep(0.0, f32::NAN, 1021).chain([0.5, -0.5, 8_388_607.5, -8_388_607.5, f32::INFINITY]) {
        assert!(
            same(f32::from_bits(floor_by_addition(Scalar, value.to_bits())), value.floor()),
            "floor({value})"
        );
        assert!(same(unary(Op::Sqrt, value), f64::from(value).sqrt() as f32), "sqrt({value})");
        assert!(same(unary(Op::Abs, value), value.abs()) && same(unary(Op::Neg, value), -value));
        assert_eq!(unary(Op::ToFloat, value), value.to_bits() as f32);
    }
}

#[test]
fn min_and_max_take_the_first_on_a_tie_and_pass_over_nan() {
    for op in [Op::Min, Op::Max] {
        assert!(same(binary(op, 0.0, -0.0), 0.0) && same(binary(op, -0.0, 0.0), -0.0));
        assert_eq!([binary(op, f32::NAN, 2.0), binary(op, 2.0, f32::NAN)], [2.0; 2]);
    }
    assert_eq!([binary(Op::Min, 3.0, 2.0), binary(Op::Max, 2.0, 3.0)], [2.0, 3.0]);
}

#[test]
fn colours_are_rounded_and_held_to_bytes() {
    let pack = |parts: [f32; 4]| Op::PackColor.evaluate(parts.map(f32::to_bits)).to_le_bytes();
    assert_eq!(pack([0.4, 127.6, 254.9, 12.0]), [0, 128, 255, 12]);
    assert_eq!(pack([f32::NAN, -7.0, 1e30, f32::INFINITY]), [0, 0, 255, 255]);
}
