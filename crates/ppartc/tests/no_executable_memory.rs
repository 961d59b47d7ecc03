//! A system that refuses executable memory, as consoles and hardened servers do.
#![cfg(target_os = "linux")]

use assert_cmd::cargo::cargo_bin_cmd;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// From here on, neither this thread nor a program that it starts can make memory executable.
fn refuse_executable_memory() {
    let executable = libc::PROT_EXEC as u64;
    let condition =
        SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(executable), executable)
            .unwrap();
    let rules = [(libc::SYS_mprotect, vec![SeccompRule::new(vec![condition]).unwrap()])].into();
    let (refusal, machine) =
        (SeccompAction::Errno(libc::EACCES as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, machine).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
}

#[test]
fn auto_carries_on_with_the_vm_and_jit_is_an_error() {
    let bench = |backend| {
        let arguments =
            ["bench", "../../examples/flame.ppart", "--frames=1", "--format=json", "--backend", backend];
        // With vectors of this width, `auto` prefers the JIT.
        let output = cargo_bin_cmd!("ppartc").env("PPART_SIMD", "sse2").args(arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    assert!(bench("auto").1.contains(r#""backend": "jit""#));
    refuse_executable_memory();
    let ((status, auto), (refusal, jit)) = (bench("auto"), bench("jit"));
    assert!(status == 0 && auto.contains(r#""backend": "vm""#), "{auto}");
    assert!(
        refusal == 2 && jit.contains("the jit backend cannot run") && jit.contains("executable"),
        "{jit}"
    );
}
