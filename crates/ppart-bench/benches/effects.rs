//! The gallery's effects as a game plays them: many copies, moving, out of sight, and all together.

use std::{alloc::System, array, fs, time::Instant};

use ppart::{Dimension, Effect, Player, Playing, Transform, glam::Vec3Swizzles};
use ppart_bench::DT;
use rayon::{ThreadPoolBuilder, prelude::*};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Of each effect on its own.
const COPIES: u32 = 100;
/// In the mixed scene, besides the one-shots that it spawns each second.
const MIXED: u32 = 500;
const SPAWNS_A_SECOND: u32 = 200;
const FRAMES_TIMED: usize = 1800;

fn main() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "peffect"));
    paths.sort();
    let effects: Vec<Effect> = paths.iter().map(|path| Effect::load(path).unwrap()).collect();

    println!("ns a particle, {COPIES} copies     live   still  moving  unseen  unseen and moving");
    let mut logarithms = [0.0; 4];
    for (path, effect) in paths.iter().zip(&effects) {
        let (live, costs) = costs_of_copies(effect);
        print_row(&format!("{:26}{live:>8.0}", path.file_stem().unwrap().display()), costs);
        logarithms = array::from_fn(|column| logarithms[column] + costs[column].ln());
    }
    print_row("geometric mean", logarithms.map(|sum| (sum / effects.len() as f64).exp()));

    println!(
        "\n{MIXED} mixed effects, half of them moving, and {SPAWNS_A_SECOND} one-shots spawned a second"
    );
    for threads in [1, 2] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| measure_scene(&effects));
    }
}

fn print_row(title: &str, [still, moving, unseen, both]: [f64; 4]) {
    println!("{title:34}{still:>8.1}{moving:>8.1}{unseen:>8.1}{both:>8.1}");
}

/// Where a player that moves is in a frame. A 2D one turns in its own plane.
fn place(player: &Player, frame: u32) -> Transform {
    let is_flat =
        player.emitters().next().is_some_and(|emitter| emitter.profile().dimension() == Dimension::Two);
    let (time, in_3d) = (f64::from(frame) * DT, ppart_bench::place(f64::from(frame) * DT));
    if is_flat { Transform::new_2d(in_3d.position.xz() * 50.0, time as f32) } else { in_3d }
}

/// The frames that an effect lasts, if it ends.
fn length(effect: &Effect) -> Option<u32> {
    let mut player = effect.play().unwrap();
    (1..600).find(|_| player.advance(DT).is_ok() && player.is_finished())
}

/// A player in full flow, or for a one-shot of this `length` somewhere along it.
fn under_way(effect: &Effect, length: Option<u32>, variation: u32) -> Player {
    let mut player = effect.play_variation(variation).unwrap();
    let filled = || Playing::from(player.clone()).time_to_fill();
    player.seek(length.map_or_else(filled, |frames| f64::from(variation * 7 % frames) * DT)).unwrap();
    player
}

/// The mean count where it stands still, and the mean cost of a particle in each way of playing. That is of the best of three runs of four seconds.
fn costs_of_copies(effect: &Effect) -> (f64, [f64; 4]) {
    const FRAMES: u32 = 240;
    let (length, mut live) = (length(effect), [0.0; 2]);
    let costs = [(false, true), (true, true), (false, false), (true, false)].map(|(moves, is_seen)| {
        let live = &mut live[usize::from(moves)];
        let mut players: Vec<_> = (0..COPIES).map(|copy| under_way(effect, length, copy)).collect();
        let run = |run: u32| {
            let (started, mut total) = (Instant::now(), 0);
            for frame in run * FRAMES..(run + 1) * FRAMES {
                let place = place(&players[0], frame);
                for player in &mut players {
                    if player.is_finished() {
                        player.restart();
                    }
                    if moves {
                        player.move_to(place).unwrap();
                    }
                    if is_seen {
                        player.advance(DT).unwrap();
                        total += player.emitters().map(|emitter| emitter.instances().len()).sum::<usize>();
                    } else {
                        player.advance_unseen(DT).unwrap();
                    }
                }
            }
            if is_seen {
                *live = total as f64 / f64::from(FRAMES);
            }
            started.elapsed().as_secs_f64() * 1e9 / f64::from(FRAMES) / *live
        };
        (0..4).map(run).skip(1).fold(f64::INFINITY, f64::min)
    });
    (live[0], costs)
}

