//! Problems, their fixes, formatting and colours.

use std::path::Path;

use ppart_ide::{Check, DocumentId, color_spellings, colors, fix_all, format, quick_fixes};

use crate::editor::{Editor, edited, emitter, marked};

fn codes(check: &Check<'_>) -> Vec<&'static str> {
    check.problems().iter().map(|problem| problem.code).collect()
}

#[test]
fn a_span_counts_bytes_after_any_byte_order_mark() {
    let mut editor = Editor::new(&[]);
    let (document, _) = editor.open("a.ppart", "\u{feff}let fé = 1\r\nx = fé + lfie");
    let problems = Check::of(&editor.workspace, &document).problems();
    assert_eq!(marked(&document, problems[0].span), "let fé = 1\r\nx = fé + «lfie»");
}

#[test]
fn an_effect_shows_a_profiles_errors_on_its_path_until_unsaved_text_fixes_them() {
    let mut editor = Editor::new(&[("a.ppart", "y = lfie")]);
    let (effect, _) = editor.open("fx/a.peffect", &emitter("A", "profile = \"../a.ppart\""));
    let check = Check::of(&editor.workspace, &effect);
    assert!(check.named_files().contains(Path::new("a.ppart")));
    let problem = check.problems().remove(0);
    assert_eq!(&effect.text()[problem.span], "\"../a.ppart\"");
    let cause = &problem.causes[0].location;
    assert_eq!(cause.document.id(), &DocumentId::Stored("a.ppart".into()));
    assert_eq!(marked(&cause.document, cause.span), "y = «lfie»");

    editor.open("a.ppart", "y = life");
    assert_eq!(codes(&Check::of(&editor.workspace, &effect)), [""; 0]);
}

#[test]
fn a_profile_is_checked_for_the_emitter_that_plays_it() {
    let effect = emitter("A", "profile = \"a.ppart\"");
    let mut editor = Editor::new(&[("a.peffect", &effect)]);
    // That spread is too wide for 3D only.
    let (profile, _) = editor.open("a.ppart", "preset = ballistic\nspread_radians = 6");
    assert_eq!(codes(&Check::of(&editor.workspace, &profile)), ["out-of-range"]);
    editor.open("a.peffect", &effect.replace("3D", "2D"));
    assert_eq!(codes(&Check::of(&editor.workspace, &profile)), [""; 0]);
}

#[test]
fn an_unchanged_image_is_read_once_however_often_it_is_checked() {
    let mut editor = Editor::new(&[("a.png", "not an image")]);
    for size in 1..4 {
        let (document, _) = editor.open("a.ppart", &format!("texture = \"a.png\"\nsize = {size}"));
        let check = Check::of(&editor.workspace, &document);
        assert_eq!(codes(&check), ["missing-file"]);
        assert!(check.named_files().contains(Path::new("a.png")));
    }
    assert_eq!(*editor.reads.borrow(), [Path::new("a.png")]);
}

#[test]
fn quick_fixes_are_for_one_line_and_fix_all_makes_no_guesses() {
    let mut editor = Editor::new(&[]);
    let (document, cursor) = editor.open("a.ppart", "x = 1;\n‸y = lfie\nz = 2;\n");
    let check = Check::of(&editor.workspace, &document);
    let fixes = quick_fixes(&check, (cursor..cursor).into());
    let outcomes: Vec<_> = fixes.iter().map(|fix| (edited(&document, &fix.edits), fix.is_safe)).collect();
    assert_eq!(outcomes, [("x = 1;\ny = life\nz = 2;\n".into(), false)]);
    assert_eq!(fix_all(&check).unwrap(), "x = 1\ny = lfie\nz = 2\n");
}

#[test]
fn formatting_leaves_a_file_with_errors_alone() {
    let mut editor = Editor::new(&[]);
    for (text, wanted) in [("x=t*2", Some("x = t * 2\n")), ("x=lfie", None)] {
        let (document, _) = editor.open("a.ppart", text);
        assert_eq!(format(&editor.workspace, &document).as_deref(), wanted);
    }
}

#[test]
fn a_picked_colour_keeps_its_form_and_gains_alpha_only_where_that_is_allowed() {
    let mut editor = Editor::new(&[]);
    let (document, _) = editor.open("a.ppart", "force = (1, 0, 0)\nemissive = (1, 0, 0)\ncolor = #FF0000");
    let mut picked = Vec::new();
    for swatch in colors(&editor.workspace, &document) {
        assert_eq!(swatch.parts(), [1.0, 0.0, 0.0, 1.0]);
        picked
            .push(color_spellings(&editor.workspace, &document, swatch.span, [0.2, 1.0, 0.0, 0.5]).remove(0));
    }
    assert_eq!(picked, ["(0.2, 1, 0)", "#33FF0080"]);
}
