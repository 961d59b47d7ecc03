//! What a word means, and the type, rate and range of a value.

use gen_lsp_types::{Contents, Hover, TextDocumentPositionParams};
use ppart::Dimension;
use ppart_compiler::{Insight, Missing, Options, inspect, inspect_effect};
use ppart_ir::{Range, Rate};
use ppart_syntax::{Diagnostics, Span};

use crate::{
    Answer,
    document::Document,
    index::{Declaration, Index, Kind, Meaning, Mention},
    markup::listing,
    vocabulary::{BuiltIn, tuple},
    workspace::Workspace,
};

/// The most bytes of a declaration that are quoted.
const LONGEST_QUOTE: usize = 400;

pub fn hover(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Option<Hover>> {
    let (document, offset) = workspace.locate(&place)?;
    let value = || insight_at(workspace, document, offset);
    let index = Index::of(workspace, document);
    let (span, words, insight) = match index.at(offset).filter(|mention| mention.span.end > offset) {
        Some(Mention { span, meaning: Meaning::Declared(declaration) }) => {
            let own = || insight_at(workspace, &declaration.document, declaration.span.start);
            (*span, Some(quote(declaration, document)), (declaration.kind != Kind::Block).then(own).flatten())
        }
        Some(&Mention { span, meaning: Meaning::BuiltIn(word) }) => {
            let is_value = matches!(word, BuiltIn::Variable(_) | BuiltIn::Function(_));
            let words = format!("{}\n\n{}", listing(&word.usage()), word.explanation());
            (span, Some(words), is_value.then(value).flatten().filter(|value| value.span.start == span.start))
        }
        Some(_) => return Ok(None),
        None => match value() {
            Some(insight) => (insight.span, None, Some(insight)),
            None => return Ok(None),
        },
    };
    let text = words.into_iter().chain(insight.as_ref().map(describe)).collect::<Vec<_>>().join("\n\n");
    let contents = Contents::MarkupContent(workspace.client().hover_format.content(text));
    Ok(Some(Hover { contents, range: Some(document.range(span)) }))
}

/// What is known of the innermost expression, or the declared name, that holds a byte.
pub fn insight_at(workspace: &Workspace, document: &Document, offset: usize) -> Option<Insight> {
    let (source, unheard) = (document.source(), &mut Diagnostics::default());
    // No expression can read an image.
    let images = &|_: &str| Err(Missing { message: String::new(), help: "".into() });
    let insights = match document.dialect {
        Some(dialect) => {
            inspect_effect(&source, &ppart_syntax::parse_scene(&source, dialect, unheard), offset, images)
        }
        None => {
            let is_2d = workspace.dimensions_of(document) == [Dimension::Two];
            let options = Options::new(if is_2d { Dimension::Two } else { Dimension::Three }, false);
            inspect(&source, &ppart_syntax::parse(&source, unheard), options, images)
        }
    };
    let around =
        insights.into_iter().filter(|insight| (insight.span.start..insight.span.end).contains(&offset));
    around.min_by_key(|insight| insight.span.end - insight.span.start)
}

fn quote(declaration: &Declaration, reader: &Document) -> String {
    let Declaration { document, extent, kind, .. } = declaration;
    let end = document.text().floor_char_boundary(extent.end.min(extent.start + LONGEST_QUOTE));
    let (written, cut) = (&document.text()[Span { end, ..*extent }], if end < extent.end { "…" } else { "" });
    let code = listing(&match kind {
        Kind::Let => format!("let {written}{cut}"),
        Kind::Param => format!("param {written}{cut}"),
        Kind::Block => format!("[{written}{cut}]"),
    });
    match document.path.file_name().filter(|_| document.uri != reader.uri) {
        Some(file) => format!("{code}\n\nIn `{}`.", file.display()),
        None => code,
    }
}

fn describe(Insight { is_condition, rate, parts, .. }: &Insight) -> String {
    let rate = match rate {
        Rate::Constant => "constant",
        Rate::Frame => "once a frame, for all particles",
        Rate::Birth => "once for each particle, at birth",
        Rate::Particle => "for each particle, each frame",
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
    // An end may be a little too wide, which four digits hide. Anything vast is what is left of "unknown".
    let [low, high] = [low, high].map(|end| match end {
        ..-1e30 => "-∞".into(),
        1e30.. => "∞".into(),
        -1e-30..1e-30 => "0".into(),
        _ => format!("{end:.3e}").parse().unwrap_or(end).to_string(),
    });
    if low == high { low } else { format!("{low}..{high}") }
}
