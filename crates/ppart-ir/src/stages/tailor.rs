//! Tailors stages to what the simulation knows just before it runs one. Each result keeps every bit of the general stage's.

use std::array;

use super::{BirthFeed, Field, ParticleFeed, Pass, Stages, Turn, Update};
use crate::{
    BirthInput, Column, FrameInput, Graph, Node, Op, Output, PosePart, Posture, Records, Source, Stage, Type,
    Value, VerifyError, builder::fold, optimize::optimize,
};

/// Tailors a program's stages to the emitters in one posture.
pub struct Tailoring<'a> {
    stages: &'a Stages,
    posture: Posture,
    /// The bits of each uniform and each stored column that the posture settles.
    uniforms: Vec<Option<u32>>,
    stored: Vec<Option<u32>>,
}

impl<'a> Tailoring<'a> {
    /// If it `covers_births`, every live particle was born in such a posture too.
    pub fn new(stages: &'a Stages, posture: Posture, covers_births: bool) -> Self {
        let frame = constants(&stages.frame, |input| {
            if let FrameInput::Pose(part) = input { settled(part, posture) } else { None }
        });
        let birth = constants(stages.birth.graph(), |column| match column {
            Column::Register(index) if covers_births => match stages.birth_feeds[index as usize] {
                BirthFeed::Input(BirthInput::Pose(part)) => settled(part, posture),
                _ => None,
            },
            _ => None,
        });
        // The lifetime and the carried values change after birth.
        let first_fixed = Stages::carried_column(stages.roles.len());
        let stored = stages.birth.outputs().iter().enumerate();
        Self {
            stages,
            posture,
            uniforms: stages.uniforms.iter().map(|value| frame[value.index()]).collect(),
            stored: stored
                .map(|(column, value)| birth[value.index()].filter(|_| column >= first_fixed))
                .collect(),
        }
    }

    /// The same, for particles that all have this number in a stored column.
    pub fn knowing(&self, column: usize, number: f32) -> Self {
        let mut stored = self.stored.clone();
        stored[column] = Some(number.to_bits());
        Self { stored, uniforms: self.uniforms.clone(), ..*self }
    }

    /// The graph of the uniforms, and their values in it.
    pub fn frame(&self) -> (Graph<FrameInput>, Vec<Value>) {
        let (mut graph, mut uniforms) = (Graph::default(), self.stages.uniforms.clone());
        for (_, &node) in self.stages.frame.iter() {
            graph.push(match node {
                Node::Input(ty, FrameInput::Pose(part)) => {
                    settled(part, self.posture).map_or(node, |bits| Node::Const(ty, bits))
                }
                _ => node,
            });
        }
        (optimize(&graph, &mut uniforms), uniforms)
    }

    /// The birth stage.
    pub fn births(&self) -> Result<Pass<BirthFeed>, VerifyError> {
        let (stages, mut tailor) = (self.stages, Tailor::new(self));
        let outputs =
            tailor.add(&stages.birth, |tailor, ty, index| tailor.feed(ty, stages.birth_feeds[index]));
        tailor.finish(outputs)
    }

    /// The particle stage, any turn and any sides in one stage, whose [`Records`] are all that a frame has for each particle.
    /// `vectors` says how many of the sides are a velocity, extras and a trail.
    pub fn drawing(&self, vectors: [usize; 3]) -> Result<Pass, VerifyError> {
        let (stages, mut tailor) = (self.stages, Tailor::new(self));
        let computed =
            tailor.add(&stages.particle, |tailor, ty, index| tailor.feed(ty, stages.particle_feeds[index]));
        let register = |tailor: &mut Tailor<'_, _>, ty, index: usize| match index
            .checked_sub(stages.particle.first_output())
        {
            Some(output) => computed[output],
            None => {
                let mut feeds = stages.particle_feeds.iter().chain(&stages.turn.feeds);
                tailor.feed(ty, *feeds.nth(index).expect("the turn is fed right after the particle stage"))
            }
        };
        let mut drawn: [Value; Output::DRAWN] = array::from_fn(|output| {
            let ty = Output::ALL[output].ty();
            match stages.fields[output] {
                Field::Zero => tailor.graph.push(Node::Const(ty, 0)),
                Field::In(Column::Register(index)) => register(&mut tailor, ty, index as usize),
                Field::In(Column::Stored(index)) => tailor.stored(ty, index),
            }
        });
        if self.posture != Posture::Upright {
            let turned = tailor.add(&stages.turn.stage, register);
            Turn::OUTPUTS.into_iter().zip(turned).for_each(|(output, value)| drawn[output] = value);
        }
        let [x, y, z, anchor_x, anchor_y, anchor_z, width, height, angle, color, frame] = drawn;
        let [x, y, z] = [[anchor_x, x], [anchor_y, y], [anchor_z, z]]
            .map(|terms| tailor.graph.push(Node::op(Op::Add, &terms)));
        let mut outputs = stages.sides.as_ref().map_or(Vec::new(), |sides| tailor.add_pass(sides));
        let sides = outputs.len();
        outputs.extend([x, y, z, width, height, angle, color, frame]);

        // Only once it is optimised does it show which fields need no register, or can share one.
        let Pass { feeds, stage } = tailor.finish(outputs)?;
        let mut kept = stage.outputs()[..sides].to_vec();
        let fields = stage.outputs()[sides..].iter().map(|&value| {
            (!matches!(stage.graph()[value], Node::Const(_, 0))).then(|| index_in(&mut kept, value))
        });
        let instance: Vec<_> = fields.collect();
        let [first_extra, first_point] = [3 * vectors[0], 3 * (vectors[0] + vectors[1])];
        let mut checked: Vec<usize> =
            instance[..6].iter().flatten().copied().chain(first_extra..sides).collect();
        checked.dedup();
        checked.retain(|&output| !matches!(stage.graph()[kept[output]], Node::Const(_, bits) if f32::from_bits(bits).is_finite()));
        let [velocity, extras, trail] = [0..first_extra, first_extra..first_point, first_point..sides]
            .map(|words| words.map(Some).collect());
        let words = [instance, velocity, extras, trail];
        // There is always a register for the sum.
        kept.extend(kept.is_empty().then(|| stage.outputs()[0]));
        let stage = Stage::new(stage.graph().clone(), kept, feeds.len())?;
        let Pass { feeds, stage } = Pass { feeds, stage }.with_shared()?;
        Ok(Pass { feeds, stage: stage.with_records(Records { words, checked }) })
    }

