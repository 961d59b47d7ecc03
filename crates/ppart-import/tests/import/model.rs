//! The engine's rules, a frame at a time, for configurations with one emitter and nothing random.

use serde_json::Value;

const FRAME: f64 = 1000.0 / 60.0;

fn number(value: &Value, default: f64) -> f64 {
    value.as_f64().unwrap_or(default)
}

fn place(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| {
        let from = match &value[["x", "y"][axis]] {
            anchor if anchor == "caster" => [180.0, 110.0][axis],
            anchor if anchor == "targets" => [60.0, 90.0][axis],
            other => number(other, 0.0),
        };
        from + number(&value[["shift_x", "shift_y"][axis]], 0.0)
    })
}

#[derive(Clone, Default)]
struct Channel {
    initial: f64,
    value: f64,
    delta: f64,
    points: Vec<[f64; 2]>,
}

impl Channel {
    fn with(mut self, written: &Value) -> Self {
        self.value = number(written, number(&written["value"], self.value));
        self.initial = number(&written["initial"], self.initial);
        self.delta = number(&written["delta"], self.delta);
        self.controlled(&written["control"])
    }

    fn controlled(self, control: &Value) -> Self {
        let points = match (control.as_str(), control.as_array()) {
            (Some("linear"), _) => vec![[0.0, 1.0], [1.0, 0.0]],
            (Some("reverse"), _) => vec![[0.0, 0.0], [1.0, 1.0]],
            (Some(_), _) => vec![[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]],
            (_, Some(points)) => points.iter().map(place).collect(),
            _ => return self,
        };
        Self { points, ..self }
    }

    fn out(&self, u: f64) -> f64 {
        let segment = self.points.windows(2).find(|pair| u < pair[1][0]);
        self.initial
            + match (&self.points[..], segment) {
                ([], _) => self.value,
                ([first, ..], _) if u == 0.0 => first[1],
                (_, Some(&[[x0, y0], [x1, y1]])) => self.value * (y0 + (y1 - y0) * (u - x0) / (x1 - x0)),
                ([.., last], _) => last[1],
            }
    }
}

pub struct Particle {
    pub position: [f64; 2],
    /// Its scale, its rotation and its alpha.
    pub seen: [f64; 3],
    pub delay: f64,
    age: f64,
    velocity: [Channel; 2],
    acceleration: [Channel; 2],
    looks: [Channel; 3],
}

impl Particle {
    fn new(data: &Value, position: [f64; 2], delay: f64) -> Self {
        let (shared, target) = (&data["velocity"], &data["target"]);
        let velocity = [0, 1].map(|axis| {
            let mut channel = Channel::default().with(shared);
            if let Some(angle) = shared["radial"]["arcStart"].as_f64().map(f64::to_radians) {
                channel.value = std::mem::take(&mut channel.initial) * [angle.sin(), -angle.cos()][axis];
            }
            channel = channel.with(&data[["vx", "vy"][axis]]);
            if target.is_object() {
                let duration = number(&target["duration"], number(&data["lifespan"], 2000.0));
                let haste = if target["speed"].is_string() { 2.0 } else { 1.0 };
                channel.value = (place(target)[axis] - position[axis]) * FRAME / duration * haste;
            }
            channel.controlled(&target["control"]).controlled(&target["speed"])
        });
        let looks = [("scale", 1.0), ("rotation", 0.0), ("alpha", 1.0)].map(|(key, value)| {
            let channel = Channel { value, ..Channel::default() }.with(&data[key]);
            Channel { value: channel.value + channel.delta, ..channel }
        });
        let acceleration = ["ax", "ay"].map(|key| Channel::default().with(&data[key]));
        Self { position, seen: [0.0; 3], delay, age: 0.0, velocity, acceleration, looks }
    }

    /// Says whether it lives on.
    fn step(&mut self, data: &Value, emitter: &Value) -> bool {
        let well = &emitter["gravity_well"];
        if well.is_object() {
            let way = [0, 1].map(|axis| place(well)[axis] - self.position[axis]);
            let (distance, epsilon) = (way[0].hypot(way[1]), number(&well["epsilon"], 100.0));
            let pull = number(&well["power"], 0.0) * number(&well["gravity"], 50.0) * FRAME
                / distance.max(epsilon).powi(2);
            (0..2).for_each(|axis| self.velocity[axis].value += way[axis] / distance * pull);
        }
        self.age += FRAME;
        if self.age < self.delay {
            return true;
        } else if self.delay > 0.0 {
            (self.delay, self.age) = (0.0, 0.0);
        }
        let u = self.age / number(&data["lifespan"], 2000.0);
        self.looks.iter_mut().for_each(|look| look.value += look.delta);
        self.seen = self.looks.each_ref().map(|look| look.out(u));
        let points =
            data["target"]["control"].as_array().map_or(&[][..], |points| &points[..points.len() - 1]);
        let passed = || points.iter().rev().filter(|point| number(&point["x"], 0.0) <= u);
        let aims = passed().next().is_some_and(|point| point["refresh_target"] == true);
        let duration = passed().chain([&data["target"]]).find_map(|point| point["duration"].as_f64());
        for axis in 0..2 {
            let (velocity, acceleration) = (&mut self.velocity[axis], &mut self.acceleration[axis]);
            velocity.value += place(&emitter["force"])[axis];
            if u > 0.0 {
                acceleration.value += acceleration.delta;
                velocity.value += velocity.delta + acceleration.out(u);
                if let Some(duration) = duration.filter(|_| aims) {
                    velocity.value = (place(&data["target"])[axis] - self.position[axis]) * FRAME / duration;
                }
                self.position[axis] += velocity.out(u);
            }
        }
        u < 1.0
    }
}

/// Calls `see` after each frame, with the particles that show.
pub fn play(configuration: &Value, frames: u32, mut see: impl FnMut(u32, &[&Particle])) {
    let (data, emitter) = (&configuration["data"]["spark"], &configuration["emitters"][0]);
    let in_frames = |milliseconds: f64| (milliseconds / FRAME - 1e-9).ceil() as u32;
    let first = in_frames(number(&configuration["emission_delay"], 0.0)).max(1);
    let (mut particles, mut bursts) = (Vec::new(), 0.0);
    let repeat =
        Some(number(&emitter["repeat"], 0.0)).filter(|&repeat| repeat >= 0.0).unwrap_or(f64::INFINITY);
    for frame in 1..=frames {
        if bursts <= repeat && frame >= first + in_frames(bursts * number(&emitter["frequency"], 250.0)) {
            bursts += 1.0;
            let wait = number(&data["delay"], 0.0) + number(&emitter["delay"]["start"], 0.0);
            let waits = (0..number(&emitter["total"], 1.0) as u32)
                .map(|index| wait + f64::from(index) * number(&emitter["delay"]["step"], 0.0));
            particles.extend(waits.map(|wait| Particle::new(data, place(emitter), wait)));
        }
        let is_over = frame >= first + in_frames(number(&configuration["emission_finish"], 0.0));
        particles.retain_mut(|particle| !is_over && particle.step(data, emitter));
        see(frame, &particles.iter().filter(|particle| particle.delay <= 0.0).collect::<Vec<_>>());
    }
}
