//! Advancing many emitters at once changes the cost and nothing else.

use ppart::{
    InstanceBuffer, Transform,
    glam::{Quat, Vec3},
};

use crate::*;

/// Runs of three profiles, with emitters of many sizes, some inactive and some one-shots.
fn scene() -> Vec<Emitter> {
    let profiles = [BUSY, "x = params[rand * 2] / (id - 20)", "y = 1 / (id - 20) + params[0]"]
        .map(|text| text.parse::<Profile>().unwrap());
    let emitter = |index: u32| {
        let rate = [1.0, 20.0, 0.0, 120.0, 7.0, 300.0, 40_000.0]
            [index as usize % if index % 50 == 6 { 7 } else { 6 }];
        let settings = settings()
            .seed(index)
            .spawn_rate(if index < 90 { 1.0 } else { rate })
            .params([index as f32, 2.0]);
        profiles[(index / 100 % 3) as usize]
            .emitter(settings.active(index % 17 != 3).looping(index % 5 != 1))
            .unwrap()
    };
    (0..400).map(emitter).collect()
}

fn assert_matches_one_at_a_time(advance: impl Fn(&mut [Emitter], f64, &mut InstanceBuffer)) {
    let (mut together, mut alone) = (scene(), scene());
    let mut buffer = InstanceBuffer::new();
    for frame in 0..24_u8 {
        for scene in [&mut together, &mut alone] {
            for (index, emitter) in scene.iter_mut().enumerate().skip(90).step_by(3) {
                let turn = if index % 2 == 0 { f32::from(frame.min(4)) } else { 0.0 };
                emitter
                    .move_to(Transform::new(Vec3::X * f32::from(frame.min(8)), Quat::from_rotation_y(turn)))
                    .unwrap();
            }
        }
        advance(&mut together, 0.13, &mut buffer);
        assert_eq!(
            (buffer.ranges().len(), buffer.ranges().last().unwrap().end),
            (400, buffer.instances().len())
        );
        for ((alone, together), range) in alone.iter_mut().zip(&together).zip(buffer.ranges()) {
            alone.advance(0.13).unwrap();
            assert!(
                bits(alone.instances()) == bits(&buffer.instances()[range])
                    && together.instances().is_empty()
            );
            assert_eq!((alone.stats(), alone.just_finished()), (together.stats(), together.just_finished()));
        }
    }
}

#[test]
fn advance_all_matches_one_at_a_time() {
    assert_matches_one_at_a_time(|emitters, dt, buffer| ppart::advance_all(emitters, dt, buffer).unwrap());
}

#[cfg(feature = "rayon")]
#[test]
fn any_number_of_threads_matches_one_at_a_time() {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_matches_one_at_a_time(|emitters, dt, buffer| {
            pool.install(|| ppart::par_advance_all(emitters, dt, buffer)).unwrap()
        });
    }
}

/// Past a quarter of a million particles, instances are written in another way.
#[test]
fn a_huge_emitter_matches_a_smaller_one() {
    let text =
        "lifetime_min = 9\nlifetime_max = 9\nx = rand / (id - 70000)\ny = id\ncolor_end = (1, 1, 1, 1)";
    let mut smaller = emitter(text, settings().spawn_rate(100_001.0));
    let mut huge = [smaller.clone()];
    let mut buffer = InstanceBuffer::new();
    smaller.advance(1.0).unwrap();
    ppart::advance_all(&mut huge, 3.0, &mut buffer).unwrap();
    assert_eq!((buffer.instances().len(), huge[0].stats().non_finite), (300_003, 1));
    assert!(bits(buffer.instances()).starts_with(bits(smaller.instances())));
    assert_eq!(buffer.instances()[300_002].position[1], 300_003.0);
}

#[test]
fn an_emitter_at_its_limit_does_not_hold_up_the_others() {
    let mut emitters = [(); 3].map(|()| emitter("", settings()));
    let mut buffer = InstanceBuffer::new();
    emitters[1].seek(1e10).unwrap();
    assert!(ppart::advance_all(&mut emitters, 1.0, &mut buffer).is_err());
    assert_eq!(emitters.map(|emitter| emitter.time()), [1.0, 1e10, 1.0]);
    assert!(buffer.ranges().all(|range| range.len() > 200));
}
