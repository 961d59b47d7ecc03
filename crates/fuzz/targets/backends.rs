//! The reference evaluator, the VM and the JIT give the same bits.
#![no_main]

use std::{path::Path, sync::Arc};

use ppart::{Asset, Backend, Dimension, EmitterSettings};
use ppart_asset::{ProfileTemplate, compiled::Compiled, features_for};
use ppart_compiler::{FileText, Image, Lowered, Missing, Options, Request, Resolver, compile_profile};
use ppart_fuzz::{generate::Choices, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut choices = Choices(bytes);
    let settings = play::settings(choices.byte()).params([0.4, -0.0, 3e38, 2.0]);
    let two_d = choices.byte() % 4 == 0;
    let profile = choices.profile();
    let Some(compiled) = compile(
        &profile,
        Options {
            dimension: if two_d { Dimension::Two } else { Dimension::Three },
            portable: false,
            features: features_for(&settings, two_d),
        },
    ) else {
        // These should be rare. If they fill the log, the generator has fallen behind the language.
        return eprintln!("a generated profile did not compile");
    };
    let expected = bits(&compiled, Backend::Reference, &settings);
    for backend in [Backend::Vm, Backend::Jit] {
        assert!(bits(&compiled, backend, &settings) == expected, "{backend} differs on\n{profile}");
    }
});

/// Has an image at every path, and no other file.
struct AnyImage;

impl Resolver for AnyImage {
    fn text(&self, written: &str, _: &Path) -> Result<FileText, Missing> {
        Err(Missing { message: format!("cannot find `{written}`"), help: "".into() })
    }

    fn image(&self, written: &str, _: &Path) -> Result<Image, Missing> {
        Ok(Image { path: written.into(), size: [24, 10] })
    }

    fn texels(&self, _: &Image) -> Result<Arc<[u32]>, Missing> {
        Ok((0..240_u32).map(|index| index.wrapping_mul(0x9E37_79B9)).collect())
    }
}

/// A `.ppartb`, so that the backends share one lowering.
fn compile(profile: &str, options: Options) -> Option<Vec<u8>> {
    let request = Request::new(Path::new("a.ppart"), profile.as_bytes(), &AnyImage);
    let Lowered { template, facts, .. } = compile_profile(&request, options).lowered?;
    let profiles = vec![ProfileTemplate::for_any_emitter(template, facts)];
    Some(Compiled { plan: None, profiles }.encode().unwrap())
}

/// All that a game can read of each frame, with every NaN the same.
fn bits(compiled: &[u8], backend: Backend, settings: &EmitterSettings) -> Vec<u32> {
    let asset = Asset::from_compiled("a.ppartb", compiled, backend).unwrap();
    let mut playing = play::start(&asset, settings.clone()).expect("a small pool suits any profile");
    let canonical = |number: f32| if number.is_nan() { f32::NAN } else { number }.to_bits();
    let mut bits = Vec::new();
    play::frames(&mut playing, |emitter| {
        bits.extend([emitter.instances().len() as u32, emitter.stats().non_finite as u32]);
        for instance in emitter.instances() {
            bits.extend(instance.position.map(canonical));
            bits.extend([instance.width, instance.height, instance.rotation].map(canonical));
            bits.extend([u32::from_le_bytes(instance.color), instance.frame]);
        }
        let events =
            emitter.events().iter().flat_map(|event| [event.position, event.velocity].map(Into::into));
        let vectors = emitter.velocities().iter().chain(emitter.trails()).copied().chain(events);
        bits.extend(vectors.flatten().map(canonical));
    });
    bits
}
