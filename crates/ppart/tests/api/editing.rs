//! Single particles, and hooks.

use ppart::{EmitterError, glam::Vec2};

use crate::*;

fn sky() -> Emitter {
    emitter_2d("lifetime = forever\nwidth = 10\ncolor = #ffffff", settings().spawn_rate(0.0).editable(true))
}

#[test]
fn a_particle_is_found_edited_and_removed_by_its_handle() {
    let mut sky = sky();
    let [first, second, third] = [1, 2, 1].map(|tag| sky.add(|cloud| cloud.set_tag(tag)).unwrap());
    sky.advance(0.123).unwrap();
    assert!(sky.remove(first) && !sky.remove(first));
    let mut cloud = sky.edit(third).unwrap();
    cloud.set_position(Vec3::new(5.0, 6.0, 0.0));
    cloud.set_velocity(Vec3::X * 10.0);
    cloud.set_size(Vec2::new(3.0, 4.0));
    cloud.set_rotation(0.5);
    cloud.set_tint([1.0, 0.0, 1.0, 0.5]);
    cloud.set_data(u64::MAX - 1);
    sky.advance(1.0).unwrap();

    assert!(sky.handles().eq([second, third]) && sky.tagged(1).eq([third]));
    let cloud = sky.edit(third).unwrap();
    assert_eq!((cloud.data(), cloud.size(), cloud.frame()), (u64::MAX - 1, Some(Vec2::new(3.0, 4.0)), None));
    sky.edit(second).unwrap().set_frame(3);
    assert_eq!(sky.edit(second).unwrap().frame(), Some(3));
    let [untouched, edited] = sky.instances() else { panic!() };
    assert_near(edited.position.into(), [15.0, 6.0, 0.0], 1e-4);
    assert_eq!(
        (edited.width, edited.height, edited.rotation, edited.color),
        (3.0, 4.0, 0.5, [255, 0, 255, 128])
    );
    assert_eq!((untouched.width, untouched.color), (10.0, [255; 4]));

    sky.edit(second).unwrap().set_lifetime(1.5);
    sky.advance(0.5).unwrap();
    assert!(sky.edit(second).is_none());
}

#[test]
fn changes_give_the_old_and_the_new_rectangle() {
    let mut sky = sky();
    let [still, turned, removed] = [(); 3].map(|()| sky.add(|_| {}).unwrap());
    sky.advance(0.1).unwrap();
    assert!(
        sky.changes(1.0)
            .map(|change| (change.handle, change.before))
            .eq([still, turned, removed].map(|handle| (handle, None)))
    );

    sky.edit(turned).unwrap().set_rotation(std::f32::consts::FRAC_PI_4);
    sky.remove(removed);
    sky.advance(0.1).unwrap();
    let [turn, removal] = sky.changes(1.0).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((turn.handle, removal.handle, removal.after), (turned, removed, None));
    assert_near(turn.before.unwrap().max, [5.0, 5.0, 0.0], 1e-4);
    assert_near(turn.after.unwrap().max, [7.0711, 7.0711, 0.0], 1e-3);
}

#[test]
fn hooks_run_at_each_birth_and_each_tick_whatever_the_frame_rate() {
    let mut fresh = emitter("lifetime = 2", settings().spawn_rate(4.0).editable(true));
    fresh.set_spawn_hook(|particle| particle.set_velocity(Vec3::X * particle.handle().id() as f32)).unwrap();
    fresh
        .set_tick_hook(|particle, seconds| particle.set_velocity(particle.velocity() + Vec3::Y * seconds))
        .unwrap();
    let mut stepped = fresh.clone();
    (0..37).for_each(|_| stepped.advance(0.031).unwrap());
    assert_same_frame(&stepped, &at(fresh, stepped.time()));
    assert_eq!(stepped.instances().len(), 5);
    for particle in stepped.particles() {
        assert_near(
            particle.position(),
            [particle.id as f32 * particle.life, particle.life.powi(2) / 2.0, 0.0],
            0.02,
        );
    }
}

#[test]
fn a_handle_and_its_data_outlast_recycling() {
    let mut sky =
        emitter("lifetime = forever\nrecycle = life > 1", settings().spawn_rate(0.0).editable(true));
    let cloud = sky.add(|cloud| cloud.set_data(42)).unwrap();
    sky.advance(3.5).unwrap();
    assert_eq!(sky.edit(cloud).map(|cloud| (cloud.cycle(), cloud.data())), Some((3, 42)));
}

#[test]
fn editing_needs_its_setting_and_room() {
    assert!(matches!(emitter("", settings()).add(|_| {}), Err(EmitterError::NotEnabled { .. })));
    let mut tiny = emitter("", settings().spawn_rate(0.0).editable(true).max_particles(1));
    assert!(tiny.add(|_| {}).is_ok() && matches!(tiny.add(|_| {}), Err(EmitterError::PoolFull { .. })));
}

#[test]
fn a_particle_is_read_and_put_in_the_world_wherever_its_emitter_is() {
    for space in [ppart::Space::World, ppart::Space::Local] {
        let mut emitter = emitter(
            "lifetime = 9\norigin = (1, 0, 0)",
            settings().spawn_rate(0.0).editable(true).space(space),
        );
        let turn = ppart::glam::Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
        emitter
            .teleport(ppart::Transform::new(Vec3::Z * 5.0, turn).with_scale(Vec3::new(-2.0, 2.0, 2.0)))
            .unwrap();
        let handle = emitter.add(|_| {}).unwrap();
        emitter.advance(0.1).unwrap();
        let mut particle = emitter.edit(handle).unwrap();
        assert_near(particle.world_position(), [0.0, -2.0, 5.0], 1e-4);
        particle.set_world_position(Vec3::new(7.0, 8.0, 9.0));
        particle.set_world_velocity(Vec3::X);
        emitter.advance(1.0).unwrap();
        assert_near(positions(&emitter)[0], [8.0, 8.0, 9.0], 0.02);
    }
}
