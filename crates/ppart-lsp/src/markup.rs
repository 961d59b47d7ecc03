//! Documentation is written in Markdown, and sent in the format that the client can show.

use gen_lsp_types::{Documentation, MarkupContent, MarkupKind};

const FENCE: &str = "```";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    PlainText,
    Markdown,
}

impl Format {
    pub fn content(self, markdown: String) -> MarkupContent {
        match self {
            Self::PlainText => MarkupContent { kind: MarkupKind::PlainText, value: plain_text(&markdown) },
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
        }
    }

    /// Plain text is a bare string here, which is all that the oldest clients take.
    pub fn documentation(self, markdown: String) -> Documentation {
        match self {
            Self::PlainText => Documentation::String(plain_text(&markdown)),
            Self::Markdown => Documentation::MarkupContent(self.content(markdown)),
        }
    }
}

/// Takes out the only marks that our documentation has: fences, and the backticks around code in a sentence.
fn plain_text(markdown: &str) -> String {
    let mut lines = Vec::new();
    let mut open_fence = None;
    for line in markdown.lines() {
        match open_fence {
            Some(fence) if line == fence => open_fence = None,
            Some(_) => lines.push(line.to_owned()),
            None if line.starts_with(FENCE) => open_fence = Some(line.trim_end_matches(char::is_alphabetic)),
            None => lines.push(line.replace('`', "")),
        }
    }
    lines.join("\n")
}
