//! What a game does to an emitter works on the GPU too.

use ppart::{
    Burst, CpuReason, Emitter, EmitterSettings, Playing, SimMode, Sort, Space, Transform,
    glam::{Quat, Vec3},
};

use crate::{
    agreement::{Twins, assert_same},
    emitter, modest_device, simulator,
};

const CLOSED: &str =
    "param lift = 1\nvelocity = sphere(2)\nx = at_birth(lift)\ny = lift * life\nrotation = rand";
const STEPPED: &str =
    "param lift = 1\nvelocity = sphere(2)\naccel = (0, lift, 0) - pos\nrotation = rand\ntrail = 0.1";

type Call = fn(&mut Emitter);

fn only(playing: &mut Playing) -> &mut Emitter {
    let Playing::Profile(emitter) = playing else { unreachable!() };
    emitter
}

#[test]
fn moves_bursts_and_changes_agree() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let calls: [(&str, Call); 15] = [
        ("move", |emitter| {
            emitter.move_to(Transform::new(Vec3::new(3.0, 1.0, -2.0), Quat::from_rotation_z(2.0))).unwrap()
        }),
        ("burst", |emitter| emitter.burst(700)),
        ("faster", |emitter| emitter.set_spawn_rate(9000.0).unwrap()),
        ("move again", |emitter| {
            emitter.move_to(Transform::new(Vec3::NEG_X, Quat::from_rotation_x(-1.0))).unwrap()
        }),
        ("param", |emitter| emitter.set_named_param("lift", 4.0).unwrap()),
        ("slower", |emitter| emitter.set_emission_scale(0.01).unwrap()),
        ("teleport", |emitter| emitter.teleport(Vec3::Y * 9.0).unwrap()),
        ("scale", |emitter| {
            emitter.move_to(Transform::IDENTITY.with_scale(Vec3::new(-2.0, 3.0, 0.5))).unwrap()
        }),
        ("shift", |emitter| emitter.shift_origin(Vec3::new(5.0, 0.0, -7.0)).unwrap()),
        ("reload", |emitter| emitter.set_profile(&emitter.profile().clone()).unwrap()),
        ("mirror", |emitter| emitter.set_mirrored(true)),
        ("clear", Emitter::clear),
        ("seed", |emitter| emitter.set_seed(77)),
        ("restart", Emitter::restart),
        ("fade", |emitter| emitter.fade_out(2.0).unwrap()),
    ];
    for (text, space) in [(CLOSED, Space::World), (STEPPED, Space::World), (STEPPED, Space::Local)] {
        let settings = EmitterSettings::default().space(space).inherit_velocity(0.01);
        let mut twins = Twins::new(Playing::Profile(emitter(text, settings).into()), &mut simulator);
        // The slots have gone round by the time that they have to grow.
        twins.play(100);
        for (name, call) in calls {
            twins.both(|playing| call(only(playing)));
            twins.play(8);
            assert!(twins.compare(&format!("{name}, {space:?}, {text}")) > 0);
        }
    }
}

#[test]
fn a_reload_keeps_the_particles_as_on_the_cpu() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let edits = [
        "velocity = sphere(2)\nforce = (0, -1, 0)\ncolor = hsv(index01 * 300, 1, 1)",
        "velocity = (burst_index * 0.01, 1, rand)\ndrag = 1",
        "velocity = (burst_index * 0.01, 1, rand)\ndrag = 1\nmax_speed = 9\ntrail = 0.1",
        "velocity = sphere(3)\ncollide = plane((0, 1, 0), -0.2)\nkill = collided\ntrail = 0.2",
        "velocity = sphere(1)",
    ];
    let settings = EmitterSettings::default().inherit_velocity(0.1).gravity(Vec3::NEG_Y);
    let mut twins = Twins::new(Playing::Profile(emitter("lifetime = 2", settings).into()), &mut simulator);
    for (step, edit) in (1_u8..).zip(edits) {
        let profile = format!("lifetime = 2\n{edit}").parse().unwrap();
        twins.both(|playing| playing.move_to(Vec3::X * f32::from(step)).unwrap());
        twins.both(|playing| only(playing).burst(40));
        // These orders are still waiting when the code changes.
        twins.both(|playing| playing.advance(0.107).unwrap());
        twins.both(|playing| only(playing).set_profile(&profile).unwrap());
        assert!(twins.compare(edit) > 40 * usize::from(step));
        twins.play(5);
        twins.compare(edit);
    }
}

