//! Where an emitter's particles are born and what they bounce off, as shapes to outline.

use std::path::Path;

use ppart::{
    Dimension,
    files::{Disk, Files},
    glam::Vec3,
};
use ppart_compiler::{FileText, Options, inline_profile, inspect};
use ppart_ide::emitter_in;
use ppart_syntax::{
    BinaryOp, Diagnostics, Dialect, Entry, Expr, ExprKind, Name, Role, Source, Tree, parse, parse_scene,
    resolve_path,
};

use super::{DocumentId, Project};
use crate::outline::{EmitterOutline, ProfileOutline};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Ball {
        centre: Vec3,
        radius: f32,
    },
    /// It lies in the flat plane.
    Circle {
        centre: Vec3,
        radius: f32,
    },
    Box {
        min: Vec3,
        max: Vec3,
    },
    Line {
        from: Vec3,
        to: Vec3,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    pub shape: Shape,
    pub is_collider: bool,
    /// Otherwise it is in the emitter's frame.
    pub is_in_world: bool,
}

/// Those of one emitter, or of a file that is a profile. Params have their defaults.
pub fn guides(project: &Project, emitter: Option<&EmitterOutline>, dimension: Dimension) -> Vec<Guide> {
    let mut guides = Vec::new();
    let mut read = |id: DocumentId, block: Option<&str>| {
        let (path, source) =
            (project.document(id).path(), Source::decode(project.document(id).text().as_bytes()));
        let (reader, unheard) = (Reader { source: &source, path, dimension }, &mut Diagnostics::default());
        let Some((name, dialect)) = block.zip(Dialect::of_file(path)) else {
            return guides.extend(reader.guides(&parse(&source, unheard).entries, false));
        };
        let root = parse_scene(&source, dialect, unheard);
        let Some(block) = root.blocks.iter().find(|block| block.name.text == name).and_then(emitter_in)
        else {
            return;
        };
        guides.extend(reader.guides(&[&root.entries[..], &block.entries].concat(), true));
        if let Some(ExprKind::Table(lines)) = value_of(&block.entries, "profile").map(|value| &value.kind) {
            guides.extend(
                reader.guides(&[root.entries.clone(), inline_profile(&source, lines)].concat(), false),
            );
        }
    };
    read(DocumentId::MAIN, emitter.map(|emitter| &*emitter.name));
    if let Some(ProfileOutline::File(written)) = emitter.and_then(|emitter| emitter.profile.as_ref()) {
        project.linked(written).into_iter().for_each(|id| read(id, None));
    }
    guides
}

fn value_of<'a, 's>(entries: &'a [Entry<'s>], key: &str) -> Option<&'a Expr<'s>> {
    entries
        .iter()
        .rfind(|entry| entry.role == Role::Key && entry.key.text.eq_ignore_ascii_case(key))
        .map(|entry| &entry.value)
}

/// The least and the greatest of each part of an expression, if those are known.
type Ends<'a> = &'a dyn Fn(&Expr<'_>) -> Option<[Vec3; 2]>;

struct Reader<'a> {
    source: &'a Source<'a>,
    path: &'a Path,
    dimension: Dimension,
}

