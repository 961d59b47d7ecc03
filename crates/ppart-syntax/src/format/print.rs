//! Fits rows to the page. Widths are known beforehand, so nothing is tried and taken back.

use super::rows::{Bracket, Content, Item, PAGE_WIDTH, Row, Shape, spaced, width};
use crate::{MAX_FILE_BYTES, scene::TagKind};

const INDENT: &str = "    ";

/// When every part of a bracket is a plain value no wider than this, they share lines.
const SHORT_PART: usize = 12;

pub(super) fn file(rows: &[Row<'_>], ending: &str) -> String {
    let mut page = Page { text: String::new(), column: 0, ending };
    let mut depth = 0;
    for row in rows {
        depth -= usize::from(row.tag() == Some(TagKind::Close));
        page.row(row, depth, Page::entry);
        depth += usize::from(row.tag() == Some(TagKind::Open));
    }
    page.text
}

struct Page<'a> {
    text: String,
    column: usize,
    ending: &'a str,
}

impl Page<'_> {
    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    fn indent(&mut self, depth: usize) {
        // A page this large will be refused, and deep nesting could make it hundreds of times larger still.
        if self.text.len() <= MAX_FILE_BYTES {
            (0..depth).for_each(|_| self.write(INDENT));
        }
    }

    fn end_line(&mut self, comment: Option<&str>) {
        self.write(comment.unwrap_or_default());
        self.text.push_str(self.ending);
        self.column = 0;
    }

    fn space_before(&mut self, comment: Option<&str>) {
        self.write(if comment.is_some() { " " } else { "" });
    }

    fn fits(&self, width: Option<usize>) -> bool {
        width.is_some_and(|width| self.column + width <= PAGE_WIDTH)
    }

    /// Writes whole lines, with `items` for what stands before the comma and the comment.
    fn row(&mut self, row: &Row<'_>, depth: usize, items: fn(&mut Self, &Row<'_>, usize)) {
        if row.follows_blank_line {
            self.end_line(None);
        }
        self.indent(depth);
        items(self, row, depth);
        self.write(if row.has_comma { "," } else { "" });
        self.space_before(row.comment.filter(|_| row.has_comma || !row.items.is_empty()));
        self.end_line(row.comment);
    }

    fn entry(&mut self, row: &Row<'_>, depth: usize) {
        if row.is_portable && width(&row.items).is_some() {
            self.flat(&row.items);
        } else if let Some((head, rest)) =
            row.items.split_at_checked(3).filter(|(head, _)| is_function_head(head))
        {
            // A line with an `=` in it starts an entry, so the parameters stay on the first.
            self.flat(head);
            self.write(" ");
            self.break_brackets(rest, depth, 0);
        } else {
            self.break_brackets(&row.items, depth, 0);
        }
    }

    fn part(&mut self, row: &Row<'_>, depth: usize) {
        self.break_operators(&row.items, depth, row.has_comma.into());
    }

    fn flat(&mut self, items: &[Item<'_>]) {
        for (space, item) in spaced(items) {
            self.write(space);
            self.flat_item(item);
        }
    }

    fn flat_item(&mut self, item: &Item<'_>) {
        match &item.content {
            Content::Word(text) => self.write(text),
            Content::Tag(kind, name) => self.write(&match kind {
                TagKind::Open => format!("[{name}]"),
                TagKind::Close => format!("[/{name}]"),
                TagKind::Empty => format!("[{name}/]"),
            }),
            Content::Bracket(bracket) => {
                let [open, close] = bracket.shape.marks();
                self.write(open);
                for (index, row) in bracket.rows.iter().enumerate() {
                    self.write(if index == 0 { bracket.padding() } else { ", " });
                    self.flat(&row.items);
                }
                self.write(bracket.padding());
                self.write(close);
            }
        }
    }

    /// If the items and `tail` more columns do not fit, starts a line at each of their loosest operators.
    fn break_operators(&mut self, items: &[Item<'_>], depth: usize, tail: usize) {
        let loosest = items.iter().skip(1).filter_map(|item| item.joint.binding()).min();
        if loosest.is_none() || self.fits(width(items).map(|width| width + tail)) {
            return self.break_brackets(items, depth, tail);
        }
        let mut operands = items.chunk_by(|_, next| next.joint.binding() != loosest).peekable();
        while let Some(operand) = operands.next() {
            if operands.peek().is_none() {
                return self.break_operators(operand, depth, tail);
            }
            self.break_operators(operand, depth, 0);
            self.end_line(None);
            self.indent(depth);
        }
    }

    /// Breaks brackets until what is left of the items, and `tail` more columns, fit.
    fn break_brackets(&mut self, mut items: &[Item<'_>], depth: usize, tail: usize) {
        while let Some((index, bracket)) = self.bracket_to_break(items, tail) {
            self.flat(&items[..index]);
            self.write(if index == 0 { "" } else { items[index].joint.space() });
            self.tall(bracket, depth);
            items = &items[index + 1..];
            self.write(items.first().map_or("", |next| next.joint.space()));
        }
        self.flat(items);
    }

    /// If the items overflow the line: the widest bracket that opens on it, or failing that the first after it.
    fn bracket_to_break<'a, 's>(
        &self,
        items: &'a [Item<'s>],
        tail: usize,
    ) -> Option<(usize, &'a Bracket<'s>)> {
        let (mut column, mut widest, mut choice) = (self.column, 0, None);
        for (index, (space, item)) in spaced(items).enumerate() {
            column += space.len();
            if column >= PAGE_WIDTH && choice.is_some() {
                return choice;
            }
            let width = item.width().unwrap_or(PAGE_WIDTH + 1);
            if let Some(bracket) = item.breakable().filter(|_| width >= widest) {
                (widest, choice) = (width, Some((index, bracket)));
            }
            column += width;
        }
        choice.filter(|_| column + tail > PAGE_WIDTH)
    }

    fn tall(&mut self, bracket: &Bracket<'_>, depth: usize) {
        let [open, close] = bracket.shape.marks();
        self.write(open);
        self.space_before(bracket.comment);
        self.end_line(bracket.comment);
        if bracket.shape == Shape::Table {
            bracket.rows.iter().for_each(|row| self.row(row, depth + 1, Self::entry));
        } else if !bracket.rows.is_empty() && bracket.rows.iter().all(is_short_part) {
            self.fill(&bracket.rows, depth + 1);
        } else {
            bracket.rows.iter().for_each(|row| self.row(row, depth + 1, Self::part));
        }
        self.indent(depth);
        self.write(close);
    }

    /// Puts as many parts on each line as fit.
    fn fill(&mut self, rows: &[Row<'_>], depth: usize) {
        self.indent(depth);
        for (index, row) in rows.iter().enumerate() {
            if index > 0 && self.fits(width(&row.items).map(|width| width + " ,".len())) {
                self.write(" ");
            } else if index > 0 {
                self.end_line(None);
                self.indent(depth);
            }
            self.flat(&row.items);
            self.write(",");
        }
        self.end_line(None);
    }
}

fn is_function_head(items: &[Item<'_>]) -> bool {
    matches!((&items[0].content, &items[2].content), (Content::Word("let"), Content::Bracket(_)))
}

fn is_short_part(row: &Row<'_>) -> bool {
    let is_plain =
        |item: &Item<'_>| matches!(item.content, Content::Word(_)) && item.joint.binding().is_none();
    let is_bare = row.has_comma && row.comment.is_none() && !row.follows_blank_line;
    is_bare && row.items.iter().all(is_plain) && width(&row.items).is_some_and(|width| width <= SHORT_PART)
}
