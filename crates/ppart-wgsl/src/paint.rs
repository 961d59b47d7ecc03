//! Prints a look's `paint` as a function for a fragment shader.

use ppart_ir::{Node, Op, Paint, PaintInput, Type, Value};

use crate::maths;

/// A function `paint(uv, handed, footprint)` that gives a colour which is not premultiplied, with all that it calls but one.
///
/// That is `sample_image(image: u32, at: vec2<f32>, footprint: vec2<f32>) -> vec4<f32>`. `footprint` is how much of `uv` a pixel
/// covers, and `handed` has the particle's numbers a column at a time.
pub fn paint(paint: &Paint) -> String {
    let (graph, mut lines, mut exact) = (paint.graph(), String::new(), Vec::new());
    let mut is_printed = vec![false; graph.size()];
    for (index, roots) in paint.roots().enumerate() {
        let needed = graph.needed(roots, |_| false);
        for (value, node) in graph.iter().filter(|(value, _)| needed[value.index()]) {
            if !std::mem::replace(&mut is_printed[value.index()], true) {
                lines += &format!("    let {} = {};\n", name(&value), expression(node, &mut exact));
            }
        }
        let parts = roots.iter().map(name).collect::<Vec<_>>().join(", ");
        lines += &match paint.samples().get(index) {
            Some(sample) => format!(
                "    let s{index} = sample_image({}u, without_nan(vec4({parts}, 0u, 0u)).xy, footprint);\n",
                sample.image
            ),
            None => format!("    return without_nan(vec4({parts}));\n"),
        };
    }
    format!(
        "// Every value is a `u32` that holds the bits of its type.\n\
         fn paint(uv: vec2<f32>, handed: mat4x4<f32>, footprint: vec2<f32>) -> vec4<f32> {{\n{lines}}}\n\n{}\n{}",
        include_str!("wgsl/pixel.wgsl"),
        maths(exact)
    )
}

fn name(value: &Value) -> String {
    format!("v{}", value.index())
}

/// A pixel needs no exact bits, so it has the GPU's own arithmetic. The other operations are added to `exact`.
fn expression(node: &Node<PaintInput>, exact: &mut Vec<Op>) -> String {
    let number = |index: usize| format!("number({})", name(&node.operands()[index]));
    let computed = match *node {
        Node::Const(Type::F32, bits) => return format!("{bits:#x}u /* {:?} */", f32::from_bits(bits)),
        Node::Const(_, bits) => return format!("{bits:#x}u"),
        Node::Input(_, PaintInput::Uv(axis)) => format!("uv[{axis}]"),
        Node::Input(_, PaintInput::Handed(index)) => format!("handed[{}][{}]", index / 4, index % 4),
        Node::Input(_, PaintInput::Sampled(sample, part)) => format!("s{sample}[{part}]"),
        Node::Op(op, _) if !op.is_native_in_paint() => {
            exact.push(op);
            return format!(
                "op_{}({})",
                op.name(),
                node.operands().iter().map(name).collect::<Vec<_>>().join(", ")
            );
        }
        Node::Op(Op::Div, _) => format!("{} / {}", number(0), number(1)),
        Node::Op(Op::Pow, _) => format!("signed_pow({}, {})", number(0), number(1)),
        Node::Op(op, _) => {
            format!("{}({})", op.name(), (0..op.operands().len()).map(number).collect::<Vec<_>>().join(", "))
        }
        Node::Param(_) | Node::AtBirth(_) | Node::Texel(_) => unreachable!("a verified paint has none"),
    };
    format!("bits({computed})")
}
