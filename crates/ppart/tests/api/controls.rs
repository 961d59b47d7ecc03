//! What a game does to a playing emitter, and the faults that such calls are known for.

use ppart::{Space, Transform, glam::Quat};

use crate::*;

/// The same still particles, on the closed-form path and on the stepped one.
const BOTH_PATHS: [&str; 2] = ["lifetime = 1", "lifetime = 1\naccel = pos"];

#[test]
fn a_fast_emitter_leaves_an_even_line_and_a_teleport_leaves_none() {
    for (text, fps) in BOTH_PATHS.into_iter().flat_map(|text| [7, 30, 144].map(|fps| (text, fps))) {
        let mut emitter = at(emitter(text, settings().spawn_rate(1000.0)), 0.0);
        for frame in 1..=fps {
            emitter.move_to(Vec3::X * 100.0 * frame as f32 / fps as f32).unwrap();
            emitter.advance(1.0 / f64::from(fps)).unwrap();
        }
        let line = positions(&emitter);
        assert!(
            line.len() >= 999 && line.windows(2).all(|pair| (pair[1].x - pair[0].x - 0.1).abs() < 1e-3),
            "{fps}"
        );
        emitter.teleport(Vec3::X * 500.0).unwrap();
        emitter.advance(0.1).unwrap();
        assert!(positions(&emitter).iter().all(|point| point.x <= 100.0 || point.x == 500.0));
    }
}

#[test]
fn inherited_velocity_does_not_depend_on_the_frame_rate() {
    for (text, fps) in ["lifetime = 2", "lifetime = 2\nmax_speed = 99"]
        .into_iter()
        .flat_map(|text| [10, 240].map(|fps| (text, fps)))
    {
        let mut emitter = emitter(text, settings().spawn_rate(20.0).inherit_velocity(0.5).start(0.01));
        emitter.advance(0.0).unwrap();
        for frame in 1..=fps {
            emitter.move_to(Vec3::X * 10.0 * frame as f32 / fps as f32).unwrap();
            emitter.advance(1.0 / f64::from(fps)).unwrap();
        }
        assert_eq!(emitter.instances().len(), 20);
        for particle in emitter.particles() {
            assert_near(particle.position(), [10.0 - 5.0 * particle.life, 0.0, 0.0], 1e-3);
        }
        emitter.teleport(Vec3::Y * 50.0).unwrap();
        emitter.advance(0.2).unwrap();
        assert_eq!(positions(&emitter).last(), Some(&(Vec3::Y * 50.0)), "a jump is no velocity");
    }
}

#[test]
fn lowering_the_rate_leaves_live_particles_alone() {
    for text in
        ["lifetime = 1\nvelocity = shell(1)\ny = index01", "lifetime = 1\nvelocity = shell(1)\naccel = -pos"]
    {
        for rate in [3.0, 0.0] {
            let mut kept = at(emitter(text, settings()), 2.0);
            let (mut lowered, newest) = (kept.clone(), particles(&kept).last().unwrap().id);
            lowered.set_spawn_rate(rate).unwrap();
            advance_each([&mut kept, &mut lowered], 0.5);
            let old = |emitter: &Emitter| {
                emitter.particles().filter(|particle| particle.id <= newest).collect::<Vec<_>>()
            };
            assert!(old(&kept).len() > 100 && old(&kept) == old(&lowered));
        }
    }
}

#[test]
fn a_burst_gives_exactly_its_count_each_time() {
    for (text, count) in BOTH_PATHS.into_iter().flat_map(|text| [1, 257, 5000].map(|count| (text, count))) {
        let mut emitter = emitter(text, burst(count));
        for first_step in [0.0, 1.0 / 60.0, 0.9] {
            emitter.advance(first_step).unwrap();
            assert_eq!(emitter.instances().len(), count as usize);
            emitter.restart();
        }
        emitter.advance(5.0).unwrap();
        emitter.burst(count);
        emitter.advance(0.1).unwrap();
        assert!(emitter.instances().len() == count as usize && !emitter.is_finished());
    }
}

#[test]
fn a_burst_before_the_first_frame_is_born_when_the_emitter_starts() {
    for (prewarm, start) in [(false, 0.0), (true, 0.0), (false, 0.25)] {
        let mut emitter = emitter("lifetime = 5", settings().spawn_rate(0.0).prewarm(prewarm).start(start));
        emitter.burst(3);
        (0..4).for_each(|_| emitter.advance(0.125).unwrap());
        let lives: Vec<f32> = emitter.particles().map(|particle| particle.life).collect();
        assert_eq!(lives, [0.5 - start as f32; 3]);
    }
}

#[test]
fn one_emitter_can_burst_at_several_places_in_a_frame() {
    let mut alone = at(emitter(STILL, settings().spawn_rate(0.0)), 1.0);
    let mut effect = player(&blocks("3D", &[("A", "spawn_rate = 0\nprofile = {}")]));
    effect.advance(1.0).unwrap();
    for place in [Vec3::X, Vec3::Y] {
        alone.teleport(place).unwrap();
        alone.burst(1);
        effect.teleport(place).unwrap();
        effect.emitter_mut("A").unwrap().burst(1);
    }
    alone.advance(0.1).and(effect.advance(0.1)).unwrap();
    assert_eq!([positions(&alone), positions(effect.emitter("A").unwrap())], [[Vec3::X, Vec3::Y]; 2]);
}

