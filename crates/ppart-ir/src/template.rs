//! One program for every kind of emitter, and how it becomes the program for one.

use std::{iter, sync::Arc};

use crate::{
    BirthInput, Carried, Features, Graph, Input, Node, Op, Optional, Output, Program, Roots, Type, Value,
    VerifyError, When, rate::Depends, verify,
};

/// The [`Roots`] of a [`Template`], each with the emitters that have it.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateRoots {
    /// See [`Roots::outputs`].
    pub outputs: [Value; Output::ALL.len()],
    /// See [`Roots::carried`]. The graph reads them by their places in this whole list.
    pub carried: Vec<Optional<Carried>>,
    /// See [`Roots::probes`].
    pub probes: Vec<Optional<Value>>,
    /// See [`Roots::sides`].
    pub sides: Vec<Optional<Value>>,
}

impl TemplateRoots {
    /// Every root and every condition, to follow a graph that is being rebuilt.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        fn condition(when: &mut When) -> Option<&mut Value> {
            if let When::If(condition) = when { Some(condition) } else { None }
        }
        let carried = self.carried.iter_mut();
        let carried = carried.flat_map(|Optional { value, when }| value.all_mut().chain(condition(when)));
        let rest = self.probes.iter_mut().chain(&mut self.sides);
        let rest = rest.flat_map(|Optional { value, when }| iter::once(value).chain(condition(when)));
        self.outputs.iter_mut().chain(carried).chain(rest)
    }

    /// The same values, in the same order.
    pub fn all(&self) -> Vec<Value> {
        self.clone().all_mut().map(|root| *root).collect()
    }
}

impl From<Roots> for TemplateRoots {
    fn from(Roots { outputs, carried, probes, sides }: Roots) -> Self {
        Self {
            outputs,
            carried: carried.into_iter().map(Optional::always).collect(),
            probes: probes.into_iter().map(Optional::always).collect(),
            sides: sides.into_iter().map(Optional::always).collect(),
        }
    }
}

/// A whole particle whose graph may read the emitter's [`Features`]. No backend runs it until it is specialised.
#[derive(Clone, Debug)]
pub struct Template {
    graph: Arc<Graph<Input>>,
    roots: TemplateRoots,
}

impl Template {
    /// Verifies the order and the types of a graph. The other rules of a [`Program`] are verified on specialising.
    pub fn new(graph: impl Into<Arc<Graph<Input>>>, roots: TemplateRoots) -> Result<Self, VerifyError> {
        let graph = graph.into();
        verify::structure(&graph, &roots.all())?;
        Ok(Self { graph, roots })
    }

    /// Its nodes.
    pub fn graph(&self) -> &Graph<Input> {
        &self.graph
    }

    /// The values that the simulation may ask for.
    pub fn roots(&self) -> &TemplateRoots {
        &self.roots
    }

    /// The same without the nodes that no root needs.
    #[must_use]
    pub fn pruned(&self) -> Self {
        let needed = self.graph.needed(&self.roots.all(), |_| false);
        let mut graph = Graph::default();
        let mut moved: Vec<Value> = self.graph.iter().map(|(value, _)| value).collect();
        for (value, node) in self.graph.iter().filter(|(value, _)| needed[value.index()]) {
            moved[value.index()] = graph.push(node.map(|operand| moved[operand.index()], |input| input));
        }
        let mut roots = self.roots.clone();
        roots.all_mut().for_each(|root| *root = moved[root.index()]);
        Self { graph: graph.into(), roots }
    }

    /// The program for an emitter with `features`, with no trace of those that are off. It keeps the values in `also`,
    /// and changes them to their values in the program.
    ///
    /// It removes each `select` on features, each `at_birth` of a value that turns out not to change, and the roots that
    /// this emitter does not have. The rest is left for the optimiser, since range analysis reads the graph first.
    pub fn specialize(&self, features: Features, also: &mut [Value]) -> Result<Program, VerifyError> {
        let folded = Folded::new(&self.graph, features);
        let mut roots = Roots {
            outputs: self.roots.outputs,
            carried: folded.present(&self.roots.carried)?,
            probes: folded.present(&self.roots.probes)?,
            sides: folded.present(&self.roots.sides)?,
        };
        let mut free_slots = 0..=u16::MAX;
        let mut slots = Vec::new();
        for carried in &self.roots.carried {
            slots.push(if folded.holds(carried.when)? { free_slots.next() } else { None });
        }
        let graph = folded.copy(roots.all_mut().chain(also), &slots)?;
        Program::new(graph, roots)
    }
}

