//! What a word means, and the type, rate and range of a value.

use std::{path::Path, rc::Rc};

use ppart::Dimension;
use ppart_compiler::{FileText, Insight, Options, inspect, inspect_effect};
use ppart_ir::{Range, Rate};
use ppart_syntax::{Diagnostics, Span};

use crate::{
    Document, Workspace,
    index::{Declaration, Index, Kind, Meaning, Mention},
    vocabulary::{BuiltIn, tuple},
};

/// The most bytes of a declaration that are quoted.
const LONGEST_QUOTE: usize = 400;

/// What to show for a place in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The word or the expression that it is about.
    pub span: Span,
    /// The text to show. Its only marks are fenced blocks, backticks around code, and list items.
    pub markdown: String,
}

/// Explains the word at `offset`, or else the innermost expression there.
pub fn hover(workspace: &Workspace, document: &Rc<Document>, offset: usize) -> Option<Hover> {
    let offset = document.boundary(offset);
    let index = Index::of(workspace, document);
    let Some(Mention { span, meaning }) = index.at(offset).filter(|mention| mention.span.end > offset) else {
        let insight = insight_at(workspace, document, offset)?;
        return Some(Hover { span: insight.span, markdown: describe(&insight) });
    };
    let (mut markdown, insight) = match meaning {
        Meaning::Declared(declaration) => {
            let insight = match declaration.kind {
                Kind::Let | Kind::Param => {
                    insight_at(workspace, &declaration.document, declaration.span.start)
                }
                Kind::Function => {
                    insight_at(workspace, document, offset).filter(|call| call.span.start == span.start)
                }
                Kind::Parameter | Kind::Block => None,
            };
            (quote(declaration, document), insight)
        }
        Meaning::BuiltIn(word) => {
            let insight = match word {
                BuiltIn::Variable(_) | BuiltIn::Function(_) => insight_at(workspace, document, offset),
                _ => None,
            };
            let explanation = format!("{}\n\n{}", code_block(&word.usage()), word.explanation());
            (explanation, insight.filter(|insight| insight.span.start == span.start))
        }
        Meaning::File(_) | Meaning::Unknown => return None,
    };
    if let Some(insight) = insight {
        markdown = format!("{markdown}\n\n{}", describe(&insight));
    }
    Some(Hover { span: *span, markdown })
}

/// What the compiler knows of the innermost expression, or the declared name, that holds a byte.
pub(crate) fn insight_at(workspace: &Workspace, document: &Document, offset: usize) -> Option<Insight> {
    let source = document.source();
    let ignored = &mut Diagnostics::default();

    let import = |written: &str, from: &Path| {
        let path = workspace.resolve(written, from)?;
        Some(FileText { bytes: workspace.load(&path)?.contents().into(), path })
    };
    let files = (document.path(), &import as _);
    let insights = match document.dialect() {
        Some(dialect) => {
            inspect_effect(&source, &ppart_syntax::parse_scene(&source, dialect, ignored), offset, files)
        }
        None => {
            let dimension = workspace.dimensions_of(document).first().copied().unwrap_or(Dimension::Three);
            let options = Options::new(dimension, false);
            inspect(&source, &ppart_syntax::parse(&source, ignored), options, files)
        }
    };
    let around =
        insights.into_iter().filter(|insight| (insight.span.start..insight.span.end).contains(&offset));
    around.min_by_key(|insight| insight.span.end - insight.span.start)
}

/// A declaration as it is written, with the name of its file if that is not `reader`.
fn quote(declaration: &Declaration, reader: &Document) -> String {
    let Declaration { document, extent, kind, .. } = declaration;
    let end = document.text().floor_char_boundary(extent.end.min(extent.start + LONGEST_QUOTE));
    let written = &document.text()[Span { end, ..*extent }];
    let cut = if end < extent.end { "…" } else { "" };
    let code = code_block(&match kind {
        Kind::Let | Kind::Function => format!("let {written}{cut}"),
        Kind::Parameter => format!("{written}{cut}"),
        Kind::Param => format!("param {written}{cut}"),
        Kind::Block => format!("[{written}{cut}]"),
    });
    if document.id() == reader.id() { code } else { format!("{code}\n\nIn `{}`.", document.file_name()) }
}

/// A block of code in Markdown. Its fence is longer than any run of backticks in the code.
fn code_block(code: &str) -> String {
    const SHORTEST_FENCE: usize = 3;
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run + 1));
    format!("{fence}ppart\n{code}\n{fence}")
}

fn describe(Insight { is_condition, rate, parts, .. }: &Insight) -> String {
    let rate = match rate {
        Rate::Constant => "constant",
        Rate::Frame => "once a frame, for all particles",
        Rate::Birth => "once for each particle, at birth",
        Rate::Particle => "for each particle, each frame",
        Rate::Pixel => "for each pixel",
    };
    let (kind, range) = match parts[..] {
        [Range { low, high, .. }] if *is_condition => {
            let truth = if low > 0.0 {
                "true"
            } else if high < 1.0 {
                "false"
            } else {
                "true or false"
            };
            ("condition".into(), truth.into())
        }
        [only] => ("number".into(), interval(only)),
        _ => (format!("vector of {}", parts.len()), tuple(parts.iter().copied().map(interval).collect())),
    };
    format!("- Type: {kind}\n- Rate: {rate}\n- Range: `{range}`")
}

fn interval(Range { low, high, .. }: Range) -> String {
    if low == high && low.is_finite() {
        return low.to_string();
    } else if low > high {
        return "NaN".into();
    }
    // Range analysis widens each end a little, so only four digits are shown. A huge end means that no bound is known.
    let [low, high] = [low, high].map(|end| match end {
        ..-1e30 => "-∞".into(),
        1e30.. => "∞".into(),
        -1e-30..1e-30 => "0".into(),
        _ => format!("{end:.3e}").parse().unwrap_or(end).to_string(),
    });
    if low == high { low } else { format!("{low}..{high}") }
}
