//! What `render` draws for each draw key, against areas and colours that are worked out on paper.

mod project;

use std::f64::consts::PI;

use image::{Rgba, RgbaImage};
use project::Project;

/// A white, square particle of one world unit that stays where it is born.
const PLAIN: &str = "lifetime = 2\nsize_unit = world\ncolor = #ffffff\n";

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// 100 pixels a side and 20 to a unit, on black, with the origin in the middle.
struct Shot(RgbaImage);

/// Each emitter is some keys of its block and some of its profile, with `;` for a line break. It has a burst of one, unless it has its own.
fn project(emitters: &[(&str, &str)]) -> Project {
    let block = |(index, &(keys, profile)): (usize, &(&str, &str))| {
        format!(
            "[E{index}]\n[ParticleEmitter3D]\nburst = {{ count = 1 }}\n{keys}\nprofile = {{\n{PLAIN}{profile}\n}}\n[/ParticleEmitter3D]\n[/E{index}]\n"
        )
    };
    let project = Project::new(&[(
        "a.peffect",
        &emitters.iter().enumerate().map(block).collect::<String>().replace(';', "\n"),
    )]);
    let texel = |x: u32, y: u32| {
        let [red, green, blue] = [[RED, GREEN], [BLUE, WHITE]][y as usize][x as usize];
        Rgba([red, green, blue, 255])
    };
    RgbaImage::from_fn(2, 2, texel).save(project.path("four.png")).unwrap();
    project
}

#[track_caller]
fn shoot_all(emitters: &[(&str, &str)], flags: &str) -> Shot {
    let project = project(emitters);
    let usual = [
        "--camera front",
        "--background #000000",
        "--no-grid",
        "--time 1",
        "--width 100",
        "--height 100",
        "--pixels-per-unit 20",
    ];
    let kept = usual.into_iter().filter(|flag| !flags.contains(flag.split(' ').next().unwrap()));
    project
        .run(format!("render a.peffect -o a.png {} {flags}", kept.collect::<Vec<_>>().join(" ")).trim_end())
        .ends(0, "wrote");
    Shot(image::open(project.path("a.png")).unwrap().into_rgba8())
}

#[track_caller]
fn shoot(profile: &str, flags: &str) -> Shot {
    shoot_all(&[("", profile)], flags)
}

impl Shot {
    fn pixel(&self, x: f64, y: f64) -> [u8; 4] {
        self.0[((50.0 + x * 20.0) as u32, (50.0 - y * 20.0) as u32)].0
    }

    /// The colour at a place, in units from the middle.
    #[track_caller]
    fn shows(&self, x: f64, y: f64, wanted: [u8; 3]) -> &Self {
        let found = self.pixel(x, y);
        assert!(
            found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 4),
            "{found:?} at {x}, {y}"
        );
        self
    }

    /// How many square units its red adds up to.
    #[track_caller]
    fn covers(&self, wanted: f64) -> &Self {
        let found = self.0.pixels().map(|pixel| f64::from(pixel[0]) / 255.0).sum::<f64>() / 400.0;
        assert!((found - wanted).abs() <= 0.02 * wanted + 0.005, "it covers {found}, and not {wanted}");
        self
    }
}

#[test]
fn a_quad_is_foreshortened_by_the_way_it_faces() {
    let ground = "width = 2; height = 1; facing = (0, 1, 0)";
    shoot(ground, "").covers(0.0);
    shoot(ground, "--camera top").covers(2.0).shows(0.9, 0.0, WHITE).shows(0.0, 0.6, BLACK);
    shoot(&format!("{ground}; rotation = pi / 2"), "--camera top")
        .shows(0.9, 0.0, BLACK)
        .shows(0.0, 0.9, WHITE);
    shoot("width = 2; facing = (sqrt(3), 0, 1); shape = circle", "").covers(PI / 2.0);
    shoot("width = 2; rotation = (0, life * pi / 3, 0)", "").covers(2.0);
    shoot("width = 2; rotation = (0, life * pi / 3, 0)", "--camera side").covers(2.0 * 3_f64.sqrt());
    shoot("width = 1; facing = (0, 0, 1); anchor = (0, 0)", "").covers(1.0).shows(0.5, 0.5, WHITE);
    shoot("size_unit = pixels; width = 10; facing = (0, 0, 1)", "").covers(0.25);
}

