//! Each control changes its own characters and no others.

use std::fs;

use ppart::Compiler;
use ppart_studio::outline::{Curve, Number, Outline, Piece, ProfileOutline};
use ppart_syntax::Dialect;

use crate::{edited, gallery_folder};

fn pieces(text: &str) -> Vec<Piece> {
    Outline::of(text, None).top.rows.into_iter().flat_map(|row| row.pieces).collect()
}

fn numbers(text: &str) -> Vec<Number> {
    pieces(text)
        .into_iter()
        .filter_map(|piece| if let Piece::Number(number) = piece { Some(number) } else { None })
        .collect()
}

fn set(text: &str, index: usize, value: f32) -> String {
    edited(text, numbers(text)[index].set(value))
}

fn paint(text: &str, rgba: [u8; 4]) -> String {
    let color = pieces(text)
        .into_iter()
        .find_map(|piece| if let Piece::Color(color) = piece { Some(color) } else { None });
    edited(text, color.unwrap().set(rgba))
}

fn curve(text: &str) -> Curve {
    pieces(text)
        .into_iter()
        .find_map(|piece| if let Piece::Curve(curve) = piece { Some(curve) } else { None })
        .unwrap()
}

#[test]
fn each_number_in_a_formula_is_tuned_alone() {
    let text = "# é 5\nvelocity  =  cone((0, 1.0, 0), # up 3\n  deg(14)) * 0.7 // 9\n";
    assert_eq!(
        numbers(text).iter().map(|number| number.value).collect::<Vec<_>>(),
        [0.0, 1.0, 0.0, 14.0, 0.7]
    );
    assert_eq!(set(text, 3, 22.5), text.replace("14", "22.5"));
    assert_eq!(set(text, 1, 1.0), text);
    assert_eq!(set(text, 1, f32::NAN), text);
    assert!(numbers("x = params[0]").is_empty() && numbers("x = 2.5f").is_empty());
}

#[test]
fn a_number_can_cross_zero_and_come_back() {
    let cases = [
        ("x = t - 3", "x = t - -2"),
        ("x = t-3", "x = t-(-2)"),
        ("x = 3 ^ t", "x = (-2) ^ t"),
        ("x = t ^ 3", "x = t ^ -2"),
        ("x = 3 * t", "x = -2 * t"),
    ];
    for (positive, negative) in cases {
        assert_eq!(set(positive, 0, -2.0), negative);
        assert_eq!(set(negative, 0, 3.0), positive);
        let report = Compiler::new().check("a.ppart", negative);
        assert!(report.diagnostics().iter().all(|problem| problem.code == "not-finite"), "{report}");
    }
}

#[test]
fn a_number_keeps_to_its_limits() {
    assert_eq!(set("param a = 1 in -1..2", 0, 9.0), "param a = 2 in -1..2");
    assert_eq!(set("drag = random(1, 2)", 0, -1.0), "drag = random(0, 2)");
    assert_eq!(set("drag = 5 + 1", 1, -1.0), "drag = 5 + -1");
    assert_eq!(set("frames = (2, 1)", 0, 3.4), "frames = (3, 1)");
}

#[test]
fn a_colour_keeps_its_form() {
    assert_eq!(paint("color = #FF8800 # warm", [0, 171, 255, 255]), "color = #00ABFF # warm");
    assert_eq!(paint("color = #ff8800", [255, 136, 0, 16]), "color = #ff880010");
    assert_eq!(paint("color_end = (1.0,  0.0, 0.0)", [255, 51, 0, 102]), "color_end = (1.0,  0.2, 0.0, 0.4)");
    assert_eq!(paint("emissive = (0, 0, 0)", [255, 0, 0, 9]), "emissive = (1, 0, 0)");
    assert_eq!(paint("color = rgb(1, 2, 3, 1 - t)", [9, 2, 7, 0]), "color = rgb(9, 2, 7, 1 - t)");
    assert_eq!(numbers("force = (0, 1, 0)").len(), 3);
}

