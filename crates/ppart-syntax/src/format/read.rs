//! Gathers the tokens of a file without errors into rows. The parser's limit on nesting bounds the recursion.

use super::{
    constraints::Constraints,
    rows::{Bracket, Content, Item, Row, Shape},
    spacing::{Joint, Spacer},
    tokens::{Atom, Kind},
};
use crate::{lexer::Token, scene::TagKind};

pub(super) fn file<'s>(atoms: &[Atom<'s>], constraints: &Constraints) -> Vec<Row<'s>> {
    Reader { ahead: atoms, spacer: Spacer::new(), constraints }.body(None).rows
}

struct Reader<'a, 's> {
    ahead: &'a [Atom<'s>],
    spacer: Spacer<'s>,
    constraints: &'a Constraints,
}

/// The inside of a bracket, or with no shape the whole file.
#[derive(Default)]
struct Body<'s> {
    shape: Option<Shape>,
    comment: Option<&'s str>,
    rows: Vec<Row<'s>>,
    /// The next item belongs to the last row.
    is_row_open: bool,
    /// How many lines have ended since the last token.
    line_ends: usize,
    /// A line end alone parts two of its entries.
    is_tall: bool,
}

impl<'s> Reader<'_, 's> {
    /// Reads up to and including the closing bracket.
    fn body(&mut self, shape: Option<Shape>) -> Body<'s> {
        let mut body = Body { shape, ..Body::default() };
        while let Some(&Atom { kind, text, span }) = self.ahead.split_off_first() {
            match kind {
                Kind::Tag(kind) => body.push_tag(kind, text),
                Kind::Token(Token::Newline) => {
                    // A table's `{` may stand below its `=`.
                    body.is_row_open &= !body.holds_entries() || self.spacer.last() == Token::Equals;
                    body.line_ends += 1;
                    continue;
                }
                Kind::Token(Token::Comment) => body.push_comment(text),
                Kind::Token(token) => {
                    let last = self.spacer.last();
                    let mut joint = self.spacer.pass(token, text, self.ahead);
                    if self.constraints.follows_missing_comma(span.start) {
                        joint = Joint::Touching;
                    }
                    if token.closes() {
                        break;
                    } else if token == Token::Comma {
                        body.push_comma();
                    } else {
                        if !body.is_row_open {
                            body.is_tall |=
                                body.holds_entries() && !body.rows.is_empty() && last != Token::Comma;
                            body.start_row().is_portable = self.constraints.is_portable(span.start);
                        }
                        let content = self.content(token, text, last);
                        body.push(Item { joint, content });
                    }
                }
            }
            body.line_ends = 0;
        }
        body
    }

    fn content(&mut self, token: Token<'s>, text: &'s str, last: Token<'s>) -> Content<'s> {
        let shape = match (last, token) {
            (_, Token::OpenParen) => Shape::Round,
            (Token::Name(_), Token::OpenSquare) => Shape::Index,
            (_, Token::OpenSquare) => Shape::List,
            (_, Token::Other('{')) => Shape::Table,
            _ => return Content::Word(text),
        };
        let mut body = self.body(Some(shape));
        body.settle_last_comma();
        Content::Bracket(Box::new(Bracket::new(shape, body.comment, body.rows, body.is_tall)))
    }
}

impl<'s> Body<'s> {
    fn holds_entries(&self) -> bool {
        matches!(self.shape, None | Some(Shape::Table))
    }

    fn start_row(&mut self) -> &mut Row<'s> {
        let has_groups = self.holds_entries() || self.shape == Some(Shape::List);
        let is_first = self.rows.last().is_none_or(|last| last.tag() == Some(TagKind::Open));
        let follows_blank_line = self.line_ends > 1 && has_groups && !is_first;
        let index = self.rows.len();
        self.rows.push(Row { follows_blank_line, ..Row::default() });
        &mut self.rows[index]
    }

    fn push(&mut self, item: Item<'s>) {
        if let Some(row) = self.rows.last_mut() {
            row.items.push(item);
        }
        self.is_row_open = true;
    }

    fn push_tag(&mut self, kind: TagKind, name: &'s str) {
        let row = self.start_row();
        row.follows_blank_line &= kind != TagKind::Close;
        row.items.push(Item { joint: Joint::Touching, content: Content::Tag(kind, name) });
        self.is_row_open = false;
    }

    fn push_comment(&mut self, text: &'s str) {
        let beside = match self.rows.last_mut() {
            Some(row) => Some(&mut row.comment),
            None => self.shape.map(|_| &mut self.comment),
        };
        match beside.filter(|place| self.line_ends == 0 && place.is_none()) {
            Some(place) => *place = Some(text),
            None => self.start_row().comment = Some(text),
        }
        self.is_row_open = false;
    }

    fn push_comma(&mut self) {
        self.is_row_open = false;
        if self.holds_entries() {
            return;
        }
        match self.row_for_comma() {
            Some(row) => row.has_comma = true,
            None => self.rows.push(Row { has_comma: true, ..Row::default() }),
        }
    }

    /// A comma goes straight after its value, ahead of any comments, unless one is like `#faded`: after a comma,
    /// that would be taken for a colour.
    fn row_for_comma(&mut self) -> Option<&mut Row<'s>> {
        let is_like_color = |comment: &str| {
            comment
                .strip_prefix('#')
                .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_alphanumeric()))
        };
        let mut rows = self.rows.iter_mut().rev().take_while(|row| !row.comment.is_some_and(is_like_color));
        rows.find(|row| row.has_comma || !row.items.is_empty())
    }

    /// A list, and any bracket of several parts, ends in a comma once it is broken.
    fn settle_last_comma(&mut self) {
        let last_value = self.rows.iter().rposition(|row| !row.items.is_empty());
        let Some(last_value) = last_value.filter(|_| !self.holds_entries()) else { return };
        if self.shape != Some(Shape::List) && !self.rows[..last_value].iter().any(|row| row.has_comma) {
            self.rows[last_value].has_comma = false;
        } else if let Some(row) = self.row_for_comma() {
            row.has_comma = true;
        }
    }
}