#[test]
fn an_upright_quad_turns_only_about_y() {
    for (flags, area) in [("", 2.0), ("--camera side", 2.0), ("--camera top", 0.0)] {
        shoot("width = 1; height = 2; align = upright", flags).covers(area);
    }
}

#[test]
fn each_mesh_has_its_outline() {
    for (mesh, front, top) in [("cube", 4.0, 4.0), ("ball", PI, PI), ("cone", 2.0, PI), ("tube", 4.0, 0.0)] {
        let keys = format!("mesh = {mesh}; width = 2; lit = false");
        shoot(&keys, "").covers(front);
        shoot(&keys, "--camera top").covers(top);
    }
    shoot("mesh = cube; width = 1; scale = (1, 2, 3); lit = false", "--camera side").covers(6.0);
    shoot("mesh = cube; width = 2; rotation = (0, pi / 4, 0); lit = false", "").covers(4.0 * 2_f64.sqrt());
}

#[test]
fn opaque_particles_hide_by_depth_and_cut_out() {
    let near = ("", "width = 1; z = 1; color = #ff0000; blend = opaque");
    for far in ["blend = opaque", "blend = add", "mesh = cube; lit = false"] {
        shoot_all(&[near, ("", &format!("width = 2; z = -1; color = #0000ff; {far}"))], "")
            .shows(0.0, 0.0, RED)
            .shows(0.8, 0.0, BLUE);
    }
    shoot("width = 2; paint = uv.x * 2; blend = opaque", "").covers(3.0).shows(-0.4, 0.0, WHITE);
}

#[test]
fn soft_particles_fade_in_front_of_what_is_opaque() {
    let wall = ("", "width = 1; color = #000000; blend = opaque");
    shoot_all(&[("", "width = 2; z = 0.5; soft_depth = 2"), wall], "")
        .shows(0.0, 0.0, [64; 3])
        .shows(0.8, 0.0, WHITE);
}

#[test]
fn emitters_that_are_sorted_together_interleave() {
    let pair = (
        "burst = { count = 2 }; sort = together",
        "width = 1; color = #ff0000; origin = (1, 0, 1) * (burst_index * 2 - 1)",
    );
    shoot_all(&[pair, ("sort = together", "width = 4; color = #0000ff")], "")
        .shows(1.0, 0.0, RED)
        .shows(-1.0, 0.0, BLUE);
}

#[test]
fn a_ribbon_joins_its_points_without_gaps_or_overlaps() {
    let ribbon = |count: u32, keys: &str, flags| {
        let keys = format!("let u = burst_index / (burst_count - 1); ribbon = true; width = 0.5; {keys}");
        shoot_all(&[(&format!("burst = {{ count = {count} }}"), &keys)], flags)
    };
    let beam = "origin = (u * 4 - 2, 0, 0)";
    ribbon(9, beam, "").covers(2.0);
    ribbon(2, &format!("{beam}; scale = u * 2"), "")
        .covers(2.0)
        .shows(1.5, 0.3, WHITE)
        .shows(-1.5, 0.3, BLACK);
    ribbon(5, &format!("{beam}; facing = (0, 1, 0)"), "").covers(0.0);
    ribbon(5, &format!("{beam}; facing = (0, 1, 0)"), "--camera top").covers(2.0);
    ribbon(7, &format!("{beam}; paint = (uv.x, step(0.5, uv.y), 0, 1)"), "")
        .shows(1.0, 0.1, [193, 255, 0])
        .shows(-1.0, -0.1, [65, 0, 0]);
    // A right angle, whose outer corner is filled and whose inside is blended once.
    let corner = ribbon(3, "origin = (min(u * 2, 1) * 2 - 1, max(u * 2, 1) * 2 - 3, 0); alpha = 0.5", "");
    corner.covers(1.0).shows(1.15, -1.15, [128; 3]).shows(0.85, -0.85, [128; 3]);
    // Noise along a ribbon is the same however many points carry it.
    let [few, many] =
        [2, 30].map(|count| ribbon(count, &format!("{beam}; paint = noise((u * 7, uv.y)) * 0.5 + 0.5"), ""));
    assert!(few.0.iter().zip(&*many.0).all(|(a, &b)| a.abs_diff(b) <= 1));
}

