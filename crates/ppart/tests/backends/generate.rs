//! Random profiles, drawn from the language's own tables.

use std::{path::Path, sync::Arc};

use ppart::Dimension;
use ppart_compiler::{
    FileText, Image, Missing, Options, Request, Resolver, compile_profile,
    language::{Form, Function, Key, Preset, Read, Shape, Variable},
};
use ppart_syntax::Code;
use proptest::{
    array::uniform4,
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{RngSeed, contextualize_config},
};

/// The same cases on every run. `PROPTEST_CASES` changes how many.
pub fn config(cases: u32) -> ProptestConfig {
    contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..ProptestConfig::default()
    })
}

/// What every profile starts with.
const FUNCTIONS: &str = "let half(a) = a / 2\nlet blend_of(v, t) = (half(v.yx) * t, random(0, 1))\n";

/// The inputs that no key feeds, so that any key may read them.
const INDEPENDENT: &[Variable] = &[
    Variable::Rand,
    Variable::Rand2,
    Variable::Id,
    Variable::RingU,
    Variable::EmitterTime,
    Variable::EmitterX,
];

fn input(variable: Variable) -> String {
    match variable {
        Variable::True | Variable::False | Variable::Collided => {
            format!("(if {} then 1 else 2)", variable.name())
        }
        Variable::Forever => "(1/0)".into(),
        Variable::Uv => "image(\"a.png\", (t, rand)).y".into(),
        _ if variable.parts() > 1 => format!("{}.y", variable.name()),
        _ => variable.name().into(),
    }
}

/// A call that gives one number, whatever form the function has.
fn call(function: Function, [a, b, c, d]: [String; 4]) -> String {
    let (name, count) = (function.name(), function.counts().1.unwrap_or(3));
    let list = |arguments: &[String]| arguments[..count].join(", ");
    match function.form() {
        Form::Partwise => format!("{name}({})", list(&[a.clone(), b, c, d, a])),
        Form::Turn => format!("{name}(({a}, {b}, 1), (1, {c}, 2), {d}).x + {name}(({a}, 1), {b}).y"),
        Form::Image => format!("dot({name}(\"a.png\", ({a}, {b})), 0.7)"),
        Form::Freeze => format!("{name}(emitter_time * rand) * {a}"),
        Form::Curve => format!("length({name}({a}, (0, ({b}, 1, 0)), (0.4, (0, {c}, 1)), (1, (1, 0, {d}))))"),
        Form::Scalars => format!("dot({name}({}), 0.7)", list(&[a, b, c, d])),
        Form::Spatial if function == Function::Cone => format!("cone(({a}, {b}, 1), {c}).x"),
        Form::Vectors | Form::Spatial => format!(
            "dot({name}({}), 0.7)",
            list(&[format!("({a}, {b}, 1)"), format!("({c}, 2, {d})"), "(1, 2, 3)".into()])
        ),
    }
}

