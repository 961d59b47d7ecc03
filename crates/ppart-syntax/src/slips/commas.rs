//! `(0 -9.8, 0)` is a valid tuple of two numbers, and almost always meant as three.
//!
//! Only its spacing gives it away. The compiler warns of it, so the formatter must keep that spacing.

use crate::{BinaryOp, Expr, ExprKind, Span};

impl Expr<'_> {
    /// The two sides of each subtraction in a tuple whose `-` is spaced like a sign. `text` is the whole file.
    pub fn missing_commas(&self, text: &str) -> Vec<[Span; 2]> {
        let mut found = Vec::new();
        self.walk(&mut |expr| {
            let ExprKind::Tuple(items) = &expr.kind else { return };
            for item in items {
                let ExprKind::Chain(first, links) = &item.kind else { continue };
                let mut left = first.span;
                for link in links {
                    let right = link.operand.span;
                    if link.op == BinaryOp::Subtract && follows_sign(text, right) {
                        found.push([left, right]);
                    }
                    left = right;
                }
            }
        });
        found
    }
}

/// Whether a value with no sign of its own touches a `-` that has a space before it.
fn follows_sign(text: &str, value: Span) -> bool {
    let before_minus = text[..value.start].strip_suffix('-');
    before_minus.is_some_and(|before| before.ends_with(char::is_whitespace))
        && !text[value].starts_with(['-', '+'])
}
