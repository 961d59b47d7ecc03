//! Builds a program's graph.

use std::{cell::RefCell, collections::HashMap};

use crate::{Graph, Input, Node, Op, Range, Rate, Type, Value, derivative::RateHint, rate::Depends};

/// A graph under construction. It records nodes exactly as given, and can tell each one's rate, its range and,
/// for a constant, its value.
///
/// Methods take `&self`, so that calls can nest as formulas do.
#[derive(Default)]
pub struct Builder(RefCell<State>);

#[derive(Default)]
struct State {
    graph: Graph<Input>,
    depends: Vec<Depends>,
    constants: Vec<Option<u32>>,
    ranges: Vec<Range>,
    definitions: HashMap<Value, Value>,
    /// What is known of how fast some values change.
    hints: HashMap<Value, RateHint>,
}

/// A [placeholder](Builder::placeholder) whose definition needs its own value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle(pub Value);

macro_rules! binary {
    ($($name:ident $op:ident),+) => {$(
        #[doc = concat!("Shorthand for [`Op::", stringify!($op), "`].")]
        pub fn $name(&self, a: Value, b: Value) -> Value {
            self.op(Op::$op, &[a, b])
        }
    )+};
}

impl Builder {
    fn push(&self, node: Node<Input>) -> Value {
        let state = &mut *self.0.borrow_mut();
        let known = |value: Value| state.constants[value.index()];
        let constant = match node {
            Node::Const(_, bits) => Some(bits),
            Node::Op(op, operands) => fold(op, operands.map(known)),
            Node::AtBirth(operand) => known(operand),
            Node::Input(..) | Node::Param(_) | Node::Texel(_) => None,
        };
        state.ranges.push(match (constant, node) {
            (Some(bits), Node::Const(ty, _)) => Range::of_constant(ty, bits),
            (Some(bits), Node::Op(op, _)) => Range::of_constant(op.result(), bits),
            (_, Node::Op(op, operands)) => {
                Range::of(op, operands.map(|operand| state.ranges[operand.index()]))
            }
            (_, Node::AtBirth(operand)) => state.ranges[operand.index()],
            _ => Range::ANY,
        });
        state.constants.push(constant);
        state.depends.push(Depends::of(&node, &state.depends));
        state.graph.push(node)
    }

    /// An `f32` constant.
    pub fn float(&self, value: f32) -> Value {
        self.push(Node::Const(Type::F32, value.to_bits()))
    }

    /// A `u32` constant.
    pub fn int(&self, value: u32) -> Value {
        self.push(Node::Const(Type::U32, value))
    }

    /// A truth that is known.
    pub fn bool(&self, value: bool) -> Value {
        self.push(Node::Const(Type::Bool, if value { u32::MAX } else { 0 }))
    }

    /// An `f32` that can be used now and [defined](Self::define) later, as a value of this rate and range.
    pub fn placeholder(&self, rate: Rate, range: Range) -> Value {
        let state = &mut *self.0.borrow_mut();
        state.constants.push(None);
        state.ranges.push(range);
        state.depends.push(Depends::at(rate));
        state.graph.push(Node::Const(Type::F32, f32::NAN.to_bits()))
    }

    /// Says what a placeholder stands for.
    pub fn define(&self, placeholder: Value, value: Value) {
        self.0.borrow_mut().definitions.insert(placeholder, value);
    }

    /// Takes it on trust that `value` stays in `range`. That informs [`range`](Self::range), and changes no result.
    pub fn assume(&self, value: Value, range: Range) {
        self.0.borrow_mut().ranges[value.index()] = range;
    }

    /// The same value, with the fact that it lies between two constants. Unlike an assumption, that stays in the graph.
    pub fn within(&self, value: Value, low: f32, high: f32) -> Value {
        self.op(Op::Within, &[value, self.float(low), self.float(high)])
    }

    /// A value from the emitter.
    pub fn input(&self, input: Input) -> Value {
        self.push(Node::Input(input.ty(), input))
    }

