//! Any bytes, as a profile, are particles or a report.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ppart_fuzz::text::exercise("a.ppart", bytes));
