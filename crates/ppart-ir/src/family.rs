//! Several programs that share one graph. A compiled file stores a profile so, once for each mix of an emitter's features.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Graph, Input, Node, Program, Roots, Value, VerifyError, verify};

/// Programs that have most of their nodes in common. One that has been read from a file is not yet verified.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Family {
    graph: Graph<Input>,
    members: Vec<Roots>,
}

/// Copies what `roots` need with `add`, in the same order, and returns where the roots went.
fn copy(graph: &Graph<Input>, roots: &Roots, mut add: impl FnMut(Node<Input>) -> Value) -> Roots {
    let (all, mut moved) = (roots.all(), HashMap::new());
    let needed = graph.needed(&all, |_| false);
    for (value, node) in graph.iter().filter(|(value, _)| needed[value.index()]) {
        // Places past an operation's arity mean nothing, whatever a file has in them.
        let node = if let Node::Op(op, _) = *node { Node::op(op, node.operands()) } else { *node };
        moved.insert(value, add(node.map(|operand| moved[&operand], |input| input)));
    }
    roots.moved_to(&all.iter().map(|root| moved[root]).collect::<Vec<_>>())
}

impl Family {
    /// Puts programs together, in order.
    pub fn of<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Self {
        let (mut graph, mut seen) = (Graph::default(), HashMap::new());
        let mut share = |node| *seen.entry(node).or_insert_with(|| graph.push(node));
        let members =
            programs.into_iter().map(|program| copy(&program.graph, &program.roots, &mut share)).collect();
        Self { graph, members }
    }

    /// How many nodes and roots it has.
    pub fn size(&self) -> usize {
        self.graph.size() + self.members.iter().map(|roots| roots.all().len()).sum::<usize>()
    }

    /// Each program, verified.
    pub fn programs(&self) -> impl ExactSizeIterator<Item = Result<Program, VerifyError>> {
        self.members.iter().map(|roots| {
            verify::structure(&self.graph, &roots.all())?;
            let mut graph = Graph::default();
            let roots = copy(&self.graph, roots, |node| graph.push(node));
            Program::new(graph, roots)
        })
    }
}
