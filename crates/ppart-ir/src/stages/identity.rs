//! Tells which stored columns of two programs hold the same thing, so that live particles can pass from one to the other.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{BirthFeed, Stages};
use crate::{BirthInput, Column, FrameInput, Graph, Node, Role, Source};

/// Which of an emitter's settings are not what they were. A column that is computed from one of those is another column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ChangedSettings {
    pub params: bool,
    pub seed: bool,
    pub gravity: bool,
    /// Those of its profile.
    pub texels: bool,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash of how each value of a graph is computed, given that of each input.
fn hashes<S: Source>(graph: &Graph<S>, input: impl Fn(S) -> u64, changed: ChangedSettings) -> Vec<u64> {
    let mut all: Vec<u64> = Vec::with_capacity(graph.size());
    for (_, node) in graph.iter() {
        let mut operands: Vec<u64> = node.operands().iter().map(|operand| all[operand.index()]).collect();
        all.push(match *node {
            Node::Const(_, bits) => hash(bits),
            Node::Input(_, source) => input(source),
            Node::Op(op, _) => {
                // The optimiser orders these by their place in the graph, which any edit can change.
                if op.commutes() {
                    operands.sort_unstable();
                }
                hash((op, operands))
            }
            Node::Param(_) => hash((operands, changed.params)),
            // The image may have been edited too.
            Node::Texel(_) => hash(("texel", operands, changed.texels)),
            Node::AtBirth(_) => operands[0],
        });
    }
    all
}

impl Stages {
    /// For each stored column, the one of `old` that holds the same, if there is one.
    ///
    /// What ticks change is known by its role. Where `old` did not move its particles in the same way, none of the motion
    /// is the same.
    pub fn columns_in(&self, old: &Self, changed: ChangedSettings) -> Vec<Option<usize>> {
        let known = old.identities(ChangedSettings::default());
        let find = |identity: &u64| known.iter().position(|other| other == identity);
        let mut columns: Vec<Option<usize>> = self.identities(changed).iter().map(find).collect();
        let keeps_motion = self.moves_as(old);
        for &column in self.mover.iter().flat_map(|mover| &mover.columns) {
            let instead = match self.roles[column - 1] {
                Role::Stride(axis) | Role::Arrival(axis) => old.column(Role::Motion(axis)),
                Role::DriftStride(axis) | Role::DriftArrival(axis) => old.column(Role::DriftMotion(axis)),
                _ => None,
            };
            columns[column] = columns[column].or(instead).filter(|_| keeps_motion);
        }
        columns
    }

    /// Whether both integrate a position, and split it into the same parts.
    pub fn moves_as(&self, other: &Self) -> bool {
        let parts = |stages: &Self| -> Vec<Role> {
            let is_position = |role: &Role| matches!(role, Role::Position(_) | Role::DriftPosition(_));
            stages.roles.iter().copied().filter(is_position).collect()
        };
        parts(self) == parts(other)
    }

    /// The stored column that holds a birth input just as it was given.
    pub fn column_of_input(&self, input: BirthInput) -> Option<usize> {
        let register = self.birth_feeds.iter().position(|&feed| feed == BirthFeed::Input(input))?;
        let is_input = |column: &usize| {
            let node = self.birth.graph()[self.birth.outputs()[*column]];
            matches!(node, Node::Input(_, Column::Register(index)) if index as usize == register)
        };
        (Self::carried_column(self.roles.len())..self.birth.outputs().len()).find(is_input)
    }

    fn identities(&self, changed: ChangedSettings) -> Vec<u64> {
        let frame_input = |input| hash((input, changed.gravity && matches!(input, FrameInput::Gravity(_))));
        let uniforms = hashes(&self.frame, frame_input, changed);
        let fed = |column, kept: &dyn Fn(u16) -> u64| {
            let (Column::Register(index) | Column::Stored(index)) = column;
            match self.birth_feeds[index as usize] {
                BirthFeed::Uniform(index) => uniforms[self.uniforms[index].index()],
                BirthFeed::Frame(input) => frame_input(input),
                BirthFeed::Input(BirthInput::Kept(slot)) => kept(slot),
                BirthFeed::Input(input) => hash(("birth", input, changed.seed && input == BirthInput::Seed)),
            }
        };
        // An edit can move a value that a recycled particle keeps to another slot, so it is known by what its first cycle computes.
        let first = hashes(self.birth.graph(), |column| fed(column, &|_| hash("kept")), changed);
        let kept = |slot: u16| first[self.birth.outputs()[Self::carried_column(slot.into())].index()];
        let computed = hashes(self.birth.graph(), |column| fed(column, &kept), changed);
        let ticked: Vec<usize> =
            self.mover.iter().chain(&self.judge).flat_map(|half| half.columns.clone()).collect();
        let identity = |(column, output): (usize, &crate::Value)| {
            let role = column.checked_sub(1).and_then(|slot| self.roles.get(slot));
            let count = |roles: &[Role]| roles.iter().filter(|&other| Some(other) == role).count();
            match role {
                Some(role) if ticked.contains(&column) => {
                    hash((role, count(&self.roles[..column]), count(&self.roles)))
                }
                _ => hash((column == 0, role, computed[output.index()])),
            }
        };
        self.birth.outputs().iter().enumerate().map(identity).collect()
    }
}
