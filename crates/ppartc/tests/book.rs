//! The commands and the Rust in the README and the book. `examples/tests/book` checks their profiles and effects.

mod project;

use std::{
    fs,
    path::{Path, PathBuf},
};

use ignore::Walk;
use project::Project;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's name, and the language and the text of each of its listings.
fn pages() -> impl Iterator<Item = (String, Vec<(String, String)>)> {
    let book = fs::read_dir(root().join("book/src"))
        .unwrap()
        .map(|page| page.unwrap().path())
        .filter(|page| page.is_file());
    book.chain([root().join("README.md")]).map(|page| {
        let text = fs::read_to_string(&page).unwrap();
        let listings = text.split("```").skip(1).step_by(2).map(|listing| listing.split_once('\n').unwrap());
        (
            page.file_name().unwrap().to_str().unwrap().into(),
            listings.map(|(language, text)| (language.into(), text.into())).collect(),
        )
    })
}

/// A folder with what the pages take a reader to have.
fn readers_folder() -> Project {
    let project =
        Project::new(&[("assets/fire.peffect", include_str!("../../../examples/gallery/sparks.peffect"))]);
    for file in Walk::new(root().join("examples")).map(Result::unwrap).filter(|file| file.path().is_file()) {
        project.write(
            file.path().strip_prefix(root()).unwrap().to_str().unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    let (_, listings) = pages().find(|(page, _)| page == "golden-sun.md").unwrap();
    let (_, configuration) = listings.iter().find(|(language, _)| language == "json").unwrap();
    let configuration = format!(
        r#"{{ "data": {{ "spark": {configuration} }}, "emitters": [{{ "emitter_data_key": "spark", "render_type": "pixel", "total": 9 }}] }}"#
    );
    ["volcano.json", "abilities/cure.json"].iter().for_each(|name| project.write(name, &configuration));
    fs::create_dir(project.path("images")).unwrap();
    project
}

#[test]
fn every_command_works_in_the_order_of_its_page() {
    let mut ran = 0;
    for (page, listings) in
        pages().filter(|(_, listings)| listings.iter().any(|(language, _)| language == "sh"))
    {
        let project = readers_folder();
        for (language, text) in &listings {
            match language.as_str() {
                "ppart" => project.write("star.ppart", text),
                "peffect" => project.write("firework.peffect", text),
                "sh" | "yaml" => {
                    let lines = text
                        .lines()
                        .map(|line| line.split('#').next().unwrap().trim().trim_start_matches("- run: "));
                    for line in lines.filter_map(|line| {
                        line.strip_prefix("ppartc ").or(line.strip_prefix("cargo run --release -- "))
                    }) {
                        let run = project.run(line);
                        assert_eq!(run.status, 0, "{page}: {line}\n{}{}", run.text(), run.err);
                        ran += 1;
                    }
                }
                _ => {}
            }
        }
    }
    assert!(ran > 30);
}

#[test]
fn all_rust_is_taken_from_a_file_that_is_compiled() {
    for (page, listings) in pages() {
        for (_, text) in listings.iter().filter(|(language, _)| language == "rust") {
            if let Some(place) =
                text.trim().strip_prefix("{{#include ").and_then(|rest| rest.strip_suffix("}}"))
            {
                let (file, part) = place.split_once(':').unwrap_or((place, "1:"));
                let source = fs::read_to_string(root().join("book/src").join(file)).unwrap();
                assert!(
                    part.ends_with(':') || source.contains(&format!("ANCHOR: {part}")),
                    "{page}: {place}"
                );
            } else {
                let source = include_str!("../../../examples/quick_start.rs");
                assert!(
                    text.lines().all(|line| source.contains(&line.replace("ppart::", ""))),
                    "{page}:\n{text}"
                );
            }
        }
    }
}
