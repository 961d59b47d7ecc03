//! Runs a profile's graph for one made-up particle, to see whether an operation's fault reaches a key.

use ppart_ir::{BirthInput, FrameInput, Input, Node, Op, Output, Range, Role, Type, Value, param};

use crate::{
    analysis::Analysis,
    check::{Risk, Site},
    language::{Key, Read, Shape},
};

/// The most nodes that all of a file's trials may compute. Past it, the rest of the file gets the benefit of the doubt.
const MAX_WORK: usize = 4_000_000;

/// An operand that depends on more than this is too tangled to search.
const MAX_CHOICES: usize = 64;

/// How long an emitter, or a particle that lives for ever, is taken to last.
const HOUR: f32 = 3600.0;

/// Something that a made-up particle is free to choose, from 0 at one end of its range to 1 at the other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Age,
    Birth(BirthInput),
    Param(usize),
    Draw(Value),
}

/// A particle that has a fault.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub critical: f32,
    pub result: f32,
    /// Its `t`, if that matters.
    pub age: Option<f32>,
}

pub(super) struct Trial<'a> {
    analysis: &'a Analysis<'a>,
    /// Each slot's default, and its declared range.
    slots: Vec<(f32, Option<Range>)>,
    values: Vec<u32>,
    work: usize,
    /// Whether the operation that is being tried follows age.
    reads_age: bool,
}

