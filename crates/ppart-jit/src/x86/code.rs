//! Owns a kernel's executable memory, and calls it.

#![allow(unsafe_code)]

use std::{
    array, io,
    mem::{self, MaybeUninit},
    ops::Range,
};

use memmap2::{Mmap, MmapMut};
use ppart_ir::{BLOCK, Feed, Footprint, Io, Kernel, RECORD_KINDS, RECORD_SLACK, Register, Stage};
use ppart_simd::{Simd, Task};

use super::program::{Cursor, Feeds, Program};

/// The signature that `program` gives its function. This convention leaves every vector register free, on Windows too.
type Entry = unsafe extern "sysv64" fn(
    feeds: *mut Feeds,
    registers: *mut Register,
    stored: *const u32,
    stride_bytes: usize,
    spills: *mut Register,
    constants: *const u32,
    lanes: usize,
);

/// Makes a kernel of a program, which must have been written for this stage.
pub(super) struct Load<'a> {
    pub program: Program,
    pub stage: &'a Stage,
}

impl Task for Load<'_> {
    type Output = io::Result<Box<dyn Kernel>>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { program, stage } = self;
        assert!(program.code.extension.width() == S::WIDTH);
        let mut memory = MmapMut::map_anon(program.code.bytes.len())?;
        memory.copy_from_slice(&program.code.bytes);
        let own = stage.footprint();
        let registers =
            own.registers + (program.spills * size_of::<S::Word>()).div_ceil(size_of::<Register>());
        let constants = program.constants.chunks(S::WIDTH).map(|lanes| simd.load(lanes));
        Ok(Box::new(Code {
            simd,
            memory: memory.make_exec()?,
            constants: constants.collect(),
            shared: stage.shared(),
            record_sizes: stage.records().words.each_ref().map(Vec::len),
            first_spill: own.registers,
            footprint: Footprint { registers, ..own },
        }))
    }
}

struct Code<S: Simd> {
    /// Proof that the CPU has the instructions that the code was written for.
    simd: S,
    memory: Mmap,
    constants: Box<[S::Word]>,
    /// See [`Stage::shared`].
    shared: Range<usize>,
    /// The words in a record of each kind.
    record_sizes: [usize; RECORD_KINDS],
    /// The registers from this one on take what is spilled.
    first_spill: usize,
    footprint: Footprint,
}

impl<S: Simd> Code<S> {
    /// The `records` must have the room that [`Kernel::draw`] asks for.
    ///
    /// Call it within [`Simd::enter`], so that a feed is stored as the one vector which the code then loads.
    #[inline(always)]
    unsafe fn call(&self, io: &mut Io<'_>, records: [*mut u32; RECORD_KINDS]) {
        io.assert_holds(self.footprint);
        assert!(io.feeds.len() == self.shared.start && io.shared.len() == self.shared.len());
        if io.lanes == 0 {
            return;
        }
        let registers = io.registers.as_mut_ptr();
        let mut feeds =
            Feeds { shared: io.shared.as_ptr(), records, cursors: [const { MaybeUninit::uninit() }; _] };
        for (index, (cursor, feed)) in feeds.cursors.iter_mut().zip(io.feeds).enumerate() {
            cursor.write(match *feed {
                Feed::Lanes(words) => Cursor {
                    lanes: words[..io.lanes.next_multiple_of(S::WIDTH)].as_ptr(),
                    step: size_of::<S::Word>(),
                },
                Feed::Shared(bits) => {
                    // It takes two vectors, because a pipelined loop also reads one ahead.
                    let own = registers.wrapping_add(index);
                    // SAFETY: the feed's own register is in the footprint, and has more than two vectors.
                    unsafe { own.cast::<[S::Word; 2]>().write([self.simd.splat(bits); 2]) };
                    Cursor { lanes: own.cast(), step: 0 }
                }
            });
        }
        // SAFETY: the memory has code of this signature, and `simd` proves that the CPU can run it. That reads the stage's feeds and
        // shared words, which are all there, and touches whole vectors of the columns in its footprint, which `io` holds, and of the records.
        unsafe {
            mem::transmute::<*const u8, Entry>(self.memory.as_ptr())(
                &raw mut feeds,
                registers,
                io.stored.words.as_ptr(),
                io.stored.stride * size_of::<u32>(),
                registers.wrapping_add(self.first_spill),
                self.constants.as_ptr().cast(),
                io.lanes,
            );
        }
    }
}

impl<S: Simd> Kernel for Code<S> {
    fn footprint(&self) -> Footprint {
        self.footprint
    }

    fn run(&self, mut io: Io<'_>) {
        assert!(self.record_sizes[0] == 0);
        self.simd.enter(
            #[inline(always)]
            // SAFETY: this code writes no record.
            || unsafe { self.call(&mut io, [std::ptr::null_mut(); _]) },
        );
    }

    fn draw(&self, mut io: Io<'_>, mut memory: [&mut [u32]; RECORD_KINDS]) -> bool {
        self.simd.enter(
            #[inline(always)]
            || {
                let most = io.lanes.min(BLOCK) + RECORD_SLACK;
                let starts =
                    array::from_fn(|kind| memory[kind][..most * self.record_sizes[kind]].as_mut_ptr());
                // SAFETY: each kind of record has just been found to have room.
                unsafe { self.call(&mut io, starts) }
            },
        );
        true
    }

    fn mixes_emitters(&self) -> bool {
        false
    }
}