struct Scene {
    /// Each with whether it moves. The first [`MIXED`] start again when they finish, and the rest are dropped.
    players: Vec<(Player, bool)>,
    one_shots: Vec<Effect>,
    frame: u32,
    spawned: u32,
}

impl Scene {
    fn new(effects: &[Effect]) -> Self {
        let kinds: Vec<_> = effects.iter().map(|effect| (effect, length(effect))).collect();
        let players = kinds.iter().cycle().zip(0..MIXED);
        Self {
            players: players
                .map(|(&(effect, length), copy)| (under_way(effect, length, copy), copy % 2 == 1))
                .collect(),
            one_shots: kinds.iter().filter_map(|&(effect, length)| length.map(|_| effect.clone())).collect(),
            frame: 0,
            spawned: 0,
        }
    }

    /// Returns how many particles it drew.
    fn play_frame(&mut self) -> usize {
        self.frame += 1;
        self.players.extract_if(MIXED as usize.., |(player, _)| player.is_finished()).for_each(drop);
        while f64::from(self.spawned) < f64::from(self.frame * SPAWNS_A_SECOND) * DT {
            self.spawned += 1;
            let effect = &self.one_shots[self.spawned as usize % self.one_shots.len()];
            let mut player = effect.play_variation(self.spawned).unwrap();
            player.teleport(place(&player, self.spawned)).unwrap();
            self.players.push((player, false));
        }
        let frame = self.frame;
        let play = |(player, moves): &mut (Player, bool)| {
            if player.is_finished() {
                player.restart();
            }
            if *moves {
                player.move_to(place(player, frame)).unwrap();
            }
            player.advance(DT).unwrap();
            player.emitters().map(|emitter| emitter.instances().len()).sum::<usize>()
        };
        self.players.par_iter_mut().with_max_len(16).map(play).sum()
    }

    /// Plays for a minute to warm up, and then gives the milliseconds of each frame in half a minute. It also counts
    /// their allocations, and the particles in the last.
    fn time_frames(mut self) -> ([f64; FRAMES_TIMED], usize, usize) {
        (0..2 * FRAMES_TIMED).for_each(|_| _ = self.play_frame());
        let (region, mut live) = (Region::new(ALLOCATOR), 0);
        let milliseconds = array::from_fn(|_| {
            let started = Instant::now();
            live = self.play_frame();
            started.elapsed().as_secs_f64() * 1e3
        });
        (milliseconds, region.change().allocations + region.change().reallocations, live)
    }
}

/// Every run has the same frames. So the best of three for each frame keeps its own hitches, and drops most of the machine's.
fn measure_scene(effects: &[Effect]) {
    let runs = [(); 3].map(|()| Scene::new(effects).time_frames());
    let best = array::from_fn(|frame| runs.iter().map(|run| run.0[frame]).fold(f64::INFINITY, f64::min));
    let allocations = runs.map(|run| run.1);
    println!(
        "threads {}: {} particles, allocations {allocations:?}",
        rayon::current_num_threads(),
        runs[0].2
    );
    for (title, mut milliseconds) in [("first run", runs[0].0), ("best of three", best)] {
        milliseconds.sort_by(f64::total_cmp);
        let [median, slow] = [50, 99].map(|percent| milliseconds[FRAMES_TIMED * percent / 100]);
        println!("  {title}: median {median:.2} ms, 99th percentile {slow:.2} ms");
    }
}
