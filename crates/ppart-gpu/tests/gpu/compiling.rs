//! Shaders that compile in the background change when particles show, and never what they are.

use std::{thread, time::Duration};

use ppart::{
    EmitterSettings, Playing, Profile, SimMode, Transform,
    glam::{Quat, Vec3},
    gpu::{Images, Renderer, Simulator},
};

use crate::{
    agreement::Twins,
    emitter, modest_device,
    pictures::{Stage, one_particle, perspective},
};

/// Each `version` has a shader of its own.
fn text(version: u8) -> String {
    format!("lifetime = 2\nvelocity = sphere(2)\naccel = (0, {version}, 0) - pos\ntrail = 0.1")
}

fn reload(playing: &mut Playing, profile: &Profile) {
    let Playing::Profile(emitter) = playing else { unreachable!() };
    emitter.set_profile(profile).unwrap();
}

fn wait_while(mut is_compiling: impl FnMut() -> bool) {
    while is_compiling() {
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn what_happens_during_a_compile_is_there_after_it() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let mut simulator = Simulator::new(&stage.device, &stage.queue).unwrap();
    let mut twins = Twins::new(emitter(&text(0), EmitterSettings::default()).into(), &mut simulator);
    // A compile could finish before the next line runs, but hardly all of them.
    let mut frames_left_out = 0;
    for version in 1..=3 {
        let place = Transform::new(Vec3::X * f32::from(version), Quat::from_rotation_z(version.into()));
        twins.both(|playing| playing.move_to(place).unwrap());
        twins.both(|playing| playing.burst(30));
        for _ in 0..5 {
            twins.play(1);
            let layers = stage.renderer.add(&twins.gpu, &Images::default()).unwrap();
            assert_eq!(layers.is_empty(), !stage.renderer.is_ready_for(&twins.gpu));
            frames_left_out += usize::from(layers.is_empty());
        }
        let profile = text(version).parse().unwrap();
        twins.both(|playing| reload(playing, &profile));
    }
    assert!(frames_left_out > 0);
    wait_while(|| {
        twins.simulator.run([&mut twins.gpu]);
        !stage.renderer.is_ready_for(&twins.gpu)
    });
    assert!(!twins.simulator.is_compiling());
    assert!(!stage.renderer.add(&twins.gpu, &Images::default()).unwrap().is_empty());
    assert!(twins.compare("three reloads, none waited for") > 90);
}

#[test]
fn copies_and_an_unchanged_reload_compile_nothing() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let mut simulator = Simulator::new(&stage.device, &stage.queue).unwrap();
    let play = || Playing::from(emitter(&text(0), EmitterSettings::default()));
    let mut crowd: Vec<_> = (0..40).map(|_| play()).collect();
    simulator.adopt(&mut crowd[0], SimMode::Gpu).unwrap();
    wait_while(|| simulator.is_compiling());

    let mut frame = |simulator: &mut Simulator, crowd: &mut [Playing]| {
        crowd.iter_mut().for_each(|playing| playing.advance(0.1).unwrap());
        simulator.run(&mut *crowd);
        crowd.iter().all(|playing| stage.renderer.is_ready_for(playing))
    };
    crowd.iter_mut().for_each(|playing| simulator.adopt(playing, SimMode::Gpu).unwrap());
    assert!(frame(&mut simulator, &mut crowd));
    let same = format!("# A comment.\n{}", text(0)).parse().unwrap();
    crowd.iter_mut().for_each(|playing| reload(playing, &same));
    assert!(frame(&mut simulator, &mut crowd));
}

#[test]
fn a_renderer_leaves_out_what_is_compiling_and_then_draws_the_same_picture() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let painted = |version: u8| one_particle(&format!("paint = uv.x * {version} + t\nwidth = 40\nz = -1.5"));
    let wanted = [1, 2, 3].map(|version| stage.shoot(&painted(version), &perspective()));
    stage.renderer = Renderer::new(&stage.device, &stage.queue).compile_in_background(true);
    let mut frames_left_out = 0;
    for (version, wanted) in (1..).zip(wanted) {
        let playing = painted(version);
        frames_left_out += usize::from(!stage.renderer.is_ready_for(&playing));
        // It may or may not be drawn.
        stage.shoot(&playing, &perspective());
        wait_while(|| stage.renderer.is_compiling());
        assert!(stage.renderer.is_ready_for(&playing));
        assert!(stage.shoot(&playing, &perspective()) == wanted && stage.calls == 1);
        assert!(stage.renderer.is_ready_for(&painted(version)), "the same paint is compiled once");
    }
    assert!(frames_left_out > 0);
}
