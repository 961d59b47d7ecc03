//! Quick fixes, and the fix of everything that is safe, as code actions or as commands.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, TextEdit, Uri, WorkspaceEdit,
};
use ppart_ide::Check;
use serde_json::json;

use crate::{Answer, Refusal, capabilities::ActionForm, diagnostics::to_diagnostic, session::Session};

pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QuickFix, CodeActionKind::SourceFixAll];

/// The command that stands for an action, for a client that takes no action with an edit in it.
pub const COMMAND: &str = "ppart.applyFix";

/// The arguments of [`COMMAND`]: a document, the version of it that the edit was made for, and the edit.
pub type CommandArguments = (Uri, Option<i32>, WorkspaceEdit);

pub fn offer(session: &Session, params: CodeActionParams) -> Answer<Vec<CodeActionResponse>> {
    let client = session.client();
    let uri = &params.text_document.uri;
    let literal = |action: CodeAction| {
        let is_preferred = action.is_preferred.filter(|_| client.has_preferred_actions);
        CodeActionResponse::CodeAction(CodeAction { is_preferred, ..action })
    };
    let command = |action: CodeAction| {
        let arguments = vec![json!(uri), json!(session.version(uri)), json!(action.edit)];
        CodeActionResponse::Command(Command::new(action.title, None, COMMAND.into(), Some(arguments)))
    };
    Ok(match client.action_form {
        ActionForm::Literal => find(session, &params)?.into_iter().map(literal).collect(),
        ActionForm::Command => find(session, &params)?.into_iter().map(command).collect(),
        ActionForm::Unsupported => Vec::new(),
    })
}

/// The edit that a [`COMMAND`] makes, unless its document has changed since it was offered.
pub fn edit_of_command(session: &Session, (uri, version, edit): CommandArguments) -> Answer<WorkspaceEdit> {
    session.document(&uri)?;
    if session.version(&uri) != version {
        return Err(Refusal("the file has changed since this fix was offered".into()));
    }
    Ok(edit)
}

fn find(session: &Session, params: &CodeActionParams) -> Answer<Vec<CodeAction>> {
    let is_wanted = |kind: CodeActionKind| {
        let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&format!("{asked}."));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let uri = &params.text_document.uri;
    let document = session.document(uri)?;
    let positions = session.positions(document);
    let check = Check::of(session.workspace(), document);
    let mut actions = Vec::new();
    if is_wanted(CodeActionKind::QuickFix) {
        for fix in ppart_ide::quick_fixes(&check, positions.span(params.range)) {
            let edits = fix.edits.iter().map(|edit| positions.edit(edit)).collect();
            actions.push(CodeAction {
                diagnostics: Some(vec![to_diagnostic(session, &positions, fix.problem)]),
                is_preferred: Some(fix.is_safe),
                ..action(uri, fix.title, CodeActionKind::QuickFix, edits)
            });
        }
    }
    if is_wanted(CodeActionKind::SourceFixAll)
        && let Some(fixed) = ppart_ide::fix_all(&check)
    {
        let edits = positions.edits_to(&fixed);
        if !edits.is_empty() {
            actions.push(action(uri, "Make all the safe fixes".into(), CodeActionKind::SourceFixAll, edits));
        }
    }
    Ok(actions)
}

fn action(uri: &Uri, title: String, kind: CodeActionKind, edits: Vec<TextEdit>) -> CodeAction {
    let edit = WorkspaceEdit { changes: Some([(uri.clone(), edits)].into()), ..Default::default() };
    CodeAction { title, kind: Some(kind), edit: Some(edit), ..Default::default() }
}
