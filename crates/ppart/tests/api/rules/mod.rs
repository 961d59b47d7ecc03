//! The rules of motion and time, held over generated effects.

mod generate;

use ppart::{
    Bounds, Emitter, Player, Roaming, Transform,
    glam::{Affine3A, Quat, Vec2, Vec3},
};

use self::generate::{Allowed, Dice, Generated};
use crate::{bits, calls::Call, particles};

/// Runs a check on the effects of the first seeds. `RULE_SEEDS` asks for more of them, or for a range such as `40..50`.
fn for_each_effect(seeds: u64, allowed: Allowed, check: impl Fn(&mut Dice, Generated)) {
    /// Says which seed a check failed on.
    struct Culprit(u64);

    impl Drop for Culprit {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}", self.0);
            }
        }
    }

    let asked = std::env::var("RULE_SEEDS").ok();
    let bounds = asked.as_deref().map(|asked| asked.split_once("..").unwrap_or(("0", asked)));
    for seed in bounds.map_or(0..seeds, |(first, end)| first.parse().unwrap()..end.parse().unwrap()) {
        let dice = &mut Dice(seed << 32);
        let (effect, _culprit) = (Generated::new(dice, allowed), Culprit(seed));
        check(dice, effect);
    }
}

#[track_caller]
fn assert_same(a: &Player, b: &Player) {
    for (a, b) in a.emitters().zip(b.emitters()) {
        let [left, right] = [a, b].map(particles);
        let odd = left.iter().zip(&right).find(|(left, right)| left != right);
        assert!(
            left.len() == right.len() && odd.is_none(),
            "{:?} has {} and {}: {odd:#?}",
            a.name(),
            left.len(),
            right.len()
        );
        assert!(bits(a.instances()) == bits(b.instances()));
        assert_eq!((a.trails(), a.velocities()), (b.trails(), b.velocities()));
    }
}

/// The share of the particles in `a` that have a twin in `b` for which a test holds. Rounding can change which tick
/// something happens in, so a few may not.
fn share_alike(a: &Player, b: &Player, is_alike: impl Fn([(&Emitter, usize); 2]) -> bool) -> f64 {
    let (mut alike, mut all) = (0, 0);
    for (a, b) in a.emitters().zip(b.emitters()) {
        let others = particles(b);
        for (index, particle) in a.particles().enumerate() {
            let twin = others.iter().position(|other| other.id == particle.id);
            alike += usize::from(twin.is_some_and(|twin| is_alike([(a, index), (b, twin)])));
        }
        all += others.len().max(a.instances().len());
    }
    if all == 0 { 1.0 } else { alike as f64 / all as f64 }
}

/// A particle's position and its trail, and in 2D the corners of its sprite.
fn outline((emitter, index): (&Emitter, usize), two_d: bool) -> Vec<Vec3> {
    let (frame, sprite) = (emitter.frame(), emitter.instances()[index]);
    let (position, points) = (Vec3::from(sprite.position), frame.style.trail_points);
    let corner = |side: Vec2| {
        position
            + Vec2::from_angle(sprite.rotation).rotate(side * frame.style.signed_size(&sprite)).extend(0.0)
    };
    let corners = [Vec2::X, Vec2::Y].into_iter().filter(|_| two_d).map(corner);
    let trail = emitter.trails()[index * points..][..points].iter().map(|&point| Vec3::from(point));
    [position].into_iter().chain(corners).chain(trail).collect()
}

#[test]
fn a_transformed_effect_is_the_same_picture_transformed() {
    for_each_effect(120, Allowed { step_keys: true, ..Allowed::default() }, |dice, mut effect| {
        // An uneven scale leaves a choice of what to do to a sprite, which need not commute with the rest.
        effect.blocks.iter_mut().for_each(|block| block.node.retain(|line| !line.starts_with("scale")));
        let (size, axis) = (
            dice.pick(&[1.0, 0.25, 3.0, -2.0]),
            if effect.two_d { Vec3::Z } else { Vec3::new(0.6, 0.0, 0.8) },
        );
        let scale =
            Vec3::splat(size) * dice.pick(&[Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, -1.0, 1.0)]);
        let (rotation, position) =
            (Quat::from_axis_angle(axis, dice.pick(&[0.0, 0.7, -2.5])), Vec3::new(3.0, -1.0, 0.0));
        let matrix = Affine3A::from_scale_rotation_translation(scale, rotation, position);
        let [mut plain, mut placed] = [(); 2].map(|()| effect.play());
        placed.teleport(Transform::new(position, rotation).with_scale(scale)).unwrap();
        [&mut plain, &mut placed].into_iter().for_each(|player| player.seek(1.013).unwrap());
        let share = share_alike(&plain, &placed, |twins @ [(a, own), (b, other)]| {
            let [before, after] = twins.map(|twin| outline(twin, effect.two_d));
            let is_placed = |(&from, &to)| matrix.transform_point3(from).abs_diff_eq(to, 2e-3 * size.abs());
            let [own, other] = [a.instances()[own], b.instances()[other]];
            before.iter().zip(&after).all(is_placed)
                && (own.width.abs() * size.abs() - other.width.abs()).abs() < 1e-5
        });
        assert!(share > 0.95, "{share} at a scale of {scale} and a rotation of {rotation}");
    });
}

