//! Names that come from another file, from the effect around a profile, or from a function's brackets.

use ppart_ide::{Check, Definition, RenameError, complete, definition, hover, rename, signature_help};

use crate::editor::{Editor, edited, emitter, marked};

const PALETTE: (&str, &str) = ("fx/palette.ppart", "let ember = 3\nlet wobble(p,k) = p * k + ember");
const MORE: (&str, &str) = ("fx/more.ppart", "import \"palette.ppart\"");

#[test]
fn a_name_leads_through_imports_and_shows_its_value() {
    let mut editor = Editor::new(&[PALETTE, MORE]);
    let text = format!("import \"more.ppart\"\n{}", emitter("A", "profile = { x = wob‸ble(2, 4) }"));
    let (effect, cursor) = editor.open("fx/a.peffect", &text);
    let Some(Definition::Text(place)) = definition(&editor.workspace, &effect, cursor) else {
        panic!("no text")
    };
    assert_eq!(marked(&place.document, place.span), PALETTE.1.replace("wobble", "«wobble»"));
    let shown = hover(&editor.workspace, &effect, cursor).unwrap().markdown;
    assert!(
        shown.contains("let wobble(p,k) =")
            && shown.contains("In `palette.ppart`")
            && shown.ends_with("`11`"),
        "{shown}"
    );
}

#[test]
fn a_rename_reaches_closed_importers_and_refuses_a_clash_there() {
    let user =
        ("fx/torch.ppart", "import \"more.ppart\"\nlet own = 1\nlet f(ember) = ember\nx = ember + own");
    let mut editor = Editor::new(&[MORE, user, ("fx/other.ppart", "let ember = 1\nx = ember")]);
    let (palette, cursor) = editor.open(PALETTE.0, &PALETTE.1.replacen("ember", "‸ember", 1));
    let changes = rename(&editor.workspace, &palette, cursor, "coal").unwrap();
    let texts: Vec<_> = changes.iter().map(|change| edited(&change.document, &change.edits)).collect();
    assert_eq!(texts, [PALETTE.1.replace("ember", "coal"), user.1.replace("x = ember", "x = coal")]);
    let clash = RenameError::Clash { name: "own".into(), file: "torch.ppart".into() };
    assert_eq!(rename(&editor.workspace, &palette, cursor, "own").unwrap_err(), clash);
}

#[test]
fn renaming_an_effects_param_edits_its_profiles_and_the_effects_that_nest_it() {
    let outer =
        |name| format!("[L]\n[Effect]\nfile = \"a.peffect\"\nparams = {{ {name} = 2 }}\n[/Effect]\n[/L]");
    let inner = |name| format!("param {name} = 1\n{}", emitter("A", &format!("profile = {{ x = {name} }}")));
    let mut editor = Editor::new(&[("a.peffect", &inner("power"))]);
    let (document, cursor) = editor.open("b.peffect", &outer("‸power"));
    let changes = rename(&editor.workspace, &document, cursor, "might").unwrap();
    let texts: Vec<_> = changes.iter().map(|change| edited(&change.document, &change.edits)).collect();
    assert_eq!(texts, [inner("might"), outer("might")]);
}

#[test]
fn completion_and_signatures_know_the_authors_functions() {
    let mut editor = Editor::new(&[PALETTE, ("fx/b.peffect", "param power = 1")]);
    let mut offers = |path, text: &str, label: &str| {
        let (document, cursor) = editor.open(path, text);
        let items = complete(&editor.workspace, &document, cursor).unwrap().items;
        assert!(items.iter().any(|item| item.label == label), "no `{label}` in {text}");
    };
    offers("fx/a.ppart", "import \"‸", "palette.ppart");
    offers("fx/a.ppart", "import \"palette.ppart\"\nx = ‸", "wobble");
    offers("fx/a.ppart", "let f(first, second) = 1 + ‸", "second");
    offers("fx/a.peffect", &format!("let top(a) = a\n{}", emitter("A", "profile = { x = ‸")), "top");
    offers("fx/a.peffect", "[A]\n[‸", "Effect");
    offers("fx/a.peffect", "[A]\n[Effect]\nfile = ‸", "b.peffect");
    offers("fx/a.peffect", "[A]\n[Effect]\nfile = \"b.peffect\"\nparams = { ‸\n[/Effect]\n[/A]", "power");

    let (document, cursor) = editor.open("fx/a.ppart", "import \"palette.ppart\"\nx = wobble(1, 2‸");
    let signature = signature_help(&editor.workspace, &document, cursor).unwrap();
    assert_eq!(&signature.label.as_str()[signature.parameters[signature.active.unwrap()]], "k");
}

#[test]
fn an_error_two_imports_away_shows_on_the_path_and_a_circle_ends() {
    let mut editor = Editor::new(&[MORE, (PALETTE.0, "import \"more.ppart\"")]);
    let (document, _) = editor.open("fx/a.ppart", "import \"more.ppart\"\nx = 1");
    let problems = Check::of(&editor.workspace, &document).problems();
    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_eq!(&document.text()[problems[0].span], "\"more.ppart\"");
    assert!(
        problems[0].message.starts_with("`palette.ppart`, which this uses, has an error"),
        "{problems:?}"
    );
}
