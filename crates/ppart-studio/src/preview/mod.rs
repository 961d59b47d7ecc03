//! Compiles and plays the text. Both happen on threads of their own, and each takes the latest state when it is free,
//! so a slow file lowers the effect's frame rate and not the window's.

mod build;
mod camera;
mod clock;
mod export;
mod finish;
mod scenery;
mod screen;
mod stage;
mod thumbnail;

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

pub use build::{Engine, Options, Show};
pub use camera::Camera;
pub use clock::Clock;
pub use export::{Export, ExportSettings, Product};
use ppart::{Dimension, Report, glam::Vec3, gpu::Simulator};
pub use scenery::Scenery;
pub use screen::Screen;
pub use stage::{EmitterStatus, Status};
pub use thumbnail::{file_thumbnail, thumbnail};

use self::{
    build::{Build, Builder, Request},
    stage::{Cue, Order, Stage},
};
use crate::editing::{DocumentId, Project};
pub use crate::worker::{Wake, Worker};

/// A job that takes longer than this is slow: the user is told, and a newer version does not wait for it.
const PATIENCE: Duration = Duration::from_secs(1);

/// The most slow jobs that are left running at once. After that, a new version waits its turn.
const MAX_ABANDONED: usize = 3;

/// Gives a simulator on the window's GPU, or says why there is none.
pub type MakeSimulator = Box<dyn Fn() -> Result<Simulator, String>>;

type Player = Worker<(Box<Stage>, Order), Box<Stage>>;

fn player(wake: Wake) -> Player {
    Worker::new(wake, |(mut stage, order): (Box<Stage>, Order)| {
        stage.carry_out(order);
        stage
    })
}

/// Which emitters are seen. The others still play, so that they go on triggering their sub-emitters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mixer {
    pub muted: BTreeSet<String>,
    pub soloed: BTreeSet<String>,
}

impl Mixer {
    pub fn shows(&self, name: &str) -> bool {
        // The emitters of a nested effect go by its block's name.
        let name = name.split('/').next().unwrap_or(name);
        if self.soloed.is_empty() { !self.muted.contains(name) } else { self.soloed.contains(name) }
    }
}

pub struct Preview {
    pub options: Options,
    pub clock: Clock,
    pub camera: Camera,
    pub mixer: Mixer,
    /// Where the effect has been dragged to. No file has it.
    pub position: Vec3,
    /// How far it roams from there along a path, or 0 if it stands still.
    pub roaming: f32,
    pub scenery: Scenery,
    /// Set it to have the view and the timeline fitted to the effect.
    pub wants_fit: bool,
    /// Without one, it plays unseen.
    pub screen: Option<Screen>,
    builder: Worker<Request, Build>,
    requested: Option<(u64, Options)>,
    build: Option<Build>,
    /// A show that has compiled, and that the stage has not had yet.
    next_show: Option<Show>,
    player: Player,
    /// A seek cannot be stopped, so a slow one is left to finish unheard.
    abandoned: Vec<Player>,
    make_simulator: MakeSimulator,
    wake: Wake,
    /// It is here unless `player` has it, or none is needed yet.
    stage: Option<Box<Stage>>,
    /// The last is whether there is a floor.
    ordered: Option<(Cue, Mixer, bool)>,
    show: Option<Show>,
    status: Option<Status>,
    stage_failure: Option<String>,
}

impl Preview {
    pub fn new(options: Options, screen: Option<Screen>, make_simulator: MakeSimulator, wake: Wake) -> Self {
        let mut builder = Builder::default();
        Self {
            options,
            clock: Clock::default(),
            camera: Camera::default(),
            mixer: Mixer::default(),
            position: Vec3::ZERO,
            roaming: 0.0,
            scenery: Scenery::default(),
            wants_fit: true,
            screen,
            builder: Worker::new(wake.clone(), move |request| builder.build(request)),
            requested: None,
            build: None,
            next_show: None,
            player: player(wake.clone()),
            abandoned: Vec::new(),
            make_simulator,
            wake,
            stage: None,
            ordered: None,
            show: None,
            status: None,
            stage_failure: None,
        }
    }

    /// Takes what the workers have finished, lets `dt` seconds pass, and gives them what is next. It never waits.
    pub fn update(&mut self, project: &Project, dt: f64) {
        if let Some(mut build) = self.builder.poll() {
            self.next_show = build.show.take().or(self.next_show.take());
            self.build = Some(build);
        }
        let wanted = Some((project.revision(), self.options));
        if !self.builder.is_busy() && self.requested != wanted {
            self.requested = wanted;
            let main = project.document(DocumentId::MAIN);
            self.builder.start(Request {
                revision: project.revision(),
                options: self.options,
                path: main.path().into(),
                text: main.text().into(),
                profiles: project.profile_texts(),
            });
        }
        if let Some(stage) = self.player.poll() {
            self.receive(stage);
        }
        if let Some(status) = &self.status {
            self.clock.tick(dt, status.has_more);
        }
        self.order();
    }