#[test]
fn pause_freezes_and_stop_drains_and_clear_empties() {
    for text in BOTH_PATHS {
        let playing = at(emitter(&format!("{text}\nx = life"), settings().spawn_rate(100.0)), 2.005);

        let mut paused = playing.clone();
        paused.set_paused(true);
        paused.advance(0.3).unwrap();
        assert_same_frame(&paused, &playing);

        let mut stopped = playing.clone();
        stopped.stop();
        let frames = [0.5; 4].map(|dt| {
            stopped.advance(dt).unwrap();
            (stopped.instances().len(), stopped.just_finished())
        });
        assert_eq!(frames, [(50, false), (0, true), (0, false), (0, false)]);

        let mut cleared = playing.clone();
        cleared.clear();
        assert!(cleared.instances().is_empty());
        cleared.advance(0.1).unwrap();
        assert_eq!(cleared.instances().len(), 10);
    }
}

#[test]
fn a_long_hitch_dumps_no_clump() {
    for text in BOTH_PATHS {
        let mut emitter = at(emitter(text, settings().spawn_rate(100.0)), 0.505);
        emitter.advance(3600.0).unwrap();
        let ages: Vec<f32> = emitter.particles().map(|particle| particle.life).collect();
        assert!(ages.len() == 100 && ages.windows(2).all(|pair| (pair[0] - pair[1] - 0.01).abs() < 1e-5));
    }
}

#[test]
fn time_and_emission_can_be_scaled() {
    let mut emitter = emitter(STILL, settings().spawn_rate(100.0).bursts([Burst::new(10).at(0.1)]));
    emitter.set_time_scale(0.5).unwrap();
    emitter.set_emission_scale(0.3).unwrap();
    emitter.advance(1.01).unwrap();
    assert_eq!((emitter.time(), emitter.instances().len()), (0.505, 16 + 3));
}

#[test]
fn a_fixed_pool_skips_births_while_it_is_full() {
    let mut emitter = emitter(STILL, settings().spawn_rate(1000.0).max_particles(50).skip_when_full(true));
    for _ in 0..200 {
        emitter.advance(0.02).unwrap();
        assert!((20..=50).contains(&emitter.instances().len()));
    }
    assert!(emitter.stats().skipped_births > 3000);
}

#[test]
fn a_fade_dims_and_then_finishes() {
    let mut emitter = at(emitter("color = #ffffff", settings().tint([1.0, 0.5, 0.0, 1.0])), 2.0);
    emitter.set_opacity(0.5).unwrap();
    emitter.fade_out(1.0).unwrap();
    emitter.advance(0.5).unwrap();
    assert!(
        emitter.instances().len() > 100
            && emitter.instances().iter().all(|instance| instance.color == [255, 128, 0, 64])
    );
    emitter.advance(0.6).unwrap();
    assert!(emitter.just_finished() && emitter.instances().is_empty());
}

#[test]
fn neither_rotation_nor_spin_turns_gravity() {
    for text in [
        "lifetime = 2\nspin = 3",
        "lifetime = 2\nspin = 3\nmax_speed = 99\ntick_rate = 1000",
        "lifetime = 2\nspin = 3\ntrail = 0.1",
    ] {
        for space in [Space::World, Space::Local] {
            let mut emitter = emitter(text, burst(1).gravity(Vec3::new(2.0, -4.0, 0.0)).space(space));
            emitter.teleport(Transform::new(Vec3::Z, Quat::from_xyzw(0.3, -0.5, 0.6, 0.4))).unwrap();
            assert_near(positions(&at(emitter, 1.0))[0], [1.0, -2.0, 1.0], 0.01);
        }
    }
}

#[test]
fn space_says_whether_particles_follow_their_emitter() {
    for (new, space, expected) in
        [emitter, emitter_2d].into_iter().flat_map(|new| [(new, Space::World, 0.0), (new, Space::Local, 5.0)])
    {
        let mut emitter = at(new("lifetime = 1", burst(1).space(space)), 0.1);
        emitter.move_to(Vec3::X * 5.0).unwrap();
        emitter.advance(0.1).unwrap();
        assert_eq!(positions(&emitter)[0].x, expected);
    }
}

#[test]
fn mirroring_swaps_left_and_right() {
    let plain = emitter_2d("lifetime = 1\nvelocity = (3, 4)\nalign = velocity\nrotation = 0.1", burst(1));
    let mut mirrored = plain.clone();
    mirrored.set_mirrored(true);
    let [plain, mirrored] = [plain, mirrored].map(|emitter| at(emitter, 1.0).instances()[0]);
    assert_near(mirrored.position.into(), [-3.0, 4.0, 0.0], 1e-6);
    assert!(
        (plain.rotation - (0.1 - 0.75_f32.atan())).abs() < 1e-5
            && (plain.rotation + mirrored.rotation).abs() < 1e-5
    );
}

#[test]
fn a_recompiled_profile_takes_over_in_place() {
    let mut emitter = emitter("param a = 1\nparam b = 2\nx = a\ny = b", settings().spawn_rate(10.0));
    emitter.set_named_param("b", 7.0).unwrap();
    emitter.teleport(Vec3::Z).unwrap();
    emitter.advance(3.0).unwrap();
    let ids = |emitter: &Emitter| emitter.particles().map(|particle| particle.id).collect::<Vec<_>>();
    let before = ids(&emitter);
    emitter.set_profile(&"param b = 2\nparam a = 4\nx = a\ny = b\nmax_speed = 1".parse().unwrap()).unwrap();
    assert_eq!(
        (emitter.time(), ids(&emitter), positions(&emitter)[0]),
        (3.0, before, Vec3::new(4.0, 7.0, 1.0))
    );
}
