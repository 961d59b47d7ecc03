//! Colours the source, by the parser's own tokens.

use eframe::egui::{Color32, TextFormat, text::LayoutJob};
use ppart_compiler::language::{Function, Variable};
use ppart_syntax::{Mark, scan};

use super::theme::{ACCENT, DIM, TEXT, code};

pub const DECLARED: Color32 = Color32::from_rgb(205, 160, 255);
const KEY: Color32 = Color32::from_rgb(140, 190, 255);
const LITERAL: Color32 = Color32::from_rgb(245, 205, 130);
const BUILT_IN: Color32 = Color32::from_rgb(110, 210, 200);
const QUOTED: Color32 = Color32::from_rgb(165, 215, 130);
const COMMENT: Color32 = Color32::from_rgb(110, 120, 135);

pub fn highlight(text: &str, is_effect: bool) -> LayoutJob {
    let (marks, mut job, mut done) = (scan(text, is_effect), LayoutJob::default(), 0);
    let mut append = |piece: &str, color| job.append(piece, 0.0, TextFormat::simple(code(), color));
    for (index, &(mark, span)) in marks.iter().enumerate() {
        // A tag that closes itself has two marks.
        if span.start < done {
            continue;
        }
        let (word, next) = (&text[span], marks.get(index + 1).map(|(mark, _)| *mark));
        let color = match mark {
            Mark::Word if next == Some(Mark::Sign('=')) => KEY,
            Mark::Word if ["let", "param", "import"].contains(&word) => DECLARED,
            Mark::Word if Function::named(word).is_some() || Variable::named(word).is_some() => BUILT_IN,
            Mark::Other if word.starts_with(char::is_alphabetic) => DECLARED,
            Mark::Literal => LITERAL,
            Mark::Text { .. } => QUOTED,
            Mark::Reference | Mark::OpeningTag | Mark::ClosingTag => ACCENT,
            Mark::Comment => COMMENT,
            Mark::Word => TEXT,
            Mark::Sign(_) | Mark::Other | Mark::Newline => DIM,
        };
        if done < span.start {
            append(&text[done..span.start], DIM);
        }
        append(word, color);
        done = span.end;
    }
    append(&text[done..], DIM);
    job
}