#[test]
fn a_trail_follows_a_circle() {
    // At this time its points have just been sampled, so they lie on the circle.
    let shot = shoot("width = 0.2; x = cos(life * 6) * 2; y = sin(life * 6) * 2; trail = 0.9", "--time 1.05");
    let lit = shot.0.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 8);
    let radii: Vec<f64> = lit.map(|(x, y, _)| (f64::from(x) - 49.5).hypot(f64::from(y) - 49.5)).collect();
    // Seven straight lines would lie about 38 pixels from the middle, on average.
    let mean = radii.iter().sum::<f64>() / radii.len() as f64;
    assert!(radii.len() > 200 && (mean - 40.0).abs() < 0.5, "{mean}");
}

#[test]
fn bright_colours_keep_their_hue_and_bloom() {
    shoot("width = 1; color = (1, 0.5, 0, 1); intensity = life / 2", "").shows(0.0, 0.0, [128, 64, 0]);
    // Four times white is a quarter of the way to it.
    for keys in ["color = (1, 0.5, 0, 1); intensity = 4", "color = #000000; emissive = (8, 4, 0) * (1 - t)"] {
        shoot(&format!("width = 1; {keys}"), "--no-bloom")
            .shows(0.0, 0.0, [255, 159, 64])
            .shows(0.7, 0.0, BLACK);
        let [red, green, blue, _] = shoot(&format!("width = 1; {keys}"), "").pixel(0.7, 0.0);
        assert!(red > 20 && green.abs_diff(red / 2) <= 1 && blue == 0, "{red} {green} {blue}");
    }
}

#[test]
fn light_falls_by_the_normal() {
    let grey = |sun: f64| [((0.15 + 0.85 * sun).powf(1.0 / 2.2) * 255.0) as u8; 3];
    shoot("mesh = cube; width = 2", "").shows(0.0, 0.0, grey(0.48));
    shoot("mesh = cube; width = 2", "--camera top").shows(0.0, 0.0, grey(0.8));
    shoot("mesh = cube; width = 2", "--camera side").shows(0.0, 0.0, grey(0.0));
    // A quad is a ball whose light wraps round by a half.
    for keys in ["rotation = 1", "facing = (0, 0, -1)"] {
        let ball = shoot(&format!("width = 4; lit = true; {keys}"), "");
        ball.shows(0.0, 0.0, grey(0.98 / 1.5)).shows(-0.72, 1.6, grey(1.0)).shows(0.72, -1.6, grey(0.0));
    }
}

#[test]
fn images_are_filtered_and_blended_as_asked() {
    let sharp = shoot("width = 4; texture = \"four.png\"; filter = nearest", "");
    sharp.shows(-0.1, 0.1, RED).shows(0.1, 0.1, GREEN).shows(-0.1, -0.1, BLUE);
    shoot("width = 4; texture = \"four.png\"; frames = (2, 2); frame = life / 4; frame_blend = true", "")
        .shows(0.0, 0.0, [191, 64, 0]);
}

#[test]
fn paint_colours_each_pixel() {
    shoot("width = 4; paint = (uv.x, uv.y, t, 1)", "").shows(1.0, -1.0, [193, 62, 128]);
    shoot("width = 4; paint = step(length(uv * 2 - 1), t)", "").covers(PI);
    shoot("width = 4; paint = uv.x; color = #ff0000; scale = (-1, 1)", "").shows(-1.0, 0.0, [190, 0, 0]);
    shoot("width = 2; paint = if collided or uv.x < 0.25 then 1 else 0; collide = plane((0, 1, 0), -9)", "")
        .covers(1.0);
    shoot("width = 2; paint = if uv.x < 0.5 then 1 else 0 / (uv.y - uv.y)", "").covers(2.0);
    let scrolled =
        shoot("width = 4; filter = nearest; paint = image(\"four.png\", uv + (life * 3.5, 0))", "");
    scrolled.shows(-1.0, 1.0, GREEN).shows(1.0, 1.0, RED).shows(1.0, -1.0, BLUE);
    // One image says where to look in another.
    let chained =
        "let first = image(\"four.png\", uv); paint = image(\"four.png\", (first.x, first.y) * 0.5 + 0.25)";
    shoot(&format!("width = 4; filter = nearest; {chained}"), "")
        .shows(-1.0, 1.0, WHITE)
        .shows(1.0, 1.0, RED);
    shoot("width = 4; color = image(\"four.png\", (t, 0.75))", "").shows(0.0, 0.0, [128, 128, 0]);
}

