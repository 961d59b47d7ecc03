//! Which blocks of an effect share their random values.

use std::collections::HashSet;

use crate::*;

/// Shows one value of `rand` and one of `random` for each particle.
const DRAWS: &str = "profile = { lifetime = 9, size_unit = world, width = rand, height = random(0, 1) }";

const BURST: &str = "burst = { count = 32 }";

fn draws(player: &mut Player, name: &str) -> HashSet<u32> {
    player.seek(1.0).unwrap();
    let instances = player.emitter(name).unwrap().instances();
    assert_eq!(instances.len(), 32);
    instances.iter().flat_map(|instance| [instance.width, instance.height]).map(f32::to_bits).collect()
}

#[test]
fn copied_blocks_differ_in_every_variation_and_the_first_plays_as_it_does_alone() {
    let keys = &*format!("{DRAWS}\n{BURST}");
    let mut three = player(&blocks("3D", &[("A", keys), ("B", keys), ("C", keys)]));
    let mut alone = player(&blocks("3D", &[("Alone", &format!("{keys}\nseed = 1"))]));
    for variation in [0, 1, 77] {
        [&mut three, &mut alone].into_iter().for_each(|player| player.set_seed(variation));
        let [a, b, c] = ["A", "B", "C"].map(|name| draws(&mut three, name));
        assert!(a.is_disjoint(&b) && a.is_disjoint(&c) && b.is_disjoint(&c));
        assert_eq!(a, draws(&mut alone, "Alone"));
    }
}

#[test]
fn a_written_seed_is_kept_and_a_block_without_one_gives_way() {
    let (plain, seeded) = (format!("{DRAWS}\n{BURST}"), format!("{DRAWS}\n{BURST}\nseed = 1"));
    let mut player = player(&blocks("3D", &[("A", &plain), ("B", &seeded), ("C", &seeded)]));
    let [a, b, c] = ["A", "B", "C"].map(|name| draws(&mut player, name));
    assert!(a.is_disjoint(&b) && b == c);
}

#[test]
fn two_children_of_one_parent_differ_and_the_first_plays_as_an_only_child_does() {
    let parent = |triggers| format!("profile = {{ lifetime = 0.5 }}\n{BURST}\non_death = [{triggers}]");
    let mut only = player(&blocks("3D", &[("P", &parent("{ emitter = @A }")), ("A", DRAWS)]));
    let both = parent("{ emitter = @A }, { emitter = @B }");
    let mut twins = player(&blocks("3D", &[("P", &both), ("A", DRAWS), ("B", DRAWS)]));
    assert!(draws(&mut twins, "A").is_disjoint(&draws(&mut twins, "B")));
    assert_eq!(draws(&mut twins, "A"), draws(&mut only, "A"));
}

#[test]
fn a_scene_keeps_perros_default_seed() {
    let keys = "profile = { lifetime_min = 1, lifetime_max = 2 }";
    let scene = Compiler::new().compile_effect("a.scn", blocks("3D", &[("A", keys), ("B", keys)])).unwrap();
    assert!(scene.play().unwrap().emitters().map(|emitter| emitter.settings().seed).eq([1, 1]));
}

#[test]
fn blocks_that_share_no_draws_keep_the_default_seed() {
    let seeds = |first: String, second: &str| -> Vec<u32> {
        let player = player(&(first + &blocks("3D", &[("B", second)])));
        player.emitters().map(|emitter| emitter.settings().seed).collect()
    };
    let (fixed, ranged) = ("profile = { lifetime = 1, width = 4 }", "profile = { lifetime_max = 3 }");
    let drawn = "profile = { lifetime = 1, width = random(4, 8) }";
    assert_eq!(seeds(blocks("3D", &[("A", ranged)]), fixed), [1, 1]);
    assert_eq!(seeds(blocks("2D", &[("A", ranged)]), ranged), [1, 1]);
    assert_ne!(seeds(blocks("2D", &[("A", drawn)]), drawn), [1, 1]);
}
