//! What single features add to a plain emitter of 10,000 particles.

use std::time::Instant;

use ppart::{Compiler, Hit, Player, Segment, glam::Vec3};
use ppart_bench::DT;

const PLAIN: &str =
    "lifetime = 2\nvelocity = cone((0, 1, 0), 0.5) * 6\nsize_unit = world\nwidth = 0.1 * (1 - t)";
const WOBBLE: &str = "let wobble(p, k) = noise(p * k) * 0.2\nx = wobble(life, 3)";

/// A title, some keys for the block, and some for the profile.
const SCENES: [(&str, &str, &str); 12] = [
    ("billboards", "", ""),
    ("quads with a fixed `facing`", "", "facing = (0, 1, 0)"),
    ("quads that face their motion", "", "facing = motion"),
    ("tumbling quads", "", "rotation = sphere(3) * life"),
    ("quads whose axis changes too", "", "rotation = sphere(3) * life + sphere(3)"),
    ("points of a ribbon", "", "ribbon = true"),
    ("a function", "", WOBBLE),
    ("the same, written out", "", "x = noise(life * 3) * 0.2"),
    ("ticks, with no collider", "", "max_speed = 1e6 + life"),
    ("a plane in the block", "collide = plane((0, 1, 0), -0.5)", "bounce = 0.5"),
    ("the same floor as the world", "collide = world", "bounce = 0.5"),
    ("a world that is never hit", "collide = world", "bounce = 0.5\norigin = (0, 99, 0)"),
];

fn main() {
    let mut scenes = SCENES.map(|(title, block, profile)| {
        let text = format!(
            "[A]\n[ParticleEmitter3D]\nspawn_rate = 5000\ngravity = (0, -9.8, 0)\n{block}\n\
             profile = {{\n{PLAIN}\n{profile}\n}}\n[/ParticleEmitter3D]\n[/A]"
        );
        (title, Compiler::new().compile_effect("a.peffect", text).unwrap().play().unwrap(), f64::INFINITY)
    });
    // They take turns, so that a slow moment of the machine falls on all of them.
    for round in 0..30 {
        for (_, player, best) in &mut scenes {
            let cost = cost_of_a_second(player);
            *best = if round < 2 { *best } else { best.min(cost) };
        }
    }
    println!("ns a particle, without the game's own work");
    scenes.iter().for_each(|(title, _, best)| println!("{title:30}{best:>6.2}"));
}

fn cost_of_a_second(player: &mut Player) -> f64 {
    let (started, mut in_query, mut particles) = (Instant::now(), 0.0, 0);
    let mut floor = |segments: &[Segment], hits: &mut [Option<Hit>]| {
        let started = Instant::now();
        for (Segment { from, to }, hit) in
            segments.iter().zip(hits).filter(|(way, _)| way.from.y >= -0.5 && way.to.y < -0.5)
        {
            *hit = Some(Hit {
                position: from.lerp(*to, (from.y + 0.5) / (from.y - to.y)),
                normal: Vec3::Y,
                id: 0,
            });
        }
        in_query += started.elapsed().as_secs_f64();
    };
    for _ in 0..60 {
        player.in_world(&mut floor).advance(DT).unwrap();
        particles += player.emitters().map(|emitter| emitter.instances().len()).sum::<usize>();
    }
    (started.elapsed().as_secs_f64() - in_query) * 1e9 / particles as f64
}
