//! Remembers the mistakes that have been reported, so that each gets one error however many lines it affects.

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use ppart_syntax::Span;

#[derive(Default)]
pub(crate) struct Recovery<'s> {
    /// Names that may be read without an error, because the line that was meant to declare them has one.
    excused: HashSet<&'s str>,
    /// Where each unknown name was first taken for a misspelling of a declared one. The typo may be in the declaration.
    misspelt: HashMap<String, Span>,
    has_passed_limit: bool,
    /// It has met a mistake that was reported elsewhere: in a file that it imports, or at the top of its effect.
    pub is_tainted: bool,
    /// An import has failed, so any name may be one that it would have brought.
    pub lacks_import: bool,
}

impl<'s> Recovery<'s> {
    /// Excuses the last word of each unknown key, since `speed = 2` and `var speed = 2` may both be meant as a `let`.
    pub fn excusing(unknown_keys: impl Iterator<Item = &'s str>) -> Self {
        // `f(x) = …` may be meant as a function.
        let excused =
            unknown_keys.filter_map(|key| key.split('(').next()?.split_whitespace().next_back()).collect();
        Self { excused, ..Self::default() }
    }

    /// Lets a name be read without an error from now on. Returns whether that is new.
    pub fn excuse(&mut self, name: &'s str) -> bool {
        self.excused.insert(name)
    }

    pub fn is_excused(&self, name: &str) -> bool {
        self.lacks_import || self.excused.contains(name)
    }

    pub fn note_misspelling(&mut self, name: &str, span: Span) {
        self.misspelt.insert(name.into(), span);
    }

    /// Where this misspelling has been reported already.
    pub fn earlier_misspelling(&self, name: &str) -> Option<Span> {
        self.misspelt.get(name).copied()
    }

    /// Notes that a limit on the file's size has been passed. Returns whether it is the first, and so is to be reported.
    pub fn pass_limit(&mut self) -> bool {
        !mem::replace(&mut self.has_passed_limit, true)
    }
}
