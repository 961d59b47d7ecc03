//! Owns a kernel's executable memory, and calls it.

#![allow(unsafe_code)]

use std::{
    io,
    mem::{self, MaybeUninit},
    ops::Range,
};

use memmap2::{Mmap, MmapMut};
use ppart_ir::{BLOCK, Feed, Footprint, Io, Kernel, RECORD_KINDS, RECORD_SLACK, Register, Stage};

use super::{
    VECTOR_BYTES, WIDTH,
    emit::{Cursor, Feeds, Program},
};

/// The signature that `emit` gives its code. This convention leaves every vector register free, on Windows too.
type Entry = unsafe extern "sysv64" fn(
    feeds: *mut Feeds,
    registers: *mut Register,
    stored: *const u32,
    stride_bytes: usize,
    spills: *mut Register,
    constants: *const Constant,
    lanes: usize,
);

#[repr(C, align(32))]
struct Constant([u64; 4]);

pub(super) struct Code {
    memory: Mmap,
    /// See [`Program::entries`].
    entries: Box<[usize]>,
    constants: Box<[Constant]>,
    /// See [`Stage::shared`].
    shared: Range<usize>,
    /// The words in a record of each kind.
    record_sizes: [usize; RECORD_KINDS],
    /// The registers from this one on take what is spilled.
    first_spill: usize,
    footprint: Footprint,
}

impl Code {
    /// `program` must come from `emit`, for this stage, and the CPU must have AVX2. Its functions hand values on in
    /// `handed` registers after the stage's own.
    pub fn load(program: Program, stage: &Stage, handed: usize) -> io::Result<Self> {
        let mut memory = MmapMut::map_anon(program.code.bytes.len())?;
        memory.copy_from_slice(&program.code.bytes);
        let own = stage.footprint();
        let first_spill = own.registers + handed;
        let registers = first_spill + (program.spills * VECTOR_BYTES).div_ceil(size_of::<Register>());
        Ok(Self {
            memory: memory.make_exec()?,
            entries: program.entries.into(),
            constants: program.constants.into_iter().map(|bits| Constant([bits; 4])).collect(),
            shared: stage.shared(),
            record_sizes: stage.records().words.each_ref().map(Vec::len),
            first_spill,
            footprint: Footprint { registers, ..own },
        })
    }

    /// The `records` must have the room that [`Kernel::draw`] asks for.
    ///
    /// It is compiled for AVX2, so that a feed is stored as the one vector which the code then loads.
    #[target_feature(enable = "avx2")]
    unsafe fn call(&self, io: Io<'_>, records: [*mut u32; RECORD_KINDS]) {
        io.assert_holds(self.footprint);
        assert!(io.feeds.len() == self.shared.start && io.shared.len() == self.shared.len());
        if io.lanes == 0 {
            return;
        }
        let registers = io.registers.as_mut_ptr();
        for &entry in &self.entries {
            let mut feeds =
                Feeds { shared: io.shared.as_ptr(), records, cursors: [const { MaybeUninit::uninit() }; _] };
            for (index, (cursor, feed)) in feeds.cursors.iter_mut().zip(io.feeds).enumerate() {
                cursor.write(match *feed {
                    Feed::Lanes(words) => Cursor {
                        lanes: words[..io.lanes.next_multiple_of(WIDTH)].as_ptr(),
                        step: VECTOR_BYTES,
                    },
                    Feed::Shared(bits) => {
                        let own = registers.wrapping_add(index);
                        // SAFETY: the feed's own register is in the footprint.
                        unsafe { own.cast::<[u32; WIDTH]>().write([bits; _]) };
                        Cursor { lanes: own.cast(), step: 0 }
                    }
                });
            }
            // SAFETY: the memory has code of this signature at each entry. That reads the stage's feeds and shared words, which are all there,
            // and touches whole vectors of the columns in its footprint, which `io` holds, and of the records.
            unsafe {
                mem::transmute::<*const u8, Entry>(self.memory.as_ptr().add(entry))(
                    &raw mut feeds,
                    registers,
                    io.stored.words.as_ptr(),
                    io.stored.stride * size_of::<u32>(),
                    registers.wrapping_add(self.first_spill),
                    self.constants.as_ptr(),
                    io.lanes,
                );
            }
        }
    }
}

impl Kernel for Code {
    fn footprint(&self) -> Footprint {
        self.footprint
    }

    fn run(&self, io: Io<'_>) {
        assert!(self.record_sizes[0] == 0);
        // SAFETY: code is made only for a CPU that has AVX2, and this code writes no record.
        unsafe { self.call(io, [std::ptr::null_mut(); _]) }
    }

    fn draw(&self, io: Io<'_>, mut memory: [&mut [u32]; RECORD_KINDS]) -> bool {
        let most = io.lanes.min(BLOCK) + RECORD_SLACK;
        let starts = std::array::from_fn(|kind| memory[kind][..most * self.record_sizes[kind]].as_mut_ptr());
        // SAFETY: code is made only for a CPU that has AVX2, and each kind of record has just been found to have room.
        unsafe { self.call(io, starts) };
        true
    }

    fn mixes_emitters(&self) -> bool {
        false
    }
}
