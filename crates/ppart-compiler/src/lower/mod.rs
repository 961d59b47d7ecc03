//! Builds the whole particle as one program: birth randomness, preset, force, expressions, spin, size and colour.
//!
//! A term that a profile does not use is left out here. The optimiser could not remove it later, because
//! adding zero is not the identity in floating point.
//!
//! The program is a template for every emitter. What only some need, such as gravity, is built under a
//! [`When`](ppart_ir::When), and specialising leaves it out for the rest.

pub(crate) mod algebra;
mod align;
mod birth;
mod body;
mod collide;
mod fate;
mod inputs;
mod lifetime;
mod look;
mod motion;
mod obstacles;
mod orient;
mod paint;
mod path;
mod place;
mod presets;
mod source;
mod sparse;
mod tick;
mod trail;
mod travel;
mod world;

pub(crate) use birth::held_range;
use ppart_asset::{Align, Facts};
use ppart_ir::{Builder, Cycle, Feature, Op, Optional, Output, Template, TemplateRoots, Timing, Value};
use ppart_syntax::Code;

use self::{inputs::Inputs, look::Sprite, orient::Orientation, path::Path, trail::Trail};
use crate::{
    Lowered,
    analysis::{Analysis, Marks},
    check::{Keys, Scope, Source},
    context::Context,
    language::{Key, Variable},
};

pub(crate) type LookOver<'a> = &'a mut dyn FnMut(&mut Context<'_>, &Analysis<'_>);

/// `value`, unless it is the constant zero.
fn non_zero(b: &Builder, value: Value) -> Option<Value> {
    (b.constant(value) != Some(0.0)).then_some(value)
}

/// A key's number, held between its floor and its ceiling.
fn held(b: &Builder, keys: &Keys, key: Key) -> Value {
    let raised = key.floor().map_or(keys.number(key), |floor| b.max(keys.number(key), b.float(floor)));
    key.ceiling().map_or(raised, |ceiling| b.min(raised, b.float(ceiling)))
}

