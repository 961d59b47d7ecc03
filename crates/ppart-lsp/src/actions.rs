//! Quick fixes, and the action that makes all the safe ones.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, TextEdit, Uri, WorkspaceEdit,
};
use ppart::Diagnostic;
use ppart_syntax::{Code, Edit, MAX_FILE_BYTES, Safety, Source, apply_fixes, line_break_at};
use serde_json::json;

use crate::{
    Answer, Refusal,
    capabilities::ActionForm,
    diagnostics::{Findings, span_of, to_protocol},
    document::Document,
    workspace::Workspace,
};

pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QuickFix, CodeActionKind::SourceFixAll];

/// The command that stands for an action, for a client that takes no action with an edit in it.
pub const COMMAND: &str = "ppart.applyFix";

/// The arguments of [`COMMAND`]: a document, the version of it that the edit was made for, and the edit.
pub type CommandArguments = (Uri, Option<i32>, WorkspaceEdit);

/// One fix can uncover another, but this is as long as an editor is kept waiting.
const MAX_ROUNDS: usize = 16;

pub fn offer(workspace: &Workspace, params: CodeActionParams) -> Answer<Vec<CodeActionResponse>> {
    let (document, client) = (workspace.get(&params.text_document.uri)?, workspace.client());
    let literal = |action: CodeAction| {
        let is_preferred = action.is_preferred.filter(|_| client.has_preferred_actions);
        CodeActionResponse::CodeAction(CodeAction { is_preferred, ..action })
    };
    let command = |action: CodeAction| {
        let arguments = vec![json!(document.uri), json!(document.version), json!(action.edit)];
        CodeActionResponse::Command(Command::new(action.title, None, COMMAND.into(), Some(arguments)))
    };
    Ok(match client.action_form {
        ActionForm::Literal => find(workspace, document, &params).into_iter().map(literal).collect(),
        ActionForm::Command => find(workspace, document, &params).into_iter().map(command).collect(),
        ActionForm::Unsupported => Vec::new(),
    })
}

/// The edit that a [`COMMAND`] makes, unless its document has changed since it was offered.
pub fn edit_of_command(
    workspace: &Workspace,
    (uri, version, edit): CommandArguments,
) -> Answer<WorkspaceEdit> {
    if workspace.get(&uri)?.version != version {
        return Err(Refusal("the file has changed since this fix was offered".into()));
    }
    Ok(edit)
}

fn find(workspace: &Workspace, document: &Document, params: &CodeActionParams) -> Vec<CodeAction> {
    let is_wanted = |kind: CodeActionKind| {
        let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&format!("{asked}."));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let (source, findings, mut actions) = (document.source(), Findings::of(workspace, document), Vec::new());
    if is_wanted(CodeActionKind::QuickFix) {
        // By whole lines, so that the cursor need not be on the very word.
        let lines = params.range.start.line as usize + 1..=params.range.end.line as usize + 1;
        let near = findings
            .own
            .iter()
            .filter(|found| found.line <= *lines.end() && found.end_line >= *lines.start());
        actions.extend(near.flat_map(|found| quick_fixes(document, &source, found)));
    }
    if is_wanted(CodeActionKind::SourceFixAll) {
        let edits = safe_fixes(workspace, document, findings);
        if !edits.is_empty() {
            actions.push(action(
                document,
                "Make all the safe fixes".into(),
                CodeActionKind::SourceFixAll,
                edits,
            ));
        }
    }
    actions
}

fn action(document: &Document, title: String, kind: CodeActionKind, edits: Vec<TextEdit>) -> CodeAction {
    let edit = WorkspaceEdit { changes: Some([(document.uri.clone(), edits)].into()), ..Default::default() };
    CodeAction { title, kind: Some(kind), edit: Some(edit), ..Default::default() }
}

fn quick_fixes(document: &Document, source: &Source<'_>, found: &Diagnostic) -> Vec<CodeAction> {
    let quick_fix = |title, edits: &[Edit], is_preferred| CodeAction {
        diagnostics: Some(vec![to_protocol(document, source, found)]),
        is_preferred: Some(is_preferred),
        ..action(
            document,
            title,
            CodeActionKind::QuickFix,
            edits.iter().map(|edit| document.edit(edit)).collect(),
        )
    };
    let mend = found.fix().map(|fix| quick_fix(fix.title.clone(), &fix.edits, fix.safety == Safety::Safe));
    let silence = Code::named(found.code).is_some_and(Code::can_be_silenced).then(|| {
        quick_fix(format!("Allow `{}` on this line", found.code), &[allow_comment(source, found)], false)
    });
    mend.into_iter().chain(silence).collect()
}

/// It goes on a line of its own, where it cannot run into a comment that is there already.
fn allow_comment(source: &Source<'_>, found: &Diagnostic) -> Edit {
    let (text, line) = (source.text(), source.line_span(found.line));
    let line_break = line_break_at(text, span_of(source, found).start);
    let start = line.end - text[line].trim_start_matches([' ', '\t']).len();
    Edit::insert(start, format!("# ppart: allow({}){line_break}", found.code))
}

fn safe_fixes(workspace: &Workspace, document: &Document, mut findings: Findings) -> Vec<TextEdit> {
    let mut fixed: Option<Document> = None;
    // Each round checks the whole file, so a long one gets fewer.
    for _ in 0..(MAX_FILE_BYTES / document.bytes().len().max(1)).clamp(1, MAX_ROUNDS) {
        let fixes = findings.own.iter().filter_map(Diagnostic::fix).filter(|fix| fix.safety == Safety::Safe);
        let rewritten = apply_fixes(fixed.as_ref().unwrap_or(document).bytes(), fixes);
        if rewritten.fixes == 0 {
            break;
        }
        let contents = String::from_utf8_lossy(&rewritten.bytes).into_owned();
        findings = Findings::of(workspace, fixed.insert(document.with_contents(contents)));
    }
    fixed.map(|fixed| document.edits_to(fixed.text())).unwrap_or_default()
}
