//! A profile that is being written, with the params that its emitter gives it.

use std::fmt::Display;

use super::page::Page;
use crate::{
    expr::{self, Expr},
    remark::At,
};

pub(super) struct Profile {
    head: Page,
    pub body: Page,
    given: Vec<String>,
}

impl Profile {
    pub fn new(origin: &At, summary: impl Display) -> Self {
        let mut head = Page::new(origin);
        head.comment(summary);
        head.gap();
        Self { head, body: Page::new(origin), given: Vec::new() }
    }

    pub fn param(&mut self, name: &str, default: Expr, meaning: &str) -> Expr {
        self.head.line(format!("param {name} = {default} # {meaning}"));
        expr::name(name)
    }

    /// A param whose value the effect works out. One that is a constant needs only its default.
    pub fn given(&mut self, name: &str, value: &Expr, default: Expr, meaning: &str) -> Expr {
        if !value.is_literal() {
            self.given.push(format!("{name} = {value}"));
        }
        self.param(name, default, meaning)
    }

    /// The file, and the table of `params` to play it with, if it needs one.
    pub fn finish(mut self) -> (Page, Option<String>) {
        self.head.gap();
        self.head.append(self.body);
        (self.head, (!self.given.is_empty()).then(|| format!("{{ {} }}", self.given.join(", "))))
    }
}
