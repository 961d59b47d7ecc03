//! Files that no compiler wrote.

use std::fs;

use ppart::{Asset, Backend, Error};
use ppart_asset::compiled::Header;

use crate::{checksum, fixture, refusal};

#[test]
fn a_short_or_damaged_or_newer_file_is_a_clear_error() {
    for name in ["everything.v1.ppartb", "v2/everything.ppartb"] {
        let bytes = fs::read(fixture(name)).unwrap();
        assert!((0..bytes.len()).step_by(7).all(|length| refusal(&bytes[..length]).contains("cut short")));
        for index in 16..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1 << (index % 8);
            assert!(refusal(&damaged).contains("checksum"), "{index}");
        }
        assert_eq!(
            refusal(&[&bytes[..8], &[3], &bytes[9..]].concat()),
            "cannot use a.ppartb: it is of version 3, and this release reads up to 2; \
             update ppart, or build it again with this release"
        );
        assert!(refusal(&[&bytes[..4], &bytes[5..]].concat()).contains("line endings"));
    }
    assert!(refusal(b"size = 4").contains("not a compiled file"));
}

/// `mix` chooses a profile's settings.
fn play(asset: Asset, mix: u8) -> Result<(), Error> {
    match asset {
        Asset::Effect(effect) => {
            let mut player = effect.play()?;
            (0..3).try_for_each(|_| player.advance(0.25))?;
        }
        Asset::Profile(profile) => profile.emitter(checksum::settings(mix))?.seek(0.7)?,
    }
    Ok(())
}

#[test]
fn a_forged_file_plays_or_is_refused() {
    let mut state = 1_u32;
    let mut draw = |below: usize| {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 8) as usize % below
    };
    let files = [
        ("everything.v1.ppartb", 4000),
        ("torch.v1.ppartb", 150),
        ("v2/everything.ppartb", 4000),
        ("v2/bouncing.ppartb", 3000),
    ];
    for (name, cases) in files {
        let bytes = fs::read(fixture(name)).unwrap();
        let (header, original) = Header::unseal(&bytes).unwrap();
        let mut played = 0;
        for case in 0..cases {
            let mut contents = original.to_vec();
            // The plan is at the start, and the facts are at the end.
            let index = [draw(contents.len()), draw(500), contents.len() - 1 - draw(400)][case % 3];
            contents[index] = [0, 1, 127, 255, contents[index].wrapping_add(1), draw(256) as u8][draw(6)];
            let backend = if case % 100 == 0 && cfg!(feature = "jit") { Backend::Jit } else { Backend::Vm };
            let asset = Asset::from_compiled(name, &header.seal(&contents), backend);
            played += usize::from(asset.and_then(|asset| play(asset, case as u8)).is_ok());
        }
        assert!((cases / 40..cases * 9 / 10).contains(&played), "{name}: {played}");
    }
}
