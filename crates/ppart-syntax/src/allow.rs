//! Comments that silence warnings on one line: `# ppart: allow(code, code)`, perhaps with a reason after it.

use std::collections::BTreeMap;

use crate::{Code, MAX_NESTING, Source, Span};

/// Other tools' words count too, so that a comment with one is told the right form. The rest is prose.
const VERBS: [&str; 6] = ["allow", "ignore", "disable", "expect", "noqa", "deny"];

/// A comment that sets out to silence something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowComment {
    /// All of it, from its `#` or `//`.
    pub span: Span,
    /// The codes that it names, as written. There are none if it is malformed.
    pub names: Vec<Span>,
    /// The line that it is about: its own, or if it stands alone, the next that is not just a comment.
    /// That takes in the whole of a bracket that ends or starts there, so that a formatter may break the line.
    pub line: Span,
}

/// A file's [`AllowComment`]s, and which have silenced something.
#[derive(Clone, Debug, Default)]
pub struct Allows {
    comments: Vec<AllowComment>,
    /// For each code and line, whether there has been such a warning.
    used: BTreeMap<(Code, Span), bool>,
}

impl Allows {
    pub(crate) fn read(source: &Source<'_>, comments: &[Span]) -> Self {
        let (text, mut allows) = (source.text(), Self::default());
        if !comments.iter().any(|&comment| directive(&text[comment]).is_some()) {
            return allows;
        }
        let brackets = Brackets::find(source, comments);
        // From the bottom up, so that a stack of comments hands on the line below it.
        let mut alone_below: Option<(usize, usize)> = None;
        for &span in comments.iter().rev() {
            let own = source.line_of(span.start);
            let mut target = own;
            if text[source.line_span(own).start..span.start].trim().is_empty() {
                target =
                    alone_below.filter(|&(line, _)| line == own + 1).map_or(own + 1, |(_, target)| target);
                alone_below = Some((own, target));
            }
            let Some(directive) = directive(&text[span]) else { continue };
            let (first, last) = match target == own {
                true => (brackets.opened_on.get(&own).copied().unwrap_or(own), own),
                false => (target, brackets.closed_on.get(&target).copied().unwrap_or(target)),
            };
            let (names, line) = (
                names(directive, span.end).unwrap_or_default(),
                source.line_span(first).to(source.line_span(last)),
            );
            let codes = names.iter().filter_map(|&name| Code::named(&text[name]));
            allows.used.extend(codes.filter(|code| code.can_be_silenced()).map(|code| ((code, line), false)));
            allows.comments.push(AllowComment { span, names, line });
        }
        allows.comments.reverse();
        allows
    }

    /// Whether a warning that starts at `offset` is silenced, which then counts as a use.
    pub(crate) fn silences(&mut self, code: Code, offset: usize) -> bool {
        let latest = (code, Span { start: offset, end: usize::MAX });
        let mut nearest = self.used.range_mut((code, Span::default())..=latest).rev().take(MAX_NESTING);
        nearest.find(|((_, line), _)| offset <= line.end).map(|(_, used)| *used = true).is_some()
    }

    /// In file order.
    pub fn comments(&self) -> &[AllowComment] {
        &self.comments
    }

    /// Whether a comment's line has had a warning of this kind.
    pub fn is_used(&self, comment: &AllowComment, code: Code) -> bool {
        self.used.get(&(code, comment.line)) == Some(&true)
    }

    /// Whether any code has silenced nothing so far.
    pub fn has_unused(&self) -> bool {
        self.used.values().any(|used| !used)
    }
}

/// The brackets that span several lines.
#[derive(Default)]
struct Brackets {
    /// For a line that closes some, where the outermost opened.
    opened_on: BTreeMap<usize, usize>,
    /// For a line that opens some, where the outermost closes.
    closed_on: BTreeMap<usize, usize>,
}

impl Brackets {
    fn find(source: &Source<'_>, comments: &[Span]) -> Self {
        let (mut found, mut open, mut in_quotes) = (Self::default(), Vec::new(), false);
        let mut comments = comments.iter().peekable();
        for (at, byte) in source.text().bytes().enumerate() {
            while comments.next_if(|comment| comment.end <= at).is_some() {}
            match byte {
                _ if comments.peek().is_some_and(|comment| comment.start <= at) => {}
                b'"' | b'\n' | b'\r' => in_quotes = byte == b'"' && !in_quotes,
                b'(' | b'[' | b'{' if !in_quotes => open.push(source.line_of(at)),
                b')' | b']' | b'}' if !in_quotes => {
                    let last = source.line_of(at);
                    let Some(first) = open.pop().filter(|&first| first < last) else { continue };
                    found.opened_on.insert(last, first);
                    found.closed_on.insert(first, last);
                }
                _ => {}
            }
        }
        found
    }
}

/// A comment from its verb on.
fn directive(comment: &str) -> Option<&str> {
    let rest = comment.trim_start_matches(['#', '/']).trim_start().strip_prefix("ppart:")?.trim_start();
    let word = rest.split(|character: char| !character.is_alphabetic()).next()?;
    VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word)).then_some(rest)
}

/// The spans of the codes in a well-formed directive that ends at `end`.
fn names(directive: &str, end: usize) -> Option<Vec<Span>> {
    let rest = directive.strip_prefix("allow")?.trim_start().strip_prefix('(')?;
    let mut next = end - rest.len();
    let spans = rest.split_once(')')?.0.split(',').map(|item| {
        let start = next + item.len() - item.trim_start().len();
        next += item.len() + 1;
        Span::from(start..start + item.trim().len())
    });
    Some(spans.filter(|name| name.start < name.end).collect())
}
