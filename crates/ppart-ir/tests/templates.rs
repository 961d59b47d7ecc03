//! Specialising templates that are built by hand.

use ppart_ir::*;

/// A template whose x is `x`, and whose other outputs are constants.
fn template(b: &Builder, x: Value, carried: Vec<Optional<Carried>>) -> Template {
    let outputs = Output::ALL.map(|output| match output {
        Output::Offset(Axis::X) => x,
        Output::Color | Output::Frame => b.int(0),
        _ => b.float(1.0),
    });
    let mut roots = TemplateRoots { outputs, carried, probes: Vec::new(), sides: Vec::new() };
    let mut values = roots.all();
    let graph = b.finish(&mut values).unwrap();
    roots.all_mut().zip(values).for_each(|(root, value)| *root = value);
    Template::new(graph, roots).unwrap()
}

fn specialize(template: &Template, features: &[Feature]) -> Result<Program, VerifyError> {
    template.specialize(features.iter().copied().collect(), &mut [])
}

/// The formula of x.
fn x(template: &Template, features: &[Feature]) -> String {
    fn formula(graph: &Graph<Input>, value: Value) -> String {
        let operands: Vec<_> =
            graph[value].operands().iter().map(|&operand| formula(graph, operand)).collect();
        match graph[value] {
            Node::Op(op, _) => format!("{}({})", op.name(), operands.join(", ")),
            Node::AtBirth(_) => format!("at_birth({})", operands[0]),
            Node::Input(_, input) => input.to_string(),
            other => other.to_string(),
        }
    }
    let program = specialize(template, features).unwrap();
    formula(program.graph(), program.roots().outputs[0])
}

#[test]
fn a_term_that_is_left_out_leaves_no_trace() {
    let b = Builder::default();
    let term = |feature, number| Some(Optional { value: b.float(number), when: b.feature(feature) });
    let difference = b.difference(term(Feature::Gravity, 2.0), term(Feature::Inherits, 3.0));
    let template = template(&b, b.or_zero(difference), Vec::new());
    assert_eq!(x(&template, &[]), "0.0");
    assert_eq!(x(&template, &[Feature::Gravity]), "2.0");
    assert_eq!(x(&template, &[Feature::Inherits]), "neg(3.0)");
    assert_eq!(x(&template, &[Feature::Gravity, Feature::Inherits]), "sub(2.0, 3.0)");
}

#[test]
fn a_derivative_has_only_the_terms_that_the_emitter_has() {
    let b = Builder::default();
    let life = b.input(Input::Life);
    let factor = b.choose(b.feature(Feature::Gravity), life, b.float(5.0));
    let [rate] = b.derivatives([b.mul(life, factor)]);
    let template = template(&b, b.or_zero(rate), Vec::new());
    assert_eq!(x(&template, &[]), "mul(1.0, 5.0)");
    assert_eq!(x(&template, &[Feature::Gravity]), "add(mul(1.0, Life), mul(1.0, Life))");
}

#[test]
fn a_value_is_frozen_only_where_it_can_change() {
    let b = Builder::default();
    let [now, born] =
        [Input::Frame(FrameInput::Time), Input::Birth(BirthInput::Time)].map(|input| b.input(input));
    let template = template(&b, b.at_birth(b.choose(b.feature(Feature::Local), now, born)), Vec::new());
    assert_eq!(x(&template, &[]), "Birth.Time");
    assert_eq!(x(&template, &[Feature::Local]), "at_birth(Frame.Time)");
}

#[test]
fn carried_values_close_up_and_one_that_is_dropped_cannot_be_read() {
    let b = Builder::default();
    let carried = |when| Optional { value: Carried::fixed(Role::Private, b.float(0.0)), when };
    let both = || vec![carried(b.feature(Feature::Editable)), carried(When::Always)];
    let reads_second = template(&b, b.input(Input::Carried(1)), both());
    assert_eq!(x(&reads_second, &[]), "Carried(0)");
    assert_eq!(x(&reads_second, &[Feature::Editable]), "Carried(1)");
    let reads_first = template(&b, b.input(Input::Carried(0)), both());
    assert!(matches!(specialize(&reads_first, &[]), Err(VerifyError::Undefined(_))));
}