#[test]
fn paint_is_handed_the_fewest_numbers_when_hoisting_would_make_too_many() {
    let terms: Vec<String> = (1..=20).map(|term| format!("step(uv.x, t * {term} / 20)")).collect();
    // The mean of twenty widths, from a fortieth to a half.
    shoot(&format!("width = 4; paint = ({}) / 20", terms.join(" + ")), "").covers(16.0 * 10.5 / 40.0);
}

#[test]
fn a_transparent_picture_has_no_dark_fringe() {
    let glow = shoot("width = 4; shape = soft; color = (1, 0.5, 0, 1); blend = add", "--background none");
    assert!(
        glow.0.pixels().all(|&Rgba([red, green, blue, alpha])| alpha == 0
            || red == 255 && green.abs_diff(128) <= 1 && blue <= 1)
    );
    assert_eq!([glow.pixel(2.4, 2.4)[3], glow.pixel(0.0, 0.0)[3]], [0, 255]);
    assert_eq!(shoot("width = 1; color = #00000080", "--background none").pixel(0.0, 0.0), [0, 0, 0, 128]);
}

#[test]
fn a_sheet_has_the_numbered_frames_and_an_atlas() {
    let project = project(&[("", "width = 1; x = life")]);
    let flags = "--width 32 --height 16 --duration 1.5 --background none --pixels-per-unit 8";
    project.run(&format!("render a.peffect -o sheet.png --sheet 3x2 {flags}")).ends(0, "6 frames");
    project.run(&format!("render a.peffect -o f%02d.png --fps 4 {flags}")).ends(0, "6 frames");
    let atlas: serde_json::Value = serde_json::from_str(&project.read("sheet.json")).unwrap();
    let sheet = image::open(project.path("sheet.png")).unwrap();
    assert_eq!((sheet.width(), sheet.height(), &atlas["meta"]["fps"]), (96, 32, &4.0.into()));
    for index in 0..6 {
        let entry = &atlas["frames"][index];
        let [x, y, w, h] = ["x", "y", "w", "h"].map(|side| entry["frame"][side].as_u64().unwrap() as u32);
        assert_eq!(sheet.crop_imm(x, y, w, h), image::open(project.path(&format!("f0{index}.png"))).unwrap());
        assert_eq!((&entry["duration"], &entry["pivot"]["x"]), (&250.into(), &0.5.into()));
    }
}

#[test]
fn a_loop_starts_with_what_would_follow_its_end() {
    let project = project(&[("looping = true; spawn_rate = 7", "width = 1; x = life * rand")]);
    let flags = "--width 32 --height 32 --pixels-per-unit 8 --time 3 --fps 10";
    project.run(&format!("render a.peffect -o loop%d.png --duration 1 --loop {flags}")).ends(0, "10 frames");
    project.run(&format!("render a.peffect -o plain%d.png --duration 1.1 {flags}")).ends(0, "11 frames");
    assert!(
        project.bytes("loop0.png") == project.bytes("plain10.png")
            && project.bytes("loop0.png") != project.bytes("plain0.png")
    );
    assert!(project.bytes("loop9.png") == project.bytes("plain9.png"));
}

#[test]
fn flags_that_cannot_work_say_why() {
    let project = project(&[("", "width = 1")]);
    project.write("a.ppart", "");
    for (line, says) in [
        ("a.peffect -o a.png --fps 30", "--fps is for an animation"),
        ("a.peffect -o a.png --duration 1", "--duration is for an animation"),
        ("a.peffect -o a.png --loop", "--loop is for an animation"),
        ("a.peffect -o a.gif --background none", "no partial transparency"),
        ("a.peffect -o a.gif --sheet 2x2", "makes one PNG"),
        ("a.peffect -o a.png --sheet 0x2", "as in 4x4"),
        ("a.peffect -o a.png --sheet 60000x60000", "a side may have 8192"),
        ("a.peffect -o a.png --sheet 2x2 --fps 30 --duration 1", "leave one of them out"),
        ("a.peffect -o a.png --background red", "six hex digits"),
        ("a.peffect -o a.png --pixels-per-unit 0", "write a number"),
        ("a.ppart --2d -o a.png --camera top", "only from the front"),
    ] {
        project.run(&format!("render {line}")).ends(2, says);
    }
    assert!(!project.path("a.png").exists());
}
