//! Random profiles, drawn from the language's own tables.

use ppart_compiler::language::{Function, Key, Preset, Shape, Variable};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// The same cases on every run.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn expression() -> impl Strategy<Value = String> {
    let awkward = ["0", "-0", "1", "2", "0.5", "-3", "1e-42", "1e9", "3e38", "(0/0)", "(1/0)", "(-1/0)"];
    let leaf = prop_oneof![
        6 => select(Variable::ALL).prop_map(|variable| variable.name().to_string()),
        2 => select(awkward.to_vec()).prop_map(String::from),
        2 => (-9.0..9.0_f32).prop_map(|number| number.to_string()),
        1 => (0..5).prop_map(|index| format!("params[{index}]")),
    ];
    leaf.prop_recursive(5, 24, 3, |inner| {
        prop_oneof![
            8 => (inner.clone(), select(&["+", "+", "-", "*", "*", "/", "^"][..]), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            5 => (select(Function::ALL), vec(inner.clone(), 3)).prop_map(|(function, arguments)| {
                format!("{}({})", function.name(), arguments[..function.parameters().len()].join(", "))
            }),
            1 => inner.clone().prop_map(|operand| format!("-{operand}")),
            1 => inner.prop_map(|index| format!("params[{index}]")),
        ]
    })
}

fn value(shape: Shape) -> BoxedStrategy<String> {
    let number = || prop_oneof![Just(0.0), Just(1.0), -1.0..2.5_f32].prop_map(|number| number.to_string());
    match shape {
        Shape::Preset => select(Preset::ALL).prop_map(|preset| preset.name().to_string()).boxed(),
        // A bare expression hides its particle when it is not finite; a clamped one shows what it was.
        Shape::Expression => {
            prop_oneof![expression(), expression().prop_map(|a| format!("clamp({a}, -1e30, 1e29)"))].boxed()
        }
        Shape::Number(_) => number().boxed(),
        _ => vec(number(), shape.default_parts().len())
            .prop_map(|parts| format!("({})", parts.join(", ")))
            .boxed(),
    }
}

pub fn profile() -> impl Strategy<Value = String> {
    let entry = |key: &Key| {
        let likelihood = if matches!(key.shape(), Shape::Preset | Shape::Expression) { 0.85 } else { 0.3 };
        let name = key.name();
        proptest::option::weighted(
            likelihood,
            value(key.shape()).prop_map(move |value| format!("{name} = {value}\n")),
        )
    };
    Key::ALL.iter().map(entry).collect::<Vec<_>>().prop_map(|entries| entries.into_iter().flatten().collect())
}
