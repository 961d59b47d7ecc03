//! One thing that can be typed.

use crate::vocabulary::{BuiltIn, Collider};

/// What a completion is, from which an editor picks its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// The left side of an `=`.
    Key,
    /// A word of the syntax, such as `let` or `if`.
    Keyword,
    /// One of the words that a key takes, such as a preset.
    Choice,
    /// A `let` or a `param`.
    Declared,
    /// A built-in value, such as `life` or `pi`.
    Input,
    /// A function or a collider.
    Function,
    /// A part of a vector, such as `x`.
    Part,
    /// A named block.
    Block,
    /// What goes between the `[` and `]` of a tag.
    Tag,
    /// A file.
    File,
    /// A folder.
    Folder,
}

/// One thing that can be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// What the list shows.
    pub label: String,
    /// The text to insert. It is the label, with any quotes or closing bracket that it needs.
    pub text: String,
    /// What it is.
    pub kind: CompletionKind,
    /// One line that shows how it is used or declared.
    pub detail: Option<String>,
    /// What it means, in Markdown.
    pub documentation: Option<String>,
}

impl Completion {
    pub(super) fn new(label: impl Into<String>, kind: CompletionKind) -> Self {
        let label = label.into();
        Self { text: label.clone(), label, kind, detail: None, documentation: None }
    }

    pub(super) fn built_in(word: BuiltIn, kind: CompletionKind) -> Self {
        Self {
            detail: Some(word.usage()).filter(|usage| usage != word.name()),
            documentation: Some(word.explanation()),
            ..Self::new(word.name(), kind)
        }
    }

    pub(super) fn collider(collider: &Collider) -> Self {
        Self {
            detail: Some(collider.signature.into()),
            documentation: Some(collider.explanation.into()),
            ..Self::new(collider.name, CompletionKind::Function)
        }
    }
}
