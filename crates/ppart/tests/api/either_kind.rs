//! One type plays a profile or an effect alike.

use ppart::{Asset, Playing};

use crate::*;

const PROFILE: &str = "param lift = 1\nlifetime = 1\nx = 1\ny = lift";

/// The same particles, from a profile and from an effect of it.
fn both() -> [Asset; 2] {
    let keys = format!("params = {{ lift = lift }}\nprofile = {{\n{PROFILE}\n}}");
    let effect = format!("param lift = 1\n{}", blocks("3D", &[("Only", &keys)]));
    [
        Asset::Profile(PROFILE.parse().unwrap()),
        Asset::Effect(Compiler::new().compile_effect("a.peffect", effect).unwrap()),
    ]
}

fn play(asset: &Asset) -> Playing {
    let mut playing = asset.play().unwrap();
    playing.set_named_param("lift", 3.0).unwrap();
    playing.teleport(Vec3::Z).unwrap();
    playing.set_mirrored(true);
    playing.set_opacity(0.5).unwrap();
    playing.set_emission_scale(0.25).unwrap();
    playing.set_time_scale(2.0).unwrap();
    playing.advance(0.25).unwrap();
    playing
}

#[test]
fn the_same_calls_give_the_same_frames() {
    let [profile, effect] = both().map(|asset| play(&asset));
    let frame = profile.frames().next().unwrap();
    assert_eq!(
        (frame.instances.len(), frame.instances[0].position, frame.style.mirrored),
        (33, [-1.0, 3.0, 1.0], true)
    );
    assert!(profile.frames().eq(effect.frames()));
}

#[test]
fn a_file_can_be_swapped_for_one_of_the_other_kind() {
    let [profile, effect] = both();
    for (first, second) in [(&profile, &effect), (&effect, &profile)] {
        let (mut swapped, mut kept) = (play(first), play(second));
        swapped.stop();
        kept.stop();
        swapped.set_asset(second).unwrap();
        assert_eq!(matches!(swapped, Playing::Effect(_)), matches!(second, Asset::Effect(_)));
        for _ in 0..3 {
            assert!(swapped.frames().eq(kept.frames()) && swapped.time() == kept.time());
            [&mut swapped, &mut kept].into_iter().for_each(|playing| playing.advance(0.3).unwrap());
        }
        assert!(swapped.is_finished());
    }
}

#[test]
fn a_frame_from_a_shared_buffer_is_the_emitters_own() {
    let profile: Profile = format!("{BUSY}\ntrail = 0.1").parse().unwrap();
    let plain: Profile = BUSY.parse().unwrap();
    let all = || {
        [profile.emitter(settings()), plain.emitter(burst(9)), plain.emitter(burst(20))].map(Result::unwrap)
    };
    let (mut alone, mut together, mut buffer) = (all(), all(), ppart::InstanceBuffer::new());
    advance_each(alone.each_mut(), 0.3);
    ppart::advance_all(&mut together, 0.3, &mut buffer).unwrap();
    for ((alone, together), range) in alone.iter().zip(&together).zip(buffer.ranges()) {
        assert!(
            !range.is_empty() && together.frame().with_instances(&buffer.instances()[range]) == alone.frame()
        );
    }
}

#[test]
fn an_emitter_knows_the_name_of_its_block() {
    let mut player = player(&blocks("3D", &[("Front", "order = 1\nprofile = {}"), ("Back", "profile = {}")]));
    player.advance(0.1).unwrap();
    let (effect, profile) = (player.effect().clone(), STILL.parse().unwrap());
    player.set_effect(&effect).unwrap();
    player.emitter_mut("Back").unwrap().set_profile(&profile).unwrap();
    assert_eq!(player.emitters().map(Emitter::name).collect::<Vec<_>>(), ["Back", "Front"]);
    assert_eq!(emitter(STILL, settings()).name(), "");
}

#[test]
fn an_effect_bursts_and_reports_as_a_whole() {
    let quiet = "spawn_rate = 0\nevents = true\nprofile = { lifetime = 1 }";
    let parent = format!("{quiet}\non_death = {{ emitter = @Child, count = 2 }}");
    let mut player = player(&blocks("3D", &[("Parent", &parent), ("Other", quiet), ("Child", quiet)]));
    let live = |player: &Player| player.emitters().map(|emitter| emitter.stats().live).collect::<Vec<_>>();
    player.burst(2);
    player.advance(0.5).unwrap();
    assert_eq!((live(&player), player.events().count()), (vec![2, 2, 0], 0));
    player.advance(0.75).unwrap();
    assert_eq!(live(&player), [0, 0, 4]);
    let names: Vec<&str> = player.events().map(|(name, _)| name).collect();
    assert_eq!(names, ["Parent", "Parent", "Other", "Other"]);
    assert!(Playing::from(player.clone()).events().eq(player.events()));

    let mut lone = Playing::from(emitter(STILL, settings().spawn_rate(0.0).events(true)));
    lone.burst(3);
    lone.advance(0.5).unwrap();
    lone.advance(0.75).unwrap();
    assert_eq!(lone.events().map(|(name, event)| (name, event.time)).collect::<Vec<_>>(), [("", 1.0); 3]);
}

#[test]
fn a_refusal_prints_as_prose_when_it_is_unwrapped() {
    for asset in both() {
        let error = asset.play().unwrap().set_named_param("lfit", 1.0).unwrap_err();
        assert_eq!(format!("{error:?}"), "there is no param `lfit`; the params are lift");
    }
}
