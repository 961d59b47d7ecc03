//! What a diagnostic advises, in words and as edits.

use crate::{Source, Span, excerpt};

/// Whether a fix may be made without its author looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It can change neither what the author meant, nor what a valid file does.
    Safe,
    /// It is the likeliest of several readings.
    Guess,
}

impl Safety {
    /// Safe where the condition holds, and a guess elsewhere.
    pub fn safe_if(condition: bool) -> Self {
        if condition { Self::Safe } else { Self::Guess }
    }
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The text to replace. It is empty for an insertion.
    pub span: Span,
    /// What to write there.
    pub text: String,
}

impl Edit {
    /// Puts text in place of a span.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Adds text before the byte at an offset.
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace((offset..offset).into(), text)
    }

    /// Puts text on each side of a span. What is inside is not copied, so its comments keep their very bytes.
    pub fn wrap(opening: impl Into<String>, span: Span, closing: impl Into<String>) -> [Self; 2] {
        [Self::insert(span.start, opening), Self::insert(span.end, closing)]
    }
}

/// Edits that remove a diagnostic when all of them are made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, for a menu.
    pub title: String,
    /// In file order, without overlaps, and never none.
    pub edits: Vec<Edit>,
    /// Whether it needs a look first.
    pub safety: Safety,
}

impl Source<'_> {
    /// Whether a fix changes this text, and neither deletes nor copies bytes that could not be decoded.
    pub fn accepts(&self, fix: &Fix) -> bool {
        let mut pairs = fix.edits.iter().map(|edit| [&self.text()[edit.span], &edit.text]);
        let loses_bytes =
            self.malformed && pairs.clone().flatten().any(|text| text.contains(char::REPLACEMENT_CHARACTER));
        !loses_bytes && pairs.any(|[old, new]| old != new)
    }
}

impl Fix {
    /// From the start of its first edit to the end of its last.
    pub fn extent(&self) -> Span {
        self.edits[0].span.to(self.edits[self.edits.len() - 1].span)
    }
}

/// A diagnostic's advice. Any string is one, without a fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Help {
    words: String,
    remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Remedy {
    /// Of the text at fault, wherever that is.
    Replacement(Safety, String),
    Edits(Fix),
}

impl<T: Into<String>> From<T> for Help {
    fn from(words: T) -> Self {
        Self { words: words.into(), remedy: None }
    }
}

impl Help {
    /// Says to write `text` in place of the text at fault, and offers to.
    pub fn write(safety: Safety, text: &str) -> Self {
        Self::from(format!("write `{}`", excerpt(text))).replacing(safety, text)
    }

    /// Guesses that the text at fault is a misspelling of `name`.
    pub fn did_you_mean(name: &str) -> Self {
        Self::from(format!("did you mean `{}`?", excerpt(name))).replacing(Safety::Guess, name)
    }

    /// Offers `text` in place of the text at fault. It must be whole, and never an [`excerpt`].
    #[must_use]
    pub fn replacing(self, safety: Safety, text: impl Into<String>) -> Self {
        Self { remedy: Some(Remedy::Replacement(safety, text.into())), ..self }
    }

    /// Offers any edits, which must be in file order. If there are none, it offers nothing.
    #[must_use]
    pub fn editing(self, safety: Safety, title: &str, edits: impl IntoIterator<Item = Edit>) -> Self {
        let fix = Fix { title: title.into(), edits: edits.into_iter().collect(), safety };
        Self { remedy: (!fix.edits.is_empty()).then_some(Remedy::Edits(fix)), ..self }
    }

    /// Its words and its fix, for a diagnostic at `span`.
    pub(crate) fn at(self, span: Span) -> (String, Option<Fix>) {
        let fix = self.remedy.map(|remedy| match remedy {
            Remedy::Edits(fix) => fix,
            Remedy::Replacement(safety, text) => {
                let title = match text.trim() {
                    "" if text.is_empty() => "Delete it".into(),
                    "" => "Write a plain space".into(),
                    shown => format!("Write `{}`", excerpt(shown)),
                };
                Fix { title, edits: vec![Edit { span, text }], safety }
            }
        });
        (self.words, fix)
    }
}
