//! What a new layout must respect that only the syntax tree shows, and not the tokens.

use std::collections::HashSet;

use super::perro;
use crate::{
    AllowComment, Block, Code, Diagnostics, Dialect, Entry, Expr, ExprKind, Name, Role, Source, excerpt,
    lexer::{Lexer, Mode},
    parse, parse_scene,
};

pub(super) struct Constraints {
    /// Where each entry that Perro could read starts.
    portable: HashSet<usize>,
    /// Where each value starts that must go on touching the `-` before it, as `9.8` does in `(0 -9.8, 0)`.
    after_missing_comma: HashSet<usize>,
    allows: Vec<AllowComment>,
}

impl Constraints {
    /// Fails if the file has a mistake that shows in its syntax.
    pub fn of(source: &Source<'_>, dialect: Option<Dialect>) -> Result<Self, Diagnostics> {
        let mut collector = Collector {
            text: source.text(),
            portable: HashSet::new(),
            after_missing_comma: HashSet::new(),
            out: Diagnostics::default(),
        };
        match dialect {
            None => {
                let tree = parse(source, &mut collector.out);
                collector.entries(&tree.entries);
            }
            Some(dialect) => {
                let root = parse_scene(source, dialect, &mut collector.out);
                collector.block(&root);
            }
        }
        let Collector { portable, after_missing_comma, out, .. } = collector;
        if out.errors() > 0 {
            return Err(out);
        }
        Ok(Self { portable, after_missing_comma, allows: out.allows().comments().to_vec() })
    }

    pub fn allows(&self) -> &[AllowComment] {
        &self.allows
    }

    pub fn follows_missing_comma(&self, value_start: usize) -> bool {
        self.after_missing_comma.contains(&value_start)
    }

    pub fn is_portable(&self, entry_start: usize) -> bool {
        self.portable.contains(&entry_start)
    }
}

/// The parser passes on a few mistakes for the compiler to explain. They have no right layout, so they are refused.
struct Collector<'s> {
    text: &'s str,
    portable: HashSet<usize>,
    after_missing_comma: HashSet<usize>,
    out: Diagnostics,
}

impl Collector<'_> {
    fn block(&mut self, block: &Block<'_>) {
        self.entries(&block.entries);
        block.blocks.iter().for_each(|inner| self.block(inner));
    }

    fn entries(&mut self, entries: &[Entry<'_>]) {
        let mut declared = HashSet::new();
        for entry in entries.iter().filter(|entry| entry.as_written) {
            let is_quoted = self.text[..entry.key.span.start].ends_with('"');
            if !is_quoted {
                self.name(entry.key, Code::UnknownKey);
            }
            if entry.role.declares() {
                declared.insert(entry.key.text);
            } else if entry.role == Role::Key && perro::could_read(entry, &declared) {
                self.portable.insert(entry.key.span.start - usize::from(is_quoted));
            }
            self.value(&entry.value);
            entry.range.iter().flat_map(|ends| ends.iter()).for_each(|end| self.value(end));
        }
    }

    fn value(&mut self, value: &Expr<'_>) {
        match &value.kind {
            ExprKind::Table(entries) => self.entries(entries),
            ExprKind::List(items) => items.iter().for_each(|item| self.value(item)),
            ExprKind::BareList(_) => {
                let help = "put a tuple in `(` and `)`, and write a decimal with a point";
                self.out.report(Code::BadBracket, value.span, "these values have no brackets", help);
            }
            _ => self.formula(value),
        }
    }

    fn formula(&mut self, value: &Expr<'_>) {
        self.after_missing_comma.extend(value.missing_commas(self.text).iter().map(|[_, right]| right.start));
        value.walk(&mut |expr| match expr.kind {
            ExprKind::Name(text) => self.name(Name { text, span: expr.span }, Code::UnknownName),
            ExprKind::Call(name, _) | ExprKind::Index(name, _) => self.name(name, Code::UnknownName),
            _ => {}
        });
    }

    /// Refuses `flat disk` and `Math.PI`.
    fn name(&mut self, name: Name<'_>, code: Code) {
        if Lexer::new(self.text, name.span, Mode::Effect).nth(1).is_some() {
            let message = format!("`{}` is not one name", excerpt(name.text));
            self.out.report(code, name.span, message, "a name has only letters, digits and `_`");
        }
    }
}