#[test]
fn an_inert_step_key_moves_nothing() {
    let inert = [
        "accel = (0, 0|0)",
        "max_speed = 1e6",
        "speed_scale = 1",
        "speed_scale = if life > 99 then 2 else 1",
        "collide = plane((0, 1|0), -1000)",
        "collide = [plane((0.2, 1|0), -1000), sphere((0, 500|0), 1)]",
        "max_speed = 1e6\ntick_rate = 7",
    ];
    for_each_effect(120, Allowed { the_world: true, ..Allowed::default() }, |dice, mut effect| {
        // A trail's points are taken at ticks.
        let key = dice.pick(&inert);
        let keeps = |line: &String| !(key.contains("tick_rate") && line.starts_with("trail"));
        effect.blocks.iter_mut().for_each(|block| block.profile.retain(keeps));
        let mut ticked = effect.clone();
        ticked.blocks.iter_mut().for_each(|block| block.profile.push(key.into()));
        let mut players = [effect.play(), ticked.play()];
        let turn = dice.pick(&[0.0, 0.05]);
        for frame in 0..45_u8 {
            let place = Transform::new_2d(Vec2::X * f32::from(frame) * turn, f32::from(frame) * turn);
            for player in &mut players {
                player.move_to(place.with_scale(Vec3::new(-2.0, 2.0, 2.0))).unwrap();
                player.advance(0.023).unwrap();
            }
        }
        let share = share_alike(&players[0], &players[1], |twins| {
            let [formula, ticked] = twins.map(|twin| outline(twin, effect.two_d));
            formula.iter().zip(ticked).all(|(formula, ticked)| formula.abs_diff_eq(ticked, 1e-3))
        });
        assert_eq!(share, 1.0, "with {key}, turning by {turn}");
    });
}

#[test]
fn any_steps_give_the_frame_that_a_seek_gives() {
    for_each_effect(250, Allowed::ALL, |dice, effect| {
        let mut sought = effect.play();
        for mut stepped in [sought.clone(), sought.clone(), sought.clone()] {
            let steps: &[f64] = dice.pick(&[
                &[1.0 / 60.0][..],
                &[1.0 / 30.0],
                &[0.05],
                &[0.0, 0.1, 1.0 / 144.0, 0.37, 1.0 / 60.0],
            ]);
            let (end, stop) = (dice.pick(&[0.5, 1.0, 1.5, 2.137]), dice.pick(&[0.4, 9.0, 9.0]));
            while stepped.time() < end {
                stepped.advance(dice.pick(steps)).unwrap();
                if stepped.time() > stop {
                    stepped.stop();
                }
            }
            sought.clone_from(&stepped);
            sought.seek(stepped.time()).unwrap();
            assert_same(&stepped, &sought);
        }
    });
}

#[test]
fn the_frame_rate_does_not_matter_to_an_effect_that_moves() {
    for_each_effect(60, Allowed { limits: false, ..Allowed::ALL }, |_, effect| {
        let [slow, fast] = [8_u8, 100].map(|frames| {
            let mut player = effect.play();
            player.advance(0.0).unwrap();
            for frame in 1..=frames {
                player.move_to(Vec3::X * 5.0 * f32::from(frame) / f32::from(frames)).unwrap();
                player.advance(1.013 / f64::from(frames)).unwrap();
            }
            player
        });
        let share = share_alike(&slow, &fast, |twins| {
            let [slow, fast] = twins.map(|twin| outline(twin, false)[0]);
            slow.abs_diff_eq(fast, 2e-3)
        });
        assert!(share > 0.95, "{share}");
    });
}

