//! Measures what snapshots notice, by making one small edit at a time to each effect of the gallery.
//!
//! It takes about a minute, so run it with `cargo test --test mutation -- --ignored --nocapture`. `book/src/snapshot-format.md` has
//! its figures.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use ppart::{Backend, Compiler};
use ppart_snapshot::{Setup, Snapshot, Subject};
use ppart_syntax::{Block, Diagnostics, Dialect, Entry, ExprKind, Mark, Role, Source, Span};

/// Each of these words is changed to the next one in its list.
const WORDS: [&[&str]; 6] = [
    &["add", "screen", "multiply"],
    &["soft", "circle", "square"],
    &["world", "pixels"],
    &["velocity", "view"],
    &["true", "false"],
    &["depth", "none"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    ChangeNumber,
    ZeroNumber,
    ChangeWord,
    RenameParam,
    DeleteKey,
    DeleteLine,
    DeleteComment,
}

/// What caught an edit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Compiler,
    InterfaceOrSamples,
    Trials,
    Fingerprint,
    Survived,
}

struct Mutant {
    kind: Kind,
    description: String,
    text: String,
}

/// Makes the mutants of one file.
struct Mutator<'a> {
    source: &'a Source<'a>,
    mutants: Vec<Mutant>,
}

impl<'a> Mutator<'a> {
    fn all(source: &'a Source<'a>) -> Vec<Mutant> {
        let mut mutator = Self { source, mutants: Vec::new() };
        mutator.lines();
        mutator.numbers();
        let root = ppart_syntax::parse_scene(source, Dialect::Effect, &mut Diagnostics::default());
        mutator.block(&root);
        root.entries.iter().filter(|entry| entry.role == Role::Param).for_each(|entry| mutator.rename(entry));
        let mut seen = HashSet::from([source.text().to_owned()]);
        mutator.mutants.retain(|mutant| seen.insert(mutant.text.clone()));
        mutator.mutants
    }

    fn replace(&mut self, kind: Kind, span: Span, new: &str) {
        let text = self.source.text();
        let line = self.source.line(self.source.line_of(span.start)).trim();
        let description = match kind {
            Kind::DeleteLine | Kind::DeleteComment => format!("without `{line}`"),
            _ => format!("`{}` to `{new}` in `{line}`", &text[span]),
        };
        let text = format!("{}{new}{}", &text[..span.start], &text[span.end..]);
        self.mutants.push(Mutant { kind, description, text });
    }

    fn lines(&mut self) {
        for number in 1..=self.source.text().lines().count() {
            let line = self.source.line(number).trim();
            let kind = if line.starts_with('#') { Kind::DeleteComment } else { Kind::DeleteLine };
            self.replace(kind, self.source.line_span(number), "");
        }
    }

    fn numbers(&mut self) {
        let text = self.source.text();
        for (_, span) in ppart_syntax::scan(text, true).into_iter().filter(|(mark, _)| *mark == Mark::Literal)
        {
            let written = &text[span];
            let Some(digits) = written.strip_prefix('#') else {
                self.replace(Kind::ChangeNumber, span, &a_little_more(written));
                self.replace(Kind::ZeroNumber, span, "0");
                continue;
            };
            // Each channel of a colour is a number.
            for start in (0..digits.len()).step_by(2) {
                let channel = u8::from_str_radix(&digits[start..start + 2], 16).unwrap();
                let changed = format!("#{}{:02x}{}", &digits[..start], channel ^ 8, &digits[start + 2..]);
                self.replace(Kind::ChangeNumber, span, &changed);
            }
        }
    }

    fn block(&mut self, block: &Block<'_>) {
        block.entries.iter().for_each(|entry| self.entry(entry));
        block.blocks.iter().for_each(|inner| self.block(inner));
    }

