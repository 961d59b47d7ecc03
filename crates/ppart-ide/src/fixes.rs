//! The fixes for single problems, and all the safe fixes at once.

use std::rc::Rc;

use ppart_syntax::{Code, Edit, MAX_FILE_BYTES, Safety, Source, Span, apply_fixes, line_break_at};

use crate::{Check, Problem};

/// The most times that [`fix_all`] fixes and checks again. One fix can uncover another.
const MAX_ROUNDS: usize = 16;

/// One way to remove a problem.
#[derive(Clone, Debug)]
pub struct QuickFix<'a> {
    /// What to call it in a menu.
    pub title: String,
    /// Its edits to the document that was checked.
    pub edits: Vec<Edit>,
    /// Whether it is sure to be what the author meant.
    pub is_safe: bool,
    /// The problem that it removes.
    pub problem: &'a Problem,
}

/// The fixes for the problems on the lines that `selection` touches, so the cursor need not be on the faulty word.
pub fn quick_fixes<'a>(check: &'a Check<'_>, selection: Span) -> Vec<QuickFix<'a>> {
    let source = check.document().source();
    let is_near = |problem: &&Problem| {
        source.line_of(problem.span.start) <= source.line_of(selection.end)
            && source.line_of(problem.span.end) >= source.line_of(selection.start)
    };
    let mut fixes = Vec::new();
    for problem in check.own_problems().iter().filter(is_near) {
        if let Some(fix) = &problem.fix {
            let is_safe = fix.safety == Safety::Safe;
            fixes.push(QuickFix { title: fix.title.clone(), edits: fix.edits.clone(), is_safe, problem });
        }
        if Code::named(problem.code).is_some_and(Code::can_be_silenced) {
            let title = format!("Allow `{}` on this line", problem.code);
            fixes.push(QuickFix {
                title,
                edits: vec![allow_comment(&source, problem)],
                is_safe: false,
                problem,
            });
        }
    }
    fixes
}

/// Inserts the comment on a line of its own, where it cannot run into another comment.
fn allow_comment(source: &Source<'_>, problem: &Problem) -> Edit {
    let text = source.text();
    let line = source.line_span(source.line_of(problem.span.start));
    let after_indent = line.end - text[line].trim_start_matches([' ', '\t']).len();
    let line_break = line_break_at(text, problem.span.start);
    Edit::insert(after_indent, format!("# ppart: allow({}){line_break}", problem.code))
}

/// The document's [text](crate::Document::text) with every safe fix made, or `None` if there is none to make.
pub fn fix_all(check: &Check<'_>) -> Option<String> {
    // Each round checks the whole file, so a long file gets fewer rounds.
    let rounds = (MAX_FILE_BYTES / check.document().contents().len().max(1)).clamp(1, MAX_ROUNDS);
    let mut latest: Option<Check<'_>> = None;
    for _ in 0..rounds {
        let current = latest.as_ref().unwrap_or(check);
        let fixes = current.own_problems().iter().filter_map(|problem| problem.fix.as_ref());
        let safe_fixes = fixes.filter(|fix| fix.safety == Safety::Safe);
        let rewritten = apply_fixes(current.document().contents().as_bytes(), safe_fixes);
        if rewritten.fixes == 0 {
            break;
        }
        let fixed = current.document().with_contents(String::from_utf8_lossy(&rewritten.bytes).into_owned());
        latest = Some(Check::of(check.workspace(), &Rc::new(fixed)));
    }
    latest.map(|latest| latest.document().text().to_owned())
}
