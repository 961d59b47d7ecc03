//! How much memory a frame's vertices take, which a phone's GPU has little of.

use ppart::{
    Burst, EmitterSettings, Playing, SimMode,
    gpu::{GpuError, Images, Renderer, Simulator},
};
use wgpu::Limits;

use crate::{
    device, effect, emitter, modest_device,
    pictures::{Stage, perspective},
};

/// Ten particles with these keys.
fn ten(keys: &str) -> Playing {
    let profile = format!("profile = {{ lifetime = 9, velocity = sphere(0.3), z = -1.5, {keys} }}");
    let mut playing = effect(&format!(
        "[A]\n[ParticleEmitter3D]\nburst = {{ count = 10 }}\n{profile}\n[/ParticleEmitter3D]\n[/A]"
    ));
    playing.advance(0.6).unwrap();
    playing
}

#[test]
fn each_look_puts_out_only_what_its_pixels_read() {
    // The varyings of the largest vertex, and the bytes of a whole particle.
    for (keys, varyings, bytes) in [
        ("width = 5", 3, 4 * 64),
        ("texture = \"puff.png\"", 4, 4 * 80),
        ("lit = true, intensity = 1 + t", 6, 4 * 92),
        ("paint = uv.x * t", 4, 4 * 80),
        ("mesh = cube", 4, 24 * 76),
        ("trail = 0.1", 8, 4 * 64 + 28 * 136),
    ] {
        // wgpu refuses a pipeline that declares more.
        let limits = Limits { max_inter_stage_shader_variables: varyings, ..Limits::downlevel_defaults() };
        let Some(mut stage) = device(limits).map(Stage::new) else { return };
        let playing = ten(keys);
        stage.shoot(&playing, &perspective());
        assert!(stage.calls > 0);
        let images = Images::load(playing.emitters().map(|(_, emitter)| emitter.look())).unwrap();
        let fits = [10 * bytes, 10 * bytes - 1].map(|limit| {
            let mut renderer = Renderer::new(&stage.device, &stage.queue).limit_vertex_memory(Some(limit));
            renderer.add(&playing, &images).is_ok()
        });
        assert_eq!(fits, [true, false], "{keys}");
    }
}

#[test]
fn an_emitter_that_would_pass_the_limit_is_refused_and_the_rest_are_drawn() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    stage.renderer = Renderer::new(&stage.device, &stage.queue).limit_vertex_memory(Some(1000 * 4 * 64));
    let mut simulator = Simulator::new(&stage.device, &stage.queue).unwrap().compile_in_background(false);
    let all = [(600, SimMode::Cpu), (600, SimMode::Gpu), (400, SimMode::Gpu), (1, SimMode::Cpu)].map(
        |(count, mode)| {
            let mut one = emitter("z = -1.5", EmitterSettings::bursting([Burst::new(count)]));
            simulator.adopt(&mut one, mode).and(one.advance(0.1)).unwrap();
            simulator.run([&mut one]);
            one
        },
    );
    for _frame in 0..2 {
        stage.renderer.clear();
        let refused = all.each_ref().map(|one| {
            matches!(stage.renderer.add(one, &Images::default()), Err(GpuError::TooManyVertices { .. }))
        });
        stage.develop(&perspective());
        assert_eq!((refused, stage.calls), ([false, true, false, true], 2));
    }
}
