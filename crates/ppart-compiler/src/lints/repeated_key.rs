//! The last entry for a key counts, so an edit to an earlier one seems to do nothing.

use ppart_syntax::{Code, Role, Tree};

use crate::{context::Context, language::Key};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>) {
    let mut lines = vec![None; Key::ALL.len()];
    for entry in tree.entries.iter().filter(|entry| entry.role == Role::Key) {
        let Some(key) = Key::written(entry.key.text) else { continue };
        // `force_y` after `force` adjusts it, but `force` after `force_y` wipes it out.
        let replaced = [key].into_iter().chain(Key::FORCES.into_iter().filter(|_| key == Key::Force));
        let earlier: Vec<_> =
            replaced.filter_map(|key| Some((key.name(), lines[key as usize].take()?))).collect();
        if let Some((name, line)) = earlier.first() {
            let message = format!("this replaces the `{name}` on line {line}");
            cx.out.report(
                Code::RepeatedKey,
                entry.key.span,
                message,
                "delete one of the two; the later one counts",
            );
        }
        lines[key as usize] = Some(cx.source.line_of(entry.key.span.start));
    }
}