#[test]
fn reloading_an_unchanged_file_changes_nothing() {
    for_each_effect(120, Allowed::ALL, |dice, mut effect| {
        effect.blocks[0].keys.extend(
            dice.pick(&[None, Some("editable = true"), Some("inherit_velocity = 1")]).map(String::from),
        );
        // The second edit changes the code but no particle, so each is handed over one column at a time.
        let mut edited = effect.clone();
        edited.blocks.iter_mut().for_each(|block| block.profile.push("blend = add".into()));
        let (versions, mut plain) = ([effect.compile(), edited.compile()], effect.play());
        let mut reloaded = plain.clone();
        for _ in 0..40 {
            let call = Call::new(dice.below(50) as u8, dice.between(0.0, 1.2), dice.between(0.2, 2.0));
            let call = if let Call::Advance(dt) = call { Call::Advance(dt / 8.0) } else { call };
            println!("{call:?}");
            let results =
                [&mut plain, &mut reloaded].map(|player| call.on_player(player, effect.first_name()).is_ok());
            assert_eq!(results[0], results[1], "{call:?}");
            if matches!(call, Call::Advance(_) | Call::Seek(_)) {
                assert_same(&plain, &reloaded);
                assert_eq!((plain.stats(), plain.is_finished()), (reloaded.stats(), reloaded.is_finished()));
            }
            reloaded.set_effect(&versions[dice.below(2)]).unwrap();
        }
    });
}

#[test]
fn an_effect_that_has_gone_unseen_comes_back_as_it_would_have_been() {
    for_each_effect(150, Allowed::ALL, |dice, mut effect| {
        let extra = dice.pick(&[None, None, None, Some("events = true"), Some("inherit_velocity = 1")]);
        effect.blocks[0].keys.extend(extra.map(String::from));
        let (mut seen, mut unseen) = (effect.play(), effect.play());
        for _ in 0..8 {
            let call = Call::new(
                dice.below(Call::KINDS.into()) as u8,
                dice.between(0.0, 1.2),
                dice.between(0.2, 2.0),
            );
            let results =
                [&mut seen, &mut unseen].map(|player| call.on_player(player, effect.first_name()).is_ok());
            assert_eq!(results[0], results[1], "{call:?}");
            let roams = dice.one_in(2);
            for _ in 0..=dice.below(70) {
                if roams {
                    let place = dice.wander(seen.transform(), effect.two_d);
                    seen.move_to(place).and(unseen.move_to(place)).unwrap();
                }
                let dt = dice.pick(&[0.0, 0.011, 0.023, 0.023, 0.025, 0.05]);
                seen.advance(dt).and(unseen.advance_unseen(dt)).unwrap();
                let state = |player: &Player| (player.time(), player.is_finished(), player.just_finished());
                assert_eq!(state(&seen), state(&unseen), "after {call:?}");
                assert!(seen.events().eq(unseen.events()));
                assert!(unseen.frames().all(|frame| frame.instances.is_empty()));
            }
            let mut revealed = unseen.clone();
            revealed.reveal();
            assert_same(&seen, &revealed);
            assert_eq!(seen.stats().live, revealed.stats().live, "after {call:?}");
        }
        seen.advance(0.01).and(unseen.advance(0.01)).unwrap();
        assert_same(&seen, &unseen);
    });
}

#[test]
fn no_sprite_of_a_roaming_effect_gets_past_its_reach() {
    let proved = std::cell::Cell::new(0);
    let check = |dice: &mut Dice, mut effect: Generated| {
        effect.blocks[0].keys.extend(dice.pick(&[None, Some("inherit_velocity = 1")]).map(String::from));
        let (mut player, mut places) = (effect.play(), Bounds::default());
        let Some(reach) = player.reach(Roaming { distance: 100.0, speed: 0.1 / 0.02 }) else { return };
        proved.set(proved.get() + usize::from(reach.bounds.max.max_element() < 50.0));
        for _ in 0..100 {
            let place = dice.wander(player.transform(), effect.two_d).with_scale(Vec3::ONE);
            player.move_to(place).and(player.advance(0.021)).unwrap();
            places = places.union(Bounds::new(place.position, place.position));
            let allowed = Bounds::new(places.min + reach.bounds.min, places.max + reach.bounds.max);
            let is_inside = |seen: Bounds| allowed.contains(seen.min) && allowed.contains(seen.max);
            assert!(player.bounds(0.0).is_none_or(is_inside), "{:?} {allowed:?}", player.bounds(0.0));
        }
    };
    for_each_effect(60, Allowed::ALL, check);
    for_each_effect(60, Allowed { step_keys: false, ..Allowed::ALL }, check);
    assert!(proved.get() > 25, "only {} have a reach that is of use", proved.get());
}

#[test]
fn a_new_player_keeps_nothing_of_the_one_that_it_is_made_from() {
    for_each_effect(100, Allowed::ALL, |dice, effect| {
        let shared = effect.compile();
        for _ in 0..3 {
            let (mut fresh, mut reused) = (effect.play(), shared.play().unwrap());
            reused.set_floor(true);
            for _ in 0..15 {
                let call = Call::new(dice.below(50) as u8, dice.between(0.0, 1.2), dice.between(0.2, 2.0));
                let results = [&mut fresh, &mut reused]
                    .map(|player| call.on_player(player, effect.first_name()).is_ok());
                assert_eq!(results[0], results[1], "{call:?}");
                assert_same(&fresh, &reused);
                assert_eq!(fresh.stats(), reused.stats(), "after {call:?}");
            }
        }
    });
}

