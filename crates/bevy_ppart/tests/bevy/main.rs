//! The plugin in an `App` without a window, on files in a folder of its own.

mod draining;
mod drawing;
mod failing;
mod log;
mod messages;
mod moving;
mod playing;
mod processed;
mod recipes;
mod shaders;
mod steering;
mod surroundings;
mod variations;

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ppart::{ParticleAsset, ParticlePlayer, PpartPlugin};
use tempfile::TempDir;

const FRAME: Duration = Duration::from_millis(50);

struct Game {
    app: App,
    folder: TempDir,
}

/// The messages of one type that have been written so far.
#[derive(Resource)]
struct Recorded<M>(Vec<M>);

impl Game {
    /// `add` adds Bevy's own plugins, with the given one for assets.
    fn with(files: &[(&str, &str)], add: impl FnOnce(&mut App, AssetPlugin)) -> Self {
        log::start();
        let mut game = Self { app: App::new(), folder: TempDir::new().unwrap() };
        files.iter().for_each(|(name, text)| game.save(name, text));
        let file_path = game.folder.path().to_str().unwrap().into();
        add(&mut game.app, AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() });
        game.app.add_plugins(PpartPlugin).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        game.app.finish();
        game.app.cleanup();
        game
    }

    /// One without a renderer.
    fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, |app, assets| _ = app.add_plugins((MinimalPlugins, TransformPlugin, assets)))
    }

    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    fn load(&self, name: &str) -> Handle<ParticleAsset> {
        self.app.world().resource::<AssetServer>().load(Path::new(name).to_owned())
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn player(&self, entity: Entity) -> &ParticlePlayer {
        self.app.world().get(entity).unwrap()
    }

    fn player_mut(&mut self, entity: Entity) -> Mut<'_, ParticlePlayer> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    /// Keeps every message of this type from now on.
    fn record<M: Message + Clone>(&mut self) {
        let keep = |mut messages: MessageReader<M>, mut all: ResMut<Recorded<M>>| {
            all.0.extend(messages.read().cloned())
        };
        self.app.insert_resource(Recorded::<M>(Vec::new())).add_systems(Last, keep);
    }

    /// The messages that have been recorded since the last call.
    fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Recorded<M>>().0)
    }

    fn colors(&self, entity: Entity) -> Vec<[u8; 4]> {
        self.player(entity)
            .emitters()
            .flat_map(|emitter| emitter.instances())
            .map(|instance| instance.color)
            .collect()
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Runs frames until files have been read or noticed. The deadline only keeps a failure from hanging.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "it never happened");
            thread::sleep(Duration::from_millis(2));
            self.app.update();
        }
    }

    /// Spawns something, and runs up to and through its first frame.
    fn start(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.spawn(bundle);
        self.until(|game| game.player(entity).is_playing());
        entity
    }

    fn positions(&self, entity: Entity) -> Vec<Vec3> {
        self.player(entity)
            .emitters()
            .flat_map(|emitter| emitter.particles())
            .map(|particle| particle.position())
            .collect()
    }
}

fn effect(dimensions: u8, keys: &str) -> String {
    format!("[A]\n[ParticleEmitter{dimensions}D]\n{keys}\n[/ParticleEmitter{dimensions}D]\n[/A]\n")
}

const LEAF: &[u8] = include_bytes!("../../../../examples/gallery/leaf.png");
