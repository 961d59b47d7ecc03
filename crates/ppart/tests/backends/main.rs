//! Every backend, at every vector width that this CPU has, optimised or not, gives the same bits.

mod forecasts;
mod generate;
mod operations;
mod profiles;

use ppart_ir::{Kernel, Reference, Stage};
use ppart_simd::{Isa, Level};
use ppart_vm::Bytecode;

/// One way to run a stage.
#[derive(Clone, Copy, Debug)]
enum Runner {
    Reference,
    Vm(Isa),
    #[cfg(feature = "jit")]
    Jit(Isa),
}

impl Runner {
    /// The reference comes first.
    fn all() -> Vec<Self> {
        let mut all = vec![Self::Reference];
        all.extend(Isa::available().map(Self::Vm));
        #[cfg(feature = "jit")]
        all.extend(Isa::available().filter(|isa| isa.level() != Level::Scalar).map(Self::Jit));
        all
    }

    fn isa(self) -> Isa {
        match self {
            Self::Reference => Isa::widest(Some(Level::Scalar)),
            Self::Vm(isa) => isa,
            #[cfg(feature = "jit")]
            Self::Jit(isa) => isa,
        }
    }

    fn kernel(self, stage: &Stage) -> Box<dyn Kernel> {
        match self {
            Self::Reference => Box::new(Reference::new(stage)),
            Self::Vm(isa) => ppart_vm::kernel(&Bytecode::compile(stage), isa),
            #[cfg(feature = "jit")]
            Self::Jit(isa) => ppart_jit::kernel(stage, isa.level()).unwrap(),
        }
    }
}
