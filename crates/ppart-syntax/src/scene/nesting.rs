//! Nests pieces into blocks, and reports the tags that do not pair.

use super::{
    outline::{Part, Piece},
    pairing,
    tag::{BlockKind, Tag, TagKind},
};
use crate::{Code, Diagnostics, Help, MAX_NESTING, Name, Safety, Span, excerpt, tables::TABLE_KEYS};

/// A block whose entries are still text.
pub(super) struct RawBlock<'s> {
    pub name: Name<'s>,
    /// Its entries, in runs that no tag interrupts. None is empty.
    pub runs: Vec<Vec<Span>>,
    pub blocks: Vec<RawBlock<'s>>,
}

/// Returns the whole file as a block.
pub(super) fn nest<'s>(pieces: &[Piece<'s>], out: &mut Diagnostics) -> RawBlock<'s> {
    let closers = pairing::closers(pieces);
    let mut nester = Nester { pieces, closers, next: 0, last_unclosed: None, is_too_deep: false, out };
    nester.block(Name { text: "", span: Span::default() }, &|_| true, pieces.len(), 0, None)
}

struct Nester<'a, 's> {
    pieces: &'a [Piece<'s>],
    closers: Vec<Option<usize>>,
    next: usize,
    /// A closing tag for this block may yet come, too late. That is the same mistake.
    last_unclosed: Option<&'s str>,
    is_too_deep: bool,
    out: &'a mut Diagnostics,
}

impl<'s> Nester<'_, 's> {
    /// Takes the pieces before `end` for as long as the block `holds` them. `indent` is that of its tag.
    fn block(
        &mut self,
        name: Name<'s>,
        holds: &dyn Fn(&Piece<'s>) -> bool,
        end: usize,
        depth: usize,
        indent: Option<usize>,
    ) -> RawBlock<'s> {
        let mut block = RawBlock { name, runs: Vec::new(), blocks: Vec::new() };
        let mut run = Vec::new();
        while let Some(&piece) = self.pieces[..end].get(self.next).filter(|piece| holds(piece)) {
            self.next += 1;
            match piece.part {
                Part::Entry(span) => run.push(span),
                Part::Tag(tag) => {
                    block.runs.push(std::mem::take(&mut run));
                    let is_indented = indent.is_some_and(|outer| outer < piece.indent);
                    block.blocks.extend(self.inner_block(tag, piece.indent, is_indented, end, depth + 1));
                }
            }
        }
        block.runs.push(run);
        block.runs.retain(|run| !run.is_empty());
        block
    }

    fn inner_block(
        &mut self,
        tag: Tag<'s>,
        indent: usize,
        is_indented: bool,
        end: usize,
        depth: usize,
    ) -> Option<RawBlock<'s>> {
        if tag.kind == TagKind::Close {
            self.report_stray(tag);
            return None;
        }
        let closer = self.closers[self.next - 1].filter(|&closer| closer < end);
        if depth > MAX_NESTING {
            if !std::mem::replace(&mut self.is_too_deep, true) {
                let message = format!("blocks nest more than {MAX_NESTING} deep here");
                self.out.report(Code::TooDeep, tag.span, message, "join the blocks with `parent` instead");
            }
            self.next = closer.map_or(self.next, |closer| closer + 1);
            return None;
        }
        tag.report_form(self.out);
        if tag.kind == TagKind::Empty {
            return Some(RawBlock { name: tag.name, runs: Vec::new(), blocks: Vec::new() });
        }
        let Some(closer) = closer else {
            self.report_unclosed(tag);
            let holds = |piece: &Piece<'_>| seems_inside(piece, tag, indent, is_indented);
            return Some(self.block(tag.name, &holds, end, depth, Some(indent)));
        };
        let name = match self.pieces[closer].part {
            Part::Tag(closing) => self.agree(tag, closing),
            Part::Entry(_) => tag.name,
        };
        let block = self.block(name, &|_| true, closer, depth, Some(indent));
        self.next = closer + 1;
        Some(block)
    }

    /// Reports a pair of tags that differ, and returns the name that was meant.
    fn agree(&mut self, opening: Tag<'s>, closing: Tag<'s>) -> Name<'s> {
        let (opened, closed) = (excerpt(opening.name.text), excerpt(closing.name.text));
        let is_known = |tag: Tag<'_>| BlockKind::of(tag.name.text).is_known();
        if closing.kind != TagKind::Close {
            let message = format!("`[{opened}]` is still open, and this does not close it");
            self.out.report(
                Code::BadBlock,
                closing.span,
                message,
                Help::write(Safety::Guess, &format!("[/{}]", opening.name.text)),
            );
        } else if opening.name.text == closing.name.text {
            closing.report_form(self.out);
        } else if is_known(closing) && !is_known(opening) {
            let message = format!("this does not match the `[/{closed}]` that closes it");
            self.out.report(
                Code::BadBlock,
                opening.span,
                message,
                Help::write(Safety::Guess, &format!("[{}]", closing.name.text)),
            );
            return Name { text: closing.name.text, span: opening.name.span };
        } else {
            let message = format!("this does not match the `[{opened}]` that it closes");
            self.out.report(
                Code::BadBlock,
                closing.span,
                message,
                Help::write(Safety::Guess, &format!("[/{}]", opening.name.text)),
            );
        }
        opening.name
    }

    fn report_unclosed(&mut self, tag: Tag<'s>) {
        self.last_unclosed = Some(tag.name.text);
        if tag.is_well_formed {
            let name = excerpt(tag.name.text);
            let help = format!("add `[/{name}]` where it should end, or write `[{name}/]` if it is empty");
            self.out.report(Code::BadBlock, tag.span, format!("`[{name}]` is never closed"), help);
        }
    }

    fn report_stray(&mut self, tag: Tag<'s>) {
        if self.last_unclosed.take() != Some(tag.name.text) {
            let name = excerpt(tag.name.text);
            let help = format!("delete it, or add the `[{name}]` that it should close");
            self.out.report(Code::BadBlock, tag.span, format!("`[/{name}]` closes nothing"), help);
        }
    }
}

/// Whether a piece belongs to a block that is never closed: by indentation, or failing that by what each is.
fn seems_inside(piece: &Piece<'_>, tag: Tag<'_>, indent: usize, is_indented: bool) -> bool {
    match piece.part {
        _ if piece.indent != indent => {
            piece.indent > indent || !is_indented && matches!(piece.part, Part::Entry(_))
        }
        Part::Tag(inner) => {
            let (outer, inner) = (BlockKind::of(tag.name.text), BlockKind::of(inner.name.text));
            inner > outer && (outer == BlockKind::Named || inner == BlockKind::Transform)
        }
        // A key in brackets is a section as TOML has them, which runs to the next tag.
        Part::Entry(_) if TABLE_KEYS.contains(&tag.name.text) => true,
        // The entries of a block usually stand level with its tag only at the top, or on the tag's own line.
        Part::Entry(span) => !is_indented || span.start <= tag.span.end + 1,
    }
}
