//! What a game does for hours leaves its memory flat.

use std::fs;

use ppart::{Backend, Burst, Compiler, EmitterSettings, InstanceBuffer, Profile, glam::Vec3};

use crate::{DT, TORCH, measure};

/// The bytes that are mapped as code, where the system says.
fn executable_bytes() -> Option<u64> {
    let size = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
    };
    fs::read_to_string("/proc/self/maps").ok()?.lines().filter(|line| line.contains("xp ")).map(size).sum()
}

/// Does `work` a few times to fill every cache, and then `times` more.
fn assert_flat(name: &str, times: u32, mut work: impl FnMut(u32)) {
    (0..100).for_each(&mut work);
    let code = executable_bytes();
    let ((), stats) = measure(|| (0..times).for_each(work));
    let grown = stats.bytes_allocated as i64 - stats.bytes_deallocated as i64;
    println!("{times} {name}: the heap grew by {grown} bytes");
    assert!(grown < 4096, "{name}");
    assert_eq!(executable_bytes(), code, "{name}");
}

pub fn reloads_leave_nothing_behind(backend: Backend) {
    let compile = |edit| {
        // It has no random values, which keeps ten thousand runs of the JIT short.
        let text =
            format!("lifetime = 1\nwidth = 1\ncolor = #ffffff\nvelocity = (0, 0, 0)\nx = life * {edit}.5");
        Compiler::new().backend(backend).compile("edited.ppart", text).unwrap()
    };
    let mut emitter = compile(0).emitter(EmitterSettings::default().prewarm(true)).unwrap();
    assert_flat(&format!("reloads on {backend}"), 10_000, |edit| {
        emitter.set_profile(&compile(edit)).and_then(|()| emitter.advance(DT)).unwrap();
        assert_eq!(
            emitter.instances()[0].position[0],
            emitter.particles().next().unwrap().life * (edit as f32 + 0.5)
        );
    });
}

pub fn short_lived_emitters_leave_nothing_behind() {
    let (torch, mut buffer): (Profile, _) = (TORCH.parse().unwrap(), InstanceBuffer::new());
    let kinds = [
        EmitterSettings::default().looping(false).spawn_rate(4.0),
        EmitterSettings::bursting([Burst::new(4)]).gravity(Vec3::NEG_Y),
    ];
    assert_flat("emitters", 1_000_000, |seed| {
        let mut emitter = torch.emitter(kinds[seed as usize % 2].clone().seed(seed)).unwrap();
        ppart::advance_all([&mut emitter], 0.1, &mut buffer).unwrap();
        assert!(!buffer.instances().is_empty());
        // Half of each kind are dropped while they play.
        if seed % 4 < 2 {
            emitter.advance(9.0).unwrap();
            assert!(emitter.is_finished());
        }
    });
}
