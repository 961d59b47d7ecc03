//! Hover, go to definition and rename.

use ppart_compiler::inspect_effect;
use ppart_ide::{Definition, RenameError, definition, hover, renamable_at, rename};
use ppart_syntax::{Diagnostics, Dialect, parse_scene};

use crate::editor::{Editor, edited, emitter, marked};

#[test]
fn hover_on_a_name_from_another_file_quotes_its_declaration() {
    let mut editor = Editor::new(&[("a.ppart", "param lift = 1 in 0..3\ny = lift")]);
    let (effect, cursor) =
        editor.open("a.peffect", &emitter("A", "profile = \"a.ppart\"\nparams = { l‸ift = 2 }"));
    let shown = hover(&editor.workspace, &effect, cursor).unwrap();
    assert_eq!(&effect.text()[shown.span], "lift");
    assert_eq!(
        shown.markdown,
        "```ppart\nparam lift = 1 in 0..3\n```\n\nIn `a.ppart`.\n\n\
         - Type: number\n- Rate: once a frame, for all particles\n- Range: `0..3`"
    );
}

#[test]
fn a_path_leads_to_the_open_document_or_else_to_the_file() {
    let mut editor = Editor::new(&[]);
    let (effect, cursor) = editor.open("res/fx/a.peffect", &emitter("A", "profile = \"res://‸a.ppart\""));
    let Some(Definition::File(file)) = definition(&editor.workspace, &effect, cursor) else {
        panic!("no file")
    };
    assert_eq!(file, std::path::Path::new("res/a.ppart"));
    editor.open("res/a.ppart", "y = 1");
    let Some(Definition::Text(place)) = definition(&editor.workspace, &effect, cursor) else {
        panic!("no text")
    };
    assert_eq!(marked(&place.document, place.span), "«»y = 1");
}

/// Each declaration has a value of its own, so the value that the compiler gives a use says which one it read.
#[test]
fn each_name_leads_to_the_declaration_that_the_compiler_reads() {
    let lines = "spawn_rate = ‸a\n\
                 profile = { let a = 3, x = ‸a, let a = ‸a + 1, let t = 7, y = \"‸t\", z = ‸a }\n\
                 on_death = { emitter = @B, params = { b = ‸a } }";
    let text = format!("let a = 1\nlet a = ‸a + 1\n{}", emitter("A", lines));
    let mut editor = Editor::new(&[]);
    let (document, _) = editor.open("a.peffect", &text);
    let source = document.source();
    let root = parse_scene(&source, Dialect::Effect, &mut Diagnostics::default());

    let mut values = Vec::new();
    for (earlier, (offset, mark)) in text.match_indices('‸').enumerate() {
        let cursor = offset - earlier * mark.len();
        let insights = inspect_effect(&source, &root, cursor, (document.path(), &|_, _| None));
        let value_at = |start: usize| {
            let insight = insights.iter().find(|insight| insight.span == (start..start + 1).into()).unwrap();
            insight.parts[0].low
        };
        let Some(Definition::Text(declared)) = definition(&editor.workspace, &document, cursor) else {
            panic!("no definition at {cursor}")
        };
        assert_eq!(value_at(cursor), value_at(declared.span.start), "at {cursor}");
        values.push(value_at(cursor));
    }
    assert_eq!(values, [1.0, 2.0, 3.0, 3.0, 7.0, 4.0, 4.0]);
}

#[test]
fn renaming_a_param_edits_its_closed_profile_and_the_open_effects() {
    let effect = |name| emitter("A", &format!("profile = \"a.ppart\"\nparams = {{ {name} = 1 }}"));
    let mut editor = Editor::new(&[("a.ppart", "param lift = 1\ny = lift")]);
    editor.open("other.peffect", &emitter("A", "profile = { param lift = 1 }\nparams = { lift = 2 }"));
    let (document, cursor) = editor.open("a.peffect", &effect("‸lift"));
    let changes = rename(&editor.workspace, &document, cursor, "up").unwrap();
    let texts: Vec<_> = changes.iter().map(|change| edited(&change.document, &change.edits)).collect();
    assert_eq!(texts, ["param up = 1\ny = up".into(), effect("up")]);
}

#[test]
fn a_refused_rename_says_why() {
    let mut editor = Editor::new(&[]);
    let (document, cursor) = editor.open("a.ppart", "let ‸a = 1\nlet b = 2\nx = a");
    assert_eq!(renamable_at(&editor.workspace, &document, cursor), Ok((cursor..cursor + 1).into()));
    for (name, wanted) in [
        ("b", RenameError::Clash { name: "b".into(), file: "a.ppart".into() }),
        ("life", RenameError::BuiltIn { name: "life".into() }),
        ("1x", RenameError::InvalidName { name: "1x".into() }),
    ] {
        assert_eq!(rename(&editor.workspace, &document, cursor, name).unwrap_err(), wanted);
    }
}