/// A program is a template that reads no features.
impl From<Program> for Template {
    fn from(Program { graph, roots }: Program) -> Self {
        Self { graph: graph.into(), roots: roots.into() }
    }
}

/// What each value of a template's graph comes to for one emitter.
struct Folded<'g> {
    graph: &'g Graph<Input>,
    /// The value that stands for each: itself, or an earlier one.
    replacements: Vec<Value>,
    /// Whether each holds, if it is a condition on features alone.
    truths: Vec<Option<bool>>,
}

impl<'g> Folded<'g> {
    fn new(graph: &'g Graph<Input>, features: Features) -> Self {
        let mut replacements: Vec<Value> = Vec::with_capacity(graph.size());
        let mut truths: Vec<Option<bool>> = Vec::with_capacity(graph.size());
        let mut depends: Vec<Depends> = Vec::with_capacity(graph.size());
        for (value, node) in graph.iter() {
            let truth = |condition: Value| truths[condition.index()];
            let operand = match *node {
                Node::Op(Op::Select, [condition, yes, no, _]) => {
                    truth(condition).map(|holds| if holds { yes } else { no })
                }
                Node::AtBirth(operand) if depends[operand.index()].is_fixed() => Some(operand),
                _ => None,
            };
            truths.push(match *node {
                Node::Input(_, Input::Feature(feature)) => Some(features.has(feature)),
                Node::Op(Op::Not, [a, ..]) => truth(a).map(|a| !a),
                Node::Op(Op::Both, [a, b, ..]) => truth(a).zip(truth(b)).map(|(a, b)| a && b),
                Node::Op(Op::Either, [a, b, ..]) => truth(a).zip(truth(b)).map(|(a, b)| a || b),
                _ => None,
            });
            replacements.push(operand.map_or(value, |operand| replacements[operand.index()]));
            depends.push(
                operand.map_or_else(|| Depends::of(node, &depends), |operand| depends[operand.index()]),
            );
        }
        Self { graph, replacements, truths }
    }

    fn holds(&self, when: When) -> Result<bool, VerifyError> {
        match when {
            When::Always => Ok(true),
            When::If(condition) => {
                self.truths[condition.index()].ok_or(VerifyError::NotOfFeatures(condition))
            }
        }
    }

    /// Those that this emitter has.
    fn present<T: Copy>(&self, all: &[Optional<T>]) -> Result<Vec<T>, VerifyError> {
        let mut present = Vec::new();
        for optional in all {
            present.extend(self.holds(optional.when)?.then_some(optional.value));
        }
        Ok(present)
    }

    /// The node that computes `value`, given the new slot of each carried value.
    fn node(&self, value: Value, slots: &[Option<u16>]) -> Result<Node<Input>, VerifyError> {
        if let Some(holds) = self.truths[value.index()] {
            return Ok(Node::Const(Type::Bool, if holds { u32::MAX } else { 0 }));
        }
        let slot =
            |old: u16| slots.get(usize::from(old)).copied().flatten().ok_or(VerifyError::Undefined(value));
        Ok(match self.graph[value] {
            Node::Input(ty, Input::Carried(old)) => Node::Input(ty, Input::Carried(slot(old)?)),
            Node::Input(ty, Input::Birth(BirthInput::Kept(old))) => {
                Node::Input(ty, Input::Birth(BirthInput::Kept(slot(old)?)))
            }
            node => node.map(|operand| self.replacements[operand.index()], |input| input),
        })
    }

    /// The graph of what `roots` need. The roots are changed to their values in it.
    fn copy<'r>(
        &self,
        roots: impl Iterator<Item = &'r mut Value>,
        slots: &[Option<u16>],
    ) -> Result<Graph<Input>, VerifyError> {
        let mut graph = Graph::default();
        let mut moved: Vec<Option<Value>> = vec![None; self.graph.size()];
        // An explicit stack, because a long sum is as deep as it is long.
        let mut waiting = Vec::new();
        for root in roots {
            waiting.push(self.replacements[root.index()]);
            while let Some(&value) = waiting.last() {
                let node = self.node(value, slots)?;
                if let Some(&missing) =
                    node.operands().iter().find(|operand| moved[operand.index()].is_none())
                {
                    waiting.push(missing);
                    continue;
                }
                // The last value to be placed is the root's own.
                *root = moved[value.index()].unwrap_or_else(|| {
                    graph.push(node.map(|operand| moved[operand.index()].unwrap_or(operand), |input| input))
                });
                moved[value.index()] = Some(*root);
                waiting.pop();
            }
        }
        Ok(graph)
    }
}
