//! Emitters that no camera sees. `rules` has the same for generated effects.

use ppart::glam::Quat;
use proptest::{collection::vec, prelude::*};

use crate::{calls::Call, *};

const STEPPED: &str = "lifetime = random(0.2, 1)\nvelocity = shell(params[0] + 1)\naccel = -pos\ntrail = 0.1";

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn whatever_is_called_an_emitter_comes_back_as_it_would_have_been(
        calls in vec((0..Call::KINDS, 0.0..2.0_f32, 0.0..2.0_f32, 1..50), 1..8),
        looping: bool,
        is_stepped: bool,
        prewarm: bool,
        speed in prop_oneof![Just(0.0), 0.0..1.0_f32],
    ) {
        let mut seen = emitter(if is_stepped { STEPPED } else { BUSY }, settings().spawn_rate(40.0).looping(looping).prewarm(prewarm));
        let mut unseen = seen.clone();
        for (kind, a, b, frames) in calls {
            let results = [&mut seen, &mut unseen].map(|emitter| Call::new(kind, a, b).on_emitter(emitter).is_ok());
            prop_assert_eq!(results[0], results[1]);
            for frame in 0..frames {
                let mut place = seen.transform();
                place.position.x += speed * (frame % 3) as f32;
                place.rotation = Quat::from_rotation_y(speed * (frame / 2) as f32);
                if speed > 0.0 {
                    seen.move_to(place).and(unseen.move_to(place)).unwrap();
                }
                seen.advance(0.021).and(unseen.advance_unseen(0.021)).unwrap();
                prop_assert_eq!((seen.time(), seen.just_finished()), (unseen.time(), unseen.just_finished()));
                prop_assert!(unseen.instances().is_empty());
            }
            let mut revealed = unseen.clone();
            revealed.reveal();
            assert_same_frame(&seen, &revealed);
        }
    }
}

#[test]
fn steps_are_put_off_for_two_seconds_at_the_most() {
    for speed in [0.0, 3.0] {
        let mut emitter = emitter(STILL, settings().spawn_rate(100.0));
        let mut births = Vec::from_iter((0..18).map(|frame| {
            emitter.move_to(Vec3::X * speed * frame as f32).and(emitter.advance_unseen(0.25)).unwrap();
            emitter.stats().births
        }));
        births.dedup();
        assert_eq!(births, [26, 226, 426]);
    }
}

#[test]
fn an_editable_emitter_keeps_its_frames() {
    let mut emitter = emitter(STILL, burst(3).editable(true));
    emitter.advance_unseen(0.1).unwrap();
    assert_eq!(emitter.instances().len(), 3);
}
