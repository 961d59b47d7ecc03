//! A run of `key = value` entries, and how to add or remove one.

use ppart_compiler::{
    inline_profile,
    language::{EmitterKey, Key, Preset, Shape},
};
use ppart_ide::vocabulary::{BuiltIn, words_of};
use ppart_syntax::{Edit, Entry, ExprKind, Role, Source, Span, line_break_at};

use super::{
    Limits, Number, Piece,
    formula::{Expected, limits_of_name, pieces, words},
};

/// Later entries are left to the source, so that a huge file does not slow the window.
const MAX_ROWS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ProfileFile,
    InlineProfile,
    Effect,
    Emitter,
    Placement,
}

pub struct Section {
    pub kind: Kind,
    pub rows: Vec<Row>,
    /// How many entries there were no room for.
    pub left_out: usize,
    /// Every key that it sets, in lower case.
    pub(super) keys: Vec<String>,
    /// Where its last entry ends, or else its opening.
    end: usize,
    last_entry: Option<usize>,
}

pub struct Row {
    pub name: String,
    pub role: Role,
    /// From its name to the end of its value.
    pub span: Span,
    pub key: Option<BuiltIn>,
    pub pieces: Vec<Piece>,
}

pub(super) struct Reader<'s> {
    pub source: &'s Source<'s>,
    pub comments: &'s [Span],
}

fn extent(entry: &Entry<'_>) -> Span {
    entry.key.span.to(entry.range.as_ref().map_or(entry.value.span, |ends| ends[1].span))
}

impl<'s> Reader<'s> {
    /// `opening` is where a first entry would go.
    pub fn section(&self, kind: Kind, entries: &[Entry<'s>], opening: usize) -> Section {
        let shown = &entries[..entries.len().min(MAX_ROWS)];
        let unquoted = (kind == Kind::InlineProfile).then(|| inline_profile(self.source, shown));
        let rows = unquoted.as_deref().unwrap_or(shown).iter().zip(shown).filter(|(entry, _)| {
            // An inline profile is a section of its own.
            !(matches!(entry.value.kind, ExprKind::Table(_))
                && (entry.key.text == EmitterKey::Profile.name() || entry.key.text.starts_with('$')))
        });
        let keys = entries.iter().filter(|entry| entry.role == Role::Key);
        let last = entries.last().map(extent);
        Section {
            kind,
            rows: rows.map(|(entry, written)| self.row(kind, entry, extent(written))).collect(),
            left_out: entries.len() - shown.len(),
            keys: keys.map(|entry| entry.key.text.to_ascii_lowercase()).collect(),
            end: last.map_or(opening, |last| last.end),
            last_entry: last.map(|last| last.start),
        }
    }

    fn row(&self, kind: Kind, entry: &Entry<'s>, span: Span) -> Row {
        let (name, value) = (entry.key.text, &entry.value);
        let key = match kind {
            _ if entry.role != Role::Key => None,
            Kind::ProfileFile | Kind::InlineProfile => Key::written(name).map(BuiltIn::Key),
            Kind::Effect | Kind::Emitter => EmitterKey::named(name).map(BuiltIn::EmitterKey),
            Kind::Placement => None,
        };
        let pieces = match options_of(key) {
            // The tree of an entry with a mistake is a guess, and an edit by it could hit the wrong characters.
            _ if !entry.as_written => words(self, value.span).into_iter().collect(),
            Some(options) if matches!(value.kind, ExprKind::Name(word) | ExprKind::Text(word) if !word.contains('.')) =>
            {
                let quote = usize::from(self.source.text()[value.span].starts_with('"'));
                vec![Piece::Choice {
                    span: (value.span.start + quote..value.span.end - quote).into(),
                    options,
                }]
            }
            _ => pieces(self, value, expected_of(key, entry)),
        };
        let name = match &entry.parameters {
            Some(names) => {
                format!("{name}({})", names.iter().map(|name| name.text).collect::<Vec<_>>().join(", "))
            }
            None => name.into(),
        };
        Row { name, role: entry.role, span, key, pieces }
    }
}

fn options_of(key: Option<BuiltIn>) -> Option<Vec<&'static str>> {
    match key? {
        BuiltIn::Key(key) => match key.shape() {
            Shape::Preset => Some(Preset::ALL.iter().map(|preset| preset.name()).collect()),
            Shape::Word(words) => Some(words.into()),
            Shape::Mesh => Some(ppart::Mesh::SHAPES.into()),
            _ => None,
        },
        BuiltIn::EmitterKey(key) => words_of(key).map(Vec::from),
        _ => None,
    }
}

fn expected_of(key: Option<BuiltIn>, entry: &Entry<'_>) -> Expected {
    match key {
        Some(BuiltIn::Key(key)) => Expected {
            limits: Limits { floor: key.floor(), ceiling: key.ceiling(), is_whole: key == Key::Frames },
            is_color: matches!(key.shape(), Shape::Rgb | Shape::Rgba),
            is_opaque: key.shape() == Shape::Rgb,
        },
        Some(BuiltIn::EmitterKey(key)) => Expected {
            limits: limits_of_name(key.name()),
            is_color: key == EmitterKey::Tint,
            is_opaque: false,
        },
        _ => {
            let end = |index: usize| Some(Number::plain(&entry.range.as_ref()?[index])?.value);
            Expected {
                limits: Limits { floor: end(0), ceiling: end(1), is_whole: false },
                ..Expected::default()
            }
        }
    }
}

impl Section {
    /// Adds an entry after the last, laid out as that is.
    pub fn add(&self, text: &str, entry: &str) -> Edit {
        let line_end = text[self.end..].find('\n').map_or(text.len(), |at| self.end + at);
        let rest = text[self.end..line_end].trim_start_matches([' ', '\t', ',']);
        let ends_line = rest.is_empty() || rest.starts_with('#') || rest.starts_with("//");
        let line_break = match self.last_entry {
            Some(start) => line_break_at(text, start),
            None if self.kind == Kind::ProfileFile => "\n".into(),
            None => line_break_at(text, self.end) + "    ",
        };
        let entry = entry.replace('\n', &line_break);
        match self.kind {
            Kind::ProfileFile if text.trim().is_empty() => Edit::insert(0, format!("{entry}\n")),
            Kind::ProfileFile => Edit::insert(line_end, format!("{line_break}{entry}")),
            _ if ends_line => Edit::insert(line_end, format!("{line_break}{entry}")),
            Kind::InlineProfile => Edit::insert(
                self.end,
                format!("{} {entry}", if self.last_entry.is_some() { "," } else { "" }),
            ),
            _ => Edit::insert(self.end, format!("{line_break}{entry}{line_break}")),
        }
    }
}

impl Row {
    /// Takes out a key. A `let` or a `param` stays, since other lines read it.
    pub fn remove(&self, text: &str) -> Option<Edit> {
        (self.role == Role::Key).then(|| deletion(text, self.span))
    }
}

/// Deletes a span with any comma after it, and its line too if that leaves nothing there.
pub(super) fn deletion(text: &str, span: Span) -> Edit {
    const BLANKS: [char; 2] = [' ', '\t'];
    let after = text[span.end..].trim_start_matches(BLANKS);
    let after = after.strip_prefix(',').unwrap_or(after).trim_start_matches(BLANKS);
    let (before, end) = (text[..span.start].trim_end_matches(BLANKS), text.len() - after.len());
    let is_whole_line = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
    Edit::replace(if is_whole_line { before.len()..end + 1 } else { span.start..end }.into(), "")
}
