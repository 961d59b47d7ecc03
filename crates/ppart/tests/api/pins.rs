//! Bit-exact checksums of everything that a game can read, frame by frame, for real files and scripted calls.
//!
//! Snapshots are rounded, so a change could move every low bit and pass them. It cannot pass these.
//! `UPDATE_PINS=1` writes them again, for a change that is meant to move particles.

use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use ppart::{
    Bounds, Burst, Compiler, Dimension, Effect, Emitter, EmitterSettings, EventKind, InstanceBuffer, Profile,
    Sort, Space, Transform,
    glam::{Quat, Vec3},
};

use crate::calls::Call;

/// Scripts for each file. `PIN_SCRIPTS` asks for more, to compare two commits in depth.
const SCRIPTS: u64 = 12;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// SplitMix64, written out so that no library's update can change the scripts.
struct Random(u64);

impl Random {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) % end
    }

    fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    /// In 0..2. Half are multiples of 1/8, so that births and ticks often fall exactly on the end of a frame.
    fn number(&mut self) -> f32 {
        let steps = if self.one_in(2) { 8 } else { 997 };
        self.below(2 * steps) as f32 / steps as f32
    }

    /// A plain script only moves the emitter and changes its rate, its seed and its params.
    fn call(&mut self, is_plain: bool) -> Call {
        const PLAIN: [u8; 12] = [0, 2, 2, 3, 3, 4, 5, 6, 17, 19, 20, 22];
        let (a, b) = (self.number(), self.number());
        match self.below(8) {
            0 | 1 => Call::Advance(1.0 / 60.0),
            2 | 3 => Call::Advance(a / 4.0),
            4 if self.one_in(3) => Call::Advance(a * 2.0),
            5 if !is_plain => Call::new(self.below(31) as u8, a, b),
            6 if !is_plain => Call::new(20 + self.below(11) as u8, a, b),
            _ => Call::new(PLAIN[self.below(12) as usize], a, b),
        }
    }

    fn settings(&mut self, is_plain: bool) -> EmitterSettings {
        let mut settings = EmitterSettings::default()
            .spawn_rate([8.0, 64.0, 37.3, 300.0][self.below(4) as usize])
            .prewarm(self.one_in(2))
            .looping(!self.one_in(4))
            .params([self.number()]);
        settings.space = [None, None, Some(Space::Local), Some(Space::World)][self.below(4) as usize];
        for _ in 0..if is_plain { 0 } else { self.below(5) } {
            let (a, b) = (self.number(), f64::from(self.number()));
            settings = match self.below(12) {
                0 => settings.start(b / 2.0),
                1 => settings.duration(b + 0.125),
                2 => settings.end(b + 2.0),
                3 => settings.bursts([Burst::new(7), Burst::new(20).at(b).repeating(3, 0.25)]),
                4 => settings.gravity(Vec3::new(a, -3.0, 0.5)),
                5 => settings.inherit_velocity(a),
                6 => settings.bounds(Bounds::new(Vec3::splat(-2.0), Vec3::splat(a + 1.0))),
                7 => settings.max_particles(25).skip_when_full(true),
                8 => settings.sort(Sort::Depth),
                9 => settings.events(true),
                _ => settings.editable(true),
            };
        }
        settings
    }
}

/// FNV-1a over words.
struct Checksum(u64);

impl Checksum {
    fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        for word in words {
            self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01B3).rotate_left(29);
        }
    }

    fn plain<T: bytemuck::Pod>(&mut self, values: &[T]) {
        self.words([values.len() as u64]);
        self.words(bytemuck::cast_slice::<T, u32>(values).iter().map(|&word| word.into()));
    }

    fn emitter(&mut self, emitter: &Emitter) {
        self.plain(emitter.instances());
        self.plain(emitter.velocities());
        self.plain(emitter.trails());
        let channels = emitter.frame().channels;
        self.words(channels.extras.iter().chain(channels.along).map(|number| number.to_bits().into()));
        for particle in emitter.particles() {
            self.words([particle.id]);
            self.plain(&[particle.life, particle.lifetime]);
        }
        for event in emitter.events() {
            self.words([event.id, event.time.to_bits(), (event.kind == EventKind::Death).into()]);
            self.plain(&[event.position.to_array(), event.velocity.to_array()]);
        }
        self.words(emitter.changes(1.0).map(|change| change.handle.id()));
        let stats = emitter.stats();
        self.words([stats.live as u64, stats.non_finite as u64, stats.births, stats.skipped_births]);
        self.words([emitter.time().to_bits(), emitter.is_finished().into(), emitter.just_finished().into()]);
    }
}

/// A path that moves and turns in every frame.
fn place_at(frame: u16) -> Transform {
    let along = f32::from(frame) / 32.0;
    Transform::new(Vec3::new(along, 1.0 - along * along, 0.5), Quat::from_xyzw(0.1, along, along / 2.0, 1.0))
}

fn scripts() -> std::ops::Range<u64> {
    0..env::var("PIN_SCRIPTS").map_or(SCRIPTS, |count| count.parse().unwrap())
}

