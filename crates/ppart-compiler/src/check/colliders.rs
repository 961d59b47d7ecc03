//! The value of `collide`.

use ppart_ir::Value;
use ppart_syntax::{Code, Edit, Expr, ExprKind, Help, Safety, excerpt};

use super::{expr::Lowering, scope::Binding, suggest::closest, types::describe};
use crate::library::{dot, in_3d, normalize};

const KINDS: [&str; 2] = ["plane", "sphere"];

const FORMS: &str =
    "write `plane((0, 1, 0), 0)` for a floor, or `sphere(centre, radius)`; put several in `[ ]`";

/// A surface that particles stay outside of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Collider {
    /// The points whose dot product with the unit `normal` is `offset`.
    Plane {
        normal: [Value; 3],
        offset: Value,
    },
    Sphere {
        centre: [Value; 3],
        radius: Value,
    },
}

impl Collider {
    /// Whether an item of `collide` stands for the game's own world.
    pub fn is_world(item: &Expr<'_>) -> bool {
        matches!(item.kind, ExprKind::Name(word) | ExprKind::Text(word) if word.eq_ignore_ascii_case("world"))
    }

    /// Its vector, and then its offset or its radius.
    pub fn numbers(self) -> [Value; 4] {
        let (Self::Plane { normal: [x, y, z], offset: last }
        | Self::Sphere { centre: [x, y, z], radius: last }) = self;
        [x, y, z, last]
    }

    /// One of the same kind with other [`numbers`](Self::numbers).
    pub fn with_numbers(self, [x, y, z, last]: [Value; 4]) -> Self {
        match self {
            Self::Plane { .. } => Self::Plane { normal: [x, y, z], offset: last },
            Self::Sphere { .. } => Self::Sphere { centre: [x, y, z], radius: last },
        }
    }
}

impl Lowering<'_, '_, '_> {
    pub(crate) fn colliders(&mut self, expr: &Expr<'_>) -> Option<Vec<Collider>> {
        if let ExprKind::Tuple(items) | ExprKind::BareList(items) = &expr.kind
            && items.iter().all(|item| matches!(item.kind, ExprKind::Call(..)) || Collider::is_world(item))
        {
            items.iter().filter(|item| !Collider::is_world(item)).for_each(|item| _ = self.collider(item));
            return self.refuse(
                Code::BadBracket,
                expr.span,
                "several colliders are a list",
                "put them in `[` and `]`",
            );
        }
        let is_in_block = !self.scope.surroundings.place.has_particle();
        let items = expr.items().iter().filter(|item| !(is_in_block && Collider::is_world(item)));
        let colliders: Vec<_> = items.map(|item| self.collider(item)).collect();
        colliders.into_iter().collect()
    }

    fn collider(&mut self, expr: &Expr<'_>) -> Option<Collider> {
        let (name, arguments) = match &expr.kind {
            ExprKind::Call(name, arguments) if KINDS.contains(&name.text) => (name.text, arguments),
            ExprKind::Group(inner) => return self.collider(inner),
            ExprKind::Broken(_) => return None,
            _ if Collider::is_world(expr) => {
                let help = "write `collide = world` in the emitter's block of an effect; `bounce` and `friction` stay here";
                return self.refuse(
                    Code::WrongType,
                    expr.span,
                    "only an emitter's block can collide with the `world`",
                    help,
                );
            }
            // Its `let` has been reported, most likely for holding a plane.
            ExprKind::Name(name) if matches!(self.scope.names.value(name), Some(Binding::Value(None))) => {
                return None;
            }
            ExprKind::Call(name, _) => {
                let help = closest(name.text, KINDS.into_iter()).map_or(FORMS.into(), |kind| {
                    Help::did_you_mean(kind).editing(
                        Safety::Guess,
                        &format!("Write `{kind}`"),
                        [Edit::replace(name.span, kind)],
                    )
                });
                let message = format!("`{}` is not a plane or a sphere", excerpt(name.text));
                return self.refuse(Code::WrongType, expr.span, message, help);
            }
            _ => return self.refuse(Code::WrongType, expr.span, "this is not a plane or a sphere", FORMS),
        };
        let [first, second] = &arguments[..] else {
            let message = format!("`{name}` takes 2 arguments here, but has {}", arguments.len());
            return self.refuse(Code::WrongArguments, expr.span, message, FORMS);
        };
        let (b, vector) = (self.cx.b, self.place(first));
        if name == "sphere" {
            let radius = self.number(second, "a sphere's radius");
            return Some(Collider::Sphere { centre: vector?, radius: radius? });
        }
        let (through, vector) = (self.numbers(second)?, vector?);
        if through.len() > 3 {
            let message = "a plane's second argument is an offset or a point, but this is 4 numbers";
            return self.refuse(Code::WrongType, second.span, message, FORMS);
        }
        if vector.iter().all(|&part| b.constant(part) == Some(0.0)) {
            return self.refuse(Code::BadValue, first.span, "a plane's normal must point somewhere", FORMS);
        }
        let normal = in_3d(b, &normalize(b, &vector));
        let offset = if let [offset] = through[..] { offset } else { dot(b, &normal, &through) };
        Some(Collider::Plane { normal, offset })
    }

    /// A point or a direction. In 2D its z is 0.
    fn place(&mut self, expr: &Expr<'_>) -> Option<[Value; 3]> {
        let parts = self.numbers(expr)?;
        if !(2..=3).contains(&parts.len()) {
            let message = format!("2 or 3 numbers are wanted here, but this is {}", describe(parts.len()));
            return self.refuse(Code::WrongType, expr.span, message, FORMS);
        }
        Some(in_3d(self.cx.b, &parts[..if self.cx.options.is_2d() { 2 } else { parts.len() }]))
    }
}
