//! A `# ppart: allow(…)` comment that silences nothing misleads its reader, and may hide a real mistake later.

use ppart_syntax::{
    AllowComment, Allows, Code, Diagnostics, Edit, Help, Safety, Severity, Source, Span, excerpt,
};

use crate::check::closest;

/// Checks a file's comments, once all else has been reported. Those that another pass has used, `elsewhere`, are in use.
///
/// An error may keep a warning from being found, so a comment is called unused only if the check `is_complete`.
pub(crate) fn check(source: &Source<'_>, is_complete: bool, elsewhere: &Allows, out: &mut Diagnostics) {
    let allows = out.allows().clone();
    for comment in allows.comments() {
        if comment.names.is_empty() {
            let help = "write `# ppart: allow(code)`, with the code that the warning shows";
            out.report(Code::BadAllow, comment.span, "this comment names no warning to silence", help);
        }
        for (index, &span) in comment.names.iter().enumerate() {
            let name = &source.text()[span];
            match Code::named(name) {
                None => report_unknown(name, span, out),
                Some(code) if code.severity() == Severity::Error => {
                    let help = "only warnings can be silenced; take it out of the comment";
                    out.report(Code::BadAllow, span, format!("`{name}` is an error"), help);
                }
                Some(code) if !code.can_be_silenced() => {
                    let help = format!("mend the comment that draws it, or pass `--allow {name}`");
                    out.report(Code::BadAllow, span, format!("a comment cannot silence `{name}`"), help);
                }
                Some(code)
                    if !is_complete || allows.is_used(comment, code) || elsewhere.is_used(comment, code) => {}
                Some(_) => {
                    let place =
                        if comment.line.start < comment.span.start { "this line" } else { "the line below" };
                    let message = format!("{place} has no `{name}` warning to silence");
                    out.report(Code::UnusedAllow, span, message, help_to_remove(source, comment, index));
                }
            }
        }
    }
}

fn report_unknown(name: &str, span: Span, out: &mut Diagnostics) {
    let warnings = Code::ALL.iter().filter(|code| code.can_be_silenced()).map(|code| code.name());
    // A flood is not worth the search.
    let likely = if out.warnings() < ppart_syntax::MAX_DIAGNOSTICS { closest(name, warnings) } else { None };
    let help = likely.map_or("`ppartc explain` lists the codes".into(), Help::did_you_mean);
    out.report(Code::BadAllow, span, format!("there is no code `{}`", excerpt(name)), help);
}

fn help_to_remove(source: &Source<'_>, comment: &AllowComment, index: usize) -> Help {
    let (text, names) = (source.text(), &comment.names);
    let help =
        Help::from("delete it, or put the comment at the end of the line at fault or directly above it");
    if names.len() > 1 {
        let with_comma = match index {
            0 => names[0].start..names[1].start,
            _ => names[index - 1].end..names[index].end,
        };
        return help.editing(Safety::Safe, "Delete the code", [Edit::replace(with_comma.into(), "")]);
    }
    let line = source.line_of(comment.span.start);
    let start = source.line_span(line).start;
    let removed = match text[start..comment.span.start].trim_end() {
        "" => start..source.line_span(line + 1).start,
        before => start + before.len()..comment.span.end,
    };
    // A reason after the bracket may be worth keeping.
    let safety = Safety::safe_if(text[names[0].end..comment.span.end].trim() == ")");
    help.editing(safety, "Delete the comment", [Edit::replace(removed.into(), "")])
}
