//! A stepped profile, and the same as a programmer would hard-code it: a `Vec` of structs, moved on a fixed tick.

use ppart::{Backend, Compiler, Emitter, EmitterSettings, Instance, glam::Vec3};

use crate::{DT, HandWritten};

const MEAN_LIFETIME: f32 = 1.2;
const TICK: f64 = 1.0 / 60.0;

/// Our emitter of about this many particles.
pub fn ours(backend: Backend, particles: usize) -> Emitter {
    let profile = Compiler::new()
        .backend(backend)
        .compile("bench", include_str!("../../../fixtures/bench/attractor.ppart"));
    let settings = EmitterSettings::default().spawn_rate(particles as f32 / MEAN_LIFETIME);
    profile.expect("the profile compiles").emitter(settings).expect("the settings are valid")
}

/// The hard-coded one. It draws other random values.
pub fn scalar(particles: usize) -> Box<dyn HandWritten> {
    let rate = particles as f64 / f64::from(MEAN_LIFETIME);
    Box::new(Scalar {
        rate,
        time: 0.0,
        tick: 0.0,
        births: 0.0,
        random: 1,
        particles: Vec::new(),
        instances: Vec::new(),
    })
}

/// Its state belongs to the coming tick.
struct Particle {
    previous: Vec3,
    position: Vec3,
    velocity: Vec3,
    life: f32,
    lifetime: f32,
}

struct Scalar {
    rate: f64,
    time: f64,
    /// The time of the coming tick.
    tick: f64,
    births: f64,
    random: u32,
    particles: Vec<Particle>,
    instances: Vec<Instance>,
}

impl Scalar {
    /// In -1..1, by xorshift.
    fn draw(&mut self) -> f32 {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 17;
        self.random ^= self.random << 5;
        self.random as i32 as f32 / i32::MAX as f32
    }

    fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.draw(), self.draw(), self.draw())
    }
}

impl Particle {
    fn step(&mut self, dt: f32) {
        let toward = Vec3::Y - self.position;
        let accel = toward.normalize_or_zero() * 6.0 / (0.5 + toward.length_squared()) - Vec3::Y * 4.0;
        self.velocity = (self.velocity + accel * dt).clamp_length_max(3.5);
        self.previous = self.position;
        self.position += self.velocity * dt;
        if self.position.y < 0.0 {
            self.position.y = 0.0;
            self.velocity.y = self.velocity.y.max(self.velocity.y * -0.5);
        }
        self.life += dt;
    }

    /// How it looks `ahead` seconds before the coming tick.
    fn instance(&self, ahead: f32) -> Instance {
        let (position, t) =
            (self.position.lerp(self.previous, ahead / TICK as f32), (self.life - ahead) / self.lifetime);
        let color = [1.0, 0.4, 0.1, 0.0].map(|end: f32| ((1.0 + (end - 1.0) * t) * 255.0 + 0.5) as u8);
        Instance { position: position.into(), width: 4.0, height: 4.0, rotation: 0.0, color, frame: 0 }
    }
}

impl HandWritten for Scalar {
    fn advance(&mut self) -> &[Instance] {
        self.time += DT;
        while self.tick < self.time {
            self.tick += TICK;
            self.particles.iter_mut().for_each(|particle| particle.step(TICK as f32));
        }
        while self.births / self.rate <= self.time {
            let (position, velocity) =
                (self.in_cube() * Vec3::new(1.0, 0.2, 1.0) + Vec3::Y * 0.4, self.in_cube() * 3.0);
            let lifetime = MEAN_LIFETIME + 0.4 * self.draw();
            let mut particle = Particle { previous: position, position, velocity, life: 0.0, lifetime };
            particle.step((self.tick - self.births / self.rate) as f32);
            self.particles.push(particle);
            self.births += 1.0;
        }
        let ahead = (self.tick - self.time) as f32;
        self.particles.retain(|particle| particle.life - ahead <= particle.lifetime);
        self.instances.clear();
        self.instances.extend(self.particles.iter().map(|particle| particle.instance(ahead)));
        &self.instances
    }
}
