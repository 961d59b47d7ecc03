//! Gives an effect the points of a sword to be born from, and the game's own wall to bounce off.

use ppart::{Compiler, Hit, Segment, SourcePoint, glam::Vec3};

const SPARKS: &str = "
[Sparks]
    [ParticleEmitter3D]
        collide = world
        events = true
        profile = { source = game, origin = source_position, velocity = sphere(6), bounce = 0.5 }
    [/ParticleEmitter3D]
[/Sparks]";

/// Stands for a game's physics. It has one wall, at x = 2.
fn cast_ray(from: Vec3, to: Vec3) -> Option<(Vec3, Vec3, u64)> {
    (from.x <= 2.0 && to.x > 2.0).then(|| (from.lerp(to, (2.0 - from.x) / (to.x - from.x)), Vec3::NEG_X, 7))
}

fn main() -> Result<(), ppart::Error> {
    let mut player = Compiler::new().compile_effect("sparks.peffect", SPARKS)?.play()?;
    let (dt, mut points, mut struck) = (1.0 / 60.0, Vec::new(), 0);
    for frame in 0..120_u8 {
        let (sine, cosine) = (f32::from(frame) * dt * 3.0).sin_cos();
        let blade = [0.25, 0.5, 0.75, 1.0].map(|along| Vec3::new(sine, cosine, 0.0) * along);
        // ANCHOR: points
        points.clear();
        points.extend(blade.map(SourcePoint::from));
        player.set_source(&points)?;
        // ANCHOR_END: points

        // ANCHOR: query
        let mut level = |segments: &[Segment], hits: &mut [Option<Hit>]| {
            for (segment, hit) in segments.iter().zip(hits) {
                *hit = cast_ray(segment.from, segment.to).map(|(position, normal, id)| Hit {
                    position,
                    normal,
                    id,
                });
            }
        };
        player.in_world(&mut level).advance(dt)?;
        // ANCHOR_END: query
        struck += player.events().filter(|(_, event)| event.surface == Some(7)).count();
    }
    println!("{struck} sparks struck the wall");
    Ok(())
}
