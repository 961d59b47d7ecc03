//! Building an effect without its source, and without a window.

use std::fs;

use ppart::{
    Compiler, Dimension, Effect,
    glam::{Quat, Vec3},
};
use ppart_compiler::language::EmitterKey;
use ppart_studio::{
    editing::{Gesture, Language, Project, Shape, guides, typing},
    outline::{Change, Form, Moment, Outline, Piece, TEMPLATES, Wanted},
};
use tempfile::TempDir;

use crate::{MAIN, edited, folder, gallery_folder, text};

struct Bench {
    project: Project,
    folder: TempDir,
}

impl Bench {
    fn of(text: &str) -> Self {
        let (folder, path) = folder(&[("a.peffect", text.as_bytes())]);
        for name in ["puff.png", "rock.glb", "palette.ppart", "sparks.peffect"] {
            fs::copy(gallery_folder().join(name), folder.path().join(name)).unwrap();
        }
        Self { project: Project::open(&path).unwrap(), folder }
    }

    /// One that has an emitter from each of some templates.
    fn with(names: &[&str], is_flat: bool) -> Self {
        let mut bench = Self::of("");
        for name in names {
            let template = TEMPLATES.iter().find(|template| template.name == *name).unwrap();
            bench.act(|outline| outline.add_emitter(template, is_flat).1);
        }
        bench
    }

    fn act<C: Into<Change>>(&mut self, action: impl FnOnce(&Outline) -> C) {
        let change: Change = action(&self.project.outline(MAIN)).into();
        let file = match change.wants {
            Some(Wanted::Effect) => "sparks.peffect",
            Some(Wanted::Profile) => "palette.ppart",
            Some(Wanted::Mesh) => "rock.glb",
            _ => "puff.png",
        };
        self.project.edit(MAIN, change.with_file(file), Gesture::Single);
    }

    fn text(&self) -> String {
        text(&self.project).into()
    }

    /// It must have no error or warning, and be formatted.
    #[track_caller]
    fn effect(&self) -> Effect {
        let text = self.text();
        let effect = Compiler::new()
            .compile_effect(self.folder.path().join("a.peffect"), &text)
            .unwrap_or_else(|error| panic!("{text}{error:?}"));
        assert!(effect.warnings().is_empty(), "{text}{}", effect.warnings());
        assert_eq!(
            ppart_syntax::format_bytes(text.as_bytes(), Some(ppart_syntax::Dialect::Effect)).unwrap(),
            text.as_bytes(),
            "{text}"
        );
        effect
    }

    /// Whether some particle of it can soon be seen, at a size that suits the view.
    fn shows(&self) -> bool {
        let mut player = self.effect().play().unwrap();
        (0..20).any(|_| {
            player.advance(0.05).unwrap();
            player.emitters().any(|emitter| {
                let is_in_world = emitter.profile().dimension() == Dimension::Three
                    && emitter.look().size_unit == ppart::SizeUnit::World;
                let sizes = if is_in_world { 0.02..4.0 } else { 1.5..200.0 };
                emitter.instances().iter().any(|one| one.color[3] > 30 && sizes.contains(&one.width.abs()))
            })
        })
    }

    fn names(&self) -> Vec<String> {
        self.effect().names().map(String::from).collect()
    }
}

#[test]
fn a_new_file_and_every_template_show_something_at_once() {
    for is_flat in [false, true] {
        let mut new = Bench::of("");
        new.project.start_if_empty(if is_flat { Dimension::Two } else { Dimension::Three });
        assert!(new.shows() && new.project.is_unsaved());
        for template in TEMPLATES.iter().filter(|template| !is_flat || template.wants.is_none()) {
            assert!(Bench::with(&[template.name], is_flat).shows(), "{}", template.name);
        }
    }
}

#[test]
fn a_key_that_is_offered_works_at_once_or_is_refused_with_the_reason() {
    let bare = |kind| {
        format!(
            "[A]\n    [{kind}]\n        profile = {{\n            velocity = sphere(2)\n            size = 6\n        }}\n    [/{kind}]\n[/A]\n"
        )
    };
    let benches = [
        Bench::with(&["Smoke"], false),
        Bench::with(&["Stream"], true),
        Bench::of(&bare("ParticleEmitter3D")),
    ];
    for mut bench in benches {
        let outline = bench.project.outline(MAIN);
        let emitter = &outline.emitters[0];
        let own = outline.profile_starters(emitter.inline_profile().unwrap(), emitter.is_flat);
        assert_eq!((own[0].group, own.last().unwrap().group), ("Common", "Perro's keys"));
        for starter in
            own.into_iter().chain(outline.emitter_starters(emitter)).filter(|starter| !starter.is_a_name())
        {
            let objection = starter
                .change
                .wants
                .is_none()
                .then(|| Language::of(&bench.project, MAIN).objection(&starter.change.edits, true))
                .flatten();
            if let Some(reason) = objection {
                let needs_more = ["rotation", "looping"].contains(&starter.name);
                assert!(starter.group != "Common" || needs_more, "{}: {reason}", starter.name);
                continue;
            }
            bench.act(|_| starter.change);
            // It has no births until it moves.
            assert!(bench.shows() || starter.name == "spawn_per_distance", "{}", bench.text());
            bench.project.undo();
        }
    }
}

