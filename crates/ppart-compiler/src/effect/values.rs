//! The kinds of value that an effect's keys take.

use std::{collections::HashSet, mem, ops::RangeInclusive};

use glam::Vec3;
use ppart_asset::{Choice, Formula};
use ppart_ir::{FrameInput, Input, Rate, Value};
use ppart_syntax::{
    Code, Diagnostics, Edit, Entry, Expr, ExprKind, Help, Role, Safety, Severity, Span, excerpt,
};

use super::{
    Reader,
    nodes::Origin,
    strays::{self, GivenKeys},
    sweep::Limit,
};
use crate::{
    check::{self, Lowering, Parts, closest, describe, list, report_decimal_commas},
    lints,
};

/// A key's value, with what a message about it needs.
#[derive(Clone, Copy)]
pub(super) struct Field<'a, 's> {
    pub key: &'s str,
    pub expr: &'a Expr<'s>,
    pub example: &'static str,
    pub origin: Origin,
}

/// A key of a table, and an example of its value.
pub(super) type TableKey = (&'static str, &'static str);

impl<'a, 's> Reader<'a, 's> {
    /// What a `$name` stands for. Any other value stands for itself.
    pub(super) fn resolve(&self, expr: &'a Expr<'s>) -> &'a Expr<'s> {
        static SKIPPED: Expr<'_> =
            Expr { kind: ExprKind::Broken(Vec::new()), span: Span { start: 0, end: 0 } };
        if self.effort.is_spent() {
            return &SKIPPED;
        }
        let meant = self.document().aliases.resolve(expr);
        // Only the requested file's own text is sure to be read just once.
        if meant.span != expr.span || self.origin.file != 0 {
            self.effort.spend(meant.span.end - meant.span.start);
        }
        meant
    }

    /// A value that stands in the present file.
    pub(super) fn field(&self, key: &'s str, expr: &'a Expr<'s>, example: &'static str) -> Field<'a, 's> {
        Field { key, expr: self.resolve(expr), example, origin: self.origin }
    }

    /// Whether a value is the word with which a scene takes back a field of the scene that it includes.
    pub(super) fn is_unset(&self, expr: &'a Expr<'s>) -> bool {
        let meant = self.document().aliases.resolve(expr);
        self.is_scene() && matches!(meant.kind, ExprKind::Name("__unset__") | ExprKind::Text("__unset__"))
    }

    /// The entries of some tables that lie over one another, from the bottom up. Each replaces those of its key below it.
    pub(super) fn merged(&mut self, tables: &[Field<'a, 's>]) -> Vec<(Origin, &'a Entry<'s>)> {
        let mut merged: Vec<(Origin, &'a Entry<'s>)> = Vec::new();
        for table in tables {
            let ExprKind::Table(entries) = &table.expr.kind else { continue };
            self.enter(table.origin);
            let keys: HashSet<&str> = entries.iter().map(|entry| entry.key.text).collect();
            merged.retain(|(_, entry)| !keys.contains(entry.key.text));
            merged.extend(
                entries
                    .iter()
                    .filter(|entry| !self.is_unset(&entry.value))
                    .map(|entry| (table.origin, entry)),
            );
        }
        merged
    }

    /// Warns about a field that has no error.
    pub(super) fn warn(
        &mut self,
        field: Field<'_, '_>,
        code: Code,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) {
        if self.is_sound(field) {
            self.cx.out.report(code, field.expr.span, message, help);
        }
    }

    /// Reads a field that Perro passes over if it cannot use it, so that a mistake in it is only a warning.
    pub(super) fn leniently<T>(
        &mut self,
        field: Field<'_, '_>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let kept = mem::take::<Diagnostics>(self.cx.out);
        let value = read(self);
        let found = Diagnostics::into_sorted(mem::replace::<Diagnostics>(self.cx.out, kept));
        match found.iter().find(|found| found.code.severity() == Severity::Error) {
            Some(error) if self.portable => {
                self.warn(field, Code::NotPortable, error.message.clone(), error.help.clone())
            }
            Some(error) => self.warn(
                field,
                Code::NoEffect,
                format!("{}, so it is passed over", error.message),
                error.help.clone(),
            ),
            None => found
                .into_iter()
                .for_each(|found| self.cx.out.report(found.code, found.span, found.message, found.help)),
        }
        value
    }