#[test]
fn scaled_and_mirrored_effects_agree() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    for (kind, turn, up, space) in [
        ("2D", "30", "0, 1", "world"),
        ("2D", "30", "0, 1", "local"),
        ("3D", "(9, 20, 30)", "0, 1, 0", "world"),
    ] {
        let text = format!(
            "[A]\n[ParticleEmitter{kind}]\nprofile = {{ lifetime = 1, velocity = disk(3), rotation = life, bounce = 0.7 }}
spawn_rate = 300\nspace = {space}\ngravity = ({up}) * -9\ncollide = [plane(({up}), -1), sphere(({up}) * 2, 0.5)]
[Node{kind}]\nrotation_deg = {turn}\n[/Node{kind}]\n[/ParticleEmitter{kind}]\n[/A]"
        );
        let mut twins = Twins::new(crate::effect(&text), &mut simulator);
        for (angle, scale) in [(0.0, [2.0, 1.0, 1.0]), (2.0, [-1.0, 1.5, 1.0]), (4.0, [0.5; 3])] {
            let place = Transform::new(Vec3::ZERO, Quat::from_rotation_z(angle)).with_scale(scale.into());
            twins.both(|playing| playing.move_to(place).unwrap());
            twins.play(12);
            assert!(twins.compare(&format!("{kind} in {space} space at {angle}")) > 40);
        }
    }
}

