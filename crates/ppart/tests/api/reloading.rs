//! What a reload keeps, and what a seek leaves alone.

use super::*;

fn reload(player: &mut Player, text: &str) {
    player.set_effect(&Compiler::new().compile_effect("test.peffect", text).unwrap()).unwrap();
}

/// An emitter that has moved along x for a second, and has had a burst on the way.
fn rocket(text: &str) -> Emitter {
    let mut rocket = emitter(text, settings().spawn_rate(10.0).inherit_velocity(0.5));
    for frame in 0..20_u8 {
        rocket.move_to(Vec3::X * f32::from(frame)).unwrap();
        rocket.burst(if frame == 7 { 5 } else { 0 });
        rocket.advance(0.051).unwrap();
    }
    rocket
}

#[test]
fn an_edit_gives_the_particles_that_the_new_file_would_have_made() {
    let base = "lifetime = 2\nforce = (0, -1, 0)\n";
    let edits = [
        ("color = #ff0000", "color = hsv(index01 * 360, 1, 1)"),
        ("velocity = (0, 1, 0)\ndrag = 1", "velocity = (0, burst_index, rand)\ndrag = 2"),
        ("velocity = (0, 1, 0)\naccel = -pos", "velocity = (0, 1, 0)\naccel = -pos\nwidth = random(1, 9)"),
        ("velocity = (0, 1, 0)", "velocity = (0, 1, 0)\nmax_speed = 999\ntrail = 0.1"),
        ("max_speed = 999", "max_speed = 999\ncollide = plane((0, 1, 0), -99)\ntick_rate = 60"),
        ("max_speed = 999\ntrail = 0.1", ""),
    ];
    for (before, after) in edits {
        let (mut edited, mut fresh) = (rocket(&format!("{base}{before}")), rocket(&format!("{base}{after}")));
        edited.set_profile(fresh.profile()).unwrap();
        for _ in 0..2 {
            assert_eq!(edited.instances().len(), fresh.instances().len());
            for (edited, fresh) in edited.particles().zip(fresh.particles()) {
                assert_near(edited.position(), fresh.position(), 1e-3);
                assert_eq!(
                    (edited.id, edited.instance.color, edited.instance.width),
                    (fresh.id, fresh.instance.color, fresh.instance.width)
                );
            }
            advance_each([&mut edited, &mut fresh], 0.3);
        }
    }
}

#[test]
fn a_child_keeps_what_its_parent_gave_it() {
    let text = |alpha: f32| {
        let shell = "profile = { let hue = random(0, 360), lifetime = 0.5, velocity = shell(4) }\nburst = { count = 3 }
on_death = { emitter = @B, count = 4, inherit_velocity = 1, params = { hue = hue } }";
        let star = format!(
            "profile = {{ param hue = 0, lifetime = 9, drag = {alpha}, color = hsv(hue, {alpha}, 1) }}"
        );
        blocks("3D", &[("A", shell), ("B", &star)])
    };
    let mut players = [1.0, 0.5].map(|alpha| player(&text(alpha)));
    players.iter_mut().for_each(|player| player.advance(1.0).unwrap());
    reload(&mut players[0], &text(0.5));
    assert_eq!(players[0].stats().live, 12);
    assert_same_frame(players[0].emitter("B").unwrap(), players[1].emitter("B").unwrap());
}

#[test]
fn a_shorter_life_ends_particles_in_silence_and_a_new_rate_goes_on_from_now() {
    let text = |lifetime: f32, rate: u32| {
        let keys = format!(
            "profile = {{ lifetime = {lifetime} }}\nspawn_rate = {rate}\nevents = true\nprewarm = true"
        );
        blocks("3D", &[("A", &keys)])
    };
    let mut smoke = player(&text(2.0, 10));
    smoke.advance(0.05).unwrap();
    reload(&mut smoke, &text(1.0, 100));
    smoke.advance(0.0).unwrap();
    assert_eq!((smoke.stats().live, smoke.events().count()), (10, 0));
    smoke.advance(0.5).unwrap();
    let ids: std::collections::HashSet<u64> =
        smoke.emitter("A").unwrap().particles().map(|particle| particle.id).collect();
    assert!((54..=56).contains(&ids.len()) && ids.len() == smoke.stats().live);

    let mut fresh = player(&text(1.0, 100));
    [&mut smoke, &mut fresh].into_iter().for_each(|player| player.seek(0.1).unwrap());
    assert_same_frame(smoke.emitter("A").unwrap(), fresh.emitter("A").unwrap());
}

#[test]
fn a_reload_replays_nothing_however_old_the_effect_is() {
    let embers = "profile = { lifetime = 1, velocity = shell(1), accel = -pos }\nspawn_rate = 10";
    let stars =
        "profile = { lifetime = forever, velocity = (1, 0, 0), max_speed = 9 }\nburst = { count = 900 }";
    let mut sky = player(&blocks("3D", &[("A", embers)]));
    sky.seek(3e6).unwrap();
    let before = positions(sky.emitter("A").unwrap());
    let both = blocks("3D", &[("A", &format!("{embers}\ntint = #ff8080")), ("B", stars)]);
    assert!(player(&both).seek(3e6).is_err());
    reload(&mut sky, &both);
    assert_eq!(positions(sky.emitter("A").unwrap()), before);
    assert_eq!(positions(sky.emitter("B").unwrap()), [Vec3::X * 3e6; 900]);
    sky.advance(0.1).unwrap();
}

#[test]
fn a_stop_and_a_fade_outlast_a_reload_and_a_later_seek() {
    let mut smoke = emitter("lifetime = 2\ncolor = #ffffff", settings().spawn_rate(10.0));
    smoke.advance(1.05).unwrap();
    smoke.stop();
    smoke.fade_out(1.0).unwrap();
    smoke.set_profile(&"lifetime = 3\ncolor = #ff0000".parse().unwrap()).unwrap();
    smoke.seek(1.55).unwrap();
    assert_eq!((smoke.instances().len(), smoke.instances()[0].color), (11, [255, 0, 0, 128]));
    smoke.seek(5.0).unwrap();
    assert!(smoke.is_finished());
    smoke.seek(1.0).unwrap();
    smoke.advance(1.0).unwrap();
    assert_eq!((smoke.instances().len(), smoke.instances()[0].color), (21, [255, 0, 0, 255]));
}

#[test]
fn a_pool_that_overflows_is_replayed_from_its_start() {
    let keys =
        "profile = { lifetime = random(0.5, 1.5), velocity = disk(50) }\nspawn_rate = 50\nmax_particles = 20";
    let mut players = [(); 2].map(|()| player(&blocks("2D", &[("A", keys)])));
    (0..3000).for_each(|_| players[0].advance(0.1).unwrap());
    let time = players[0].time();
    players[1].seek(time).unwrap();
    assert_same_frame(players[0].emitter("A").unwrap(), players[1].emitter("A").unwrap());
}
