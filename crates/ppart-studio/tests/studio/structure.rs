//! Adding and removing keys, and undo.

use ppart_studio::{
    editing::{Gesture, Project},
    outline::{Outline, ProfileOutline},
};
use ppart_syntax::Dialect;

use crate::{LINKED, MAIN, edited, folder, text, until};

fn effect(body: &str) -> String {
    format!("[A]\n  [ParticleEmitter3D]\n    {body}\n  [/ParticleEmitter3D]\n[/A]\n")
}

#[test]
fn a_key_is_added_in_the_layout_that_is_there() {
    for (before, after) in
        [("", "drag = 0\n"), ("# hi", "# hi\ndrag = 0"), ("x = 1 # one\n\n", "x = 1 # one\ndrag = 0\n\n")]
    {
        assert_eq!(edited(before, [Outline::of(before, None).top.add(before, "drag = 0")]), after);
    }
    let inline = [
        ("profile = { }", "profile = { drag = 0 }"),
        ("profile = { x = \"t\" }", "profile = { x = \"t\", drag = 0 }"),
        ("profile = {\n      x = 1 # one\n    }", "profile = {\n      x = 1 # one\n      drag = 0\n    }"),
    ];
    for (before, after) in inline.map(|(before, after)| (effect(before), effect(after))) {
        let outline = Outline::of(&before, Some(Dialect::Effect));
        let Some(ProfileOutline::Inline(profile)) = &outline.emitters[0].profile else { panic!("{before}") };
        assert_eq!(edited(&before, [profile.add(&before, "drag = 0")]), after);
    }
}

#[test]
fn a_key_is_removed_with_its_line_but_not_its_comment() {
    let before = "x = 1\n  y = 2\nz = 3 # three\n";
    let remove = |index: usize| edited(before, Outline::of(before, None).top.rows[index].remove(before));
    assert_eq!(remove(1), "x = 1\nz = 3 # three\n");
    assert_eq!(remove(2), "x = 1\n  y = 2\n# three\n");
}

#[test]
fn a_gesture_is_one_step_and_all_files_share_a_history() {
    let (_folder, path) = folder(&[("a.peffect", LINKED.as_bytes()), ("spark.ppart", b"size = 1")]);
    let mut project = Project::open(&path).unwrap();
    let spark = project.linked("spark.ppart").unwrap();
    ["size = 2", "size = 2.5", "size = 30"]
        .iter()
        .for_each(|step| project.set_text(spark, step, Gesture::Drag(1)));
    ["size = 31", "size = 30"].iter().for_each(|step| project.set_text(spark, step, Gesture::Drag(2)));
    project.set_text(MAIN, &format!("# é\n{LINKED}"), Gesture::Typing(1));
    project.set_text(MAIN, &format!("# è\n{LINKED}"), Gesture::Typing(2));

    project.undo();
    assert!(text(&project).starts_with("# é"));
    project.undo();
    assert_eq!((text(&project), project.document(spark).text()), (LINKED, "size = 30"));
    assert_eq!(project.undo().map(|(document, _)| document), Some(spark));
    assert!(!project.can_undo() && !project.is_unsaved());
    while project.redo().is_some() {}
    assert!(text(&project).starts_with("# è") && project.document(spark).text() == "size = 30");
}

#[test]
fn the_outline_of_a_large_file_catches_up_with_its_text() {
    let large = format!("x = 1\n{}", "# a comment\n".repeat(10_000));
    let (_folder, path) = folder(&[("a.ppart", large.as_bytes())]);
    let mut project = Project::open(&path).unwrap();
    project.set_text(MAIN, &large.replace("x =", "y ="), Gesture::Single);
    assert!(!project.is_outlined(MAIN) && project.catch_up());
    project.set_text(MAIN, &large.replace("x =", "drag ="), Gesture::Single);
    until(|| !project.catch_up());
    assert_eq!(project.outline(MAIN).top.rows[0].name, "drag");
}
