//! One file gives the same particles on the CPU and on the GPU.

use ppart::{CpuReason, Emitter, Playing, SimMode, glam::Vec3, gpu::Simulator};

use crate::{effect, gallery, modest_device, simulator};

/// The tolerance that the book states, as a share of the larger of 1 and the value.
const TOLERANCE: f32 = 1e-3;

fn is_close(cpu: Vec3, gpu: Vec3) -> bool {
    cpu.abs_diff_eq(gpu, TOLERANCE * cpu.abs().max_element().max(1.0))
}

/// Checks every particle of a frame that has been read back, and returns how many those are.
pub fn assert_same(context: &str, cpu: &Emitter, gpu: &Emitter) -> usize {
    let ids = |emitter: &Emitter| emitter.particles().map(|particle| particle.id).collect::<Vec<_>>();
    assert_eq!(ids(cpu), ids(gpu), "{context}");
    for (ours, theirs) in cpu.particles().zip(gpu.particles()) {
        let (a, b) = (ours.instance, theirs.instance);
        let is_same = is_close(a.position.into(), b.position.into())
            && is_close(Vec3::new(a.width, a.height, a.rotation), Vec3::new(b.width, b.height, b.rotation))
            && a.color.iter().zip(b.color).all(|(a, b)| a.abs_diff(b) <= 1)
            && (a.frame, ours.lifetime) == (b.frame, theirs.lifetime)
            && (ours.life - theirs.life).abs() < 1e-5;
        assert!(is_same, "{context}\nCPU {ours:?}\nGPU {theirs:?}");
    }
    for (ours, theirs) in [(cpu.trails(), gpu.trails()), (cpu.velocities(), gpu.velocities())] {
        assert_eq!(ours.len(), theirs.len(), "{context}");
        assert!(
            ours.iter().zip(theirs).all(|(&a, &b)| is_close(a.into(), b.into())),
            "{context}: side vectors"
        );
    }
    assert_eq!(cpu.stats().non_finite, gpu.stats().non_finite, "{context}");
    cpu.instances().len()
}

/// The same thing on both, given the same calls.
pub struct Twins<'a> {
    pub cpu: Playing,
    pub gpu: Playing,
    pub simulator: &'a mut Simulator,
}

impl<'a> Twins<'a> {
    pub fn new(cpu: Playing, simulator: &'a mut Simulator) -> Self {
        let mut gpu = cpu.clone();
        simulator.adopt(&mut gpu, SimMode::Gpu).unwrap();
        Self { cpu, gpu, simulator }
    }

    pub fn both(&mut self, call: impl Fn(&mut Playing)) {
        call(&mut self.cpu);
        call(&mut self.gpu);
    }

    /// Frames of uneven lengths.
    pub fn play(&mut self, frames: usize) {
        for frame in 0..frames {
            self.both(|playing| playing.advance([1.0 / 60.0, 0.011, 0.04][frame % 3]).unwrap());
            self.simulator.run([&mut self.gpu]);
        }
    }

    /// Returns how many particles were on the GPU.
    pub fn compare(&mut self, context: &str) -> usize {
        self.simulator.read_back(&mut self.gpu).unwrap();
        let pairs = self.cpu.emitters().zip(self.gpu.emitters());
        let context = |name| format!("{context} [{name}] at {}", self.cpu.time());
        pairs
            .map(|((name, cpu), (_, gpu))| {
                assert_same(&context(name), cpu, gpu) * usize::from(gpu.is_on_gpu())
            })
            .sum()
    }
}

#[test]
fn the_gallery_agrees_when_stepped_and_when_sought() {
    let Some((device, queue)) = modest_device() else { return };
    let (mut simulator, mut on_cpu) = (simulator(&device, &queue), Vec::new());
    for (name, playing) in gallery() {
        let (mut twins, mut compared) = (Twins::new(playing, &mut simulator), 0);
        for frames in [1, 9, 20, 60] {
            twins.play(frames);
            compared += twins.compare(&name);
        }
        for time in [0.37, 31.3] {
            twins.both(|playing| playing.seek(time).unwrap());
            compared += twins.compare(&name);
        }
        let left: Vec<_> = twins.gpu.emitters().filter(|(_, emitter)| !emitter.is_on_gpu()).collect();
        assert!(compared > 0 || left.len() == twins.gpu.emitters().count(), "{name} showed nothing");
        on_cpu.extend(
            left.iter().map(|(part, emitter)| (format!("{name} {part}"), emitter.cpu_reason().unwrap())),
        );
    }
    let reasons = [CpuReason::Sorted, CpuReason::SubEmitters, CpuReason::Ribbon, CpuReason::World];
    assert!(on_cpu.iter().all(|(_, reason)| reasons.contains(reason)), "{on_cpu:?}");
    assert!(on_cpu.len() < 35, "most emitters run on the GPU: {on_cpu:?}");
}