/// Each kind of play, and its checksum.
fn pins_of_profile(profile: &Profile, seed: u64) -> [(&'static str, Checksum); 4] {
    let [mut still, mut moving, mut scripted, mut together] = [(); 4].map(|()| Checksum::new());
    let settings = EmitterSettings::default().spawn_rate(64.0).params([1.0, 0.5]);
    let mut pair = [(); 2].map(|()| profile.emitter(settings.clone()).unwrap());
    for frame in 0..80 {
        pair[1].move_to(place_at(frame)).unwrap();
        pair.iter_mut().for_each(|emitter| emitter.advance(1.0 / 32.0).unwrap());
        still.emitter(&pair[0]);
        moving.emitter(&pair[1]);
    }

    let mut crowd = Vec::new();
    for script in scripts() {
        let (mut random, is_plain) = (Random(seed ^ script << 32), script % 3 == 0);
        let Ok(mut emitter) = profile.emitter(random.settings(is_plain)) else { continue };
        for _ in 0..50 {
            let call = random.call(is_plain);
            scripted.words([call.on_emitter(&mut emitter).is_ok().into()]);
            if matches!(call, Call::Advance(_) | Call::Seek(_) | Call::Reload) {
                scripted.emitter(&emitter);
            }
        }
        crowd.push(emitter);
    }

    let mut buffer = InstanceBuffer::new();
    for frame in 0..20 {
        crowd.iter_mut().step_by(2).for_each(|emitter| emitter.move_to(place_at(frame)).unwrap());
        ppart::advance_all(&mut crowd, 1.0 / 16.0, &mut buffer).unwrap();
        together.plain(buffer.instances());
        together.words(buffer.ranges().map(|range| range.end as u64));
        together.words(crowd.iter().map(|emitter| emitter.stats().non_finite as u64));
    }
    [("still", still), ("moving", moving), ("scripted", scripted), ("together", together)]
}

fn pins_of_effect(effect: &Effect, seed: u64) -> [(&'static str, Checksum); 3] {
    let [mut still, mut moving, mut scripted] = [(); 3].map(|()| Checksum::new());
    let mut pair = [(); 2].map(|()| effect.play().unwrap());
    for frame in 0..180 {
        pair[1].move_to(place_at(frame)).unwrap();
        pair.iter_mut().for_each(|player| player.advance(1.0 / 60.0).unwrap());
        pair[0].emitters().for_each(|emitter| still.emitter(emitter));
        pair[1].emitters().for_each(|emitter| moving.emitter(emitter));
    }

    let names: Vec<&str> = effect.names().collect();
    for script in scripts() {
        let (mut random, mut player) = (Random(seed ^ script << 32), effect.play().unwrap());
        for _ in 0..40 {
            let (call, name) =
                (random.call(script % 3 == 0), names[random.below(names.len() as u64) as usize]);
            scripted.words([call.on_player(&mut player, name).is_ok().into()]);
            if matches!(call, Call::Advance(_) | Call::Seek(_) | Call::Reload) {
                player.emitters().for_each(|emitter| scripted.emitter(emitter));
                scripted.words([player.is_finished().into(), player.just_finished().into()]);
            }
        }
    }
    [("still", still), ("moving", moving), ("scripted", scripted)]
}

fn line(name: &str, pins: &[(&str, Checksum)]) -> String {
    pins.iter().fold(name.to_owned(), |line, (kind, sum)| format!("{line} {kind}={:016x}", sum.0))
}

/// Compares the pins of a folder's profiles and effects with `fixtures/pins/{name}.txt`.
fn assert_pinned(folder: &str, name: &str) {
    let mut files: Vec<PathBuf> =
        root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut fresh = String::new();
    for file in &files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let mut seed = Checksum::new();
        seed.words(name.bytes().map(u64::from));
        if name.ends_with(".peffect") {
            writeln!(fresh, "{}", line(name, &pins_of_effect(&Effect::load(file).unwrap(), seed.0))).unwrap();
        } else if name.ends_with(".ppart") {
            for (label, dimension) in [("3d", Dimension::Three), ("2d", Dimension::Two)] {
                let profile = Compiler::new().dimension(dimension).load(file).unwrap();
                let pins = pins_of_profile(&profile, seed.0 ^ u64::from(label == "2d"));
                writeln!(fresh, "{}", line(&format!("{name} {label}"), &pins)).unwrap();
            }
        }
    }

    let path = root().join(format!("fixtures/pins/{name}.txt"));
    if env::var_os("UPDATE_PINS").is_some() {
        return fs::write(path, fresh).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    let differing = stored.lines().zip(fresh.lines()).filter(|(stored, fresh)| stored != fresh);
    let report: String = differing.map(|(stored, fresh)| format!("- {stored}\n+ {fresh}\n")).collect();
    assert!(
        report.is_empty() && stored.lines().count() == fresh.lines().count(),
        "the pins differ:\n{report}"
    );
}

#[test]
fn the_gallery() {
    assert_pinned("examples/gallery", "gallery");
}

#[test]
fn the_conformance_profiles() {
    assert_pinned("fixtures/conformance/profiles", "conformance");
}

#[test]
fn every_feature() {
    assert_pinned("fixtures/pins", "features");
}
