//! The preview, without a window or a GPU.

use std::{fs, sync::Arc};

use ppart::{
    Backend, Dimension,
    glam::{Vec2, Vec3},
};
use ppart_raster::Shoot;
use ppart_studio::{
    editing::{Gesture, Project},
    preview::{Camera, Clock, Engine, Export, ExportSettings, Mixer, Options, Preview},
};

use crate::{LINKED, MAIN, campfire, folder, until};

fn settle(preview: &mut Preview, project: &Project) {
    until(|| {
        preview.update(project, 0.0);
        !preview.is_busy()
    });
}

fn play(project: &Project) -> Preview {
    let mut preview = Preview::new(
        Options::new(Dimension::Three),
        None,
        Box::new(|| Err("no GPU here".into())),
        Arc::new(|| {}),
    );
    settle(&mut preview, project);
    preview
}

fn live_at(preview: &mut Preview, project: &Project, time: f64) -> usize {
    preview.clock.seek(time);
    settle(preview, project);
    assert_eq!(preview.status().unwrap().time, time);
    preview.status().unwrap().live()
}

#[test]
fn it_seeks_both_ways_and_a_broken_edit_keeps_the_last_good_effect() {
    let (_folder, path) = folder(&[("a.peffect", LINKED.as_bytes()), ("spark.ppart", b"lifetime = 9")]);
    let mut project = Project::open(&path).unwrap();
    let (mut preview, spark) = (play(&project), project.linked("spark.ppart").unwrap());
    assert_eq!([4.05, 1.05].map(|time| live_at(&mut preview, &project, time)), [41, 11]);

    project.set_text(spark, "lifetime = 2", Gesture::Single);
    assert_eq!(live_at(&mut preview, &project, 4.05), 20, "the unsaved profile is what plays");
    project.set_text(spark, "lifetime = (", Gesture::Single);
    assert_eq!(live_at(&mut preview, &project, 5.05), 20);
    assert!(preview.report().unwrap().0.error_count() > 0);
}

#[test]
fn what_cannot_play_says_why_and_leaves_the_rest_playing() {
    let (_folder, path) = folder(&[("a.ppart", b"lifetime = 1")]);
    let project = Project::open(&path).unwrap();
    let mut preview = play(&project);
    preview.options.spawn_rate = 1e7;
    assert_eq!(live_at(&mut preview, &project, 2.001), 256);
    assert!(preview.failure().unwrap().contains("cannot play"));

    preview.options = Options { engine: Engine::Gpu, ..Options::new(Dimension::Three) };
    settle(&mut preview, &project);
    assert_eq!(preview.failure(), Some("no GPU here"));

    preview.options =
        Options { engine: Engine::Cpu(Backend::Reference), dimension: Dimension::Two, spawn_rate: 8.0 };
    assert_eq!(live_at(&mut preview, &project, 2.001), 8);
    assert!(preview.failure().is_none() && preview.camera.is_flat);
    assert_eq!(preview.status().unwrap().emitters[0].runs_on, "reference");
}

#[test]
fn a_file_that_starts_broken_plays_once_it_is_mended() {
    let (folder, path) = folder(&[("a.peffect", LINKED.as_bytes())]);
    let mut project = Project::open(&path).unwrap();
    let mut preview = play(&project);
    assert!(preview.status().is_none() && preview.named_files().any(|file| file.ends_with("spark.ppart")));
    fs::write(folder.path().join("spark.ppart"), "lifetime = 9").unwrap();
    project.refresh();
    assert_eq!(live_at(&mut preview, &project, 1.05), 11);
    assert!(project.linked("spark.ppart").is_some_and(|id| id != MAIN));
}

#[test]
fn the_clock_follows_its_speed_and_waits_for_a_one_shot() {
    let mut clock = Clock::default();
    (clock.speed, clock.length) = (2.0, 1.0);
    clock.tick(0.25, false);
    assert_eq!(clock.time(), 0.5);
    clock.tick(0.3, true);
    assert_eq!(clock.length, 1.5);
    clock.tick(0.3, false);
    assert_eq!(clock.time(), 0.0);
    clock.repeats = false;
    clock.tick(9.0, false);
    assert_eq!((clock.time(), clock.is_playing), (1.5, false));
}

#[test]
fn the_overlay_and_the_renderer_see_a_point_in_the_same_place() {
    for is_flat in [false, true] {
        let (mut camera, point) = (Camera::default(), Vec3::new(0.5, 0.3, if is_flat { 0.0 } else { -0.8 }));
        (camera.is_flat, camera.size) = (is_flat, Vec2::new(800.0, 500.0));
        camera.orbit(Vec2::new(40.0, -20.0));
        let drawn = (camera.clip_from_view() * camera.view_from_world()).project_point3(point).truncate()
            * camera.size
            / 2.0;
        assert!(camera.project(point).unwrap().distance(drawn) < 0.01);
        let dragged = point + camera.across(point, Vec2::new(30.0, 10.0));
        assert!(camera.project(dragged).unwrap().distance(drawn + Vec2::new(30.0, 10.0)) < 0.01);
    }
}

#[test]
fn a_gif_has_the_frames_asked_for_and_leaves_out_what_is_muted() {
    let (_folder, path) = folder(&[("a.peffect", campfire().as_bytes())]);
    let show = play(&Project::open(&path).unwrap()).show().unwrap().clone();
    let shoot = Shoot::new([64, 48]);
    let settings = ExportSettings {
        path: path.with_extension("gif"),
        shoot,
        duration: Some(0.5),
        product: ppart_studio::preview::Product::Gif { fps: 10 },
    };
    let export = |mixer| {
        let (mut export, mut outcome) =
            (Export::start(show.clone(), mixer, settings.clone(), Arc::new(|| {})), None);
        until(|| {
            outcome = export.poll();
            outcome.is_some()
        });
        outcome.unwrap().unwrap()
    };
    assert!(!export(Mixer::default()).contains("no particle"));
    let gif = gif::Decoder::new(fs::File::open(&settings.path).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.into_iter().count()), (64, 48, 5));
    let muted = ["Smoke", "Flames", "Embers"].map(String::from).into();
    assert!(export(Mixer { muted, ..Mixer::default() }).contains("no particle"));
}

#[test]
fn an_export_shows_a_place_where_the_viewport_does() {
    let mut camera = Camera::default();
    camera.orbit(Vec2::new(130.0, -40.0));
    camera.pan(Vec2::new(25.0, 60.0));
    let place = camera.target + camera.across(camera.target, Vec2::new(90.0, 150.0));
    let origin = Vec3::new(1.0, 2.0, 3.0);
    let exported = ppart_raster::Framing::from_angle(Dimension::Three, camera.angle()).fixed_camera(
        300,
        300,
        camera.aim(300, origin),
    );
    // The viewport is twice as large.
    assert!(exported.project(place - origin).as_vec2().distance(Vec2::new(195.0, 75.0)) < 0.01);
}