/// Completes the graph that holds the file's expressions. Keys with mistakes have their defaults, so this can look
/// for its own kinds of mistake in any file. `exports` are the values that sub-emitters are given.
/// `look_over` is shown the ranges of the finished graph.
pub(crate) fn particle(
    cx: &mut Context<'_>,
    keys: &Keys,
    mut scope: Scope<'_>,
    exports: &[Value],
    look_over: Option<LookOver<'_>>,
) -> Option<Lowered> {
    let (b, options) = (cx.b, cx.options);
    let (paint, handed) = paint::hoist(cx, keys, &scope).unzip();
    let inputs = Inputs::new(cx, keys, &mut scope);
    let carrier = &mut scope.carrier;
    for (variable, placeholders) in scope.inputs.iter() {
        placeholders
            .iter()
            .zip(inputs.get(*variable, carrier))
            .for_each(|(&placeholder, value)| b.define(placeholder, value));
    }
    let sprite = Sprite::new(b, keys, options.is_2d(), carrier);
    let mut look = sprite.look(paint.map(|paint| (paint, &scope.images.sampled[..])));
    let path = Path::new(b, keys, &inputs, options.is_2d());

    let tick_rate = b.constant(held(b, keys, Key::TickRate)).unwrap_or(1.0);
    let trail = Trail::new(look.trail, tick_rate);
    let impact = tick::integrate(keys, &inputs.motion, &inputs.place, inputs.age, 1.0 / tick_rate, carrier);
    fate::judge(b, keys, &inputs, path.position, carrier);
    let past = trail.record(b, &path, inputs.age, carrier);

    let velocity = path.velocity();
    let direction =
        (look.align == Align::Velocity).then(|| align::direction(b, keys, &path, velocity, carrier));
    let heading = direction.filter(|_| options.is_2d()).map(|direction| align::heading(b, &path, direction));
    let frame = sprite.frame();
    let size @ [width, height, _] = sprite.extent(inputs.birth.size, frame);
    let roll = sprite.rotation([path.spun.filter(|_| options.is_2d()), heading]);
    let axes = Orientation {
        b,
        keys,
        place: &inputs.place,
        size,
        roll,
        heading: direction.filter(|_| look.mesh.is_some()),
    }
    .axes();
    let extras;
    (look.extras, extras) = sprite.extras(&axes, &handed.unwrap_or_default());
    let outputs = Output::ALL.map(|output| match output {
        Output::Offset(axis) => path.drawn[0][axis as usize],
        Output::Anchor(axis) => path.drawn[1][axis as usize],
        Output::Width => width,
        Output::Height => height,
        Output::Rotation => roll,
        Output::Color => sprite.color(inputs.t),
        Output::Frame => b.unary(Op::ToWhole, frame),
        Output::Lifetime => {
            inputs.delay.map_or(inputs.birth.lifetime, |delay| b.add(delay, inputs.birth.lifetime))
        }
    });
    let watched = b.feature(Feature::Watched);
    let impact = impact.map_or_else(Vec::new, |impact| path.impact_probes(&impact, velocity));
    let probes = [&path.drawn_position(), &velocity, exports, &impact].concat();
    let direction = direction.filter(|_| !options.is_2d() && look.mesh.is_none());
    let sides = direction.into_iter().flatten().chain(extras).chain(past.into_iter().flatten());
    let mut roots = TemplateRoots {
        outputs,
        carried: std::mem::take(&mut carrier.carried),
        probes: probes.into_iter().map(|value| Optional { value, when: watched }).collect(),
        sides: sides.map(Optional::always).collect(),
    };

    let timing = Timing {
        lifetime_min: inputs.birth.lifetimes.low,
        lifetime_max: inputs.birth.lifetimes.high,
        delay_max: inputs.delay.map_or(0.0, |delay| b.range(delay).high),
        tick_rate,
        trail_ticks: trail.ticks,
        trail_points: trail.points as usize,
        recycles: keys.given(Key::Recycle).is_some(),
    };
    // The inputs are roots too, so that a cycle is found even where nothing is drawn from it.
    let (mut values, mut marks) = (roots.all(), Marks::take(keys, &mut scope));
    let first_mark = values.len();
    values.extend(marks.all_mut().map(|value| *value));
    values.extend(scope.inputs.iter().flat_map(|(_, parts)| parts));
    let graph = b.finish(&mut values).map_err(|cycle| report_cycle(cx, keys, &scope, cycle)).ok()?;
    roots.all_mut().zip(&values).for_each(|(root, &value)| *root = value);
    let template = Template::new(graph, roots).expect("lowering builds valid IR");
    let marked = &mut values[first_mark..];
    let program = template.specialize(options.features, marked).expect("lowering builds valid IR");
    marks.all_mut().zip(marked).for_each(|(mark, value)| *mark = *value);
    if let Some(look_over) = look_over {
        let graph = marks.loosened(program.graph());
        look_over(cx, &Analysis::new(&graph, program.roots(), &marks, scope.params.declared(), &timing));
    }
    Some(Lowered {
        template,
        program,
        prelude: scope.prelude(),
        reads_bounds: scope
            .inputs
            .iter()
            .any(|input| matches!(input.0, Variable::BoundsMin | Variable::BoundsMax)),
        collides: keys.collides(),
        facts: Facts {
            timing,
            features: options.features,
            two_d: options.is_2d(),
            follows_scale: true,
            look,
            params: scope.params.declared().into(),
            has_source: inputs.point.is_some(),
            texels: scope.images.texels.into(),
            sources: (scope.images.built_in.into_iter().map(|(image, _)| image.path))
                .chain(keys.mesh.iter().flat_map(|file| file.paths.clone()))
                .chain(keys.source.iter().flat_map(Source::paths))
                .chain(scope.borrowed.paths)
                .collect(),
        },
    })
}

fn report_cycle(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>, Cycle(placeholder): Cycle) {
    let variable = scope
        .inputs
        .iter()
        .find(|(_, parts)| parts.contains(&placeholder))
        .map_or(Variable::Speed, |input| input.0);
    let sources: &[Key] = match variable {
        Variable::Lifetime => &[Key::Lifetime, Key::LifetimeMin, Key::LifetimeMax],
        Variable::Origin => &[Key::Origin],
        _ => &[Key::Velocity, Key::SpeedMin, Key::SpeedMax, Key::Spread],
    };
    let changes = |key: &&Key| keys.get(**key).parts.iter().any(|&part| cx.b.constant(part).is_none());
    let (key, name) = (*sources.iter().find(changes).unwrap_or(&sources[0]), variable.name());
    let message = format!("`{}` needs `{name}`, which is worked out from `{0}` itself", key.name());
    cx.out.report(
        Code::Cycle,
        keys.get(key).span.unwrap_or_default(),
        message,
        "put what they share in a `let`, and have both read that",
    );
}
