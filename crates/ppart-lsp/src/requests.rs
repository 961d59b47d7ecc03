//! One handler for each request about a document. Each asks `ppart-ide`, and puts its answer in the protocol's terms.

use std::collections::HashMap;

use gen_lsp_types::{
    ActiveParameter, Color, ColorInformation, ColorPresentation, ColorPresentationParams, CompletionItem,
    CompletionItemTextEdit, Contents, DocumentColorParams, DocumentFormattingParams, Hover, Location,
    ParameterInformation, ParameterInformationLabel as Label, Range, RenameParams, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use ppart_ide::{Completion, Definition, DocumentEdits, DocumentId, RenameError, Signature, Swatch};
use ppart_syntax::Span;

use crate::{Answer, Refusal, capabilities::Capabilities, files, session::Session};

impl From<RenameError> for Refusal {
    fn from(error: RenameError) -> Self {
        Self(error.to_string())
    }
}

pub fn completion(session: &Session, place: TextDocumentPositionParams) -> Answer<Vec<CompletionItem>> {
    let (document, offset) = session.locate(&place)?;
    let Some(completions) = ppart_ide::complete(session.workspace(), document, offset) else {
        return Ok(Vec::new());
    };
    let client = session.client();
    let range = session.positions(document).range(completions.replaced);
    let to_item = |(rank, completion): (usize, Completion)| CompletionItem {
        label: completion.label,
        kind: Some(client.completion_kind(completion.kind)),
        detail: completion.detail,
        documentation: completion.documentation.map(|text| client.completion_format.documentation(text)),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: completion.text })),
        sort_text: Some(format!("{rank:06}")),
        ..Default::default()
    };
    Ok(completions.items.into_iter().enumerate().map(to_item).collect())
}

pub fn hover(session: &Session, place: TextDocumentPositionParams) -> Answer<Option<Hover>> {
    let (document, offset) = session.locate(&place)?;
    Ok(ppart_ide::hover(session.workspace(), document, offset).map(|hover| Hover {
        contents: Contents::MarkupContent(session.client().hover_format.content(hover.markdown)),
        range: Some(session.positions(document).range(hover.span)),
    }))
}

pub fn signature_help(session: &Session, place: TextDocumentPositionParams) -> Answer<Option<SignatureHelp>> {
    let (document, offset) = session.locate(&place)?;
    Ok(ppart_ide::signature_help(session.workspace(), document, offset)
        .map(|signature| to_help(signature, session.client())))
}

fn to_help(signature: Signature, client: &Capabilities) -> SignatureHelp {
    // A label is ASCII up to the end of its last parameter, so its offsets are the same in any encoding.
    let label = |span: Span| match client.has_label_offsets {
        true => Label::Tuple((span.start as u32, span.end as u32)),
        false => Label::String(signature.label.as_str()[span].into()),
    };
    let parameters = signature
        .parameters
        .iter()
        .map(|&span| ParameterInformation { label: label(span), documentation: None });
    let active = match signature.active {
        Some(index) => ActiveParameter::Int(index as u32),
        None if client.has_no_active_parameter => ActiveParameter::Null,
        None => ActiveParameter::Int(signature.parameters.len() as u32),
    };
    let information = SignatureInformation {
        parameters: Some(parameters.collect()),
        documentation: Some(client.signature_format.documentation(signature.explanation.into())),
        label: signature.label,
        active_parameter: None,
    };
    SignatureHelp { signatures: vec![information], active_signature: Some(0), active_parameter: Some(active) }
}

pub fn definition(session: &Session, place: TextDocumentPositionParams) -> Answer<Option<Location>> {
    let (document, offset) = session.locate(&place)?;
    Ok(match ppart_ide::definition(session.workspace(), document, offset) {
        Some(Definition::Text(location)) => session.location(&location),
        Some(Definition::File(file)) if file.is_file() => {
            files::uri_of(&DocumentId::Stored(file)).map(|uri| Location { uri, range: Range::default() })
        }
        Some(Definition::File(_)) | None => None,
    })
}

pub fn prepare_rename(session: &Session, place: TextDocumentPositionParams) -> Answer<Range> {
    let (document, offset) = session.locate(&place)?;
    let span = ppart_ide::renamable_at(session.workspace(), document, offset)?;
    Ok(session.positions(document).range(span))
}

pub fn rename(session: &Session, params: RenameParams) -> Answer<WorkspaceEdit> {
    let (document, offset) = session.locate(&params.text_document_position_params)?;
    let renamed = ppart_ide::rename(session.workspace(), document, offset, &params.new_name)?;
    let mut changes = HashMap::new();
    for DocumentEdits { document, edits } in renamed {
        let uri = files::uri_of(document.id())
            .ok_or_else(|| Refusal(format!("open {} first, then rename", document.path().display())))?;
        let positions = session.positions(&document);
        changes.insert(uri, edits.iter().map(|edit| positions.edit(edit)).collect());
    }
    Ok(WorkspaceEdit { changes: (!changes.is_empty()).then_some(changes), ..Default::default() })
}

/// A file that cannot be formatted gets no edits and no error, since an editor may ask at every save.
pub fn formatting(session: &Session, params: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
    let document = session.document(&params.text_document.uri)?;
    Ok(ppart_ide::format(session.workspace(), document)
        .map(|text| session.positions(document).edits_to(&text)))
}

pub fn colors(session: &Session, params: DocumentColorParams) -> Answer<Vec<ColorInformation>> {
    let document = session.document(&params.text_document.uri)?;
    let positions = session.positions(document);
    let to_information = |swatch: &Swatch| {
        let [red, green, blue, alpha] = swatch.parts();
        ColorInformation { range: positions.range(swatch.span), color: Color { red, green, blue, alpha } }
    };
    Ok(ppart_ide::colors(session.workspace(), document).iter().map(to_information).collect())
}

pub fn color_presentations(
    session: &Session,
    params: ColorPresentationParams,
) -> Answer<Vec<ColorPresentation>> {
    let document = session.document(&params.text_document.uri)?;
    let positions = session.positions(document);
    let span = positions.span(params.range);
    let range = positions.range(span);
    let Color { red, green, blue, alpha } = params.color;
    let spellings =
        ppart_ide::color_spellings(session.workspace(), document, span, [red, green, blue, alpha]);
    let to_presentation = |label: String| ColorPresentation {
        text_edit: Some(TextEdit { range, new_text: label.clone() }),
        label,
        ..Default::default()
    };
    Ok(spellings.into_iter().map(to_presentation).collect())
}
