//! A bit-exact checksum of what an asset plays.
//!
//! Each field is named here, so that a field which a later release adds leaves the checksums as they are.

use ppart::{
    Asset, Bounds, Burst, Emitter, EmitterSettings, Error, Look, Param, Space, Transform,
    glam::{Quat, Vec3},
};

/// The settings that are compiled in: each of the six is on where `mix` has its bit.
pub fn settings(mix: u8) -> EmitterSettings {
    let [local, falls, inherits, bounded, events, editable] = std::array::from_fn(|bit| mix >> bit & 1 == 1);
    let mut settings = EmitterSettings::default().spawn_rate(20.0).bursts([Burst::new(5).at(0.2)]);
    settings.bounds = bounded.then(|| Bounds::new(Vec3::splat(-0.5), Vec3::splat(1.5)));
    settings
        .space(if local { Space::Local } else { Space::World })
        .gravity(Vec3::new(1.0, -4.0, 0.5) * f32::from(falls))
        .inherit_velocity(0.5 * f32::from(inherits))
        .events(events)
        .editable(editable)
}

/// A path that moves and turns in every frame.
fn place_at(frame: u8) -> Transform {
    let along = f32::from(frame) / 32.0;
    Transform::new(Vec3::new(along, 1.0 - along * along, 0.5), Quat::from_xyzw(0.1, along, along / 2.0, 1.0))
}

/// The checksum of an effect's frames, or of a profile's under each of the 64 mixes of settings.
pub fn of(asset: &Asset) -> Result<u64, Error> {
    let mut sum = Checksum(0xCBF2_9CE4_8422_2325);
    asset.looks().into_iter().for_each(|look| sum.look(look));
    match asset {
        Asset::Effect(effect) => {
            let mut player = effect.play()?;
            sum.params(effect.params());
            effect.names().for_each(|name| sum.bytes(name.as_bytes()));
            player.emitters().for_each(|emitter| sum.setup(emitter));
            for frame in 0..48 {
                player.move_to(place_at(frame))?;
                player.advance(0.07)?;
                player.emitters().for_each(|emitter| sum.frame(emitter));
            }
        }
        Asset::Profile(profile) => {
            for mix in 0..64 {
                let mut emitter = profile.emitter(settings(mix))?;
                sum.setup(&emitter);
                for frame in 0..16 {
                    emitter.move_to(place_at(frame))?;
                    emitter.advance(0.07)?;
                    sum.frame(&emitter);
                }
            }
        }
    }
    Ok(sum.0)
}

/// FNV-1a.
struct Checksum(u64);

impl Checksum {
    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in (bytes.len() as u64).to_le_bytes().iter().chain(bytes) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }

    fn plain<T: bytemuck::Pod>(&mut self, values: &[T]) {
        self.bytes(bytemuck::cast_slice(values));
    }

    /// Values as a file spells them.
    fn words(&mut self, words: impl serde::Serialize) {
        self.bytes(&serde_json::to_vec(&words).unwrap());
    }

    fn look(&mut self, look: &Look) {
        self.words((look.blend, look.shape, look.size_unit, look.align));
        look.images.iter().for_each(|image| self.bytes(image.file_name().unwrap().as_encoded_bytes()));
        for frame in &look.frames {
            self.plain(&[frame.image as u32]);
            self.plain(&frame.rect);
        }
        self.plain(&look.anchor);
        self.plain(look.core.as_slice());
        self.plain(&[look.core_scale, look.trail]);
        self.plain(&look.emissive);
    }

    fn params(&mut self, params: &[Param]) {
        for param in params {
            self.words((&param.name, param.slot));
            self.plain(&param.default);
            self.plain(param.range.as_slice());
        }
    }

    /// What a game can read of an emitter that its frames do not show.
    fn setup(&mut self, emitter: &Emitter) {
        let settings = emitter.settings();
        self.words((settings.render_mode, settings.sim_mode, settings.clip, settings.order));
        self.params(emitter.profile().params());
    }

    fn frame(&mut self, emitter: &Emitter) {
        self.plain(emitter.instances());
        self.plain(emitter.velocities());
        self.plain(emitter.trails());
        for event in emitter.events() {
            self.plain(&[event.id, event.time.to_bits()]);
            self.plain(&[event.position.to_array(), event.velocity.to_array()]);
        }
    }
}
