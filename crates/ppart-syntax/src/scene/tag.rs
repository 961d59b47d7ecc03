//! One `[Name]`, `[/Name]` or `[Name/]`.

use crate::{Code, Diagnostics, Help, Name, Safety, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagKind {
    Open,
    Close,
    Empty,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag<'s> {
    pub kind: TagKind,
    pub name: Name<'s>,
    pub span: Span,
    /// False if its brackets or its `/` are missing, doubled or of the wrong kind.
    pub is_well_formed: bool,
}

impl<'s> Tag<'s> {
    /// Reads what could be a tag, from the `[` at `start`. Only its surroundings tell `[a]` from a list.
    pub fn read(text: &'s str, start: usize) -> Option<Self> {
        let rest = &text[start + 1..];
        let length = rest.find(['[', ']', '\r', '\n']).unwrap_or(rest.len());
        let has_end = rest[length..].starts_with(']');
        let mut inner = &rest[..length];
        if !has_end {
            inner = inner.split('#').next()?.split("//").next()?.trim_end();
        }
        let trimmed = inner.trim();
        let (kind, name) = match (trimmed.strip_prefix(['/', '\\']), trimmed.strip_suffix(['/', '\\'])) {
            (Some(name), _) => (TagKind::Close, name.trim()),
            (None, Some(name)) => (TagKind::Empty, name.trim()),
            (None, None) => (TagKind::Open, trimmed),
        };
        let is_name = !name.contains([',', '=', '"', '{', '}', '/']) && !name.starts_with(['#', '*']);
        if !is_name || name.is_empty() && kind != TagKind::Close {
            return None;
        }
        let name_start = start + 1 + inner.find(name)?;
        Some(Self {
            kind,
            name: Name { text: name, span: (name_start..name_start + name.len()).into() },
            span: (start..start + 1 + inner.len() + usize::from(has_end)).into(),
            is_well_formed: has_end && !inner.contains('\\'),
        })
    }

    /// Reads a line that is one word between the wrong marks, such as `Name]`, `[[Name]]`, `[//Name]` or `</Name>`.
    pub fn read_misspelt(text: &'s str, start: usize) -> Option<Self> {
        let rest = &text[start..];
        let from_name = rest.trim_start_matches(['[', '<', '/']);
        let after_name =
            from_name.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        // A lone word before `)` or `}` is more likely the end of a value.
        let closers: &[char] = if from_name.len() < rest.len() { &[']', '>', ')', '}'] } else { &[']'] };
        let after = after_name.trim_start_matches(closers);
        let [name_start, name_end, end] = [from_name, after_name, after].map(|tail| text.len() - tail.len());
        let (opening, closing) = (&text[start..name_start], &text[name_end..end]);
        let ends_line =
            after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| "\r\n#".contains(next));
        let is_sound = matches!(opening, "[" | "[/") && closing == "]";
        (from_name.starts_with(char::is_alphabetic) && !closing.is_empty() && ends_line && !is_sound).then(
            || Self {
                kind: if opening.contains('/') { TagKind::Close } else { TagKind::Open },
                name: Name { text: &text[name_start..name_end], span: (name_start..name_end).into() },
                span: (start..end).into(),
                is_well_formed: false,
            },
        )
    }

    pub fn report_form(&self, out: &mut Diagnostics) {
        if !self.is_well_formed {
            let name = self.name.text;
            let tag = match self.kind {
                TagKind::Open => format!("[{name}]"),
                TagKind::Close => format!("[/{name}]"),
                TagKind::Empty => format!("[{name}/]"),
            };
            // Where a longer name was meant to end is anyone's guess.
            let is_word =
                !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let help = if name.contains('\\') {
                "delete the `\\` from its name".into()
            } else {
                Help::write(Safety::safe_if(is_word), &tag)
            };
            out.report(Code::BadBlock, self.span, "this tag is malformed", help);
        }
    }
}

/// What a block's name says that it is. Each usually stands in one that is listed before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BlockKind {
    /// A name of the author's, or a type that cannot be told from one.
    Named,
    Emitter,
    OtherType,
    Transform,
}

impl BlockKind {
    pub fn of(name: &str) -> Self {
        match name.strip_suffix("2D").or_else(|| name.strip_suffix("3D")) {
            Some("ParticleEmitter") => Self::Emitter,
            Some("Node") => Self::Transform,
            Some(_) => Self::OtherType,
            None => Self::Named,
        }
    }

    /// Whether an effect reads blocks of this kind.
    pub fn is_known(self) -> bool {
        matches!(self, Self::Emitter | Self::Transform)
    }
}
