//! A file that is being written, one entry a line. The formatter lays it out later.

use std::fmt::Display;

use crate::{
    expr::{self, Binding, Expr},
    remark::At,
};

/// The formatter breaks a longer line, but only inside brackets.
const WIDEST: usize = 120;

pub(crate) struct Page {
    /// Each line, and the JSON that it comes from.
    lines: Vec<(String, At)>,
    /// What the coming lines come from.
    pub origin: At,
}

impl Page {
    pub fn new(origin: &At) -> Self {
        Self { lines: Vec::new(), origin: origin.clone() }
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.lines.push((text.into(), self.origin.clone()));
    }

    pub fn comment(&mut self, text: impl Display) {
        self.line(format!("# {text}"));
    }

    /// Starts a new group. The formatter keeps one blank line at most.
    pub fn gap(&mut self) {
        self.line("");
    }

    /// An entry whose value is not an expression.
    pub fn word(&mut self, key: &str, value: impl Display) {
        self.line(format!("{key} = {value}"));
    }

    pub fn set(&mut self, key: &str, value: impl Into<Expr>) {
        let value = value.into();
        let is_long = format!("{key} = {value}").len() > WIDEST;
        self.word(key, value.held(if is_long { Binding::Atom } else { Binding::Choice }));
    }

    pub fn set_unless_zero(&mut self, key: &str, value: Expr) {
        if !value.is_zero() {
            self.set(key, value);
        }
    }

    pub fn define(&mut self, name: &str, value: Expr) -> Expr {
        self.set(&format!("let {name}"), value);
        expr::name(name)
    }

    /// A value that can be used more than once, and is drawn only once.
    pub fn share(&mut self, name: &str, value: Expr) -> Expr {
        if value.is_literal() || matches!(value, Expr::Name(_)) { value } else { self.define(name, value) }
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// Lines count from 1.
    pub fn origin_of(&self, line: usize) -> &At {
        self.lines.get(line - 1).map_or(&self.origin, |(_, origin)| origin)
    }

    pub fn insert_before(&mut self, line: usize, text: String) {
        self.lines.insert(line - 1, (text, self.origin_of(line).clone()));
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|(line, _)| [line, "\n"]).collect()
    }
}