    pub(super) fn lowering(&mut self, key: &'s str) -> Lowering<'_, 'a, 's> {
        Lowering::new(&mut self.cx, &mut self.scope, key)
    }

    /// Reports that the field's key `fault`, for a caller that then has no value.
    pub(super) fn refuse<T>(&mut self, field: Field<'_, '_>, code: Code, fault: &str) -> Option<T> {
        let Field { key, expr, example, .. } = field;
        // The parser's advice on its brackets would be wrong for this key.
        if code == Code::WrongType && self.cx.source.text()[expr.span].starts_with('{') {
            self.cx.out.withdraw(Code::ForeignSyntax, (expr.span.start..expr.span.start + 1).into());
        }
        self.cx.out.report(
            code,
            expr.span,
            format!("`{key}` {fault}"),
            format!("write something like `{key} = {example}`"),
        );
        None
    }

    /// Reports a value that stands in place of a table, where it would be that of `inner`.
    pub(super) fn refuse_short_form<T>(&mut self, field: Field<'_, '_>, inner: &str) -> Option<T> {
        let Field { key, expr, .. } = field;
        let edits = Edit::wrap(format!("{{ {inner} = "), expr.span, " }");
        let help = Help::from(format!("write `{{ {inner} = {} }}`", self.cx.quote(expr.span))).editing(
            Safety::Guess,
            "Put it in a table",
            edits,
        );
        self.cx.out.report(
            Code::WrongType,
            expr.span,
            format!("`{key}` takes keys and values in `{{ }}`"),
            help,
        );
        None
    }

    /// Turns to a field's file, and says whether no error has been reported in its value.
    pub(super) fn is_sound(&mut self, field: Field<'_, '_>) -> bool {
        self.enter(field.origin);
        self.cx.out.errors_in(field.expr.span).next().is_none()
    }

    /// `key` says what unit the value is in. A param may be in any, whatever its name.
    fn parts(&mut self, field: Field<'_, 's>, key: &str) -> Option<Parts> {
        lints::check_value(&mut self.cx, key, field.expr);
        self.note_names(field.expr);
        let mut lowering = self.lowering(field.key);
        lowering.value(field.expr).and_then(|value| lowering.as_numbers(value, field.expr))
    }

    /// Numbers that may read the effect's params and the time.
    pub(super) fn following_params(&mut self, field: Field<'_, 's>) -> Option<Parts> {
        let parts = self.parts(field, "")?;
        self.same_for_all(field, parts)
    }

    /// A field's numbers, unless they are drawn at random or are not finite.
    pub(super) fn same_for_all(&mut self, field: Field<'_, 's>, parts: Parts) -> Option<Parts> {
        let b = self.cx.b;
        if parts.iter().any(|&part| matches!(b.rate(part), Rate::Birth | Rate::Particle)) {
            let message = format!(
                "`{}` is the same for all particles, so it cannot be drawn for each",
                excerpt(field.key)
            );
            return self.lowering(field.key).refuse(
                Code::NotConstant,
                field.expr.span,
                message,
                "draw it in the profile",
            );
        }
        let role = format!("`{}`", excerpt(field.key));
        self.lowering(field.key).are_finite(&parts, field.expr.span, &role).then_some(parts)
    }

    /// Numbers in the unit of the field's key that may read the effect's params. In a scene they are constants.
    pub(super) fn varying(&mut self, field: Field<'_, 's>) -> Option<Parts> {
        let parts = self.in_own_unit(field)?;
        self.without_time(field, parts)
    }

    /// The same, and they may read the time too.
    pub(super) fn in_own_unit(&mut self, field: Field<'_, 's>) -> Option<Parts> {
        let parts = self.parts(field, field.key)?;
        if self.is_scene() {
            self.lowering(field.key).constants(&parts, field.expr, &format!("`{}`", field.key))?;
        }
        let parts = self.same_for_all(field, parts)?;
        self.check_extremes(field, &parts, Limit::None);
        Some(parts)
    }

    /// Numbers in any unit that may read the effect's params.
    pub(super) fn timeless(&mut self, field: Field<'_, 's>) -> Option<Parts> {
        let parts = self.following_params(field)?;
        self.without_time(field, parts)
    }

    /// A field's numbers, unless they read the time.
    pub(super) fn without_time(&mut self, field: Field<'_, 's>, parts: Parts) -> Option<Parts> {
        let is_constant = parts.iter().all(|&part| self.cx.b.constant(part).is_some());
        if is_constant || !self.formula(&parts).follows_time() {
            return Some(parts);
        }
        let message = format!(
            "`{}` cannot follow `emitter_time`; only `spawn_rate` and a node's keys can",
            excerpt(field.key)
        );
        let help = "read `emitter_time` in the profile, or have the game set a param";
        self.lowering(field.key).refuse(Code::NotConstant, field.expr.span, message, help)
    }

    /// Says what `emitter_time` stands for. An effect's scope has no other input.
    pub(super) fn define_time(&self) {
        for (_, time) in self.scope.inputs.iter() {
            self.cx.b.define(time[0], self.cx.b.input(Input::Frame(FrameInput::Time)));
        }
    }

    pub(super) fn formula(&self, values: &[Value]) -> Formula {
        if self.effort.is_spent() {
            return Formula::default();
        }
        let (b, mut outputs) = (self.cx.b, values.to_vec());
        self.define_time();
        let graph = b.finish(&mut outputs).expect("the time depends on nothing");
        // Passing over what is not needed is about a hundred times as quick as copying.
        self.effort.spend(graph.size() + b.size() / 128);
        Formula::new(graph, outputs)
    }

    pub(super) fn constants(&mut self, field: Field<'_, 's>) -> Option<Vec<f32>> {
        let parts = self.parts(field, field.key)?;
        self.lowering(field.key).constants(&parts, field.expr, &format!("`{}`", field.key))
    }

    pub(super) fn one<T: Copy>(&mut self, field: Field<'_, 's>, parts: &[T]) -> Option<T> {
        match *parts {
            [only] => Some(only),
            _ => self.refuse(
                field,
                Code::WrongType,
                &format!("takes one number, but this is {}", describe(parts.len())),
            ),
        }
    }

    /// A constant in a range. It is the decimal that was written, so that `at = 0.1` is over when a clock reads 0.1.
    pub(super) fn number(&mut self, field: Field<'_, 's>, range: RangeInclusive<f64>) -> Option<f64> {
        let parts = self.constants(field)?;
        let number: f64 = self.one(field, &parts)?.to_string().parse().ok()?;
        if range.contains(&number) {
            return Some(number);
        }
        let limit = if number < *range.start() {
            format!("least {}", range.start())
        } else {
            format!("most {}", range.end())
        };
        self.refuse(field, Code::BadValue, &format!("must be at {limit}, but this is {number:?}"))
    }

    pub(super) fn whole(&mut self, field: Field<'_, 's>, range: RangeInclusive<f64>) -> Option<f64> {
        match self.number(field, range)? {
            number if number.fract() == 0.0 => Some(number),
            number => {
                self.refuse(field, Code::BadValue, &format!("must be a whole number, but this is {number}"))
            }
        }
    }

    /// Perro reads a seed as an `f32`, drops its fraction, and holds it between 0 and the largest `i32`.
    pub(super) fn perro_seed(&mut self, field: Field<'_, 's>) -> Option<u32> {
        let parts = self.constants(field)?;
        let number = self.one(field, &parts)?;
        let seed = (number as i32).max(0).unsigned_abs();
        if self.cx.source.text()[field.expr.span].parse().unwrap_or(f64::from(number)) != f64::from(seed) {
            let help = "write a whole number from 0 to 16777216, all of which it keeps apart";
            self.warn(field, Code::OutOfRange, format!("Perro reads this seed as {seed}"), help);
        }
        Some(seed)
    }

    /// Every bit of a seed counts, and an `f32` holds only 24 of them, so a plain number is read from the text.
    pub(super) fn seed(&mut self, field: Field<'_, 's>) -> Option<u32> {
        let written = self.cx.source.text()[field.expr.span].parse::<f64>().ok();
        let (seed, most) = match written.filter(|_| matches!(field.expr.kind, ExprKind::Number(_))) {
            Some(exact) => (exact, u32::MAX),
            None => (self.whole(field, 0.0..=f64::MAX)?, (1 << f32::MANTISSA_DIGITS) - 1),
        };
        if seed.fract() != 0.0 {
            return self.refuse(
                field,
                Code::BadValue,
                &format!("must be a whole number, but this is {seed}"),
            );
        }
        if seed > f64::from(most) {
            let reason = if most == u32::MAX {
                ""
            } else {
                " when it is worked out; only a plain number is exact above that"
            };
            return self.refuse(field, Code::BadValue, &format!("must be at most {most}{reason}"));
        }
        Some(seed as u32)
    }

    pub(super) fn flag(&mut self, field: Field<'_, 's>) -> Option<bool> {
        self.lowering(field.key).word(field.expr, field.key, &["false", "true"]).map(|index| index == 1)
    }

    pub(super) fn choice<C: Choice>(&mut self, field: Field<'_, 's>) -> Option<C> {
        self.lowering(field.key).word(field.expr, field.key, C::NAMES).map(|index| C::ALL[index])
    }

    /// Three constants, or two and `z`.
    pub(super) fn vector_of(&mut self, field: Field<'_, 's>, parts: &[f32], z: f32) -> Option<Vec3> {
        self.three(field, parts, z, |given| given == z).map(Vec3::from)
    }

    /// Three numbers, or two and `z`. 2D has no use for a third, unless it `is_z` anyway.
    pub(super) fn three<T: Copy>(
        &mut self,
        field: Field<'_, 's>,
        parts: &[T],
        z: T,
        is_z: impl Fn(T) -> bool,
    ) -> Option<[T; 3]> {
        match *parts {
            [x, y, given] if self.cx.options.is_2d() => {
                if !is_z(given) {
                    let message = format!("the z of `{}` has no effect in 2D", field.key);
                    self.warn(
                        field,
                        Code::NoEffect,
                        message,
                        "write only x and y; `order` says what is in front",
                    );
                }
                Some([x, y, z])
            }
            [x, y] => Some([x, y, z]),
            [x, y, z] => Some([x, y, z]),
            _ if self.has_decimal_commas(field) => None,
            _ => self.refuse(
                field,
                Code::WrongType,
                &format!("takes 2 or 3 numbers, but this is {}", describe(parts.len())),
            ),
        }
    }

    fn has_decimal_commas(&mut self, field: Field<'_, 's>) -> bool {
        matches!(&field.expr.kind, ExprKind::Tuple(items) if report_decimal_commas(&mut self.cx, items, |count| (2..=3).contains(&count)))
    }

    /// One number for every axis, or one for each.
    pub(super) fn each_axis(&mut self, field: Field<'_, 's>, z: f32) -> Option<Vec3> {
        match self.constants(field)?[..] {
            [all] => Some(Vec3::splat(all)),
            ref parts => self.vector_of(field, parts, z),
        }
    }

    pub(super) fn color(&mut self, field: Field<'_, 's>) -> Option<[f32; 4]> {
        let parts = self.constants(field)?;
        self.four(field, &parts, 1.0)
    }

    /// The four parts of a colour, or three and `opaque`.
    pub(super) fn four<T: Copy>(&mut self, field: Field<'_, 's>, parts: &[T], opaque: T) -> Option<[T; 4]> {
        match *parts {
            [red, green, blue] => Some([red, green, blue, opaque]),
            [red, green, blue, alpha] => Some([red, green, blue, alpha]),
            _ => self.refuse(field, Code::WrongType, "takes a colour"),
        }
    }

    /// The items of a key that takes a table or a list of them.
    pub(super) fn tables(&mut self, field: Field<'a, 's>) -> &'a [Expr<'s>] {
        match &field.expr.kind {
            ExprKind::BareList(items) if matches!(items[0].kind, ExprKind::Table(_)) => {
                self.cx.out.report(
                    Code::BadBracket,
                    field.expr.span,
                    "several tables are a list",
                    "put them in `[` and `]`",
                );
                items
            }
            _ => field.expr.items(),
        }
    }