fn expression(inputs: &'static [Variable]) -> impl Strategy<Value = String> {
    let awkward = ["0", "-0", "1", "2", "0.5", "-3", "1e-42", "1e9", "3e38", "(0/0)", "(1/0)", "(-1/0)"];
    let leaf = prop_oneof![
        6 => select(inputs).prop_map(input),
        2 => select(awkward.to_vec()).prop_map(String::from),
        2 => (-9.0..9.0_f32).prop_map(|number| number.to_string()),
        1 => (0..5).prop_map(|index| format!("params[{index}]")),
    ];
    leaf.prop_recursive(4, 16, 3, |inner| {
        let operators = select(&["+", "+", "-", "*", "*", "/", "^", "%"][..]);
        prop_oneof![
            8 => (inner.clone(), operators, inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            6 => (select(Function::ALL), uniform4(inner.clone())).prop_map(|(function, arguments)| call(function, arguments)),
            1 => (select(&["<", "<=", "==", "!="][..]), uniform4(inner.clone()))
                .prop_map(|(op, [a, b, c, d])| format!("(if {a} {op} {b} or not {c} > 0.5 then {c} else {d})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("blend_of(({a}, 1), {b}).zx.y")),
            1 => inner.clone().prop_map(|operand| format!("-{operand}")),
            1 => inner.prop_map(|index| format!("params[{index}]")),
        ]
    })
}

fn value(key: Key) -> BoxedStrategy<String> {
    // A bare expression hides its particle when it is not finite; a clamped one shows what it was.
    let clamped =
        |inputs, limit| expression(inputs).prop_map(move |a| format!("clamp({a}, -{limit}, {limit})"));
    let constant = prop_oneof![Just(0.0), Just(1.0), -1.0..2.5_f32].prop_map(|number| number.to_string());
    let number = match key.read() {
        _ if Key::POSITIONS.contains(&key) => {
            prop_oneof![expression(Variable::ALL), clamped(Variable::ALL, "1e30")].boxed()
        }
        _ if key == Key::TickRate => select(&["7", "30", "60"][..]).prop_map(String::from).boxed(),
        Read::Once => constant.boxed(),
        Read::AtBirth => prop_oneof![2 => constant, 1 => clamped(INDEPENDENT, "2.5")].boxed(),
        _ => prop_oneof![2 => constant, 1 => clamped(Variable::ALL, "9")].boxed(),
    };
    let tuple =
        |count| vec(number.clone(), count).prop_map(|parts| format!("({})", parts.join(", "))).boxed();
    let text = |choices: &'static [&str]| select(choices).prop_map(String::from).boxed();
    match key.shape() {
        Shape::Preset => select(Preset::ALL).prop_map(|preset| preset.name().to_string()).boxed(),
        Shape::Number => number,
        Shape::Turn => prop_oneof![number.clone(), tuple(3)].boxed(),
        Shape::Paint => number.prop_map(|factor| format!("image(\"a.png\", uv + t) * {factor}")).boxed(),
        Shape::Source => text(&["\"a.png\"", "ball", "game"]),
        Shape::Mesh => text(&ppart::Mesh::SHAPES),
        Shape::Factor | Shape::Pair => tuple(2),
        Shape::Vector | Shape::Rgb | Shape::Stretch => tuple(3),
        Shape::Rgba => tuple(4),
        Shape::Condition => number.prop_map(|limit| format!("pos.y + t > 2 + {limit}")).boxed(),
        Shape::Word(words) => text(words),
        Shape::Image => text(&["\"a.png\""]),
        Shape::Frames => text(&["(3, 2)", "[(0, 0, 8, 4), (8, 0, 2, 9)]"]),
        Shape::Colliders => (tuple(3), number.clone())
            .prop_map(|(centre, size)| format!("[plane((0.1, 1, 0), -0.2), sphere({centre}, {size})]"))
            .boxed(),
    }
}

/// With `is_plain`, it has no key that needs ticks or a delay, so its emitters take the fast path.
pub fn profile(is_plain: bool) -> impl Strategy<Value = String> {
    let keys = Key::ALL.iter().filter(|&&key| {
        !is_plain || key.read() != Read::EachTick && ![Key::Delay, Key::Trail].contains(&key)
    });
    let entry = |&key: &Key| {
        let likelihood = if key == Key::Source || key == Key::Preset || Key::POSITIONS.contains(&key) {
            0.85
        } else {
            0.2
        };
        proptest::option::weighted(likelihood, value(key).prop_map(move |value| (key, value)))
    };
    keys.map(entry).collect::<Vec<_>>().prop_map(|entries| {
        let keys = || entries.iter().flatten().map(|(key, _)| *key);
        let is_usable = |key: &Key| {
            !keys().any(|other| other.replaces().contains(key))
                && (*key != Key::Frames || keys().any(|other| other == Key::Texture))
        };
        let kept = entries.iter().flatten().filter(|(key, _)| is_usable(key));
        let lines: String = kept.map(|(key, value)| format!("{} = {value}\n", key.name())).collect();
        let source = if keys().any(|key| key == Key::Source) { "" } else { "source = game\n" };
        format!("{FUNCTIONS}{source}{lines}")
    })
}

/// The text without each line whose key cannot go with another, or with the dimension.
pub fn without_conflicts(text: &str, dimension: Dimension) -> String {
    let options = Options { dimension, portable: false, features: Default::default() };
    let outcome = compile_profile(&Request::new(Path::new("a.ppart"), text.as_bytes(), &AnyImage), options);
    match outcome.own.diagnostics.into_sorted().iter().find(|mistake| mistake.code == Code::Conflict) {
        Some(mistake) => {
            let (before, after) = text.split_at(mistake.span.start);
            let rest = after.split_once('\n').unwrap_or_default().1;
            without_conflicts(
                &format!("{}{rest}", before.trim_end_matches(|letter| letter != '\n')),
                dimension,
            )
        }
        None => text.into(),
    }
}

/// Has an image at every path, and no other file.
pub struct AnyImage;

impl Resolver for AnyImage {
    fn text(&self, written: &str, _: &Path) -> Result<FileText, Missing> {
        Err(Missing { message: format!("cannot find `{written}`"), help: "".into() })
    }

    fn image(&self, written: &str, _: &Path) -> Result<Image, Missing> {
        Ok(Image { path: written.into(), size: [24, 10] })
    }

    fn texels(&self, _: &Image) -> Result<Arc<[u32]>, Missing> {
        Ok((0..240_u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect())
    }
}
