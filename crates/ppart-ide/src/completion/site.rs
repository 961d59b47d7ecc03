//! Works out what is being typed, and inside what, from the tokens before the cursor.

use ppart_compiler::language::EmitterKey;
use ppart_syntax::{Mark, Role, Span, scan};

use crate::vocabulary::{self, EFFECT_BLOCK, EMITTER_BLOCKS, NODE_BLOCKS, TARGET};

/// What the entries of a level belong to, which decides the keys that they can have.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Profile,
    /// An effect, outside its blocks.
    Top,
    /// A named block, outside its emitter and its node.
    Named,
    Emitter,
    /// An `[Effect]` block.
    Nested,
    Node,
    /// The table of this key.
    Table(EmitterKey),
    Params,
    Unknown,
}

/// An entry, from its `=` on.
#[derive(Clone, Copy)]
pub struct Head<'t> {
    pub role: Role,
    /// For an import, its path.
    pub key: &'t str,
    pub span: Span,
    /// A function's name and its brackets.
    pub signature: Option<&'t str>,
}

/// One level of nesting: the file, or a `{` that is still open.
pub struct Level<'t> {
    pub holder: Holder,
    /// The entry that has been begun.
    pub head: Option<Head<'t>>,
    /// The `let`s, `param`s and imports that have ended.
    pub declared: Vec<Head<'t>>,
    /// The block that a trigger names.
    pub target: Option<&'t str>,
    /// How many `(` and `[` are open in the entry.
    brackets: usize,
}

/// What is being typed.
#[derive(Clone, Copy)]
pub enum Expected {
    Key,
    Value,
    /// A part of a vector, after this token.
    Part(Span),
    Reference,
    Path,
    OpeningTag,
    ClosingTag,
}

/// The place of the cursor.
pub struct Site<'t> {
    text: &'t str,
    pub expected: Expected,
    /// What has been typed of it.
    pub typed: Span,
    /// The names of the open blocks, outermost first.
    pub blocks: Vec<&'t str>,
    pub file: Level<'t>,
    /// Outermost first.
    pub tables: Vec<Level<'t>>,
}

impl<'t> Level<'t> {
    fn new(holder: Holder) -> Self {
        Self { holder, head: None, declared: Vec::new(), target: None, brackets: 0 }
    }

    fn end_entry(&mut self) {
        self.declared.extend(self.head.take().filter(|head| head.role != Role::Key));
        self.brackets = 0;
    }

    /// The key whose value is being typed.
    pub fn key(&self) -> Option<&'t str> {
        self.head.filter(|head| head.role == Role::Key).map(|head| head.key)
    }

    /// What a `{` opens here.
    fn inner_holder(&self) -> Holder {
        match (self.holder, self.key().and_then(EmitterKey::named)) {
            (Holder::Emitter, Some(EmitterKey::Profile)) => Holder::Profile,
            (Holder::Emitter | Holder::Nested | Holder::Table(_), Some(EmitterKey::Params)) => Holder::Params,
            (Holder::Emitter, Some(key)) => Holder::Table(key),
            _ => Holder::Unknown,
        }
    }
}

impl<'t> Site<'t> {
    fn new(text: &'t str, is_effect: bool, typed: Span) -> Self {
        let file = Level::new(if is_effect { Holder::Top } else { Holder::Profile });
        Self { text, expected: Expected::Key, typed, blocks: Vec::new(), file, tables: Vec::new() }
    }

    /// The levels that are open at the end of a text, whatever is being typed there.
    pub fn after(text: &'t str, is_effect: bool) -> Self {
        let mut site = Self::new(text, is_effect, (text.len()..text.len()).into());
        site.read(&scan(text, is_effect));
        site
    }

    /// `None` where nothing can be offered: in a comment, a number or a new name.
    pub fn find(text: &'t str, is_effect: bool, cursor: usize) -> Option<Self> {
        let marks = scan(text, is_effect);
        let word =
            text[..cursor].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
        let before = |offset| &marks[..marks.partition_point(|(_, span)| span.start < offset)];
        let mut site = Self::new(text, is_effect, (word..cursor).into());

        let line = text[..word].rfind(['\r', '\n']).map_or(0, |end| end + 1);
        let opening = text[line..word].trim_start();
        if is_effect && matches!(opening, "[" | "[/") {
            site.read(before(line));
            return Some(Self {
                expected: if opening == "[" { Expected::OpeningTag } else { Expected::ClosingTag },
                ..site
            });
        }
        site.read(before(word));
        let is_open_text = |span: Span| !text[span.end..cursor].contains(['\r', '\n']);
        site.expected = match (before(cursor), before(word)) {
            ([.., (Mark::Comment | Mark::Literal | Mark::OpeningTag | Mark::ClosingTag, span)], _)
                if cursor <= span.end =>
            {
                return None;
            }
            ([.., (Mark::Text { is_closed }, span)], _)
                if cursor < span.end || !is_closed && is_open_text(*span) =>
            {
                site.typed.start = text.ceil_char_boundary(span.start + 1);
                Expected::Path
            }
            ([.., (Mark::Reference, span)], _) if cursor <= span.end => {
                site.typed.start = span.start + 1;
                Expected::Reference
            }
            (_, [.., (_, whole), (Mark::Sign('.'), dot)]) if dot.end == word && whole.touches(*dot) => {
                Expected::Part(*whole)
            }
            _ if site.level().head.is_some() => Expected::Value,
            (_, [.., (Mark::Word, _)]) => return None,
            // A function's parameter.
            _ if site.level().brackets > 0 => return None,
            _ => Expected::Key,
        };
        site.find_target(&marks[before(word).len()..]);
        Some(site)
    }