    /// An operation.
    pub fn op(&self, op: Op, operands: &[Value]) -> Value {
        self.push(Node::op(op, operands))
    }

    /// The emitter's param at `index`.
    pub fn param(&self, index: Value) -> Value {
        self.push(Node::Param(index))
    }

    /// The profile's texel at `index`.
    pub fn texel(&self, index: Value) -> Value {
        self.push(Node::Texel(index))
    }

    /// `value` as it was when the particle was born.
    pub fn at_birth(&self, value: Value) -> Value {
        self.push(Node::AtBirth(value))
    }

    binary!(add Add, sub Sub, mul Mul, div Div, min Min, max Max, less Less);

    /// `a` if `condition` holds, and otherwise `b`.
    pub fn select(&self, condition: Value, a: Value, b: Value) -> Value {
        self.op(Op::Select, &[condition, a, b])
    }

    /// An operation on one value.
    pub fn unary(&self, op: Op, value: Value) -> Value {
        self.op(op, &[value])
    }

    /// `value + amount`.
    pub fn shift(&self, value: Value, amount: f32) -> Value {
        self.add(value, self.float(amount))
    }

    /// `value` held between two constants. NaN gives the lower.
    pub fn clamp(&self, value: Value, low: f32, high: f32) -> Value {
        self.min(self.max(value, self.float(low)), self.float(high))
    }

    /// `value * factor`.
    pub fn scale(&self, value: Value, factor: f32) -> Value {
        self.mul(value, self.float(factor))
    }

    /// `from + (to - from) * weight`.
    pub fn mix(&self, from: Value, to: Value, weight: Value) -> Value {
        self.add(from, self.mul(self.sub(to, from), weight))
    }

    /// The sine and the cosine of `angle`.
    pub fn sin_cos(&self, angle: Value) -> (Value, Value) {
        (self.op(Op::Sin, &[angle]), self.op(Op::Cos, &[angle]))
    }

    /// How often `value` changes.
    pub fn rate(&self, value: Value) -> Rate {
        self.0.borrow().depends[value.index()].rate()
    }

