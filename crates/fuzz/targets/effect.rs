//! Any bytes, as an effect and as a Perro scene, are particles or a report.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    ppart_fuzz::text::exercise("a.peffect", bytes);
    ppart_fuzz::text::exercise("a.scn", bytes);
});
