//! A file as nested rows: all that decides its layout, and nothing of how it was spaced.

use super::spacing::Joint;
use crate::scene::TagKind;

/// The longest line, in characters. A comment may run past it.
pub(super) const PAGE_WIDTH: usize = 120;

/// An entry, a tag, a part of a bracket, or a comment on its own. A comment in the middle of a part cuts it in two.
#[derive(Default)]
pub(super) struct Row<'s> {
    pub follows_blank_line: bool,
    pub items: Vec<Item<'s>>,
    /// Whether it ends in a comma when it has a line to itself.
    pub has_comma: bool,
    pub comment: Option<&'s str>,
    /// It stays on one line however long it is.
    pub is_portable: bool,
}

pub(super) struct Item<'s> {
    /// How it meets the item before it.
    pub joint: Joint,
    pub content: Content<'s>,
}

pub(super) enum Content<'s> {
    Word(&'s str),
    Tag(TagKind, &'s str),
    Bracket(Box<Bracket<'s>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Round,
    Index,
    List,
    Table,
}

pub(super) struct Bracket<'s> {
    pub shape: Shape,
    /// The comment on the line that opens it.
    pub comment: Option<&'s str>,
    pub rows: Vec<Row<'s>>,
    /// Its width on one line, or nothing if it cannot stand on one.
    width: Option<usize>,
}

impl Shape {
    pub fn marks(self) -> [&'static str; 2] {
        match self {
            Self::Round => ["(", ")"],
            Self::Index | Self::List => ["[", "]"],
            Self::Table => ["{", "}"],
        }
    }
}

impl<'s> Bracket<'s> {
    /// `is_tall` keeps it from standing on one line, as a comment or a blank line in it does.
    pub fn new(shape: Shape, comment: Option<&'s str>, rows: Vec<Row<'s>>, is_tall: bool) -> Self {
        let is_plain = |row: &Row<'_>| row.comment.is_none() && !row.follows_blank_line;
        let inside: Option<usize> = rows.iter().map(|row| width(&row.items).filter(|_| is_plain(row))).sum();
        let mut bracket = Self { shape, comment, rows, width: None };
        let marks = 2 * (1 + bracket.padding().len()) + ", ".len() * bracket.rows.len().saturating_sub(1);
        bracket.width = inside.filter(|_| !is_tall && comment.is_none()).map(|inside| inside + marks);
        bracket
    }

    /// What stands just inside its marks when it is on one line.
    pub fn padding(&self) -> &'static str {
        if self.shape == Shape::Table && !self.rows.is_empty() { " " } else { "" }
    }
}

impl<'s> Item<'s> {
    /// Its width on one line, or nothing if it cannot stand on one.
    pub fn width(&self) -> Option<usize> {
        match &self.content {
            Content::Word(text) | Content::Tag(_, text) => Some(text.chars().count()),
            Content::Bracket(bracket) => bracket.width,
        }
    }

    /// The bracket that it is, unless there is nothing in that to put on another line.
    pub fn breakable(&self) -> Option<&Bracket<'s>> {
        match &self.content {
            Content::Bracket(bracket) if !bracket.rows.is_empty() || bracket.comment.is_some() => {
                Some(bracket)
            }
            _ => None,
        }
    }
}

impl Row<'_> {
    pub fn tag(&self) -> Option<TagKind> {
        if let Content::Tag(kind, _) = self.items.first()?.content { Some(kind) } else { None }
    }
}

/// The width of some items on one line, or nothing if they cannot stand on one.
pub(super) fn width(items: &[Item<'_>]) -> Option<usize> {
    spaced(items).map(|(space, item)| Some(space.len() + item.width()?)).sum()
}

/// Each item, after the space that parts it from the last.
pub(super) fn spaced<'a, 's>(items: &'a [Item<'s>]) -> impl Iterator<Item = (&'static str, &'a Item<'s>)> {
    items.iter().enumerate().map(|(index, item)| (if index == 0 { "" } else { item.joint.space() }, item))
}
