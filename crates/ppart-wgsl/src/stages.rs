//! Prints the part of the shader that is a profile's own: one function for each stage, and what it stores.

use ppart_ir::{
    Axis, BirthFeed, BirthInput, Column, Field, FrameInput, Node, ParticleFeed, Pass, PosePart, Role, Stage,
    Stages, Turn, Type, Update,
};
use ppart_sim::Behavior;

use crate::layout::{Columns, input_index};

pub fn print(behavior: &Behavior) -> String {
    let printer =
        Printer { stages: behavior.stages(), pose: behavior.kept_pose(), columns: Columns::of(behavior) };
    let (stages, timing) = (printer.stages, behavior.facts().timing);
    let constants = format!(
        "const COLUMNS = {}u;\nconst LIFETIME = 0u;\nconst BORN = {}u;\nconst ID = {}u;\nconst CYCLE = {}u;\nconst BURST = {}u;\n\
         const SIDES = {}u;\nconst TRAIL_POINTS = {}u;\nconst TEXELS = {}u;\nconst MESH_INDICES = {}u;\nconst IS_TICKED = {};\nconst RECYCLES = {};\n\
         const KILLED = {:#x}u;\nconst RECYCLED = {:#x}u;\n",
        printer.columns.count,
        printer.columns.born,
        printer.columns.id,
        printer.columns.cycle,
        printer.columns.burst,
        behavior.side_vectors(),
        timing.trail_points,
        behavior.facts().texels.len(),
        behavior.facts().look.mesh.as_ref().map_or(0, |mesh| mesh.indices().len()),
        behavior.is_ticked(),
        timing.recycles,
        Role::KILLED.to_bits(),
        Role::RECYCLED.to_bits(),
    );
    [
        format!("// A ppart profile. Every value is a `u32` that holds the bits of its type.\n\n{constants}"),
        printer.bear(),
        printer.update("move_whole", stages.mover.as_ref()),
        printer.update("move_first", stages.first_mover.as_ref().or(stages.mover.as_ref())),
        printer.update("judge", stages.judge.as_ref()),
        printer.particle(),
        printer.sides(),
        printer.storage(),
        printer.birth_facts(),
    ]
    .join("\n")
}

/// A line for each node, whose names start with `prefix`, and the names of the outputs.
fn body(stage: &Stage, prefix: char, register: impl Fn(usize) -> String) -> (String, Vec<String>) {
    let name = |value: &ppart_ir::Value| format!("{prefix}{}", value.index());
    let lines = stage.graph().iter().map(|(value, node)| {
        let operands = node.operands().iter().map(name).collect::<Vec<_>>().join(", ");
        let statement = match *node {
            Node::Const(Type::F32, bits) => format!("{bits:#x}u; // {:?}", f32::from_bits(bits)),
            Node::Const(_, bits) => format!("{bits:#x}u;"),
            Node::Input(_, Column::Stored(column)) => format!("own[{column}];"),
            Node::Input(_, Column::Register(index)) => format!("{};", register(index as usize)),
            Node::Op(op, _) => format!("op_{}({operands});", op.name()),
            Node::Param(_) => format!("param({operands});"),
            Node::Texel(_) => format!("texel({operands});"),
            Node::AtBirth(_) => format!("{operands};"),
        };
        format!("    let {} = {statement}\n", name(&value))
    });
    (lines.collect(), stage.outputs().iter().map(name).collect())
}

fn assignments(columns: impl IntoIterator<Item = usize>, values: impl IntoIterator<Item = String>) -> String {
    columns.into_iter().zip(values).map(|(column, value)| format!("    own[{column}] = {value};\n")).collect()
}

fn input(instant: &str, input: FrameInput) -> String {
    format!("input({instant}, {}u)", input_index(input))
}

