//! What a client says that it can do, and what the server offers it in return.

use gen_lsp_types::{CompletionItemKind, MarkupKind, TextDocumentSyncKind};
use ppart_ide::CompletionKind;
use serde_json::{Value, from_value, json};

use crate::{actions, markup::Format, positions::Encoding};

/// The form in which a client takes code actions.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ActionForm {
    /// With their edits in them.
    Literal,
    /// As commands, which the server carries out by asking the client to apply an edit.
    Command,
    /// It can do neither, so it is offered no actions.
    #[default]
    Unsupported,
}

/// The optional parts of the protocol that the server has a use for. The default is a client with none of them.
#[derive(Clone, Default)]
pub struct Capabilities {
    pub encoding: Encoding,
    pub hover_format: Format,
    pub completion_format: Format,
    pub signature_format: Format,
    /// The kinds of completion item that it lists.
    completion_kinds: Vec<CompletionItemKind>,
    /// A signature's parameter may be given by its place in the label, and not only by its text.
    pub has_label_offsets: bool,
    /// A signature may have no active parameter.
    pub has_no_active_parameter: bool,
    pub action_form: ActionForm,
    pub has_preferred_actions: bool,
    pub has_related_information: bool,
    can_prepare_rename: bool,
    pub can_watch_files: bool,
}

impl Capabilities {
    /// Reads each capability alone, so that a client's slip in one does no harm to the others.
    pub fn read(client: &Value) -> Self {
        let (document, workspace) = (&client["textDocument"], &client["workspace"]);
        let (completion, action) = (&document["completion"], &document["codeAction"]);
        let signature = &document["signatureHelp"]["signatureInformation"];
        let has_utf8 = items(&client["general"]["positionEncodings"]).any(|name| name == "utf-8");
        let action_form = if action["codeActionLiteralSupport"].is_object() {
            ActionForm::Literal
        } else if workspace["applyEdit"] == true {
            ActionForm::Command
        } else {
            ActionForm::Unsupported
        };
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            hover_format: preferred_format(&document["hover"]["contentFormat"]),
            completion_format: preferred_format(&completion["completionItem"]["documentationFormat"]),
            signature_format: preferred_format(&signature["documentationFormat"]),
            completion_kinds: items(&completion["completionItemKind"]["valueSet"])
                .filter_map(|kind| from_value(kind.clone()).ok())
                .collect(),
            has_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            has_no_active_parameter: signature["noActiveParameterSupport"] == true,
            action_form,
            has_preferred_actions: action["isPreferredSupport"] == true,
            has_related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            can_prepare_rename: document["rename"]["prepareSupport"] == true,
            can_watch_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }

    /// The server's own capabilities, for this client.
    pub fn offer(&self) -> Value {
        let mut offer = json!({
            "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::Full, "save": true },
            "colorProvider": true,
            "completionProvider": { "triggerCharacters": [".", "@", "[", "/", "\""] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "hoverProvider": true,
            "renameProvider": if self.can_prepare_rename { json!({ "prepareProvider": true }) } else { json!(true) },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
        });
        match self.action_form {
            ActionForm::Literal => offer["codeActionProvider"] = json!({ "codeActionKinds": actions::KINDS }),
            ActionForm::Command => {
                offer["codeActionProvider"] = json!(true);
                offer["executeCommandProvider"] = json!({ "commands": [actions::COMMAND] });
            }
            ActionForm::Unsupported => {}
        }
        offer
    }

    /// The protocol's kind for a completion. If the client does not know that, the nearest in the protocol's first version.
    pub fn completion_kind(&self, kind: CompletionKind) -> CompletionItemKind {
        let kind = match kind {
            CompletionKind::Key => CompletionItemKind::Property,
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::Choice => CompletionItemKind::EnumMember,
            CompletionKind::Declared => CompletionItemKind::Variable,
            CompletionKind::Input => CompletionItemKind::Constant,
            CompletionKind::Function => CompletionItemKind::Function,
            CompletionKind::Part => CompletionItemKind::Field,
            CompletionKind::Block => CompletionItemKind::Reference,
            CompletionKind::Tag => CompletionItemKind::Class,
            CompletionKind::File => CompletionItemKind::File,
            CompletionKind::Folder => CompletionItemKind::Folder,
        };
        match kind {
            _ if self.completion_kinds.contains(&kind) => kind,
            CompletionItemKind::Folder => CompletionItemKind::File,
            CompletionItemKind::EnumMember | CompletionItemKind::Constant => CompletionItemKind::Value,
            _ => kind,
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A client lists formats in the order that it prefers them.
fn preferred_format(formats: &Value) -> Format {
    let known = items(formats).find_map(|format| match from_value(format.clone()) {
        Ok(MarkupKind::Markdown) => Some(Format::Markdown),
        Ok(MarkupKind::PlainText) => Some(Format::PlainText),
        _ => None,
    });
    known.unwrap_or_default()
}