    /// The innermost level, which holds the cursor.
    pub fn level(&self) -> &Level<'t> {
        self.tables.last().unwrap_or(&self.file)
    }

    /// The trigger whose `params` the cursor is in.
    pub fn trigger(&self) -> Option<&Level<'t>> {
        match &self.tables[..] {
            [trigger @ Level { holder: Holder::Table(key), .. }, _] if vocabulary::is_trigger(*key) => {
                Some(trigger)
            }
            _ => None,
        }
    }

    fn read(&mut self, marks: &[(Mark, Span)]) {
        let text = self.text;
        for (index, &(mark, span)) in marks.iter().enumerate() {
            let is_in_table = !self.tables.is_empty();
            let level = self.tables.last_mut().unwrap_or(&mut self.file);
            match mark {
                // This also gets past a bracket that an earlier line left open.
                Mark::Sign('=') => {
                    level.end_entry();
                    level.head = head(text, &marks[..index]);
                }
                Mark::Sign('(' | '[') => level.brackets += 1,
                Mark::Sign(')' | ']') => level.brackets = level.brackets.saturating_sub(1),
                Mark::Sign(',') if is_in_table && level.brackets == 0 => level.end_entry(),
                Mark::Newline if level.brackets == 0 => level.end_entry(),
                Mark::Sign('{') => {
                    let holder = level.inner_holder();
                    self.tables.push(Level::new(holder));
                }
                Mark::Sign('}') => _ = self.tables.pop(),
                Mark::Text { .. }
                    if level.head.is_none() && index > 0 && &text[marks[index - 1].1] == "import" =>
                {
                    level.head = Some(Head {
                        role: Role::Import,
                        key: text[span].trim_matches('"'),
                        span,
                        signature: None,
                    });
                }
                Mark::Reference if level.key() == Some(TARGET) => level.target = Some(&text[span][1..]),
                Mark::OpeningTag | Mark::ClosingTag => self.pass_tag(&text[span], mark == Mark::OpeningTag),
                _ => {}
            }
        }
    }

    fn pass_tag(&mut self, name: &'t str, opens: bool) {
        if opens {
            self.blocks.push(name);
        } else {
            self.blocks.pop();
        }
        self.tables.clear();
        self.file.end_entry();
        self.file.holder = match self.blocks[..] {
            [] => Holder::Top,
            [.., name] if EMITTER_BLOCKS.contains(&name) => Holder::Emitter,
            [.., name] if NODE_BLOCKS.contains(&name) => Holder::Node,
            [_, .., EFFECT_BLOCK] => Holder::Nested,
            [_] => Holder::Named,
            _ => Holder::Unknown,
        };
    }

    /// A trigger may name its target after its `params`.
    fn find_target(&mut self, later: &[(Mark, Span)]) {
        let mut depth = self.tables.len();
        let Some(trigger) = self.tables.first_mut().filter(|trigger| trigger.target.is_none()) else {
            return;
        };
        let mut inside = later.iter().take_while(|(mark, _)| {
            depth = depth + usize::from(*mark == Mark::Sign('{')) - usize::from(*mark == Mark::Sign('}'));
            depth > 0 && *mark != Mark::ClosingTag
        });
        trigger.target =
            inside.find(|(mark, _)| *mark == Mark::Reference).map(|&(_, span)| &self.text[span][1..]);
    }
}

/// The entry that the marks before an `=` begin.
fn head<'t>(text: &'t str, marks: &[(Mark, Span)]) -> Option<Head<'t>> {
    let &(last, end) = marks.last()?;
    let is_function = last == Mark::Sign(')');
    let mut before =
        marks.iter().rev().skip(1).take_while(|(mark, _)| matches!(mark, Mark::Word | Mark::Sign(',' | '(')));
    let brackets = before
        .position(|(mark, _)| *mark == Mark::Sign('('))
        .filter(|_| is_function)
        .map_or(0, |inside| inside + 2);
    let (&(_, span), earlier) = marks[..marks.len() - brackets].split_last()?;
    let role = match earlier.last().map(|&(_, word)| &text[word]) {
        Some("let") => Role::Let,
        Some("param") => Role::Param,
        _ => Role::Key,
    };
    Some(Head { role, key: &text[span], span, signature: is_function.then(|| &text[span.to(end)]) })
}