#[test]
fn a_shift_of_the_origin_only_moves_the_picture() {
    for_each_effect(60, Allowed::ALL, |dice, effect| {
        let (mut still, offset) =
            (effect.play(), Vec3::new(-16.0, 8.0, if effect.two_d { 0.0 } else { 4.0 }));
        still.advance(dice.between(0.2, 0.6)).unwrap();
        still.move_to(Vec3::X).unwrap();
        still.advance(0.11).unwrap();
        let mut shifted = still.clone();
        shifted.shift_origin(offset).unwrap();
        // The game's own floor moves with the origin.
        for (player, level) in [(&mut still, 0.0), (&mut shifted, offset.y)] {
            player.in_world(&mut crate::surroundings::planes(&[(Vec3::Y, level)])).advance(0.203).unwrap();
        }
        let share = share_alike(&still, &shifted, |twins| {
            let [still, shifted] = twins.map(|twin| outline(twin, false));
            still.iter().zip(shifted).all(|(&still, shifted)| shifted.abs_diff_eq(still + offset, 2e-3))
        });
        assert!(share > 0.95, "{share}");
    });
}

#[test]
fn no_particle_is_inside_a_collider_and_no_bounce_adds_energy() {
    type Height = fn(Vec3) -> f32;
    let floor: Height = |at| at.y + 1.0;
    let ball: Height = |at| at.distance(Vec3::new(0.1, -0.4, 0.0)) - 0.3;
    let left: Height = |at| at.dot(Vec3::new(1.0, 0.3, 0.0).normalize()) + 0.4;
    let right: Height = |at| at.dot(Vec3::new(-1.0, 0.3, 0.0).normalize()) + 0.4;
    let worlds: [(&str, &[Height]); 4] = [
        ("plane((0, 1|0), -1)", &[floor]),
        ("[plane((0, 1|0), -1), sphere((0.1, -0.4|0), 0.3)]", &[floor, ball]),
        ("[plane((1, 0.3|0), -0.4), plane((-1, 0.3|0), -0.4)]", &[left, right]),
        ("[plane((1, 0.3|0), -0.4), plane((0, 1|0), -1), plane((-1, 0.3|0), -0.4)]", &[left, floor, right]),
    ];
    for_each_effect(100, Allowed::default(), |dice, mut effect| {
        let (colliders, heights) = dice.pick(&worlds);
        let speed = dice.pick(&[1, 5, 80]);
        effect.blocks.truncate(1);
        let block = &mut effect.blocks[0];
        block.profile = vec![
            format!("lifetime = 3\nvelocity = (random(-1, 1), random(-1, 1)|0.1) * {speed}"),
            format!(
                "bounce = {}\nfriction = {}",
                dice.pick(&[0.0, 0.5, 1.0]),
                dice.pick(&[0.0, 0.0, 0.3, 1.0])
            ),
            format!("drag = {}\ntick_rate = {}", dice.pick(&[0, 0, 2]), dice.pick(&[20, 60, 60])),
        ];
        block.keys.retain(|key| key.starts_with("space"));
        // An emitter that turns in local space carries its particles along, which gives them energy.
        if effect.two_d == block.keys.is_empty() {
            block.node.retain(|line| !line.contains("emitter_time"));
        }
        block.keys.push("burst = { count = 40 }\ngravity = (0, -9.8|0)\nevents = true".into());
        if dice.one_in(2) {
            block.keys.push(format!("collide = {colliders}"));
        } else {
            block.node.clear();
            block.profile.push(format!("collide = {colliders}"));
        }

        let (mut player, mut energies) = (effect.play(), [f32::INFINITY; 40]);
        let energy = |at: Vec3, velocity: Vec3| velocity.length_squared() / 2.0 + 9.8 * (at.y + 2.0);
        for _ in 0..120 {
            player.advance(0.0213).unwrap();
            let emitter = player.emitter(effect.first_name()).unwrap();
            for at in crate::positions(emitter) {
                assert!(heights.iter().all(|height| height(at) > -1e-3), "{at} at {}", player.time());
            }
            for event in emitter.events() {
                let height = heights[event.collider.unwrap() as usize](event.position);
                assert!(height.abs() < 0.01, "{event:?} is {height} from its collider");
                let [before, after] =
                    [event.velocity_before, event.velocity].map(|velocity| energy(event.position, velocity));
                let earlier = std::mem::replace(&mut energies[event.id as usize], after);
                assert!(
                    after < before * 1.002 && before < earlier * 1.002,
                    "{earlier}, {before}, {after}: {event:?}"
                );
            }
        }
    });
}
