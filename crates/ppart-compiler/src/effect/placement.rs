//! Where each emitter is: its own transform, inside those of its `parent`s.

use std::{array, collections::HashMap};

use ppart_asset::quaternion::{self, UPRIGHT};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Dialect, Entry, ExprKind, MAX_NESTING};

use super::{Reader, values::Field};
use crate::check;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub position: [Value; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Placement {
    /// The same place, seen from outside `parent`.
    fn within(self, b: &Builder, parent: Self) -> Self {
        let images: [[f32; 3]; 3] = array::from_fn(|axis| {
            quaternion::rotate(
                parent.rotation,
                array::from_fn(|part| if part == axis { parent.scale[axis] } else { 0.0 }),
            )
        });
        let along = |axis: usize| {
            let terms = images.iter().zip(self.position).filter(|(image, _)| image[axis] != 0.0);
            terms.fold(parent.position[axis], |sum, (image, part)| b.add(sum, b.scale(part, image[axis])))
        };
        Self {
            position: array::from_fn(along),
            rotation: quaternion::normalized(quaternion::compose(parent.rotation, self.rotation)),
            scale: array::from_fn(|axis| (parent.scale[axis] * self.scale[axis]).clamp(f32::MIN, f32::MAX)),
        }
    }
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn placements(&mut self, emitters: &[usize]) -> Vec<Placement> {
        let mut known = HashMap::new();
        let placements =
            emitters.iter().map(|&node| self.placement(node, &mut Vec::new(), &mut known)).collect();
        // A block with no emitter below it can still have mistakes, but in a Perro scene they are not ours.
        if self.request.dialect == Dialect::Effect {
            (0..self.nodes.count()).for_each(|node| _ = self.placement(node, &mut Vec::new(), &mut known));
        }
        placements
    }

    /// `below` has the nodes that wait for this one.
    fn placement(
        &mut self,
        node: usize,
        below: &mut Vec<usize>,
        known: &mut HashMap<usize, Placement>,
    ) -> Placement {
        if let Some(&placement) = known.get(&node) {
            return placement;
        }
        let mut placement = self.own_placement(node);
        below.push(node);
        if let Some(parent) = self.parent(node, below) {
            placement = placement.within(self.cx.b, self.placement(parent, below, known));
        }
        known.insert(node, placement);
        placement
    }

    fn parent(&mut self, node: usize, below: &[usize]) -> Option<usize> {
        let written = self.nodes[node].parent?;
        let Some(parent) = self.nodes.named(written) else {
            // Perro also has `$root` and the like, for a scene that is placed inside another.
            let is_outside = matches!(self.nodes.resolve(written).kind, ExprKind::Name(_));
            if !is_outside || self.request.dialect == Dialect::Effect {
                self.nodes.report_unknown(&mut self.cx, written);
            }
            return None;
        };
        if below.contains(&parent) {
            self.cx.out.report(
                Code::Cycle,
                written.span,
                "this block would be inside itself",
                "delete one `parent` of the circle",
            );
        } else if below.len() > MAX_NESTING {
            let message = format!("`parent`s go more than {MAX_NESTING} deep");
            if !self.cx.out.errors_in(self.scope.extent).any(|code| code == Code::TooDeep) {
                self.cx.out.report(
                    Code::TooDeep,
                    written.span,
                    message,
                    "attach it to a block nearer the top",
                );
            }
        } else {
            return Some(parent);
        }
        None
    }

    fn own_placement(&mut self, node: usize) -> Placement {
        let mut own = Placement { position: [self.cx.b.float(0.0); 3], rotation: UPRIGHT, scale: [1.0; 3] };
        self.cx.options.two_d = self.nodes[node].two_d;
        let mut given = HashMap::new();
        for entry in self.nodes[node].transform.clone() {
            let field = Field { key: entry.key.text, expr: &entry.value, example: "" };
            self.note_repeat(given.insert(entry.key.text.trim_end_matches("_deg"), field), entry);
            check::refuse_range(&mut self.cx, entry);
            self.read_transform(entry, &mut own);
        }
        own
    }

    fn read_transform(&mut self, entry: &'a Entry<'s>, own: &mut Placement) -> Option<()> {
        let field = |example| Field { key: entry.key.text, expr: self.nodes.resolve(&entry.value), example };
        let (position, scale, rotation) = (field("(0, 2, 0)"), field("(2, 2, 2)"), field("(0, 0, 0)"));
        if matches!(position.expr.kind, ExprKind::Broken(_))
            && self.request.dialect == Dialect::PerroScene
            && self.cx.out.errors_in((entry.key.span.start..entry.value.span.end + 1).into()).next().is_none()
        {
            // The parser is silent about a Perro scene's other blocks, since it cannot know that this one matters.
            return self.refuse(position, Code::BadValue, "cannot be read, and an emitter is placed by it");
        }
        match entry.key.text {
            "position" => {
                let parts = self.following_params(position)?;
                own.position = self.vector_of(position, &parts, self.cx.b.float(0.0))?;
            }
            "scale" => own.scale = self.each_axis(scale, 1.0)?.into(),
            key => {
                own.rotation =
                    self.rotation(rotation, if key == "rotation" { 1.0 } else { 1_f32.to_radians() })?
            }
        }
        Some(())
    }

    /// One angle in 2D. In 3D, a quaternion, or angles about the fixed X, Y and Z axes in that order.
    fn rotation(&mut self, field: Field<'a, 's>, unit: f32) -> Option<[f32; 4]> {
        let turn = |earlier, (axis, &angle): (usize, &f32)| {
            quaternion::compose(quaternion::about(axis, angle * unit), earlier)
        };
        let rotation = match (&self.constants(field)?[..], self.cx.options.two_d) {
            (&[angle], true) => quaternion::about(2, angle * unit),
            (_, true) => {
                return self.refuse(Field { example: "0.5", ..field }, Code::WrongType, "is one angle in 2D");
            }
            (angles @ [_, _, _], false) => angles.iter().enumerate().fold(UPRIGHT, turn),
            (&[x, y, z, w], false) if unit == 1.0 => [x, y, z, w],
            _ => return self.refuse(field, Code::WrongType, "takes angles about X, Y and Z in 3D"),
        };
        let rotation = quaternion::normalized(rotation);
        if rotation.iter().all(|part| part.is_finite()) {
            return Some(rotation);
        }
        self.refuse(
            Field { example: "(0, 0, 0, 1)", ..field },
            Code::BadValue,
            "is a quaternion of no length",
        )
    }
}
