//! Reads any bytes as the choices that make a profile, drawn from the language's own tables.

use ppart_compiler::language::{Form, Function, Key, Preset, Read, Shape, Variable};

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

const AWKWARD: &[&str] = &[
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "0.5",
    "-3",
    "1e-42",
    "1e9",
    "3e38",
    "16777216",
    "2147483648",
    "(0/0)",
    "(1/0)",
    "(-1/0)",
];

/// The choices that are left. Once they run out, each is the first.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[usize::from(self.byte()) % all.len()]
    }

    /// The text of a profile that nearly always compiles.
    pub fn profile(&mut self) -> String {
        let (mut keys, mut text) =
            (vec![Key::Source], format!("{FUNCTIONS}source = {}\n", self.value(Key::Source)));
        while !self.0.is_empty() {
            let key = if self.byte() % 3 == 0 { self.pick(&Key::POSITIONS) } else { self.pick(Key::ALL) };
            let clashes = |other: &Key| {
                *other == key || other.replaces().contains(&key) || key.replaces().contains(other)
            };
            if !keys.iter().any(clashes) && (key != Key::Frames || keys.contains(&Key::Texture)) {
                keys.push(key);
                text += &format!("{} = {}\n", key.name(), self.value(key));
            }
        }
        text
    }

    fn value(&mut self, key: Key) -> String {
        match key.shape() {
            Shape::Preset => self.pick(Preset::ALL).name().into(),
            Shape::Turn if self.byte() % 4 == 1 => self.tuple(key, 3),
            Shape::Number | Shape::Turn => self.number(key),
            Shape::Paint => format!("image(\"a.png\", uv + t) * {}", self.number(key)),
            Shape::Source => self.pick(&["game", "\"a.png\"", "ball"]).into(),
            Shape::Mesh => self.pick(&ppart::Mesh::SHAPES).into(),
            Shape::Factor | Shape::Pair => self.tuple(key, 2),
            Shape::Vector | Shape::Rgb | Shape::Stretch => self.tuple(key, 3),
            Shape::Rgba => self.tuple(key, 4),
            Shape::Condition => format!("pos.y + t > 2 + {}", self.number(key)),
            Shape::Word(words) => self.pick(words).into(),
            Shape::Image => "\"a.png\"".into(),
            Shape::Frames => "(2, 2)".into(),
            Shape::Colliders => {
                format!("[plane((0.1, 1, 0), -0.2), sphere({}, {})]", self.tuple(key, 3), self.number(key))
            }
        }
    }

    fn tuple(&mut self, key: Key, parts: usize) -> String {
        format!("({})", (0..parts).map(|_| self.number(key)).collect::<Vec<_>>().join(", "))
    }

    fn number(&mut self, key: Key) -> String {
        // A bare expression hides its particle when it is not finite; a clamped one shows what it was.
        match (key.read(), self.byte() % 4) {
            _ if key == Key::TickRate => self.pick(&["7", "30", "60"]).into(),
            (_, 0) if Key::POSITIONS.contains(&key) => self.expression(Variable::ALL, 5),
            _ if Key::POSITIONS.contains(&key) => {
                format!("clamp({}, -1e30, 1e30)", self.expression(Variable::ALL, 5))
            }
            (Read::Once, _) | (_, 0) => (f32::from(self.byte()) / 128.0).to_string(),
            (Read::AtBirth, _) => format!("clamp({}, -2.5, 2.5)", self.expression(INDEPENDENT, 3)),
            _ => format!("clamp({}, -9, 9)", self.expression(Variable::ALL, 3)),
        }
    }

    fn expression(&mut self, inputs: &[Variable], depth: u8) -> String {
        let inner = |choices: &mut Self| choices.expression(inputs, depth - 1);
        match self.byte() % if depth == 0 { 6 } else { 17 } {
            0..=2 => input(self.pick(inputs)),
            3 => self.pick(AWKWARD).into(),
            4 => (f32::from(self.byte() as i8) / 10.0).to_string(),
            5 => format!("params[{}]", self.byte() % 5),
            6..=9 => {
                format!("({} {} {})", inner(self), self.pick(&["+", "-", "*", "/", "^", "%"]), inner(self))
            }
            10..=12 => call(self.pick(Function::ALL), || inner(self)),
            13 => {
                let (test, join) =
                    (self.pick(&["<", "<=", ">", "==", "!="]), self.pick(&["or", "and", "or not"]));
                let [a, b, c, d] = std::array::from_fn(|_| inner(self));
                format!("(if {a} {test} {b} {join} {c} > 0.5 then {c} else {d})")
            }
            16 => format!("blend_of(({}, 1), {}).zx.y", inner(self), inner(self)),
            14 => format!("-{}", inner(self)),
            _ => format!("params[{}]", inner(self)),
        }
    }
}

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
fn call(function: Function, mut next: impl FnMut() -> String) -> String {
    let (name, count) = (function.name(), function.counts().1.unwrap_or(3));
    let list =
        |argument: &mut dyn FnMut() -> String| (0..count).map(|_| argument()).collect::<Vec<_>>().join(", ");
    match function.form() {
        Form::Partwise => format!("{name}({})", list(&mut next)),
        Form::Turn => format!("{name}(({}, {}, 1), (1, {}, 2), {}).x", next(), next(), next(), next()),
        Form::Image => format!("dot({name}(\"a.png\", ({}, {})), 0.7)", next(), next()),
        Form::Freeze => format!("{name}(emitter_time * rand) * {}", next()),
        Form::Curve => format!(
            "length({name}({}, (0, ({}, 1, 0)), (0.4, (0, 2, 1)), (1, (1, 0, {}))))",
            next(),
            next(),
            next()
        ),
        Form::Scalars => format!("dot({name}({}), 0.7)", list(&mut next)),
        Form::Spatial if function == Function::Cone => {
            format!("cone(({}, {}, 1), {}).x", next(), next(), next())
        }
        Form::Vectors | Form::Spatial => {
            format!("dot({name}({}), 0.7)", list(&mut || format!("({}, 2, {})", next(), next())))
        }
    }
}
