//! A tiny profile for the unit tests, made without the compiler.

use std::{convert::Infallible, sync::Arc};

use ppart_asset::{EmitterSettings, Facts, Look};
use ppart_ir::{
    Axis, BirthInput, Builder, Features, Input, Kernel, Output, Program, Reference, Roots, Stages, Timing,
    Type,
};
use ppart_simd::Isa;

use crate::{behavior::Behavior, state::State};

/// An emitter's state, for particles that live one second. Their x is where they were born, and their y is their age.
pub(crate) fn state(settings: EmitterSettings) -> State {
    let builder = Builder::default();
    let mut outputs = Output::ALL.map(|output| match output {
        Output::Anchor(Axis::X) => {
            builder.input(Input::Birth(BirthInput::Pose(ppart_ir::PosePart::Position(Axis::X))))
        }
        Output::Offset(Axis::Y) => builder.input(Input::Life),
        Output::Lifetime => builder.float(1.0),
        _ if output.ty() == Type::U32 => builder.int(0),
        _ => builder.float(0.0),
    });
    let graph = builder.finish(&mut outputs).ok().unwrap();
    let program = Program::new(graph, Roots::new(outputs)).unwrap();
    let timing = Timing {
        lifetime_min: 1.0,
        lifetime_max: 1.0,
        delay_max: 0.0,
        tick_rate: 60.0,
        trail_ticks: 1,
        trail_points: 0,
        recycles: false,
    };
    let facts = Facts {
        timing,
        features: Features::default(),
        two_d: false,
        follows_scale: true,
        has_source: false,
        look: Look::default(),
        params: Vec::new(),
        texels: Arc::default(),
        sources: Vec::new(),
    };
    let stages = Stages::split(&program, facts.turning()).unwrap();
    let Ok(behavior) = Behavior::new(program, stages, facts, Isa::widest(None), |stage| {
        Ok::<Box<dyn Kernel>, Infallible>(Box::new(Reference::new(stage)))
    });
    State::new(Arc::new(behavior), settings).unwrap()
}
