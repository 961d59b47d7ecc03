//! A world that re-centres.

use bevy::prelude::*;
use bevy_ppart::ParticlePlayer;

use super::exhaust::{Rocket, launch};

// ANCHOR: recipe
fn recentre(
    rocket: Single<Entity, With<Rocket>>,
    mut roots: Query<&mut Transform, Without<ChildOf>>,
    mut players: Query<&mut ParticlePlayer>,
) -> Result {
    let offset = -roots.get(*rocket)?.translation.with_y(0.0);
    if offset.length() > 1000.0 {
        for mut root in &mut roots {
            root.translation += offset;
        }
        for mut player in &mut players {
            player.shift_origin(offset)?;
        }
    }
    Ok(())
}
// ANCHOR_END: recipe

#[test]
fn the_trail_is_as_it_would_be_in_a_world_that_stays_put() {
    let [plain, recentred] = [false, true].map(|recentres| {
        let (mut game, rocket, exhaust) = launch();
        if recentres {
            game.app.add_systems(Update, recentre);
        }
        for _ in 0..15 {
            game.app.world_mut().get_mut::<Transform>(rocket).unwrap().translation.x += 100.0;
            game.frames(1);
        }
        let rocket = game.app.world().get::<Transform>(rocket).unwrap().translation;
        assert_eq!(rocket.x, if recentres { 400.0 } else { 1500.0 });
        game.positions(exhaust).into_iter().map(|at| at - rocket).collect::<Vec<_>>()
    });
    assert!(plain.len() > 50 && plain.len() == recentred.len());
    for (plain, recentred) in plain.into_iter().zip(recentred) {
        assert!(plain.abs_diff_eq(recentred, 0.01), "{plain} and {recentred}");
    }
}
