//! The size that ppart expects of a shader, against the printed text with every call inlined. These tests need no adapter.

use naga::{Block, Expression, Function, Module, Statement};
use ppart::{Listing, Profile};
use ppart_gpu::EmitterAccess;
use ppart_ir::{Op, Paint, ShaderSize};

use crate::shaders::SAMPLE_IMAGE;

/// The operators and built-in functions that a driver sees in a function.
fn inlined(module: &Module, function: &Function) -> usize {
    use Expression::{As, Binary, Math, Select, Unary};
    let computes = |expression: &Expression| {
        matches!(
            expression,
            Binary { .. } | Unary { .. } | Math { .. } | Select { .. } | As { convert: Some(_), .. }
        )
    };
    function.expressions.iter().filter(|(_, expression)| computes(expression)).count()
        + called(module, function, &function.body)
}

fn called(module: &Module, function: &Function, block: &Block) -> usize {
    let inner = |block| called(module, function, block);
    let sizes = block.iter().map(|statement| match statement {
        Statement::Call { function, .. } => inlined(module, &module.functions[*function]),
        Statement::Block(block) => inner(block),
        Statement::If { condition, reject, .. } if is_never(module, function, *condition) => inner(reject),
        Statement::If { accept, reject, .. } => inner(accept) + inner(reject),
        Statement::Loop { body, continuing, .. } => inner(body) + inner(continuing),
        Statement::Switch { cases, .. } => cases.iter().map(|case| inner(&case.body)).sum(),
        _ => 0,
    });
    sizes.sum()
}

/// Whether a constant turns a branch off, so that a driver drops it.
fn is_never(module: &Module, function: &Function, condition: naga::Handle<Expression>) -> bool {
    let expression = match function.expressions[condition] {
        Expression::Constant(constant) => &module.global_expressions[module.constants[constant].init],
        ref other => other,
    };
    matches!(expression, Expression::Literal(naga::Literal::Bool(false)))
}

fn size_of_function(text: &str, name: &str) -> usize {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
    inlined(&module, found.unwrap().1)
}

/// That of the entry points which an ordinary frame runs.
fn size_of_simulation(text: &str) -> usize {
    // A driver also drops a branch whose condition only begins with a constant that is false.
    let text = text.replace("RECYCLES && fate() == RECYCLED", "RECYCLES").replace("> 0u && is_early", "> 0u");
    let module = naga::front::wgsl::parse_str(&text).unwrap();
    let entries = module.entry_points.iter().filter(|entry| entry.name != "renew");
    entries.map(|entry| inlined(&module, &entry.function)).sum()
}

#[test]
fn each_operation_has_the_size_that_it_prints() {
    let printed = |op: Op| size_of_function(&ppart_wgsl::maths([op]), &format!("op_{}", op.name()));
    let all = Op::ALL.iter().map(|&op| (op, op.shader_size(), printed(op)));
    let wrong: Vec<_> = all.filter(|(_, listed, printed)| listed != printed).collect();
    assert!(wrong.is_empty(), "these are (operation, listed, printed): {wrong:?}");
}

#[test]
fn a_simulation_has_about_the_size_that_is_expected() {
    let mut all = crate::gallery();
    for text in [
        "x = life ^ rand + t ^ 1.7",
        "lifetime = forever\nvelocity = (rand ^ 1.3, 0, 0)\naccel = (exp(pos.x), 0, 0)\nrecycle = log(pos.x) > 1\ntrail = 0.2",
        "velocity = sphere(2)\nbounce = 0.5\nfriction = 0.2\ncollide = [sphere((0, 1, 0), 0.5), sphere((0, 3, 0), 1)]",
    ] {
        all.push((text.into(), crate::emitter(text, Default::default()).into()));
    }
    for (name, playing) in all {
        playing.each(&mut |emitter| {
            let behavior = emitter.behavior();
            let expected = ShaderSize::of(behavior.stages(), &behavior.facts().timing).total();
            let printed = size_of_simulation(&ppart_wgsl::shader(behavior));
            assert!(expected <= ShaderSize::MAX, "{name} is too long for a GPU");
            assert!(
                printed.abs_diff(expected) < 500 + expected / 5,
                "{name} prints {printed}, and not {expected}"
            );
        });
    }
}

#[test]
fn a_paint_has_about_the_size_that_is_expected() {
    for (name, playing) in crate::gallery() {
        let paints = playing.emitters().filter_map(|(_, emitter)| emitter.look().paint.as_ref());
        // The renderer has the function that reads an image.
        for paint in paints.filter(|paint| paint.samples().is_empty()) {
            let (expected, text) = (paint.shader_size(), ppart_wgsl::paint(paint));
            let printed = size_of_function(&text, "paint");
            assert!(
                printed.abs_diff(expected) < 20 + expected / 20,
                "{name} prints {printed}, and not {expected}"
            );
        }
    }
}

#[test]
fn the_longest_paint_that_compiles_prints_no_more_than_the_limit() {
    let hashes = |count: usize| {
        let terms: Vec<_> = (0..count).map(|term| format!("hash(uv.x + {term})")).collect();
        format!("paint = {}", terms.join(" + ")).parse::<Profile>()
    };
    let most = (1..200).take_while(|&count| hashes(count).is_ok()).last().unwrap();
    let text = hashes(most).unwrap().listing(Listing::Paint).unwrap() + SAMPLE_IMAGE;
    let printed = size_of_function(&text, "paint");
    assert!((Paint::MAX_SHADER_SIZE * 9 / 10..=Paint::MAX_SHADER_SIZE).contains(&printed), "{printed}");
    let error = hashes(most + 1).unwrap_err().to_string();
    assert!(error.contains("the shader of this `paint`"), "{error}");
}
