//! Starting, finishing, and changes while running.

use crate::*;

#[test]
fn a_one_shot_finishes_once_after_its_last_death() {
    let mut emitter = emitter(STILL, settings().spawn_rate(8.0).looping(false));
    for _ in 0..2 {
        let mut finishes = Vec::new();
        for _ in 0..64 {
            emitter.advance(1.0 / 16.0).unwrap();
            finishes.extend(emitter.just_finished().then(|| emitter.time()));
            assert_eq!(emitter.is_finished(), emitter.instances().is_empty());
        }
        // The last of ten is born at 9/8 s, and is still alive at exactly one second old.
        assert_eq!((finishes, emitter.stats().births), (vec![9.0 / 8.0 + 1.0 + 1.0 / 16.0], 10));
        emitter.restart();
        assert!(!emitter.is_finished());
    }
}

#[test]
fn a_finished_one_shot_stays_finished() {
    let mut emitter = emitter(STILL, settings().looping(false));
    emitter.seek(9.0).unwrap();
    assert!(emitter.just_finished());
    emitter.seek(10.0).unwrap();
    emitter.set_spawn_rate(9000.0).unwrap();
    assert!(emitter.is_finished() && !emitter.just_finished());
    emitter.advance(0.1).unwrap();
    assert!(emitter.instances().is_empty());
    emitter.seek(0.5).unwrap();
    assert!(!emitter.is_finished() && emitter.instances().len() == 4501);
}

#[test]
fn switching_on_starts_from_zero() {
    let mut fresh = emitter(BUSY, settings());
    let mut switched = fresh.clone();
    switched.advance(2.0).unwrap();
    switched.set_active(false);
    switched.advance(1.0).unwrap();
    assert!(switched.instances().is_empty() && switched.time() == 0.0);
    switched.set_active(true);
    advance_each([&mut fresh, &mut switched], 0.25);
    assert_same_frame(&fresh, &switched);
}

#[test]
fn a_change_of_rate_leaves_live_particles_alone() {
    for new_rate in [0.0, 3.0, 5000.0] {
        let mut unchanged = emitter(BUSY, settings().spawn_rate(100.0));
        unchanged.advance(2.003).unwrap();
        let (mut changed, born) = (unchanged.clone(), unchanged.stats().births);
        changed.set_spawn_rate(new_rate).unwrap();
        for _ in 0..10 {
            advance_each([&mut unchanged, &mut changed], 0.05);
            let earlier = |emitter: &Emitter| {
                emitter.particles().filter(|particle| particle.id < born).collect::<Vec<_>>()
            };
            assert!(!earlier(&changed).is_empty());
            assert_eq!(earlier(&unchanged), earlier(&changed));
        }
    }
}

#[test]
fn a_new_rate_continues_from_the_fraction_so_far() {
    let mut emitter = emitter("lifetime_min = 99\nlifetime_max = 99", settings().spawn_rate(1.0));
    emitter.advance(0.75).unwrap();
    emitter.set_spawn_rate(0.0).unwrap();
    emitter.advance(10.25).unwrap();
    emitter.set_spawn_rate(2.0).unwrap();
    emitter.advance(1.0).unwrap();
    let births: Vec<f32> = emitter.particles().map(|particle| 12.0 - particle.life).collect();
    assert_eq!(births, [0.0, 11.125, 11.625]);
}

#[test]
fn a_rate_that_changes_each_frame_makes_its_integral() {
    let mut emitter = emitter("", settings());
    let mut expected = 0.0;
    for frame in 0..1000 {
        let rate = (frame % 50) as f32 * 0.7;
        emitter.set_spawn_rate(rate).unwrap();
        emitter.advance(0.01).unwrap();
        expected += f64::from(rate) * 0.01;
    }
    assert_eq!(emitter.stats().births, expected as u64 + 1);
}

#[test]
fn live_particles_read_changed_params() {
    let mut emitter = emitter("x = params[2] * 2\ny = params[rand * 0 + 2]", settings());
    emitter.advance(0.5).unwrap();
    emitter.set_param(2, 1.5).unwrap();
    emitter.advance(0.01).unwrap();
    assert_eq!(emitter.settings().params, [0.0, 0.0, 1.5]);
    assert!(emitter.instances().len() > 100);
    assert!(emitter.instances().iter().all(|instance| instance.position == [3.0, 1.5, 0.0]));
}

#[test]
fn a_new_seed_applies_from_the_next_birth() {
    let mut changed = emitter(BUSY, settings().spawn_rate(10.0));
    let mut always = emitter(BUSY, settings().spawn_rate(10.0).seed(9));
    advance_each([&mut changed, &mut always], 0.15);
    changed.set_seed(9);
    advance_each([&mut changed, &mut always], 0.3);
    assert_ne!(particles(&changed)[1], particles(&always)[1]);
    assert_eq!(particles(&changed)[2..], particles(&always)[2..]);
}

#[test]
fn particles_that_are_not_finite_are_left_out_and_counted() {
    let mut emitter = emitter(&format!("{STILL}\nx = 1 / (id - 3) + 1 / (id - 200)\ny = id"), settings());
    emitter.advance(1.0).unwrap();
    assert_eq!((emitter.stats().live, emitter.stats().non_finite, emitter.instances().len()), (257, 2, 255));
    assert!(
        emitter
            .particles()
            .all(|particle| particle.position().y == particle.id as f32 && particle.position().is_finite())
    );
}

#[test]
fn huge_positions_that_are_finite_are_kept() {
    let mut emitter = emitter("x = 3e38\ny = 3e38", settings());
    emitter.advance(0.25).unwrap();
    assert_eq!(emitter.instances().len(), 65);
}

#[test]
fn spin_turns_the_sprite_in_2d_and_the_position_in_3d() {
    let [mut flat, mut solid] =
        [emitter_2d, emitter].map(|new| new("x = 1\nspin = pi", settings().spawn_rate(1.0)));
    advance_each([&mut flat, &mut solid], 0.5);
    assert_eq!(
        (flat.instances()[0].position, flat.instances()[0].rotation),
        ([1.0, 0.0, 0.0], std::f32::consts::FRAC_PI_2)
    );
    assert!(particles(&solid)[0].position().abs_diff_eq(ppart::glam::Vec3::Z, 1e-6));
    assert_eq!(solid.instances()[0].rotation, 0.0);
}
