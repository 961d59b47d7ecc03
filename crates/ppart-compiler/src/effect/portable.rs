//! What a scene may say here that Perro would refuse, or drop without a word. Its values are all literals.

use ppart_syntax::{Block, Code, Entry, Expr, ExprKind, NodeKey, Role, Sign, Span, excerpt};

use super::{
    Reader, appearance::hex_color, blocks::NamedBlock, document::ROOT, emitter::Draft, nodes::Origin,
    params::numbered_slot, values::Field,
};
use crate::language::EmitterKey;

/// Something that stops Perro from loading the whole scene.
struct Refused {
    span: Span,
    what: &'static str,
    help: &'static str,
}

impl<'a, 's> Reader<'a, 's> {
    /// Reports what Perro cannot parse in any of the scenes. It comes last, and adds nothing to another error.
    pub(super) fn check_perro_syntax(&mut self) {
        for (file, document) in self.documents.iter().enumerate() {
            self.enter(Origin { file, first_node: 0 });
            self.check_entries_in(document.whole);
            document.blocks.iter().for_each(|block| self.check_structure(block));
            if let Some(root) = document.aliases.last(ROOT) {
                self.check_reference(root);
            }
            let root = document.root().filter(|_| file != 0);
            if let Some(path) = root.and_then(|root| document.blocks[root].root_of) {
                let message = "Perro does not follow the `root_of` of an included scene's root";
                self.report_once(path.span, message, "include that scene from a block below the root");
            }
        }
    }

    fn report_once(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        if !self.cx.out.is_full() && self.cx.out.errors_in((span.start..span.end + 1).into()).next().is_none()
        {
            self.cx.out.report(Code::NotPortable, span, message, help.into());
        }
    }

    fn check_structure(&mut self, block: &'a NamedBlock<'a, 's>) {
        let (name, inner) = (block.name, &block.whole.blocks);
        if !is_word(name.text.trim_start_matches('@')) {
            let message = format!("Perro cannot read `{}` as a block's name", excerpt(name.text));
            self.report_once(name.span, message, "use only letters, digits and `_`, and start with no digit");
        }
        if let Some(emitter) =
            block.emitter.filter(|emitter| !matches!(&inner[..], [only] if only.name == emitter.name))
        {
            let message = "Perro takes an emitter only as the one block directly inside a named block";
            self.report_once(
                emitter.name.span,
                message,
                "put it there, with any `[Node2D]` or `[Node3D]` inside it",
            );
        }
        if let Some(parent) = block.parent {
            self.check_reference(parent);
        }
    }

    fn check_reference(&mut self, expr: &'a Expr<'s>) {
        let document = self.document();
        let found = document.block_named(expr).map(|block| document.blocks[block].name.text);
        let is_exact = match document.aliases.resolve(expr).kind {
            ExprKind::Reference(name) | ExprKind::Name(name) => found == Some(name),
            _ => false,
        };
        if !is_exact {
            let help = match found {
                Some(name) => format!("write `@{}`", excerpt(name)),
                None => "write `@` and the name of a block in this file".into(),
            };
            self.report_once(expr.span, "Perro finds no block by this name, and refuses the scene", help);
        }
    }

    fn check_entries_in(&mut self, block: &'a Block<'s>) {
        block.entries.iter().for_each(|entry| self.check_entry(entry, false));
        block.blocks.iter().for_each(|inner| self.check_entries_in(inner));
    }

    fn check_entry(&mut self, entry: &'a Entry<'s>, in_table: bool) {
        let has_error = |span: Span| self.cx.out.is_full() || self.cx.out.errors_in(span).next().is_some();
        if has_error(entry.key.span) || entry.role != Role::Key {
            return;
        }
        match &entry.value.kind {
            ExprKind::Table(entries) => entries.iter().for_each(|inner| self.check_entry(inner, true)),
            _ if has_error(entry.value.span) => {}
            _ => {
                let is_formula = in_table && matches!(entry.key.text, "x" | "y" | "z");
                if let Some(Refused { span, what, help }) = self.refused(&entry.value) {
                    let help = if is_formula { "put the formula in quotes" } else { help };
                    self.report_once(span, format!("Perro refuses a scene with {what}"), help);
                }
            }
        }
    }

