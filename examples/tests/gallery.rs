//! Every effect of the gallery is clean, and is the same on each backend and at any frame rate.

use std::fs;

use ppart::{Backend, Compiler, Player};
use ppart_gallery::GALLERY;

fn play(name: &str, backend: Backend) -> Player {
    let effect = Compiler::new().backend(backend).load_effect(format!("gallery/{name}.peffect")).unwrap();
    assert!(effect.warnings().is_empty(), "{}", effect.warnings());
    effect.play().unwrap()
}

#[test]
fn each_backend_steps_to_what_the_reference_seeks_to() {
    for entry in GALLERY {
        let mut sought = play(entry.name, Backend::Reference);
        for (backend, step) in [(Backend::Vm, 1.0 / 144.0), (Backend::Jit, 0.07)] {
            let mut stepped = play(entry.name, backend);
            for time in [0.5, 1.2, 6.0] {
                while stepped.time() < time {
                    stepped.advance(step).unwrap();
                }
                sought.seek(stepped.time()).unwrap();
                for (a, b) in stepped.emitters().zip(sought.emitters()) {
                    let same = a.particles().eq(b.particles()) && a.frame().channels == b.frame().channels;
                    assert!(same, "{} on {backend} at {time}", entry.name);
                }
            }
        }
    }
}

#[test]
fn each_entry_has_its_images_and_none_is_left_out() {
    for entry in GALLERY {
        let player = play(entry.name, Backend::Vm);
        for image in player.effect().files() {
            assert!(entry.files().any(|(name, _)| image.ends_with(name)), "{image:?}");
        }
    }
    for file in fs::read_dir("gallery").unwrap().map(|file| file.unwrap().file_name()) {
        // A snapshot belongs to its effect, and `ppartc test` checks it.
        let file = file.to_str().unwrap().trim_end_matches(".psnap");
        assert!(GALLERY.iter().flat_map(|entry| entry.files()).any(|(name, _)| file == name), "{file:?}");
    }
}
