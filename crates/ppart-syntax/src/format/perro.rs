//! Which entries must stay on one line, because Perro reads no further.
//!
//! The exact rule is the compiler's, which knows the keys and the inputs. This one goes by form, and in doubt says
//! yes: that costs only a long line.

use std::collections::HashSet;

use crate::{
    BinaryOp::{Add, Divide, Multiply, Power, Subtract},
    Entry, Expr, ExprKind,
};

const FORMULA_KEYS: [&str; 3] = ["x", "y", "z"];
const FUNCTIONS: [&str; 9] = ["sin", "cos", "tan", "abs", "sqrt", "min", "max", "clamp", "hash"];

/// `declared` holds the `let`s and `param`s above the entry.
pub(super) fn could_read(entry: &Entry<'_>, declared: &HashSet<&str>) -> bool {
    if FORMULA_KEYS.iter().any(|key| key.eq_ignore_ascii_case(entry.key.text)) {
        let mut is_readable = true;
        entry.value.walk(&mut |expr| is_readable &= is_in_formulas(expr, declared));
        return is_readable;
    }
    matches!(&entry.value.kind, ExprKind::Tuple(parts) if parts.len() <= 4 && parts.iter().all(is_number))
}

fn is_in_formulas(expr: &Expr<'_>, declared: &HashSet<&str>) -> bool {
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::Signed(..) | ExprKind::Group(_) | ExprKind::Index(..) => true,
        ExprKind::Name(name) => !declared.contains(name),
        ExprKind::Call(name, _) => FUNCTIONS.contains(&name.text),
        ExprKind::Chain(_, links) => {
            links.iter().all(|link| matches!(link.op, Add | Subtract | Multiply | Divide | Power))
        }
        _ => false,
    }
}

fn is_number(expr: &Expr<'_>) -> bool {
    let unsigned = if let ExprKind::Signed(_, inner) = &expr.kind { inner } else { expr };
    matches!(unsigned.kind, ExprKind::Number(_))
}
