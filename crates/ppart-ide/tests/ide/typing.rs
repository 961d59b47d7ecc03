//! Completion and signature help, and offsets that a host may get wrong.

use ppart_ide::{
    Check, Completion, CompletionKind, color_spellings, complete, definition, hover, quick_fixes, rename,
    signature_help,
};
use ppart_syntax::{Edit, Span};

use crate::editor::{Editor, edited, emitter};

#[test]
fn a_completion_replaces_only_the_last_part_of_a_path() {
    let mut editor = Editor::new(&[("art/puff.PNG", ""), ("art/a.ppart", ""), ("b.png", "")]);
    let (document, cursor) = editor.open("a.ppart", "texture = \"art/p‸\"");
    let found = complete(&editor.workspace, &document, cursor).unwrap();
    let after = |item: &Completion| edited(&document, &[Edit::replace(found.replaced, &item.text)]);
    assert_eq!(found.items.iter().map(after).collect::<Vec<_>>(), ["texture = \"art/puff.PNG\""]);
}

#[test]
fn a_let_hides_the_input_of_its_name() {
    let mut editor = Editor::new(&[]);
    let (document, cursor) = editor.open("a.ppart", "let life = 1\nx = ‸");
    let items = complete(&editor.workspace, &document, cursor).unwrap().items;
    let kinds: Vec<_> = items.iter().filter(|item| item.label == "life").map(|item| item.kind).collect();
    assert_eq!(kinds, [CompletionKind::Declared]);
}

#[test]
fn in_collide_a_sphere_is_the_collider_and_elsewhere_the_function() {
    let mut editor = Editor::new(&[]);
    for (text, wanted) in [("collide = ‸", "sphere(centre, radius)"), ("origin = ‸", "sphere(r)")] {
        let (document, cursor) = editor.open("a.ppart", text);
        let items = complete(&editor.workspace, &document, cursor).unwrap().items;
        let spheres = items.iter().filter(|item| item.label == "sphere");
        assert_eq!(spheres.map(|item| item.detail.as_deref()).collect::<Vec<_>>(), [Some(wanted)]);
    }
}

#[test]
fn the_compiler_knows_every_input_that_is_offered() {
    let mut editor = Editor::new(&[]);
    for lines in [
        "profile = { x = ‸ }",
        "profile = {}\nspawn_rate = ‸",
        "profile = {}\n[Node3D]\nposition = (‸, 0, 0)\n[/Node3D]",
    ] {
        let text = emitter("A", lines);
        let (document, cursor) = editor.open("a.peffect", &text);
        let mut inputs = complete(&editor.workspace, &document, cursor).unwrap().items;
        inputs.retain(|item| item.kind == CompletionKind::Input);
        assert!(!inputs.is_empty());
        for input in inputs {
            let (document, _) = editor.open("a.peffect", &text.replace('‸', &input.text));
            let problems = Check::of(&editor.workspace, &document).problems();
            let is_refusal = |code| ["unknown-name", "not-constant"].contains(&code);
            assert!(!problems.iter().any(|problem| is_refusal(problem.code)), "{problems:?}");
        }
    }
}

#[test]
fn a_signature_marks_the_argument_on_an_unfinished_line() {
    let mut editor = Editor::new(&[]);
    let (document, cursor) = editor.open("a.ppart", "x = mix(sin(t), ‸");
    let signature = signature_help(&editor.workspace, &document, cursor).unwrap();
    assert_eq!(signature.label, "mix(from, to, weight)");
    assert_eq!(&signature.label.as_str()[signature.parameters[signature.active.unwrap()]], "to");
}

#[test]
fn an_offset_inside_a_character_or_past_the_end_means_the_boundary_before_it() {
    let mut editor = Editor::new(&[]);
    let (document, _) = editor.open("a.ppart", "let é = 1\nx = sin(é");
    let workspace = &editor.workspace;
    let check = Check::of(workspace, &document);
    let answers = |offset| {
        let span = Span { start: offset, end: offset };
        let answers = (
            complete(workspace, &document, offset),
            signature_help(&editor.workspace, &document, offset),
            hover(workspace, &document, offset),
            definition(workspace, &document, offset),
            rename(workspace, &document, offset, "a"),
            quick_fixes(&check, span),
            color_spellings(workspace, &document, span, [0.0; 4]),
        );
        format!("{answers:?}")
    };
    assert_eq!(answers("let ".len() + 1), answers("let ".len()));
    assert_eq!(answers(usize::MAX), answers(document.text().len()));
}
