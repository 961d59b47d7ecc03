//! The workloads as a programmer would hard-code them: a `Vec` of structs, and the platform's sine.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_3, TAU};

use ppart::Instance;
use ppart_ir::math::{Bits, Scalar, draw_3d};

use crate::{DT, HandWritten, PARAMS, Workload};

struct Particle {
    birth: f64,
    lifetime: f32,
    size: f32,
    /// Whatever else the workload draws at birth.
    drawn: [f32; 5],
}

struct Emitter {
    workload: Workload,
    rate: f64,
    time: f64,
    births: u32,
    particles: Vec<Particle>,
    instances: Vec<Instance>,
}

/// An emitter of about this many particles.
pub fn emitter(workload: Workload, particles: usize) -> Box<dyn HandWritten> {
    let rate = workload.rate(particles).into();
    Box::new(Emitter { workload, rate, time: 0.0, births: 0, particles: Vec::new(), instances: Vec::new() })
}

impl HandWritten for Emitter {
    fn advance(&mut self) -> &[Instance] {
        self.time += DT;
        self.particles.retain(|particle| (self.time - particle.birth) as f32 <= particle.lifetime);
        while f64::from(self.births) / self.rate <= self.time {
            self.particles.push(born(self.workload, self.births, f64::from(self.births) / self.rate));
            self.births += 1;
        }
        match self.workload {
            Workload::Fountain => self.draw(fountain, [1.0; 4], [1.0, 0.4, 0.1, 0.0]),
            Workload::Torch => self.draw(torch, [1.0, 0.5, 0.1, 1.0], [0.3, 0.0, 0.0, 0.0]),
            Workload::Vortex => self.draw(vortex, [0.4, 0.9, 1.0, 1.0], [0.6, 0.1, 1.0, 0.0]),
        }
        &self.instances
    }
}

impl Emitter {
    fn draw(&mut self, place: impl Fn(&Particle, f32, f32) -> [f32; 3], start: [f32; 4], end: [f32; 4]) {
        self.instances.clear();
        self.instances.extend(self.particles.iter().map(|particle| {
            let life = (self.time - particle.birth) as f32;
            let t = life / particle.lifetime;
            let color =
                [0, 1, 2, 3].map(|part| ((start[part] + (end[part] - start[part]) * t) * 255.0 + 0.5) as u8);
            let (position, size) = (place(particle, life, t), particle.size);
            Instance { position, width: size, height: size, rotation: 0.0, color, frame: 0 }
        }));
    }
}

fn born(workload: Workload, number: u32, birth: f64) -> Particle {
    let draw = |salt: u32, factor: u32| {
        f32::from_bits(draw_3d(Bits::new(Scalar, (salt + 1) ^ number.wrapping_mul(factor))).word())
    };
    let (h0, h2, [min, max]) = (draw(0, 1), draw(0x7F4A_7C15, 7), workload.lifetimes());
    let (size, drawn) = match workload {
        Workload::Fountain => {
            let ((sin_yaw, cos_yaw), (sin, cos)) =
                ((TAU * h0).sin_cos(), (FRAC_PI_3 * (2.0 * h2 - 1.0)).sin_cos());
            let speed = (1.0 + 2.0 * draw(0x9E37_79B9, 3)) * FRAC_1_SQRT_2;
            (6.0, [sin_yaw, cos - cos_yaw * sin, sin + cos_yaw * cos, 0.0, 0.0].map(|part| part * speed))
        }
        Workload::Torch => (7.0, [TAU * h0; 5]),
        Workload::Vortex => {
            let ring =
                number.wrapping_mul(0x9E37_7900) as f32 / 4_294_967_296.0 + 0.1234567 * draw(0x94D0_49BB, 11);
            (
                6.0,
                [
                    TAU * draw(0x9E37_79B9, 3),
                    TAU * ring.fract(),
                    TAU * h2,
                    number as f32,
                    hash(number as f32 * 1.5),
                ],
            )
        }
    };
    Particle { birth, lifetime: min + (max - min) * h0, size: size * (0.65 + 0.7 * h2), drawn }
}

fn hash(value: f32) -> f32 {
    let scaled = (value * 12.9898 + 78.233).sin() * 43758.547;
    scaled - scaled.floor()
}

fn spun([x, y, z]: [f32; 3], angle: f32) -> [f32; 3] {
    let (sin, cos) = angle.sin_cos();
    [x * cos - z * sin, y, x * sin + z * cos]
}

fn fountain(particle: &Particle, life: f32, _t: f32) -> [f32; 3] {
    let [x, y, z, ..] = particle.drawn;
    [x * life, y * life - 4.905 * life * life, z * life]
}

fn torch(particle: &Particle, life: f32, t: f32) -> [f32; 3] {
    let (orbit, wobble) =
        ((9.0 * life + particle.drawn[0]).sin_cos(), (11.0 * life + particle.drawn[0]).sin_cos());
    spun(
        [0.4 * orbit.1 + 0.1 * wobble.0, life * life + t * PARAMS[0], 0.4 * orbit.0 + 0.1 * wobble.1],
        6.0 * life,
    )
}

fn vortex(particle: &Particle, life: f32, t: f32) -> [f32; 3] {
    let [phase, ring, bob, id, jitter] = particle.drawn;
    let (now, before) =
        ((7.0 * life + phase).sin_cos(), (7.0 * (life - DT as f32).max(0.0) + phase).sin_cos());
    let (left, reach) = (particle.lifetime - life, 0.1 + PARAMS[0] * 0.2);
    let x = (life * (5.0 + PARAMS[1]) + ring + before.0 * 0.39).cos() * reach
        + (hash(id + life) - 0.5) * left * 0.2;
    let y = t * (0.5 + PARAMS[2]) + (left * 6.0 + bob).sin() * 0.15;
    let z = (life * (6.5 + PARAMS[1]) + phase + before.1 * 0.39).sin() * reach + (jitter - 0.5) * t * 0.2;
    spun([1.3 * now.1 + x, 0.75 * life * life + y, 1.3 * now.0 + z], 3.0 * life)
}