    /// The probe, or another pass whose lanes are gathered one by one, so that nothing is shared.
    pub fn probe(&self, probe: &Pass) -> Result<Pass, VerifyError> {
        let mut tailor = Tailor::new(self);
        let outputs = tailor.add_pass(probe);
        tailor.finish(outputs)
    }

    /// Half of a tick, without the columns that it leaves as they are.
    ///
    /// In a `quiet` tick, every particle was born before it, and no trail takes a point.
    pub fn update(&self, update: &Update, quiet: bool) -> Result<Update, VerifyError> {
        let mut tailor = Tailor { quiet, ..Tailor::new(self) };
        let outputs = tailor.add_pass(&update.pass);
        let Pass { feeds, stage } = tailor.finish(outputs)?;
        let changes = |&(column, value): &(usize, Value)| !matches!(stage.graph()[value], Node::Input(_, Column::Stored(own)) if own as usize == column);
        let (columns, outputs) =
            update.columns.iter().copied().zip(stage.outputs().iter().copied()).filter(changes).unzip();
        Ok(Update { pass: Pass::optimized(stage.graph(), &feeds, outputs)?.with_shared()?, columns })
    }
}

fn settled(part: PosePart, posture: Posture) -> Option<u32> {
    (part.index() >= posture.free_parts()).then(|| part.at_rest().to_bits())
}

/// The bits of each value of a graph that follows from the inputs which are `known`.
fn constants<S: Source>(graph: &Graph<S>, known: impl Fn(S) -> Option<u32>) -> Vec<Option<u32>> {
    let mut all: Vec<Option<u32>> = Vec::with_capacity(graph.size());
    for (_, &node) in graph.iter() {
        all.push(match node {
            Node::Const(_, bits) => Some(bits),
            Node::Input(_, source) => known(source),
            Node::Op(Op::Select, [condition, yes, no, _]) => {
                all[condition.index()].and_then(|holds| all[if holds == 0 { no } else { yes }.index()])
            }
            Node::Op(op, operands) => fold(op, operands.map(|operand| all[operand.index()])),
            Node::Param(_) | Node::AtBirth(_) | Node::Texel(_) => None,
        });
    }
    all
}

impl<F: Copy> Pass<F> {
    /// The pass that computes `outputs`, with only those of `feeds` that it turns out to read.
    pub(super) fn optimized(
        graph: &Graph<Column>,
        feeds: &[F],
        mut outputs: Vec<Value>,
    ) -> Result<Self, VerifyError> {
        let graph = optimize(graph, &mut outputs);
        let read = graph.iter().filter_map(|(_, node)| match *node {
            Node::Input(_, Column::Register(register)) => Some(register),
            _ => None,
        });
        Self::renumbered(&graph, feeds, &read.collect::<Vec<_>>(), outputs)
    }

    /// The pass that is fed in this `order` of the graph's registers.
    fn renumbered(
        graph: &Graph<Column>,
        feeds: &[F],
        order: &[u32],
        outputs: Vec<Value>,
    ) -> Result<Self, VerifyError> {
        let moved = |column| match column {
            Column::Register(register) => {
                Column::Register(order.iter().position(|&own| own == register).expect("it is read") as u32)
            }
            stored => stored,
        };
        let mut renumbered = Graph::default();
        graph.iter().for_each(|(_, node)| _ = renumbered.push(node.map(|operand| operand, moved)));
        let feeds = order.iter().map(|&register| feeds[register as usize]).collect();
        Ok(Self { stage: Stage::new(renumbered, outputs, order.len())?, feeds })
    }
}