#[test]
fn any_sequence_of_calls_agrees() {
    let Some((device, queue)) = modest_device() else { return };
    let (mut simulator, mut compared) = (simulator(&device, &queue), 0);
    let draw = |key: u32| ppart_ir::Op::Scramble.evaluate([key; 4]);
    let profiles = [CLOSED, STEPPED].map(|text| text.parse::<ppart::Profile>().unwrap());
    for case in 0..60 {
        let settings = EmitterSettings::default()
            .looping(case % 3 > 0)
            .prewarm(case % 5 == 0)
            .start(f64::from(case % 4) * 0.1);
        let emitter =
            profiles[case as usize % 2].emitter(settings.bursts([Burst::new(5).repeating(9, 0.3)])).unwrap();
        let mut twins = Twins::new(Playing::Profile(emitter.into()), &mut simulator);
        for step in 0..30 {
            let (call, amount) = (
                draw(case * 100 + step),
                [0.0, 0.013, 0.4, 2.5, -1.0, f32::NAN][draw(!(case * 100 + step)) as usize % 6],
            );
            twins.both(|playing| {
                let emitter = only(playing);
                match call % 14 {
                    0 => _ = emitter.seek(amount),
                    1 => emitter.burst((amount * 300.0) as u32),
                    2 => _ = emitter.set_spawn_rate(amount * 900.0),
                    3 => {
                        _ = emitter
                            .move_to(Transform::new(Vec3::splat(amount), Quat::from_rotation_y(amount)))
                    }
                    4 => emitter.stop(),
                    5 => emitter.clear(),
                    6 => emitter.set_active(amount != 0.0),
                    7 => _ = emitter.set_param(0, amount),
                    8 => _ = emitter.set_opacity(amount),
                    _ => _ = emitter.advance(amount),
                }
            });
            if call % 3 == 0 {
                twins.play(1);
                compared += twins.compare(&format!("case {case}, step {step}"));
            }
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn orders_wait_for_their_turn_and_a_clone_has_its_own_particles() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let mut twins =
        Twins::new(Playing::Profile(emitter(STEPPED, EmitterSettings::default()).into()), &mut simulator);
    twins.play(20);
    let (cpu, mut gpu) = (twins.cpu.clone(), twins.gpu.clone());
    for frame in 0..40 {
        twins.both(|playing| playing.set_named_param("lift", frame as f32).unwrap());
        twins.both(|playing| playing.advance(0.02).unwrap());
    }
    assert!(twins.compare("forty frames at once") > 100);
    simulator.read_back(&mut gpu).unwrap();
    assert!(assert_same("the clone", cpu.emitters().next().unwrap().1, only(&mut gpu)) > 50);
}

#[test]
fn a_one_shot_finishes_once_its_longest_lifetime_is_up() {
    let Some((device, queue)) = modest_device() else { return };
    let mut shot = emitter("lifetime = random(0.1, 0.5)", EmitterSettings::bursting([Burst::new(9)]));
    let mut simulator = simulator(&device, &queue);
    simulator.adopt(&mut shot, SimMode::Gpu).unwrap();
    let finishes = (1..=30).filter(|_| {
        shot.advance(0.03).unwrap();
        simulator.run([&mut shot]);
        shot.just_finished()
    });
    assert_eq!(finishes.collect::<Vec<_>>(), [17]);
    shot.burst(5);
    shot.advance(0.01).unwrap();
    simulator.read_back(&mut shot).unwrap();
    assert_eq!(shot.instances().len(), 5);
}

#[test]
fn sim_mode_is_followed_and_outlasts_a_reload() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    for (own, choice, goes) in [
        (SimMode::Default, SimMode::Default, false),
        (SimMode::Gpu, SimMode::Default, true),
        (SimMode::Hybrid, SimMode::Default, true),
        (SimMode::Gpu, SimMode::Cpu, false),
        (SimMode::Cpu, SimMode::Gpu, true),
    ] {
        let mut cpu = emitter("x = life", EmitterSettings::default().sim_mode(own));
        cpu.advance(0.5).unwrap();
        let mut other = cpu.clone();
        simulator.adopt(&mut other, choice).unwrap();
        for emitter in [&mut cpu, &mut other] {
            emitter.set_profile(&"y = life".parse().unwrap()).unwrap();
        }
        assert_eq!((other.is_on_gpu(), other.instances().is_empty(), other.cpu_reason()), (goes, goes, None));
        simulator.read_back(&mut other).unwrap();
        assert_eq!(assert_same("reloaded", &cpu, &other), 129);
        simulator.adopt(&mut other, SimMode::Cpu).unwrap();
        assert_eq!((other.is_on_gpu(), other.instances()), (false, cpu.instances()));
    }
}

#[test]
fn what_needs_the_cpu_stays_there_and_says_why() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let long = format!(
        "x = {}",
        (0..2000).map(|term| format!("sin(life + {term})")).collect::<Vec<_>>().join(" + ")
    );
    // It is 400 operations for a CPU, but each power is spelled out for a GPU.
    let powers =
        format!("x = {}", (0..100).map(|term| format!("life ^ 1.{term}1")).collect::<Vec<_>>().join(" + "));
    let settings = EmitterSettings::default;
    for (text, settings, reason) in [
        ("", settings().editable(true), CpuReason::Editable),
        ("", settings().events(true), CpuReason::Events),
        ("", settings().sort(Sort::Depth), CpuReason::Sorted),
        ("", settings().max_particles(20).skip_when_full(true), CpuReason::FixedPool),
        ("lifetime = forever\nkill = life > 1", settings(), CpuReason::NoLongestLife),
        (&long, settings(), CpuReason::TooLong),
        (&powers, settings(), CpuReason::TooLong),
    ] {
        let mut emitter = emitter(text, settings);
        simulator.adopt(&mut emitter, SimMode::Gpu).unwrap();
        emitter.advance(0.1).unwrap();
        assert_eq!((emitter.cpu_reason(), emitter.is_on_gpu()), (Some(reason), false));
        assert!(!emitter.instances().is_empty());
    }
}