#[test]
fn emitters_are_linked_copied_renamed_moved_and_deleted_with_their_references() {
    let mut bench = Bench::with(&["Sparks", "Smoke", "Flash"], false);
    bench.act(|outline| {
        outline.link(&outline.emitters[0], EmitterKey::OnCollide, &outline.emitters[1]).unwrap()
    });
    bench.act(|outline| {
        outline.link(&outline.emitters[1], EmitterKey::OnDeath, &outline.emitters[2]).unwrap()
    });
    let (outline, linked) = (bench.project.outline(MAIN), bench.text());
    assert!(
        outline.link(&outline.emitters[2], EmitterKey::OnBirth, &outline.emitters[0]).is_none(),
        "that would be a circle"
    );
    assert_eq!(
        bench.effect().settings().map(|settings| settings.bursts.len()).collect::<Vec<_>>(),
        [1, 0, 0]
    );

    bench.act(|outline| outline.duplicate(&outline.emitters[1]).unwrap().1);
    assert_eq!(bench.names(), ["Sparks", "Smoke", "Smoke2", "Flash"]);
    let (language, at) =
        (Language::of(&bench.project, MAIN), bench.project.outline(MAIN).emitters[2].span.start);
    assert!(language.rename(at, "Flash").is_err() && language.rename(at, "a]b").is_err());
    bench.act(|_| language.rename(at, "Thick smoke").unwrap());
    assert!(
        bench.text().contains("[{ emitter = @Smoke, count = 1 }, { emitter = @Thick smoke, count = 1 }]"),
        "{}",
        bench.text()
    );
    bench.act(|outline| outline.swap(&outline.emitters[3], &outline.emitters[2]).unwrap());
    assert_eq!(bench.names(), ["Sparks", "Smoke", "Flash", "Thick smoke"]);
    for (index, left) in [(1, 3), (1, 2), (1, 1)] {
        bench.act(|outline| outline.delete(&outline.emitters[index]).unwrap());
        assert_eq!(bench.names().len(), left);
    }
    assert!(!bench.text().contains('@'));
    (0..6).for_each(|_| _ = bench.project.undo());
    assert_eq!(bench.text(), linked);
}

#[test]
fn a_block_takes_its_comments_along_and_leaves_the_files_own() {
    let block = |name| {
        format!("[{name}]\n[ParticleEmitter2D]\nprofile = {{ x = t }}\n[/ParticleEmitter2D]\n[/{name}]")
    };
    let mut bench = Bench::of(&format!("# All.\n{} # end\n\n# Of b.\n{}\n", block("A"), block("B")));
    bench.act(|outline| outline.swap(&outline.emitters[0], &outline.emitters[1]).unwrap());
    assert_eq!(bench.text(), format!("# All.\n# Of b.\n{}\n\n{} # end\n", block("B"), block("A")));
    bench.act(|outline| outline.delete(&outline.emitters[0]).unwrap());
    assert_eq!(bench.text(), format!("# All.\n{} # end\n", block("A")));
}

#[test]
fn every_form_that_is_offered_compiles_and_leads_back_to_a_constant() {
    let mut seen = Vec::new();
    for (name, is_flat) in
        [("Sparks", false), ("Flash", true), ("Stream", false), ("Smoke", true), ("Debris", false)]
    {
        let mut bench = Bench::with(&[name], is_flat);
        let offers = |outline: &Outline| -> Vec<Vec<(Form, Change)>> {
            let sections = [&outline.emitters[0].keys, outline.emitters[0].inline_profile().unwrap()];
            sections
                .iter()
                .flat_map(|section| {
                    section.rows.iter().map(|row| outline.conversions(section, row, Some(name)))
                })
                .collect()
        };
        for (row, forms) in offers(&bench.project.outline(MAIN)).into_iter().enumerate() {
            for (form, change) in forms {
                bench.act(|_| change);
                bench.effect();
                if form != Form::Constant {
                    bench.act(|outline| {
                        offers(outline)
                            .swap_remove(row)
                            .into_iter()
                            .find(|(form, _)| *form == Form::Constant)
                            .unwrap()
                            .1
                    });
                    assert!(bench.effect().params().is_empty());
                    bench.project.undo();
                }
                bench.project.undo();
                seen.push(form);
            }
        }
    }
    assert!(
        [Form::Constant, Form::Random, Form::Curve, Form::Gradient, Form::Param]
            .iter()
            .all(|form| seen.contains(form))
    );
}