impl<'a> Trial<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let slots = analysis.params.iter().flat_map(|param| {
            param
                .default
                .iter()
                .map(|&default| (default, param.range.map(|[low, high]| Range::new(low, high))))
        });
        Self {
            analysis,
            slots: slots.collect(),
            values: vec![0; analysis.graph.size()],
            work: 0,
            reads_age: false,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work > MAX_WORK
    }

    /// What an operation's fault depends on. It is `None` if that includes something whose range nobody has declared.
    pub fn choices(&mut self, site: &Site) -> Option<Vec<Choice>> {
        let Analysis { graph, roots, .. } = *self.analysis;
        self.work += graph.size();
        let mut wanted = vec![site.critical];
        wanted.extend((site.risk == Risk::Power).then_some(site.other));
        let is_draw = |value| matches!(graph[value], Node::Op(Op::Draw2d | Op::Draw3d | Op::Hash, _));
        // A carried value is known only at birth, where it is what the birth made it.
        let needed = graph.needed(&wanted, is_draw);
        let carried: Vec<_> = graph
            .iter()
            .filter(|(value, _)| needed[value.index()])
            .filter_map(|(_, node)| match *node {
                Node::Input(_, Input::Carried(slot)) => Some(roots.carried[usize::from(slot)]),
                _ => None,
            })
            .collect();
        wanted.extend(carried.iter().map(|carried| carried.first));
        let (needed, can_age) =
            (graph.needed(&wanted, is_draw), carried.iter().all(|carried| carried.moved.is_none()));

        let mut choices = Vec::new();
        self.reads_age = false;
        for (value, node) in graph.iter().filter(|(value, _)| needed[value.index()]) {
            let found: &[Choice] = match *node {
                _ if is_draw(value) => &[Choice::Draw(value)],
                Node::Texel(_) => return None,
                Node::Input(_, Input::Life) => &[Choice::Age],
                Node::Input(_, Input::Frame(FrameInput::Time)) => {
                    &[Choice::Age, Choice::Birth(BirthInput::Time)]
                }
                Node::Input(_, Input::Frame(FrameInput::Dt | FrameInput::Ahead) | Input::Carried(_)) => &[],
                Node::Input(
                    _,
                    Input::Birth(BirthInput::Pose(_) | BirthInput::Param(_)) | Input::Frame(_),
                ) => return None,
                Node::Input(_, Input::Birth(input)) => &[Choice::Birth(input)],
                Node::Param(index) => {
                    let Range { low, high, .. } = self.analysis.range(index);
                    self.slots.get(low as usize).filter(|(_, range)| low == high && range.is_some())?;
                    &[Choice::Param(low as usize)]
                }
                _ => &[],
            };
            for &choice in found {
                // How many births an effect's emitter has is not known here, so only its first is tried.
                let is_free = match choice {
                    Choice::Age => can_age,
                    Choice::Birth(_) => !self.analysis.marks.is_in_effect,
                    Choice::Param(_) | Choice::Draw(_) => true,
                };
                self.reads_age |= choice == Choice::Age;
                if is_free && !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
            if choices.len() > MAX_CHOICES {
                return None;
            }
        }
        Some(choices)
    }

    /// Computes the particle that makes these choices, and returns the operation's critical operand.
    /// With `at_zero`, that is taken to be exactly 0.
    pub fn run(&mut self, site: &Site, point: &[(Choice, f32)], at_zero: bool) -> f32 {
        let Analysis { graph, roots, .. } = *self.analysis;
        let chosen = |wanted| point.iter().find(|(choice, _)| *choice == wanted).map(|&(_, share)| share);
        let between = |share: f32, Range { low, high, .. }| low * (1.0 - share) + high * share;
        let params: Vec<f32> = self
            .slots
            .iter()
            .enumerate()
            .map(|(slot, &(default, range))| {
                chosen(Choice::Param(slot)).zip(range).map_or(default, |(share, range)| between(share, range))
            })
            .collect();
        let at_birth = |input| {
            let share = chosen(Choice::Birth(input)).unwrap_or(0.0);
            f32::to_bits(match input {
                BirthInput::Number | BirthInput::Seed => return (share * 255.0) as u32,
                BirthInput::Time => share * share * share * HOUR,
                BirthInput::Slot | BirthInput::BurstIndex | BirthInput::Cycle => (share * 255.0).floor(),
                BirthInput::Budget | BirthInput::BurstCount => 256.0,
                _ => 0.0,
            })
        };
        let mut life = 0.0_f32;
        // The first pass finds the lifetime and the carried values, which the second reads.
        for _ in 0..2 {
            for (value, node) in graph.iter() {
                let values = &self.values;
                self.values[value.index()] = match *node {
                    _ if at_zero && value == site.critical => 0,
                    Node::Const(_, bits) => bits,
                    Node::Op(op @ (Op::Draw2d | Op::Draw3d | Op::Hash), _) => {
                        let top = if op == Op::Hash { 1_f32.next_down() } else { 1.0 };
                        (chosen(Choice::Draw(value)).unwrap_or(0.5) * top).to_bits()
                    }
                    Node::Op(op, operands) => op.evaluate(operands.map(|operand| values[operand.index()])),
                    Node::AtBirth(operand) => values[operand.index()],
                    Node::Param(index) => param(&params, f32::from_bits(values[index.index()])).to_bits(),
                    Node::Input(_, Input::Life) => life.to_bits(),
                    Node::Input(_, Input::Birth(input)) => at_birth(input),
                    Node::Input(_, Input::Carried(slot)) => {
                        values[roots.carried[usize::from(slot)].first.index()]
                    }
                    Node::Input(_, Input::Frame(FrameInput::Time)) => {
                        (f32::from_bits(at_birth(BirthInput::Time)) + life).to_bits()
                    }
                    Node::Input(_, Input::Frame(FrameInput::Dt)) => (1.0_f32 / 60.0).to_bits(),
                    Node::Input(_, Input::Frame(_) | Input::Feature(_)) => 0,
                    Node::Texel(_) => u32::MAX,
                };
            }
            let delay = roots
                .carried
                .iter()
                .find(|carried| carried.role == Role::Delay)
                .map_or(0.0, |delay| self.number(delay.first));
            let lived = Range::new(delay, self.number(roots.outputs[Output::DRAWN]).min(HOUR));
            life = between(chosen(Choice::Age).unwrap_or(0.0), lived);
        }
        self.work += 3 * graph.size();
        self.number(site.critical)
    }

    fn number(&self, value: Value) -> f32 {
        f32::from_bits(self.values[value.index()])
    }

    /// The particle of the last run, if the operation made something of finite operands that spoils a key.
    pub fn witness(&self, site: &Site, point: &[(Choice, f32)]) -> Option<Witness> {
        let [critical, other, result] =
            [site.critical, site.other, site.result].map(|value| self.number(value));
        if result.is_finite() || !critical.is_finite() || !other.is_finite() {
            return None;
        }
        let mut is_spoilt = vec![false; self.values.len()];
        for (value, node) in self.analysis.graph.iter().skip(site.result.index()) {
            let is_reached =
                value == site.result || node.operands().iter().any(|operand| is_spoilt[operand.index()]);
            is_spoilt[value.index()] = is_reached
                && self.analysis.graph.type_of(value) == Type::F32
                && !self.number(value).is_finite();
        }
        let ends = self.number(self.analysis.roots.outputs[Output::DRAWN]).is_finite();
        let age = point
            .iter()
            .find(|(choice, _)| *choice == Choice::Age)
            .map(|&(_, age)| age)
            .filter(|&age| ends || age == 0.0);
        let keys = &self.analysis.marks.keys;
        let is_gone = |(key, parts): &(Key, Vec<Value>)| {
            key.shape() == Shape::Condition && self.values[parts[0].index()] != 0
        };
        let is_newborn = point.iter().all(|&(choice, share)| choice != Choice::Age || share == 0.0);
        let is_read = |key: Key| match key {
            Key::Lifetime => self.analysis.key(Key::LifetimeMax).is_none(),
            // A tick reads the age at its end.
            _ => !(key.read() == Read::EachTick && self.reads_age && is_newborn),
        };
        let spoils = |(key, parts): &(Key, Vec<Value>)| {
            is_read(*key) && parts.iter().any(|part| is_spoilt[part.index()])
        };
        let has_died = !is_newborn && keys.iter().any(is_gone);
        (!has_died && keys.iter().any(spoils)).then_some(Witness { critical, result, age })
    }
}