impl Reader<'_> {
    fn guides(&self, entries: &[Entry<'_>], is_in_world: bool) -> Vec<Guide> {
        let (origin, colliders) =
            (value_of(entries, "origin"), value_of(entries, "collide").map_or(&[][..], Expr::items));
        // The compiler works out each argument, as a `let` that nothing can name.
        let arguments =
            colliders.iter().flat_map(|collider| call(collider).map_or(&[][..], |(_, arguments)| arguments));
        let asked = origin.into_iter().chain(arguments).map(|value| Entry {
            role: Role::Let,
            range: None,
            key: Name { text: "", span: Default::default() },
            parameters: None,
            value: value.clone(),
            as_written: true,
        });
        let fixed = |entry: &Entry<'_>| if entry.role == Role::Param { Role::Let } else { entry.role };
        let declared = entries.iter().filter(|entry| entry.role != Role::Key).map(|entry| Entry {
            role: fixed(entry),
            range: None,
            ..entry.clone()
        });
        let import = |written: &str, from: &Path| {
            let path = resolve_path(written, from, || Disk.res_folder(from))?;
            Some(FileText { bytes: Disk.read(&path).ok()?, path })
        };
        let tree = Tree { entries: declared.chain(asked).collect(), comments: Vec::new() };
        let insights = inspect(self.source, &tree, Options::new(self.dimension, false), (self.path, &import));
        let ends = |expr: &Expr<'_>| {
            let parts = &insights.iter().rfind(|insight| insight.span == expr.span)?.parts;
            let part = |axis: usize| {
                parts
                    .get(axis)
                    .or(parts.first().filter(|_| parts.len() == 1))
                    .map_or([0.0; 2], |range| [range.low, range.high])
            };
            Some([0, 1].map(|end| Vec3::from_array([0, 1, 2].map(|axis| part(axis)[end]))))
                .filter(|ends| ends.iter().all(|end| end.abs().max_element() < 1e9))
        };
        let born =
            origin.into_iter().flat_map(|origin| birthplaces(origin, &ends)).map(|shape| (shape, false));
        let is_number = |expr: &Expr<'_>| {
            insights.iter().any(|insight| insight.span == expr.span && insight.parts.len() == 1)
        };
        let solid =
            colliders.iter().filter_map(|expr| collider(expr, &ends, is_number)).map(|shape| (shape, true));
        born.chain(solid).map(|(shape, is_collider)| Guide { shape, is_collider, is_in_world }).collect()
    }
}

fn call<'a, 's>(expr: &'a Expr<'s>) -> Option<(&'s str, &'a [Expr<'s>])> {
    if let ExprKind::Call(name, arguments) = &expr.kind { Some((name.text, arguments)) } else { None }
}

fn constant(expr: &Expr<'_>, ends: Ends<'_>) -> Option<Vec3> {
    let [low, high] = ends(expr)?;
    low.abs_diff_eq(high, 1e-3 * high.length().max(1.0)).then(|| low.midpoint(high))
}

/// The shape that an `origin` calls, beside any constant. For any other formula it is the box that holds all its values.
fn birthplaces(origin: &Expr<'_>, ends: Ends<'_>) -> Vec<Shape> {
    let terms: Vec<&Expr<'_>> = match &origin.kind {
        ExprKind::Chain(first, links) if links.iter().all(|link| link.op == BinaryOp::Add) => {
            [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).collect()
        }
        _ => vec![origin],
    };
    let centre: Vec3 = terms.iter().filter_map(|term| constant(term, ends)).sum();
    let named = || {
        let [varying] = terms.iter().filter(|term| constant(term, ends).is_none()).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (name, arguments) = call(varying)?;
        Some(
            match (
                name,
                &arguments.iter().map(|argument| constant(argument, ends)).collect::<Option<Vec<_>>>()?[..],
            ) {
                ("sphere" | "shell", [radius]) => vec![Shape::Ball { centre, radius: radius.x }],
                ("disk", [radius]) => vec![Shape::Circle { centre, radius: radius.x }],
                ("ring", [radius, hole]) => {
                    [radius.x, radius.x * hole.x].map(|radius| Shape::Circle { centre, radius }).into()
                }
                ("line", &[from, to]) => vec![Shape::Line { from: centre + from, to: centre + to }],
                _ => return None,
            },
        )
    };
    named().unwrap_or_else(|| ends(origin).map(|[min, max]| Shape::Box { min, max }).into_iter().collect())
}

fn collider(expr: &Expr<'_>, ends: Ends<'_>, is_number: impl Fn(&Expr<'_>) -> bool) -> Option<Shape> {
    let (name, [first, second]) = call(expr)? else { return None };
    // One that differs from particle to particle is drawn in the middle of its range.
    let middle = |expr| ends(expr).map(|[low, high]| low.midpoint(high));
    let (vector, other) = (middle(first)?, middle(second)?);
    if name == "sphere" {
        return Some(Shape::Ball { centre: vector, radius: other.x });
    }
    let normal = vector.try_normalize()?;
    Some(Shape::Plane { point: normal * if is_number(second) { other.x } else { other.dot(normal) }, normal })
}