fn birth_feed(feed: BirthFeed) -> String {
    let whole = |expression: &str| format!("bits(f32({expression}))");
    match feed {
        BirthFeed::Uniform(index) => format!("shared_value({index}u)"),
        BirthFeed::Frame(FrameInput::Time) => "birth_time(birth, batch.epoch)".into(),
        BirthFeed::Frame(FrameInput::TimePart(part)) => {
            format!("birth_time_parts(birth, batch.epoch)[{}]", part as usize)
        }
        BirthFeed::Frame(FrameInput::Ahead) => "age_at(birth.tick)".into(),
        BirthFeed::Frame(FrameInput::Pose(part)) | BirthFeed::Input(BirthInput::Pose(part)) => match part {
            PosePart::Rotation(part) => format!("bits(birth.rotation[{part}])"),
            _ => format!("bits(pose_part(birth.between, {}u))", part.index()),
        },
        BirthFeed::Frame(other) => input("birth.tick", other),
        BirthFeed::Input(BirthInput::Velocity(axis)) => {
            format!("bits(birth.velocity[{}])", axis as usize)
        }
        BirthFeed::Input(BirthInput::Number) => "own[ID]".into(),
        BirthFeed::Input(BirthInput::Seed) => "batch.seed ^ (own[CYCLE] * 0x85ebca6bu)".into(),
        BirthFeed::Input(BirthInput::Slot) => whole("birth.slot"),
        BirthFeed::Input(BirthInput::Budget) => {
            whole("select(max(birth.burst, 2u), batch.budget, birth.burst == 0u)")
        }
        BirthFeed::Input(BirthInput::Time) => "birth_time(birth, vec2(0u))".into(),
        BirthFeed::Input(BirthInput::TimePart(part)) => {
            format!("birth_time_parts(birth, vec2(0u))[{}]", part as usize)
        }
        BirthFeed::Input(BirthInput::BurstIndex) => whole("select(birth.slot, 0u, birth.burst == 0u)"),
        BirthFeed::Input(BirthInput::BurstCount) => whole("max(birth.burst, 1u)"),
        BirthFeed::Input(BirthInput::Cycle) => whole("own[CYCLE]"),
        BirthFeed::Input(BirthInput::Kept(slot)) => format!("own[{}]", Stages::carried_column(slot.into())),
        BirthFeed::Input(BirthInput::Param(slot)) => format!("param({})", whole(&format!("{slot}u"))),
    }
}

struct Printer<'a> {
    stages: &'a Stages,
    /// The parts of the pose at birth that have columns.
    pose: &'a [PosePart],
    columns: Columns,
}

