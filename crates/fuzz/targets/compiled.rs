//! A forged `.ppartb` is refused, or else it plays, is forecast and prints as a shader.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use ppart::{Asset, Backend, Compiler};
use ppart_asset::compiled::{Header, MAGIC};
use ppart_fuzz::{play, text};

const HEADER: usize = 20;

fuzz_target!(|bytes: &[u8]| {
    let seed = compile_seed(bytes);
    let Some((header, contents)) = seed.as_deref().unwrap_or(bytes).split_first_chunk::<HEADER>() else {
        return;
    };
    // A new header lets mutations past the checksum. That frees the old checksum's bytes to make choices.
    let [.., mix, choice] = *header;
    let backend = match choice % 32 {
        0 => Backend::Jit,
        1 => Backend::Reference,
        _ => Backend::Vm,
    };
    let header = Header { is_effect: header[7] == 1, version: if header[8] == 1 { 1 } else { 2 } };
    let Ok(asset) = Asset::from_compiled("a.ppartb", &header.seal(contents), backend) else {
        return;
    };
    let Some(playing) = play::start(&asset, play::settings(mix)) else { return };
    for (_, emitter) in playing.emitters() {
        assert!(emitter.profile().listing(ppart::Listing::Wgsl).unwrap().contains("fn step"));
    }
    play::forecast_and_play(playing);
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, random: u32| {
    let mut size = size;
    if let Some(compiled) = compile_seed(&bytes[..size]).filter(|compiled| compiled.len() <= max_size) {
        size = compiled.len();
        bytes[..size].copy_from_slice(&compiled);
    }
    // Both versions store the length of each list, so an edit that changes the length is nearly always unreadable.
    fuzzer_mutate(bytes, size, if random % 8 == 0 || size == 0 { max_size } else { size.min(max_size) })
});

/// The repository has few compiled files, so the text of an effect stands for the file that it compiles to.
fn compile_seed(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.starts_with(&MAGIC) || !bytes.is_ascii() {
        return None;
    }
    let asset = text::compile(&Compiler::new().backend(Backend::Vm), "a.peffect", bytes).ok()?;
    Some(asset.to_compiled("/res/a.ppartb").expect("a small effect can be stored"))
}