#[test]
fn a_formula_in_a_field_gets_brackets_only_where_it_needs_them() {
    for (before, typed, after) in [
        ("x = 1", "2*3", "x = 2*3"),
        ("x = t * 1", "2 + t", "x = t * (2 + t)"),
        ("x = t * 1", "random(3,-6)", "x = t * random(3,-6)"),
        ("x = min(t, 1)", "=t + 1", "x = min(t, t + 1)"),
    ] {
        let outline = Outline::of(before, None);
        let Some(Piece::Number(number)) =
            outline.top.rows[0].pieces.iter().find(|piece| matches!(piece, Piece::Number(_)))
        else {
            panic!()
        };
        assert_eq!(edited(before, [number.set_formula(before, typed)]), after);
    }
}

#[test]
fn bars_and_handles_write_what_the_compiler_then_reads() {
    let mut bench = Bench::with(&["Stream", "Sparks"], false);
    for (index, moment, seconds) in [
        (0, Moment::Duration, 1.504),
        (0, Moment::Start, 0.25),
        (1, Moment::Burst(0), 0.4),
        (1, Moment::Start, 1.0),
        (1, Moment::Start, -1.0),
    ] {
        bench.act(|outline| outline.emitters[index].set_time(&outline.text, moment, seconds).unwrap());
    }
    let turn = Quat::from_euler(
        ppart::glam::EulerRot::ZYX,
        30_f32.to_radians(),
        -20_f32.to_radians(),
        50_f32.to_radians(),
    );
    bench.act(|outline| outline.emitters[1].move_to(&outline.text, Vec3::new(1.234, 0.0, -2.0), 0.02));
    bench.act(|outline| outline.emitters[1].turn_to(&outline.text, turn));
    let effect = bench.effect();
    let [stream, sparks] = effect.settings().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (stream.start, stream.duration, stream.looping, sparks.start, sparks.bursts[0].at),
        (0.25, Some(1.5), false, 0.0, 0.4)
    );
    let place = effect.transforms().last().unwrap();
    assert!(
        place.position == Vec3::new(1.23, 0.0, -2.0) && place.rotation.abs_diff_eq(turn, 1e-4),
        "{place:?}"
    );
}

#[test]
fn shapes_are_worked_out_through_lets_params_and_imports() {
    let bench = Bench::of(
        "import \"palette.ppart\"\nparam r = 2 in 0..9\n[A]\n[ParticleEmitter3D]\ncollide = plane((0, 2, 0), (7, -1, 7))\n\
         profile = { let up = (0, gold.r, 0), origin = up + disk(r * 2), collide = [sphere(up * 3, r)] }\n[/ParticleEmitter3D]\n[/A]",
    );
    let found = guides(&bench.project, bench.project.outline(MAIN).emitters.first(), Dimension::Three);
    let expected = [
        (Shape::Plane { point: Vec3::NEG_Y, normal: Vec3::Y }, true),
        (Shape::Circle { centre: Vec3::Y, radius: 4.0 }, false),
        (Shape::Ball { centre: Vec3::Y * 3.0, radius: 2.0 }, false),
    ];
    assert_eq!(found.iter().map(|guide| (guide.shape, guide.is_in_world)).collect::<Vec<_>>(), expected);
}

#[test]
fn saving_elsewhere_keeps_each_path_leading_to_its_file() {
    let mut bench = Bench::with(&["Nested"], false);
    let before = fs::read(bench.folder.path().join("a.peffect")).unwrap();
    assert!(bench.project.save_as(&bench.folder.path().join("b.ppart")).is_err());
    bench.project.save_as(&bench.folder.path().join("deeper/b.peffect")).unwrap();
    assert!(bench.text().contains("\"../sparks.peffect\"") && !bench.project.is_unsaved());
    assert_eq!(Effect::load(bench.folder.path().join("deeper/b.peffect")).unwrap().names().count(), 1);
    assert_eq!(fs::read(bench.folder.path().join("a.peffect")).unwrap(), before);
}

#[test]
fn typing_is_indented() {
    for (typed, after) in [
        ("  x = 1\n‸", "  x = 1\n  ‸"),
        ("[A]\n‸", "[A]\n    ‸"),
        ("  profile = { # é\n‸", "  profile = { # é\n      ‸"),
        ("  profile = {\n‸ }", "  profile = {\n      ‸\n  }"),
        ("  profile = {\n      x = (1)\n      }‸", "  profile = {\n      x = (1)\n  }‸"),
        ("[A]\n  [B]\n  [/B]\n  [/‸", "[A]\n  [B]\n  [/B]\n[/‸"),
    ] {
        let text = typed.replace('‸', "");
        let (edit, cursor) = typing::indent(&text, typed.find('‸').unwrap(), true).unwrap();
        let mut text = edited(&text, [edit]);
        text.insert(cursor, '‸');
        assert_eq!(text, after);
    }
}
