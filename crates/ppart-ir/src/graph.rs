//! The SSA graph that programs and stages are made of.

use std::{fmt, hash::Hash, ops::Index, slice};

use crate::{MAX_OPERANDS, Op};

/// How a value's 32 bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An IEEE 754 single.
    F32,
    /// An unsigned integer whose arithmetic wraps.
    U32,
    /// All ones for true, and zero for false.
    Bool,
}

/// The result of one node of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    /// The value of the node at `index`. The verifier checks that there is one.
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    /// The node's position in its graph.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a graph reads from outside: a program's named inputs, or a stage's columns.
pub trait Source: Copy + Eq + Hash + fmt::Display {}

impl<S: Copy + Eq + Hash + fmt::Display> Source for S {}

/// One step of a computation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node<S> {
    /// Fixed bits.
    Const(Type, u32),
    /// A value from outside.
    Input(Type, S),
    /// An operation. Places past its arity repeat the first operand.
    Op(Op, [Value; MAX_OPERANDS]),
    /// The emitter's param at this index; see [`param`](crate::param).
    Param(Value),
    /// An `f32` as it was when the particle was born. It must not depend on age.
    AtBirth(Value),
    /// The `u32` at this index among the profile's [texels](crate::Stage::texels). The index is read as a param's is.
    Texel(Value),
}

impl<S> Node<S> {
    /// An operation on `operands`, which must not be empty.
    pub fn op(op: Op, operands: &[Value]) -> Self {
        let mut padded = [operands[0]; MAX_OPERANDS];
        padded[..operands.len()].copy_from_slice(operands);
        Self::Op(op, padded)
    }

    /// The values that this node reads.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Const(..) | Self::Input(..) => &[],
            Self::Op(op, operands) => &operands[..op.operands().len()],
            Self::Param(operand) | Self::AtBirth(operand) | Self::Texel(operand) => slice::from_ref(operand),
        }
    }

    /// The same node in another graph, given where its operands went and what stands for its input.
    pub fn map<T>(self, moved: impl Fn(Value) -> Value, source: impl FnOnce(S) -> T) -> Node<T> {
        match self {
            Self::Const(ty, bits) => Node::Const(ty, bits),
            Self::Input(ty, input) => Node::Input(ty, source(input)),
            Self::Op(op, operands) => Node::Op(op, operands.map(moved)),
            Self::Param(index) => Node::Param(moved(index)),
            Self::AtBirth(operand) => Node::AtBirth(moved(operand)),
            Self::Texel(index) => Node::Texel(moved(index)),
        }
    }
}

/// Nodes in the order they are computed.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph<S> {
    nodes: Vec<Node<S>>,
}

impl<S> Default for Graph<S> {
    fn default() -> Self {
        Self { nodes: Vec::new() }
    }
}

impl<S: Source> Graph<S> {
    /// Appends a node.
    pub fn push(&mut self, node: Node<S>) -> Value {
        self.nodes.push(node);
        Value(self.nodes.len() as u32 - 1)
    }

    /// Every node with its value, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Value, &Node<S>)> + ExactSizeIterator {
        self.nodes.iter().enumerate().map(|(index, node)| (Value(index as u32), node))
    }

    /// How many nodes there are.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The type of a value.
    pub fn type_of(&self, value: Value) -> Type {
        match self[value] {
            Node::Const(ty, _) | Node::Input(ty, _) => ty,
            Node::Op(op, _) => op.result(),
            Node::Param(_) | Node::AtBirth(_) => Type::F32,
            Node::Texel(_) => Type::U32,
        }
    }

    /// Marks what `roots` need, by index. The walk marks a value for which `stop` holds, but not its operands.
    pub fn needed(&self, roots: &[Value], stop: impl Fn(Value) -> bool) -> Vec<bool> {
        let mut needed = vec![false; self.size()];
        roots.iter().for_each(|root| needed[root.index()] = true);
        for (value, node) in self.iter().rev() {
            if needed[value.index()] && !stop(value) {
                node.operands().iter().for_each(|operand| needed[operand.index()] = true);
            }
        }
        needed
    }
}

impl<S> Index<Value> for Graph<S> {
    type Output = Node<S>;

    fn index(&self, value: Value) -> &Node<S> {
        &self.nodes[value.index()]
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::F32 => "f32",
            Self::U32 => "u32",
            Self::Bool => "bool",
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl<S: Source> fmt::Display for Node<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Const(Type::F32, bits) => write!(f, "{:?}", f32::from_bits(bits))?,
            Self::Const(_, bits) => write!(f, "{bits:#x}")?,
            Self::Input(_, source) => write!(f, "read {source}")?,
            Self::Op(op, _) => f.write_str(op.name())?,
            Self::Param(_) => f.write_str("param")?,
            Self::AtBirth(_) => f.write_str("at_birth")?,
            Self::Texel(_) => f.write_str("texel")?,
        }
        self.operands().iter().try_for_each(|operand| write!(f, " {operand}"))
    }
}