    /// The value of each of `keys` in a table. It is an error if one of the first `required` is not there.
    pub(super) fn table<const N: usize>(
        &mut self,
        field: Field<'a, 's>,
        keys: [TableKey; N],
        required: usize,
    ) -> Option<[Option<Field<'a, 's>>; N]> {
        let entries = match &field.expr.kind {
            ExprKind::Table(entries) => entries,
            ExprKind::Broken(_) => return None,
            _ => return self.refuse(field, Code::WrongType, "takes keys and values in `{ }`"),
        };
        let (names, mut fields) = (keys.map(|key| key.0), [None; N]);
        let mut given_keys = GivenKeys::of(entries);
        for entry in entries {
            match names.iter().position(|&name| name == entry.key.text && entry.role == Role::Key) {
                Some(index) => {
                    let given = self.field(names[index], &entry.value, keys[index].1);
                    check::refuse_range(&mut self.cx, entry);
                    self.note_repeat(fields[index].replace(given), entry);
                }
                None => {
                    let renamed = strays::renamed_in_table(entry).filter(|name| names.contains(name));
                    let help = match renamed.or_else(|| closest(entry.key.text, names.into_iter())) {
                        Some(name) if entry.role != Role::Key => format!("write `{name}` alone").into(),
                        Some(name) => given_keys.suggest(name),
                        None => format!("its keys are {}", list(names.into_iter())).into(),
                    };
                    let message = format!("`{}` is not a key of `{}`", excerpt(entry.key.text), field.key);
                    self.cx.out.report(Code::UnknownKey, entry.key.span, message, help);
                }
            }
        }
        if let Some(missing) = (0..required).find(|&index| fields[index].is_none())
            && !self.cx.out.may_hide_key(field.expr.span)
        {
            self.refuse::<()>(field, Code::MissingKey, &format!("needs `{}`", names[missing]));
        }
        Some(fields)
    }

    /// Warns if an entry replaces an earlier value.
    pub(super) fn note_repeat(&mut self, earlier: Option<Field<'_, '_>>, entry: &Entry<'_>) {
        if let Some(Field { key, expr, .. }) = earlier {
            strays::report_repeat(&mut self.cx, key, expr.span, entry.key.span);
        }
    }
}
