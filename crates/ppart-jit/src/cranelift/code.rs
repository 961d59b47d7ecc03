//! Owns a kernel's executable memory together with the pointer into it.

#![allow(unsafe_code)]

use std::{
    mem,
    sync::{Arc, Mutex},
};

use cranelift_codegen::{Context, ir::Function, isa::OwnedTargetIsa};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use ppart_ir::{Footprint, Io, Kernel, Register, Stage};

/// The signature that `translate` gives its function. No count may be zero.
type Entry = unsafe extern "C" fn(
    registers: *mut Register,
    stored: *const u32,
    stride: usize,
    lanes: usize,
    params: *const f32,
    param_count: usize,
    texels: *const u32,
    texel_count: usize,
);

pub(crate) struct Code {
    entry: Entry,
    footprint: Footprint,
    texels: Arc<[u32]>,
    _memory: Memory,
}

/// Frees the code when dropped. The mutex is never locked: it is there because a module is not `Sync`.
struct Memory(Mutex<Option<JITModule>>);

impl Code {
    /// `function` must come from `translate`, for this stage.
    pub fn compile(function: Function, isa: OwnedTargetIsa, stage: &Stage) -> Result<Self, Box<ModuleError>> {
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let address = define(&mut module, function);
        let memory = Memory(Mutex::new(Some(module)));
        // SAFETY: the function was built with this signature and the host's C calling convention.
        let entry = unsafe { mem::transmute::<*const u8, Entry>(address?) };
        Ok(Self { entry, footprint: stage.footprint(), texels: stage.texels().clone(), _memory: memory })
    }
}

fn define(module: &mut JITModule, function: Function) -> Result<*const u8, Box<ModuleError>> {
    let id = module.declare_anonymous_function(&function.signature)?;
    module.define_function(id, &mut Context::for_function(function))?;
    module.finalize_definitions()?;
    Ok(module.get_finalized_function(id))
}

impl Kernel for Code {
    fn footprint(&self) -> Footprint {
        self.footprint
    }

    fn run(&self, mut io: Io<'_>) {
        io.assert_holds(self.footprint);
        if io.lanes == 0 {
            return;
        }
        io.fill_registers();
        // A lookup out of range reads the first param and discards it, so there must be one.
        let params = if io.params.is_empty() { &[0.0] } else { io.params };
        let texels = if self.texels.is_empty() { &[0] } else { &self.texels[..] };
        let (registers, stored) = (io.registers.as_mut_ptr(), io.stored.words.as_ptr());
        // SAFETY: the code lives as long as `self`. It touches whole strips of the columns in its footprint,
        // which `io` holds, and params and texels below their counts.
        unsafe {
            (self.entry)(
                registers,
                stored,
                io.stored.stride,
                io.lanes,
                params.as_ptr(),
                params.len(),
                texels.as_ptr(),
                texels.len(),
            )
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.0.get_mut().map(Option::take) {
            // SAFETY: the only pointer to the code is in the `Code` that is being dropped, so no call is running.
            unsafe { module.free_memory() }
        }
    }
}
