//! Signature help: what `call` finds, in the protocol's terms.

use gen_lsp_types::{
    ActiveParameter, ParameterInformation, ParameterInformationLabel as Label, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams,
};
use ppart_syntax::Span;

use crate::{Answer, call::Call, capabilities::Capabilities, workspace::Workspace};

pub fn help(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Option<SignatureHelp>> {
    let (document, cursor) = workspace.locate(&place)?;
    if document.source().too_large {
        return Ok(None);
    }
    let call = Call::at(document.text(), document.dialect.is_some(), cursor);
    Ok(call.map(|call| to_protocol(call, workspace.client())))
}

fn to_protocol(call: Call, client: &Capabilities) -> SignatureHelp {
    // A signature is ASCII up to the end of its last parameter, so its offsets are the same in any encoding.
    let label = |span: Span| match client.has_label_offsets {
        true => Label::Tuple((span.start as u32, span.end as u32)),
        false => Label::String(call.signature.as_str()[span].into()),
    };
    let parameters =
        call.parameters.iter().map(|&span| ParameterInformation { label: label(span), documentation: None });
    let active = match call.active {
        Some(index) => ActiveParameter::Int(index as u32),
        None if client.has_no_active_parameter => ActiveParameter::Null,
        None => ActiveParameter::Int(call.parameters.len() as u32),
    };
    let signature = SignatureInformation {
        parameters: Some(parameters.collect()),
        documentation: Some(client.signature_format.documentation(call.explanation.into())),
        label: call.signature,
        active_parameter: None,
    };
    SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter: Some(active) }
}
