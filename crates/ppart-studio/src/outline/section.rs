//! A run of `key = value` entries, and how to add or remove one.

use ppart_compiler::{
    inline_profile,
    language::{EmitterKey, Key, Preset, Shape},
};
use ppart_ide::vocabulary::{BuiltIn, FILE, words_of};
use ppart_syntax::{Edit, Entry, ExprKind, Role, Source, Span, line_break_at};

use super::{
    Change, Form, Limits, Number, PICKED, Piece, Wanted,
    forms::Constant,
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
    /// An `[Effect]` block.
    Nested,
    Placement,
    /// One burst.
    Table,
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
    /// Where its `profile` key starts, if that is its last entry and begins a line.
    profile: Option<usize>,
}

pub struct Row {
    pub name: String,
    pub role: Role,
    /// From its name to the end of its value.
    pub span: Span,
    pub key: Option<BuiltIn>,
    pub pieces: Vec<Piece>,
    pub value: Span,
    /// There is none for a formula.
    pub(super) form: Option<(Form, Constant)>,
    /// The kind of file that it names or could name.
    wants: Option<Wanted>,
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
            rows: rows.map(|(entry, written)| self.row(kind, entry, written)).collect(),
            left_out: entries.len() - shown.len(),
            keys: keys.map(|entry| entry.key.text.to_ascii_lowercase()).collect(),
            end: last.map_or(opening, |last| last.end),
            last_entry: last.map(|last| last.start),
            profile: entries
                .last()
                .filter(|entry| kind == Kind::Emitter && entry.key.text == EmitterKey::Profile.name())
                .map(|entry| entry.key.span.start)
                .filter(|&start| self.source.text()[..start].trim_end_matches([' ', '\t']).ends_with('\n')),
        }
    }

    fn row(&self, kind: Kind, entry: &Entry<'s>, written: &Entry<'s>) -> Row {
        let (name, value) = (entry.key.text, &entry.value);
        let key = match kind {
            _ if entry.role != Role::Key => None,
            Kind::ProfileFile | Kind::InlineProfile => Key::written(name).map(BuiltIn::Key),
            Kind::Effect | Kind::Emitter | Kind::Nested => EmitterKey::named(name).map(BuiltIn::EmitterKey),
            Kind::Placement | Kind::Table => None,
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
        let wants = match (key, name) {
            _ if entry.role == Role::Import => Some(Wanted::Profile),
            (Some(BuiltIn::Key(Key::Mesh)), _) => Some(Wanted::Mesh),
            (Some(BuiltIn::Key(Key::Source)), _) => Some(Wanted::ImageOrMesh),
            (Some(BuiltIn::EmitterKey(EmitterKey::Profile)), _) => Some(Wanted::Profile),
            (_, FILE) if kind == Kind::Nested => Some(Wanted::Effect),
            _ => pieces.iter().any(|piece| matches!(piece, Piece::Path(_))).then_some(Wanted::Image),
        };
        let form = Form::of(value, self.source.text(), expected_of(key, entry).is_color)
            .filter(|_| entry.as_written);
        let name = match &entry.parameters {
            Some(names) => {
                format!("{name}({})", names.iter().map(|name| name.text).collect::<Vec<_>>().join(", "))
            }
            None => name.into(),
        };
        Row {
            name,
            role: entry.role,
            span: extent(written),
            key,
            pieces,
            value: written.value.span,
            form,
            wants,
        }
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
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    /// The one that counts for a key.
    pub fn row(&self, key: &str) -> Option<&Row> {
        self.rows.iter().rfind(|row| row.role == Role::Key && row.name.eq_ignore_ascii_case(key))
    }

    /// Gives a key a value, and adds it if it is not there.
    pub fn set(&self, text: &str, key: &str, value: &str) -> Edit {
        self.row(key).map_or_else(
            || self.add(text, &format!("{key} = {value}")),
            |row| Edit::replace(row.value, value),
        )
    }

    /// Adds entries where the last of some `rows` is, which all go. With none, it is [`add`](Self::add).
    pub(super) fn put_in_place_of(&self, text: &str, entries: &str, rows: &[&Row]) -> Vec<Edit> {
        let Some(last) = rows.iter().map(|row| row.span).max() else { return vec![self.add(text, entries)] };
        let others = rows.iter().filter(|row| row.span != last).map(|row| row.deletion(text));
        others.chain([Edit::replace(last, entries.replace('\n', &line_break_at(text, last.start)))]).collect()
    }

    /// Adds an entry before the first.
    pub(super) fn prepend(&self, text: &str, entry: &str) -> Edit {
        let Some(first) = self.rows.first().map(|row| row.whole(text).start) else {
            return self.add(text, entry);
        };
        Edit::insert(first, format!("{entry}{}", line_break_at(text, first)))
    }

    /// Adds an entry after the others, but for an emitter's long `profile`, which stays last.
    pub fn add(&self, text: &str, entry: &str) -> Edit {
        let Some(start) = self.profile else { return self.add_last(text, entry) };
        Edit::insert(start, format!("{entry}\n").replace('\n', &line_break_at(text, start)))
    }

    /// Adds an entry after the last, laid out as that is.
    pub(super) fn add_last(&self, text: &str, entry: &str) -> Edit {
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
            Kind::InlineProfile | Kind::Table => Edit::insert(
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
        (self.role == Role::Key).then(|| self.deletion(text))
    }

    /// Takes it out, whatever reads it.
    pub fn deletion(&self, text: &str) -> Edit {
        deletion(text, self.whole(text))
    }

    /// Its span with any `let` or `param` before it.
    pub(super) fn whole(&self, text: &str) -> Span {
        let before = text[..self.span.start].trim_end();
        let word = ["let", "param"]
            .into_iter()
            .find_map(|word| before.strip_suffix(word))
            .filter(|_| self.role.declares());
        Span { start: word.map_or(self.span.start, str::len), ..self.span }
    }

    /// Has it name a file that is yet to be picked, if it can name one.
    pub fn pick_file(&self) -> Option<Change> {
        let path = self
            .pieces
            .iter()
            .find_map(|piece| if let Piece::Path(span) = piece { Some(*span) } else { None });
        let edit = path.map_or_else(
            || Edit::replace(self.value, format!("\"{PICKED}\"")),
            |span| Edit::replace(span, PICKED),
        );
        Some(Change::from(edit).wanting(self.wants?))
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