    /// All that is submitted to the GPU is submitted from this thread: a window cannot be resized while another submits.
    fn receive(&mut self, mut stage: Box<Stage>) {
        self.stage_failure = stage.refusal.clone().or(stage.failure.clone());
        self.status.clone_from(&stage.status);
        if let Some((show, playing)) = &mut stage.current {
            stage.simulator.iter_mut().for_each(|simulator| simulator.run([&mut *playing]));
            if let Some(Err(error)) = self
                .screen
                .as_mut()
                .map(|screen| screen.load(playing, &show.images, &self.mixer, self.scenery.has_floor))
            {
                self.stage_failure = Some(error.to_string());
            }
            // A solo must not outlive its emitter, or nothing would show.
            self.mixer
                .soloed
                .retain(|soloed| playing.emitters().any(|(name, _)| name.split('/').next() == Some(soloed)));
            self.show = Some(show.clone());
            let is_flat = playing.dimension() == Dimension::Two;
            if is_flat != self.camera.is_flat {
                (self.position, self.roaming, self.wants_fit) = (Vec3::ZERO, 0.0, true);
            }
            if let Some(survey) = stage.survey.take() {
                self.camera.fit(is_flat, survey.bounds, self.position);
                (self.clock.length, self.wants_fit) = (survey.length, false);
            }
        }
        if stage.current.is_none() {
            self.show = None;
        }
        self.stage = Some(stage);
    }

    fn order(&mut self) {
        let world_per_pixel = if self.camera.is_flat { 1.0 } else { self.camera.world_per_point() };
        let cue = Cue {
            time: self.clock.time(),
            position: self.position,
            roaming: self.roaming,
            view: self.camera.direction(),
            world_per_pixel,
        };
        let wanted = Some((cue, self.mixer.clone(), self.scenery.has_floor));
        // A fit is for the text as it stands, so it waits for that to compile.
        let wants_survey = self.wants_fit && (self.show.is_none() || !self.builder.is_busy());
        let is_due =
            self.next_show.is_some() || self.show.is_some() && (wants_survey || self.ordered != wanted);
        self.abandoned.retain_mut(|abandoned| abandoned.poll().is_none());
        // The versions in the middle of a drag are not worth a thread each.
        let has_settled = self.next_show.is_some() && self.builder.since_last_start() > PATIENCE / 2;
        if has_settled && self.abandoned.len() < MAX_ABANDONED && self.player.busy_for() > PATIENCE {
            self.abandoned.push(std::mem::replace(&mut self.player, player(self.wake.clone())));
        }
        if is_due && !self.player.is_busy() {
            let gpu_room = self.screen.as_ref().map_or(u64::MAX, Screen::gpu_room);
            let stage =
                self.stage.take().unwrap_or_else(|| Stage::new((self.make_simulator)(), gpu_room).into());
            self.ordered = wanted;
            let order =
                Order { cue, is_jump: self.clock.take_jump(), show: self.next_show.take(), wants_survey };
            self.player.start((stage, order));
        }
    }

    /// Has the effect go round a path that suits the view, or stand still.
    pub fn set_roaming(&mut self, roams: bool) {
        self.roaming = if roams { self.camera.reach * 0.6 } else { 0.0 };
        self.clock.seek(self.clock.time());
    }

    /// Whether a worker has something in hand.
    pub fn is_busy(&self) -> bool {
        self.builder.is_busy() || self.player.is_busy()
    }

    /// Whether one has had it for long enough to notice.
    pub fn is_slow(&self) -> bool {
        self.builder.busy_for().max(self.player.busy_for()) > PATIENCE
    }

    /// What is playing: the last text that compiled.
    pub fn show(&self) -> Option<&Show> {
        self.show.as_ref()
    }

    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// The compiler's last report, and the project's revision that it is about.
    pub fn report(&self) -> Option<(&Report, u64)> {
        self.build.as_ref().and_then(|build| Some((build.report.as_ref()?, build.revision)))
    }

    /// What is wrong, apart from what the report says.
    pub fn failure(&self) -> Option<&str> {
        self.build.as_ref().and_then(|build| build.failure.as_deref()).or(self.stage_failure.as_deref())
    }

    /// The profiles and images that the last compilation asked for.
    pub fn named_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.build.iter().flat_map(|build| &build.named)
    }
}