impl Printer<'_> {
    fn particle_feed(&self, feed: ParticleFeed) -> String {
        match feed {
            ParticleFeed::Life => "life".into(),
            ParticleFeed::Pose(part) => match self.pose.iter().position(|&kept| kept == part) {
                Some(index) => format!("own[{}]", self.columns.pose + index),
                // In local space, the emitter's pose now stands for the one at birth.
                None => input("instant", FrameInput::Pose(part)),
            },
            ParticleFeed::Frame(frame_input) => input("instant", frame_input),
            ParticleFeed::Uniform(index) => format!("shared_value({index}u)"),
        }
    }

    fn pass(&self, pass: &Pass) -> (String, Vec<String>) {
        body(&pass.stage, 'v', |register| self.particle_feed(pass.feeds[register]))
    }

    fn bear(&self) -> String {
        let (lines, outputs) =
            body(&self.stages.birth, 'v', |register| birth_feed(self.stages.birth_feeds[register]));
        let pose = self.pose.iter().map(|&part| birth_feed(BirthFeed::Input(BirthInput::Pose(part))));
        let stores = assignments(0.., outputs) + &assignments(self.columns.pose..self.columns.count, pose);
        format!("fn bear(birth: Birth) {{\n{lines}{stores}}}\n")
    }

    fn update(&self, name: &str, half: Option<&Update>) -> String {
        let lines = half.map_or_else(String::new, |half| {
            let (lines, outputs) = self.pass(&half.pass);
            lines + &assignments(half.columns.iter().copied(), outputs)
        });
        format!("fn {name}(instant: u32, life: u32) {{\n{lines}}}\n")
    }

    /// The particle stage, and then the turn.
    fn particle(&self) -> String {
        let Stages { particle, particle_feeds, turn, fields, .. } = self.stages;
        let fed = |register: usize| match register.checked_sub(turn.first_feed) {
            Some(index) => self.particle_feed(turn.feeds[index]),
            None => self.particle_feed(particle_feeds[register]),
        };
        let (lines, outputs) = body(particle, 'v', fed);
        let register = |index: usize| match index.checked_sub(particle.first_output()) {
            Some(output) => outputs[output].clone(),
            None => fed(index),
        };
        let (turning, turned) = body(&turn.stage, 'w', register);
        let mut drawn = fields.map(|field| match field {
            Field::Zero => "0u".into(),
            Field::In(Column::Stored(column)) => format!("own[{column}]"),
            Field::In(Column::Register(index)) => register(index as usize),
        });
        Turn::OUTPUTS.into_iter().zip(turned).for_each(|(output, name)| drawn[output] = name);
        let (offset, [x, y, z, rest @ ..]) = (&drawn[..3], &drawn[3..]) else {
            unreachable!("an instance has more")
        };
        let position: Vec<String> =
            [x, y, z].iter().zip(offset).map(|(anchor, offset)| format!("add({anchor}, {offset})")).collect();
        format!(
            "fn particle(instant: u32, life: u32) -> Drawn {{\n{lines}{turning}    return Drawn(vec3({}), {});\n}}\n",
            position.join(", "),
            rest.join(", ")
        )
    }

    fn sides(&self) -> String {
        let (lines, outputs) = self.stages.sides.as_ref().map(|sides| self.pass(sides)).unwrap_or_default();
        let writes = outputs.chunks_exact(3).enumerate();
        let writes: String = writes
            .map(|(side, vector)| {
                format!("    write_side(row, {side}u, vec3({}), position);\n", vector.join(", "))
            })
            .collect();
        format!(
            "fn write_sides(instant: u32, life: u32, row: u32, position: vec3<u32>) {{\n{lines}{writes}}}\n"
        )
    }

    /// What a reload can still tell of a particle's birth: each part of its pose, and the velocity that it inherited.
    fn birth_facts(&self) -> String {
        let parts = (self.columns.pose..).zip(self.pose);
        let cases: String = parts
            .map(|(column, part)| format!("        case {}u: {{ return own[{column}]; }}\n", part.index()))
            .collect();
        let velocity = Axis::ALL.map(|axis| match self.stages.column_of_input(BirthInput::Velocity(axis)) {
            Some(column) => format!("number(own[{column}])"),
            None => "0.0".into(),
        });
        format!(
            "fn own_pose(part: u32) -> u32 {{\n    switch part {{\n{cases}        default: {{ return input(batch.frame, INPUT_POSE + part); }}\n    }}\n}}\n\n\
             fn own_velocity() -> vec3<f32> {{ return vec3({}); }}\n",
            velocity.join(", ")
        )
    }

    /// Every column is named by a constant, so that a driver keeps them in registers and drops the loads that nothing reads.
    fn storage(&self) -> String {
        let (stages, Columns { born, pose, count, .. }) = (self.stages, self.columns);
        let function = |name: &str, action: &str, columns: Vec<usize>| {
            let calls: String = columns.iter().map(|column| format!(" {action}({column}u);")).collect();
            format!("fn {name}() {{{calls} }}\n")
        };
        let value = |name: &str, role, otherwise: f32| {
            let value = stages
                .column(role)
                .map_or(format!("{:#x}u", otherwise.to_bits()), |column| format!("own[{column}]"));
            format!("fn {name}() -> u32 {{ return {value}; }}\n")
        };
        let halves = [&stages.mover, &stages.judge].into_iter().flatten();
        let mut ticked: Vec<usize> = halves.flat_map(|half| half.columns.clone()).chain([0]).collect();
        ticked.sort_unstable();
        ticked.dedup();
        let each_part = |line: &dyn Fn(usize, PosePart) -> Option<String>| -> String {
            (pose..).zip(self.pose).filter_map(|(column, &part)| line(column, part)).collect()
        };
        let shared = each_part(&|column, part| {
            Some(format!(" own[{column}] = {};", input("batch.frame", FrameInput::Pose(part))))
        });
        let filled = each_part(&|column, part| {
            let present = input("batch.frame", FrameInput::Pose(part));
            Some(format!(" if !renewal(IS_COPIED + {column}u) {{ own[{column}] = {present}; }}"))
        });
        let shifted = each_part(&|column, part| {
            let PosePart::Position(axis) = part else { return None };
            let sum = format!("add(own[{column}], bits(batch.shift[{}]))", axis as usize);
            Some(format!(" load({column}u); own[{column}] = {sum}; store({column}u);"))
        });
        [
            function("load_rest", "load", (0..pose).collect()),
            function("load_pose", "load", (pose..count).collect()),
            format!("fn share_pose() {{{shared} }}\n"),
            format!("fn fill_pose() {{{filled} }}\n"),
            format!("fn shift_birthplace() {{{shifted} }}\n"),
            function(
                "load_times",
                "load",
                [0, born, born + 1].into_iter().chain(stages.column(Role::Delay)).collect(),
            ),
            function("store_all", "store", (0..count).collect()),
            function("store_ticked", "store", ticked),
            value("delay", Role::Delay, 0.0),
            value("fate", Role::Fate, 0.0),
            value("impact", Role::Impact, f32::INFINITY),
        ]
        .concat()
    }
}
