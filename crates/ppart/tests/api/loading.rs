//! From a file to an emitter, and the types on the way.

use std::{fs, mem::offset_of, thread};

use ppart::{Backend, Error, Instance, Listing, RenderMode};

use crate::*;

#[test]
fn an_instance_has_the_documented_layout() {
    let offsets = [
        offset_of!(Instance, width),
        offset_of!(Instance, rotation),
        offset_of!(Instance, color),
        offset_of!(Instance, frame),
    ];
    assert_eq!((size_of::<Instance>(), offsets), (32, [12, 20, 24, 28]));
}

#[test]
fn profiles_and_emitters_cross_threads() {
    let profile: Profile = BUSY.parse().unwrap();
    let play = || {
        let mut emitter = profile.emitter(settings()).unwrap();
        emitter.advance(1.0).unwrap();
        emitter
    };
    let elsewhere = thread::scope(|scope| scope.spawn(play).join().unwrap());
    thread::scope(|scope| scope.spawn(|| assert_same_frame(&elsewhere, &play())).join().unwrap());
}

#[test]
fn an_error_prints_the_whole_report() {
    let error =
        Compiler::new().compile("fire.ppart", "sizee = 3\nspin = 1\nspin = 2\nx = sin(t").unwrap_err();
    insta::assert_snapshot!(error);
    assert!(format!("{error:?}").ends_with(&error.to_string()));
}

#[test]
fn every_common_encoding_gives_the_same_particles() {
    let text = "# fumée\r\nsize = 5\r\nx = t";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let latin1 = text.chars().map(|character| character as u8).collect();
    let old_mac = text.replace('\n', "").into_bytes();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fumée noire.PPART");
    let mut expected = emitter(text, settings());
    expected.seek(1.0).unwrap();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1,
        old_mac,
    ] {
        fs::write(&path, bytes).unwrap();
        let mut loaded = Profile::load(&path).unwrap().emitter(settings()).unwrap();
        loaded.seek(1.0).unwrap();
        assert_same_frame(&loaded, &expected);
        let portable = Compiler::new().portable(true).check_file(&path).unwrap();
        assert_eq!(
            portable.diagnostics().iter().map(|diagnostic| diagnostic.code).collect::<Vec<_>>(),
            ["not-portable"]
        );
    }
}

#[test]
fn an_unreadable_path_is_named() {
    let error = Profile::load("no/such/file.ppart").unwrap_err();
    assert!(matches!(error, Error::Read { .. }) && error.to_string().contains("no/such/file.ppart"));
}

#[test]
fn a_named_backend_runs_or_is_an_error() {
    for backend in [Backend::Reference, Backend::Vm] {
        assert_eq!(Compiler::new().backend(backend).compile("test", BUSY).unwrap().backend(), backend);
    }
    let terms: Vec<String> = (0..4000).map(|term| format!("hash(t + {term})")).collect();
    let text = format!("x = {}", terms.join(" + "));
    let refused = Compiler::new().backend(Backend::Jit).compile("test", &text);
    assert!(matches!(refused, Err(Error::BackendUnavailable { backend: Backend::Jit, .. })));
    assert_eq!(text.parse::<Profile>().unwrap().backend(), Backend::Vm);
}

#[test]
fn settings_and_particles_survive_serde() {
    let read: EmitterSettings =
        serde_json::from_str(r#"{ "spawn_rate": 8, "params": [1.5], "render_mode": "point" }"#).unwrap();
    assert_eq!(read, settings().spawn_rate(8.0).params([1.5]).render_mode(RenderMode::Point));
    assert!(serde_json::from_str::<EmitterSettings>(r#"{ "spawnrate": 8 }"#).is_err());

    let mut emitter = emitter(BUSY, read);
    emitter.seek(1.0).unwrap();
    let json = serde_json::to_string(&particles(&emitter)).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Particle>>(&json).unwrap(), particles(&emitter));
}

#[test]
fn the_bytecode_of_a_typical_profile_is_fused_and_split_by_rate() {
    let text =
        "preset = spiral\npreset_param_a = 9\nspin = 6\nx = sin(life * (8 + params[1]) + rand * tau) * 0.1";
    insta::assert_snapshot!(text.parse::<Profile>().unwrap().listing(Listing::Bytecode).unwrap());
}