    /// The number that an `f32` value always has, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<f32> {
        self.0.borrow().constants[value.index()].map(f32::from_bits)
    }

    /// Whether `value` is a constant that is not known until the emitter's features are.
    pub(crate) fn follows_features_alone(&self, value: Value) -> bool {
        self.rate(value) == Rate::Constant && self.constant(value).is_none()
    }

    /// Whether `value` changes with the particle's age, so that it cannot be frozen at birth.
    pub fn follows_age(&self, value: Value) -> bool {
        self.0.borrow().depends[value.index()].age
    }

    /// The numbers that an `f32` value can take.
    pub fn range(&self, value: Value) -> Range {
        self.0.borrow().ranges[value.index()]
    }

    /// The same, if some placeholders stay in narrower ranges than they were made with. A finite range is left as it is.
    pub fn range_given(&self, value: Value, narrower: &[(Value, Range)]) -> Range {
        let State { graph, ranges, .. } = &*self.0.borrow();
        let mut ranges = ranges.clone();
        narrower.iter().for_each(|&(placeholder, range)| ranges[placeholder.index()] = range);
        for (value, node) in graph.iter() {
            ranges[value.index()] = match *node {
                _ if ranges[value.index()].is_finite() => continue,
                Node::Op(op, operands) => Range::of(op, operands.map(|operand| ranges[operand.index()])),
                Node::AtBirth(operand) => ranges[operand.index()],
                _ => continue,
            };
        }
        ranges[value.index()]
    }

    /// Copies a graph that has no placeholders, and returns what its `outputs` are here. `param` gives the value at an index,
    /// and `input` that of any input.
    pub fn copy(
        &self,
        graph: &Graph<Input>,
        outputs: &[Value],
        param: impl Fn(Value) -> Value,
        input: Value,
    ) -> Vec<Value> {
        let mut moved: Vec<Value> = Vec::with_capacity(graph.size());
        for (_, node) in graph.iter() {
            moved.push(match node.map(|operand| moved[operand.index()], |input| input) {
                Node::Param(index) => param(index),
                Node::Input(..) => input,
                node => self.push(node),
            });
        }
        outputs.iter().map(|output| moved[output.index()]).collect()
    }

    /// How many nodes have been built.
    pub fn size(&self) -> usize {
        self.0.borrow().graph.size()
    }

    pub(crate) fn set_hint(&self, value: Value, hint: RateHint) {
        self.0.borrow_mut().hints.insert(value, hint);
    }

    pub(crate) fn hint(&self, value: Value) -> Option<RateHint> {
        self.0.borrow().hints.get(&value).copied()
    }

    /// Whether any of some values may stop changing with age, as a clamp does. It does not look into placeholders.
    pub fn can_level_off(&self, values: &[Value]) -> bool {
        let State { graph, depends, .. } = &*self.0.borrow();
        let needed = graph.needed(values, |_| false);
        graph.iter().any(|(value, node)| {
            let can_level = matches!(node, Node::Op(Op::Min | Op::Max | Op::Select, _));
            can_level && needed[value.index()] && depends[value.index()].age
        })
    }

    /// The two operands of a value that is the result of `op`. It looks into a placeholder that has been defined.
    pub fn operands_of(&self, op: Op, value: Value) -> Option<[Value; 2]> {
        match self.node(self.definition(value).unwrap_or(value)) {
            Node::Op(own, operands) if own == op => Some([operands[0], operands[1]]),
            _ => None,
        }
    }

    pub(crate) fn node(&self, value: Value) -> Node<Input> {
        self.0.borrow().graph[value]
    }

    pub(crate) fn type_of(&self, value: Value) -> Type {
        self.0.borrow().graph.type_of(value)
    }

    pub(crate) fn definition(&self, value: Value) -> Option<Value> {
        self.0.borrow().definitions.get(&value).copied()
    }

    /// What `roots` need, each after its operands or its definition.
    pub(crate) fn order(&self, roots: &[Value]) -> Result<Vec<Value>, Cycle> {
        let State { graph, definitions, .. } = &*self.0.borrow();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; graph.size()]);
        let mut being_defined = Vec::new();
        // An explicit stack, because a long sum is as deep as it is long.
        let mut waiting: Vec<Value> = roots.iter().rev().copied().collect();
        while let Some(&value) = waiting.last() {
            let definition = definitions.get(&value);
            let needs = definition.map_or(graph[value].operands(), std::slice::from_ref);
            if let Some(&missing) = needs.iter().find(|needed| !is_placed[needed.index()]) {
                if definition.is_some() {
                    if being_defined.contains(&value) {
                        return Err(Cycle(value));
                    }
                    being_defined.push(value);
                }
                waiting.push(missing);
                continue;
            }
            if !std::mem::replace(&mut is_placed[value.index()], true) {
                order.push(value);
            }
            waiting.pop();
        }
        Ok(order)
    }

    /// The graph of what `roots` need, with each placeholder replaced by its definition.
    /// The roots are changed to their values in it.
    pub fn finish(&self, roots: &mut [Value]) -> Result<Graph<Input>, Cycle> {
        let State { graph, definitions, .. } = &*self.0.borrow();
        let mut finished = Graph::default();
        let mut moved: Vec<Value> = graph.iter().map(|(value, _)| value).collect();
        for value in self.order(roots)? {
            moved[value.index()] = match definitions.get(&value) {
                Some(definition) => moved[definition.index()],
                None => finished.push(graph[value].map(|operand| moved[operand.index()], |input| input)),
            };
        }
        roots.iter_mut().for_each(|root| *root = moved[root.index()]);
        Ok(finished)
    }
}

/// The result of `op`, if every operand is known.
pub(crate) fn fold(op: Op, [a, b, c, d]: [Option<u32>; crate::MAX_OPERANDS]) -> Option<u32> {
    Some(op.evaluate([a?, b?, c?, d?]))
}