#[test]
fn stops_are_moved_added_and_removed() {
    let text = "scale = curve(t, (0, 0), (0.5, 1), (0.8, 0))";
    assert_eq!(edited(text, curve(text).stops[1].place.set(0.9)), text.replace("0.5", "0.8"));
    assert_eq!(edited(text, [curve(text).add(text, 0.25, None)]), text.replace("(0.5", "(0.25, 0.5), (0.5"));
    assert_eq!(edited(text, [curve(text).add(text, 1.0, Some(2.0))]), text.replace("0))", "0), (1, 2))"));
    assert_eq!(edited(text, curve(text).remove(text, 0)), "scale = curve(t, (0.5, 1), (0.8, 0))");
    let two = edited(text, curve(text).remove(text, 2));
    assert_eq!(two, "scale = curve(t, (0, 0), (0.5, 1))");
    assert!(curve(&two).remove(&two, 0).is_empty());
}

#[test]
fn a_gradient_on_several_lines_keeps_its_layout_and_comments() {
    let text =
        "color = gradient(t,\n    (0, #000000), # dark\n    (0.5, #ff0000), # hot\n    (1, #ffffff) # ash\n)";
    assert_eq!(
        edited(text, [curve(text).add(text, 0.1, None)]),
        text.replace("(0.5", "(0.1, #330000),\n    (0.5")
    );
    for index in 0..3 {
        let fewer = edited(text, curve(text).remove(text, index));
        assert!(["# dark", "# hot", "# ash"].iter().all(|comment| fewer.contains(comment)), "{fewer}");
        assert!(Compiler::new().check("a.ppart", &fewer).is_empty(), "{fewer}");
        assert_eq!(curve(&fewer).stops.len(), 2);
    }
}

#[test]
fn every_number_in_the_gallery_is_where_its_control_says() {
    let mut count = 0;
    for entry in ppart_gallery::GALLERY {
        let text = fs::read_to_string(gallery_folder().join(entry.name).with_extension("peffect")).unwrap();
        for emitter in Outline::of(&text, Some(Dialect::Effect)).emitters {
            for piece in emitter
                .inline_profile()
                .into_iter()
                .flat_map(|profile| &profile.rows)
                .chain(&emitter.keys.rows)
                .flat_map(|row| &row.pieces)
            {
                if let Piece::Number(number) = piece {
                    assert_eq!(text.as_str()[number.span].trim_matches(['(', ')']).parse(), Ok(number.value));
                    count += 1;
                }
            }
        }
    }
    assert!(count > 400, "{count}");
}

#[test]
fn half_typed_text_gives_controls_that_fit_it() {
    let whole = "\u{feff}param é = 1 in 0..2\n[A]\n[ParticleEmitter2D] burst = { count = 3 }\nprofile = { x = \"t * 2\", blend = \"add\", texture = \"a.png\" # c\ncolor = gradient(t, (0, #ffffff), (1, rgb(1, 2, 3))) }\n[Node2D] position = (1, -2) [/Node2D]\n[/ParticleEmitter2D]\n[/A]";
    for (at, gone) in whole.char_indices() {
        for text in [whole[..at].to_owned(), format!("{}{}", &whole[..at], &whole[at + gone.len_utf8()..])] {
            for outline in [None, Some(Dialect::Effect), Some(Dialect::PerroScene)]
                .map(|dialect| Outline::of(&text, dialect))
            {
                let inline = outline.emitters.iter().filter_map(|emitter| match &emitter.profile {
                    Some(ProfileOutline::Inline(section)) => Some(section),
                    _ => None,
                });
                for section in
                    outline.emitters.iter().map(|emitter| &emitter.keys).chain(inline).chain([&outline.top])
                {
                    assert!(edited(&text, [section.add(&text, "new = 1")]).contains("new = 1"));
                    for row in &section.rows {
                        assert!(edited(&text, row.remove(&text)).len() <= text.len());
                        for piece in &row.pieces {
                            if let Piece::Choice { span, .. } | Piece::Path(span) = piece {
                                assert!(
                                    text.get(span.start..span.end)
                                        .is_some_and(|inside| !inside.contains('"')),
                                    "{text}"
                                );
                            }
                        }
                    }
                }
            }
        }
    }
}