    fn refused(&self, expr: &Expr<'_>) -> Option<Refused> {
        let (text, span) = (self.cx.source.text(), expr.span);
        let (what, help) = match &expr.kind {
            ExprKind::Name(name) if name.starts_with('$') && self.document().aliases.last(name).is_none() => {
                ("a `$name` that it does not set", "set it at the top of the file")
            }
            ExprKind::Name(_) | ExprKind::Text(_) | ExprKind::Reference(_) => return None,
            ExprKind::Call(name, _) if matches!(name.text, "only" | "without") => return None,
            ExprKind::Table(entries) => return entries.iter().find_map(|entry| self.refused(&entry.value)),
            ExprKind::List(_) if text[span].starts_with('(') => {
                ("an empty tuple", "write `[]`, or delete this line")
            }
            ExprKind::List(items) => return items.iter().find_map(|item| self.refused(item)),
            ExprKind::Tuple(parts) if parts.len() > 4 => (
                "a tuple of more than 4 numbers",
                "for more params, number the slots, as in `{ 0: 1, 4: 5 }`",
            ),
            ExprKind::Tuple(parts) => {
                let Some(part) = parts.iter().find(|part| !is_number(part)) else {
                    return parts.iter().find_map(|part| self.refused(part));
                };
                let what = "anything but plain numbers in a tuple";
                return Some(Refused { span: part.span, what, help: "write the number itself" });
            }
            ExprKind::Group(_) => {
                ("brackets around one value", "delete them; for one param, write `{ 0: 1 }`")
            }
            ExprKind::Color(_) => {
                ("a colour that has no quotes, since `#` starts a comment", "write a tuple of 4 numbers")
            }
            ExprKind::Number(_) if text[span].starts_with('.') => {
                ("a number that starts with `.`", "put a 0 before it")
            }
            _ if is_number(expr) => return None,
            ExprKind::Broken(_) => {
                ("this value", "write a plain number, a tuple of them, a word or text in quotes")
            }
            _ => ("a formula that has no quotes", "write the number itself"),
        };
        Some(Refused { span, what, help })
    }

    /// Reports a value that Perro can parse, unless it `is_taken`. `form` is what it takes.
    fn check_form(&mut self, field: Field<'a, 's>, is_taken: bool, form: &str) {
        self.enter(field.origin);
        if !is_taken && self.refused(field.expr).is_none() {
            let message = format!("Perro ignores `{}` unless it is {form}", excerpt(field.key));
            self.report_once(
                field.expr.span,
                message,
                format!("write something like `{} = {}`", field.key, field.example),
            );
        }
    }

    fn check_flag(&mut self, field: Field<'a, 's>) {
        let is_flag = matches!(field.expr.kind, ExprKind::Name("true" | "false"));
        self.check_form(field, is_flag, "`true` or `false`, without quotes");
    }

    fn check_number(&mut self, field: Field<'a, 's>) {
        self.check_form(field, is_number(field.expr), "a plain number");
    }

    /// Reports a node's value that Perro drops.
    pub(super) fn check_perro_node(&mut self, key: NodeKey, field: Field<'a, 's>) {
        let parts = if let ExprKind::Tuple(parts) = &field.expr.kind { parts.len() } else { 0 };
        match (key, self.cx.options.is_2d()) {
            (NodeKey::Position | NodeKey::Scale, true) => self.check_form(field, parts == 2, "2 numbers"),
            (NodeKey::Position | NodeKey::Scale, false) => self.check_form(field, parts == 3, "3 numbers"),
            (NodeKey::Rotation, false) => self.check_form(field, parts >= 3, "a tuple"),
            (NodeKey::Rotation, true) | (NodeKey::ZIndex, _) => {
                self.check_number(Field { example: "1", ..field })
            }
            (NodeKey::TopLevel | NodeKey::Visible, _) => self.check_flag(field),
            _ => self.check_form(field, parts >= 3 || hex_color(&field.expr.kind).is_some(), "a colour"),
        }
    }

    /// Reports an emitter's values that Perro drops.
    pub(super) fn check_perro_emitter(&mut self, draft: &Draft<'a, 's>) {
        use EmitterKey as K;
        [K::Active, K::Looping, K::Prewarm]
            .iter()
            .filter_map(|&key| draft.field(key))
            .for_each(|field| self.check_flag(field));
        [K::SpawnRate, K::Seed]
            .iter()
            .filter_map(|&key| draft.field(key))
            .for_each(|field| self.check_number(field));
        for &field in draft.layers(K::Params) {
            self.enter(field.origin);
            let is_slot = |entry: &'a Entry<'s>| {
                let value = self.document().aliases.resolve(&entry.value);
                self.is_unset(value) || numbered_slot(entry.key.text).is_some() && is_number(value)
            };
            let is_taken = match &field.expr.kind {
                ExprKind::Table(entries) => entries.iter().all(is_slot),
                ExprKind::List(items) => items.is_empty(),
                kind => matches!(kind, ExprKind::Tuple(_)),
            };
            let form = "a tuple of 2 to 4 numbers, or a table of numbered slots";
            self.check_form(Field { example: "{ 0: 3, 1: 5 }", ..field }, is_taken, form);
        }
    }
}

/// A number, with a `-` only if that touches it.
fn is_number(expr: &Expr<'_>) -> bool {
    match &expr.kind {
        ExprKind::Signed(Sign::Minus, inner) => {
            matches!(inner.kind, ExprKind::Number(_)) && inner.span.start == expr.span.start + 1
        }
        kind => matches!(kind, ExprKind::Number(_)),
    }
}

fn is_word(text: &str) -> bool {
    !text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