    fn entry(&mut self, entry: &Entry<'_>) {
        let text = self.source.text();
        let span = entry.key.span.to(entry.value.span);
        let is_whole_line = self.source.line(self.source.line_of(span.start)).trim() == &text[span];
        if entry.role == Role::Key && !is_whole_line {
            let end = span.end + usize::from(text[span.end..].starts_with(','));
            self.replace(Kind::DeleteKey, Span { end, ..span }, "");
        }
        for item in entry.value.items() {
            match &item.kind {
                ExprKind::Table(entries) => entries.iter().for_each(|inner| self.entry(inner)),
                ExprKind::Name(word) => {
                    next_word(word)
                        .into_iter()
                        .for_each(|next| self.replace(Kind::ChangeWord, item.span, next));
                }
                _ => {}
            }
        }
    }

    /// Renames a param wherever its name stands.
    fn rename(&mut self, param: &Entry<'_>) {
        let mut text = self.source.text().to_owned();
        for (mark, span) in ppart_syntax::scan(self.source.text(), true).into_iter().rev() {
            if mark == Mark::Word && text.as_str()[span] == *param.key.text {
                text.insert(span.end, '2');
            }
        }
        let description = format!("`{}` renamed", param.key.text);
        self.mutants.push(Mutant { kind: Kind::RenameParam, description, text });
    }
}

/// A tenth more. A whole number stays whole, so it grows by at least 1.
fn a_little_more(number: &str) -> String {
    match number.parse::<u32>() {
        Ok(whole) => (whole + (whole / 10).max(1)).to_string(),
        Err(_) => (number.parse::<f32>().unwrap() * 1.1).to_string(),
    }
}

fn next_word(word: &str) -> Option<&'static str> {
    WORDS.iter().find_map(|list| Some(list[(list.iter().position(|known| *known == word)? + 1) % list.len()]))
}

/// Trials cost the most, so they are only played for an edit that gets past the rest.
fn fate_of(path: &Path, text: &str, stored: &Snapshot) -> Fate {
    let compiler = Compiler::new().backend(Backend::Vm);
    let setup = Setup::from_words(&stored.flags).unwrap();
    let Ok(Some(subject)) = Subject::load(&compiler, path, text.as_bytes(), &setup, &|path| fs::read(path))
    else {
        return Fate::Compiler;
    };
    let without_trials = Snapshot { trials: Vec::new(), ..stored.clone() };
    if subject.compare(&without_trials, 0.0).unwrap().is_measured {
        return Fate::InterfaceOrSamples;
    }
    match subject.compare(stored, 0.0).unwrap() {
        differences if differences.is_measured => Fate::Trials,
        differences if differences.lines.is_empty() => Fate::Survived,
        _ => Fate::Fingerprint,
    }
}

fn gallery() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/gallery");
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "peffect"));
    files.sort();
    files
}

#[test]
#[ignore = "it plays the gallery about three thousand times"]
fn every_edit_to_the_gallery_is_caught_unless_it_is_to_a_comment() {
    let mut counts: BTreeMap<(Kind, Fate), usize> = BTreeMap::new();
    let mut wrong = Vec::new();
    for path in gallery() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let stored = ppart_snapshot::load(&path.with_added_extension("psnap")).unwrap().unwrap().snapshot;
        let bytes = fs::read(&path).unwrap();
        let source = Source::decode(&bytes);
        assert_eq!(fate_of(&path, source.text(), &stored), Fate::Survived, "{name} differs before any edit");

        for Mutant { kind, description, text } in Mutator::all(&source) {
            let fate = fate_of(&path, &text, &stored);
            *counts.entry((kind, fate)).or_default() += 1;
            let is_comment = kind == Kind::DeleteComment;
            if fate >= Fate::Trials && !is_comment {
                println!("{fate:?}: {name}: {description}");
            }
            if (fate == Fate::Survived) != is_comment {
                wrong.push(format!("{fate:?}: {name}: {description}"));
            }
        }
    }
    counts.iter().for_each(|((kind, fate), count)| println!("{count:5} {kind:?} {fate:?}"));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