#[test]
fn every_input_and_step_key_agrees() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let blocks = [
        "spawn_rate = 90, profile = { x = hash(spawn_time * 40) + hash(id), y = index01 + emitter_time, z = prev_x + ring_u }",
        "start = 0.2, duration = 0.5, burst = { count = 7, repeat = 3, every = 0.1 }
         profile = { x = burst_index / burst_count, y = index01, z = at_birth(emitter_time) }",
        // Every birth falls on a tick.
        "spawn_rate = 60, gravity = (0, -9, 0)
         profile = { velocity = sphere(4), accel = -motion * abs(pos.y), collide = [plane((0, 1, 0), -0.3)], bounce = 0.6 }",
        "spawn_rate = 200, profile = { delay = random(0, 0.4), velocity = sphere(3), kill = pos.x > 0.5, trail = 0.2, align = velocity }",
        "spawn_rate = 150, bounds = { min = (-1, -1, -1), max = (1, 1, 1) }, space = local, profile = { velocity = sphere(3) }",
        "burst = { count = 40 }
         profile = { lifetime = forever, velocity = (keep(rand) + 1, cycle, rand2), recycle = pos.x > 0.6, z = index01 }",
        "spawn_rate = 300, max_particles = 50, profile = { lifetime = forever, x = life }",
        "spawn_rate = 100, end = 1.2, tint = (1, 0.5, 2, 0.3), profile = { x = log(rand - 0.5), y = exp(life) ^ rand }",
        "spawn_rate = 500, inherit_velocity = 0.5, position = (sin(emitter_time * 3), emitter_time, 0), profile = { lifetime = 1 }",
    ];
    for keys in blocks {
        let text = format!("[A]\n[ParticleEmitter3D]\n{}\n[/ParticleEmitter3D]\n[/A]", one_a_line(keys));
        let mut twins = Twins::new(effect(&text), &mut simulator);
        let compared = [1, 11, 12, 25, 30].map(|frames| {
            twins.play(frames);
            twins.compare(keys)
        });
        twins.both(|playing| playing.seek(1.1).unwrap());
        assert!(twins.compare(keys) > 0 && compared.iter().sum::<usize>() > 0, "{keys}");
    }
}

/// Breaks the line at each comma that is outside every bracket.
pub fn one_a_line(keys: &str) -> String {
    let mut depth = 0;
    let mut character = |character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        if character == ',' && depth == 0 { '\n' } else { character }
    };
    keys.chars().map(&mut character).collect()
}

#[test]
fn ages_stay_exact_on_an_old_emitter() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let old =
        crate::emitter("x = life * 100\ny = spawn_time", ppart::EmitterSettings::default().spawn_rate(333.0));
    let mut twins = Twins::new(Playing::Profile(old.into()), &mut simulator);
    // The ids pass 2^32, and then the shader's clock wraps.
    for time in [1e5, 12_897_799.0, 16_777_215.7, 4e9] {
        twins.both(|playing| playing.seek(time).unwrap());
        twins.play(25);
        assert!(twins.compare("old") > 200);
    }
}

#[test]
fn waves_and_noise_stay_precise_on_an_old_emitter() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let stream = ppart::EmitterSettings::default().spawn_rate(33.0);
    let few = ppart::EmitterSettings::bursting([ppart::Burst::new(20).at(1.25)]);
    for (text, settings) in [
        (
            "x = sin(emitter_time * (3 + rand))\ny = cos(spawn_time * 5)\nz = noise(emitter_time * 1.7 + rand)",
            &stream,
        ),
        ("origin = (sin(emitter_time * 7), 0, 0)\naccel = (0, cos(emitter_time * 3) * 9, 0)", &stream),
        ("lifetime = forever\nx = sin(life * (2 + rand))\ny = noise(life / 0.9)", &few),
    ] {
        let old = crate::emitter(text, settings.clone());
        let mut twins = Twins::new(Playing::Profile(old.into()), &mut simulator);
        for time in [3601.1, 2_592_000.3, 16_777_215.7] {
            // The shader places a birth up to 97 days before its frame.
            let time = if text.contains("forever") { f64::min(time, 8e6) } else { time };
            twins.both(|playing| playing.seek(time).unwrap());
            twins.play(25);
            assert!(twins.compare(text) >= 20);
        }
    }
}

#[test]
fn sources_ramps_and_keys_that_follow_params_agree() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let points = "origin = source_position + source_normal, color = source_color, x = source_uv.x";
    let blocks = [
        format!("profile = {{ source = \"logo.png\", {points} }}"),
        format!("profile = {{ source = \"rock.glb\", {points} }}"),
        format!("profile = {{ source = game, {points} }}"),
        "spawn_rate = curve(emitter_time, (0, 0), (0.3, 400), (2, 0))\nprofile = { y = t + spawn_time }".into(),
        "spawn_per_distance = 30\nprofile = { y = t }\n[Node3D]\nposition = (sin(emitter_time * 3), 0, 0)\n[/Node3D]".into(),
        "burst = { count = n * 9, repeat = 9, every = 0.2 }\ngravity = (0, -n, 0)\ntint = (n / 9, 1, 1, 1)\nprofile = { x = n }".into(),
        "profile = { origin = (1, 0, 0) }\n[Node3D]\nrotation_deg = (0, emitter_time * 90, 0)\nscale = (n, n, n)\n[/Node3D]".into(),
    ];
    for block in blocks {
        let text =
            format!("param n = 2 in 1..9\n[A]\n[ParticleEmitter3D]\n{block}\n[/ParticleEmitter3D]\n[/A]");
        let mut twins = Twins::new(effect(&text), &mut simulator);
        for round in 1..4_u8 {
            twins.both(|playing| {
                let Playing::Effect(player) = playing else { unreachable!() };
                player.set_named_param("n", f32::from(round)).unwrap();
                if block.contains("game") {
                    let points: Vec<ppart::SourcePoint> = (0..u16::from(round) * 500)
                        .map(|x| ppart::glam::Vec3::splat(x.into()).into())
                        .collect();
                    player.set_source(&points).unwrap();
                }
            });
            twins.play(20);
            assert!(twins.compare(&block) > 0, "{block}");
        }
        assert!(twins.gpu.emitters().all(|(_, emitter)| emitter.is_on_gpu()), "{block}");
    }
}