impl Pass {
    /// The same pass, fed the parts of the pose first, then what all particles share, and then any age.
    fn with_shared(self) -> Result<Self, VerifyError> {
        let group = |feed: &ParticleFeed| match feed {
            ParticleFeed::Pose(_) => 0,
            ParticleFeed::Frame(_) | ParticleFeed::Uniform(_) => 1,
            ParticleFeed::Life => 2,
        };
        let mut order: Vec<u32> = (0..self.feeds.len() as u32).collect();
        order.sort_by_key(|&register| group(&self.feeds[register as usize]));
        let Self { feeds, stage } =
            Self::renumbered(self.stage.graph(), &self.feeds, &order, self.stage.outputs().to_vec())?;
        let [start, end] = [1, 2].map(|next| feeds.partition_point(|feed| group(feed) < next));
        Ok(Self { feeds, stage: stage.with_shared(start..end) })
    }
}

/// A feed that may be known.
trait Known: Copy + PartialEq {
    fn bits(self, known: &Tailoring<'_>) -> Option<u32>;

    /// Whether a quiet tick knows that this comparison of it with zero is false.
    fn fails(self, _comparison: Op) -> bool {
        false
    }
}

impl Known for BirthFeed {
    fn bits(self, known: &Tailoring<'_>) -> Option<u32> {
        match self {
            Self::Input(BirthInput::Pose(part)) | Self::Frame(FrameInput::Pose(part)) => {
                settled(part, known.posture)
            }
            _ => None,
        }
    }
}

impl Known for ParticleFeed {
    fn bits(self, known: &Tailoring<'_>) -> Option<u32> {
        match self {
            Self::Pose(part) | Self::Frame(FrameInput::Pose(part)) => settled(part, known.posture),
            Self::Uniform(index) => known.uniforms[index],
            _ => None,
        }
    }

    fn fails(self, comparison: Op) -> bool {
        matches!(
            (self, comparison),
            (Self::Life, Op::LessOrEqual) | (Self::Frame(FrameInput::TrailPhase), Op::Equal)
        )
    }
}

/// Copies stages into one graph, with constants for what is known.
struct Tailor<'a, F> {
    known: &'a Tailoring<'a>,
    graph: Graph<Column>,
    feeds: Vec<F>,
    quiet: bool,
}

impl<'a, F: Known> Tailor<'a, F> {
    fn new(known: &'a Tailoring<'a>) -> Self {
        Self { known, graph: Graph::default(), feeds: Vec::new(), quiet: false }
    }

    fn feed(&mut self, ty: Type, feed: F) -> Value {
        self.graph.push(match feed.bits(self.known) {
            Some(bits) => Node::Const(ty, bits),
            None => Node::Input(ty, Column::Register(index_in(&mut self.feeds, feed) as u32)),
        })
    }

    fn stored(&mut self, ty: Type, column: u32) -> Value {
        let known = self.known.stored[column as usize];
        self.graph.push(known.map_or(Node::Input(ty, Column::Stored(column)), |bits| Node::Const(ty, bits)))
    }

    fn add_pass(&mut self, pass: &Pass<F>) -> Vec<Value> {
        self.add(&pass.stage, |tailor, ty, index| tailor.feed(ty, pass.feeds[index]))
    }

    /// Returns the stage's outputs. `register` gives what it reads from each register.
    fn add(&mut self, stage: &Stage, register: impl Fn(&mut Self, Type, usize) -> Value) -> Vec<Value> {
        let mut moved: Vec<Value> = Vec::with_capacity(stage.graph().size());
        for (_, node) in stage.graph().iter() {
            moved.push(match node.map(|operand| moved[operand.index()], |column| column) {
                Node::Input(ty, Column::Register(index)) => register(self, ty, index as usize),
                Node::Input(ty, Column::Stored(index)) => self.stored(ty, index),
                Node::Op(op, [a, b, ..]) if self.is_false(op, a, b) => {
                    self.graph.push(Node::Const(Type::Bool, 0))
                }
                node => self.graph.push(node),
            });
        }
        stage.outputs().iter().map(|output| moved[output.index()]).collect()
    }

    fn is_false(&self, op: Op, a: Value, b: Value) -> bool {
        match (self.graph[a], self.graph[b]) {
            (Node::Input(_, Column::Register(index)), Node::Const(_, 0)) => {
                self.quiet && self.feeds[index as usize].fails(op)
            }
            _ => false,
        }
    }

    fn finish(self, outputs: Vec<Value>) -> Result<Pass<F>, VerifyError> {
        Pass::optimized(&self.graph, &self.feeds, outputs)
    }
}

/// Where an item is in a list, which gets it if it is new.
pub(super) fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
