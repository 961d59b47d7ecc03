//! What a backend is given and what it gives back: a program from columns to columns.

use std::{fmt, ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};

use crate::{Graph, Node, PosePart, Value, VerifyError, verify};

/// The most lanes in one run of a kernel. A few dozen registers of this size fit in the L1 cache.
pub const BLOCK: usize = 256;

/// The most lanes that a backend handles at once. It may round a run up to a multiple of this.
pub const STRIP: usize = 32;

/// One value for each lane of a block.
///
/// The 16 spare lanes let a vector be stored at any lane, and keep registers from sharing cache sets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Register(pub [u32; BLOCK + 16]);

/// Where a stage reads a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// A column of [`Io::stored`].
    Stored(u32),
    /// One of [`Io::registers`].
    Register(u32),
}

/// Columns of equal length, one after another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a> {
    /// The words, from the first lane of the first column.
    pub words: &'a [u32],
    /// The distance from one column to the next.
    pub stride: usize,
}

impl<'a> Table<'a> {
    /// A column, and whatever follows it.
    #[inline]
    pub fn column(self, index: usize) -> &'a [u32] {
        &self.words[index * self.stride..]
    }

    /// The same columns without their first `lanes`.
    #[inline]
    pub fn skip(self, lanes: usize) -> Self {
        Self { words: &self.words[lanes..], stride: self.stride }
    }
}

/// A verified graph from columns to registers.
///
/// It writes its outputs to consecutive registers. It reads only the registers before those, and a backend
/// may use the ones after them as it likes.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    graph: Graph<Column>,
    outputs: Vec<Value>,
    first_output: usize,
    shared: Range<usize>,
    records: Records,
    texels: Arc<[u32]>,
}

/// How the outputs of a stage that draws are laid out in memory, one particle after another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    /// For an instance, a velocity, any extras and a trail, the output in each word. `None` is a word of zeros.
    pub words: [Vec<Option<usize>>; RECORD_KINDS],
    /// The outputs that must be finite.
    pub checked: Vec<usize>,
}

impl Stage {
    /// Verifies a graph whose `outputs` go to the registers from `first_output` on.
    pub fn new(graph: Graph<Column>, outputs: Vec<Value>, first_output: usize) -> Result<Self, VerifyError> {
        verify::stage(&graph, &outputs, first_output)?;
        Ok(Self {
            graph,
            outputs,
            first_output,
            shared: 0..0,
            records: Records::default(),
            texels: Arc::default(),
        })
    }

    /// The same stage, with these input registers given by [`Io::shared`], and those before them by [`Io::feeds`].
    pub(crate) fn with_shared(self, shared: Range<usize>) -> Self {
        assert!(shared.start <= MAX_FEEDS && shared.end <= self.first_output);
        Self { shared, ..self }
    }

    /// The same stage, for [`Kernel::draw`].
    pub(crate) fn with_records(self, records: Records) -> Self {
        assert!(
            records
                .words
                .iter()
                .flatten()
                .flatten()
                .chain(&records.checked)
                .all(|&output| output < self.outputs.len())
        );
        Self { records, ..self }
    }

    /// The same stage, with the words that its [`Node::Texel`]s read.
    #[must_use]
    pub fn with_texels(self, texels: Arc<[u32]>) -> Self {
        Self { texels, ..self }
    }

    /// The pixels of the images that it reads, as premultiplied RGBA8.
    pub fn texels(&self) -> &Arc<[u32]> {
        &self.texels
    }

    /// It is empty unless the stage draws.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// The registers that are the same in every lane, unless the kernel [mixes emitters](Kernel::mixes_emitters).
    pub fn shared(&self) -> Range<usize> {
        self.shared.clone()
    }

    /// Its nodes. None is [`Node::AtBirth`].
    pub fn graph(&self) -> &Graph<Column> {
        &self.graph
    }

    /// Its results.
    pub fn outputs(&self) -> &[Value] {
        &self.outputs
    }

    /// The register of its first result.
    pub fn first_output(&self) -> usize {
        self.first_output
    }

    /// The columns that it reads and writes.
    pub fn footprint(&self) -> Footprint {
        let stored = self.graph.iter().filter_map(|(_, node)| match node {
            Node::Input(_, Column::Stored(index)) => Some(*index as usize + 1),
            _ => None,
        });
        Footprint { stored: stored.max().unwrap_or(0), registers: self.first_output + self.outputs.len() }
    }

    /// Whether it looks texels up.
    pub fn reads_texels(&self) -> bool {
        self.graph.iter().any(|(_, node)| matches!(node, Node::Texel(_)))
    }

    /// Whether it looks params up while it runs.
    pub fn reads_params(&self) -> bool {
        self.graph.iter().any(|(_, node)| matches!(node, Node::Param(_)))
    }
}

/// How many columns of each kind a kernel touches.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Columns of [`Io::stored`].
    pub stored: usize,
    /// Registers, its own temporaries included.
    pub registers: usize,
}

/// The kinds of [`Records`].
pub const RECORD_KINDS: usize = 4;

/// Records are written a whole vector of particles at a time, and a few words at a time.
pub const RECORD_SLACK: usize = 18;

/// The most registers that one run can be fed in [`Io::feeds`].
pub const MAX_FEEDS: usize = PosePart::ALL.len();

/// Where one of a kernel's input registers gets its lanes from.
#[derive(Clone, Copy, Debug)]
pub enum Feed<'a> {
    /// These words, which must be readable up to the next multiple of [`STRIP`] lanes.
    Lanes(&'a [u32]),
    /// The same bits in every lane.
    Shared(u32),
}

/// The memory for one run of a kernel.
pub struct Io<'a> {
    /// How many lanes to compute, at most [`BLOCK`].
    pub lanes: usize,
    /// Columns to read. Each must be readable up to the next multiple of [`STRIP`] lanes.
    pub stored: Table<'a>,
    /// Inputs, outputs and temporaries.
    pub registers: &'a mut [Register],
    /// What the first registers stand for. A kernel may copy each into its register, or read it where it is.
    pub feeds: &'a [Feed<'a>],
    /// The bits in every lane of the registers after those; see [`Stage::shared`].
    pub shared: &'a [u32],
    /// The emitter's params.
    pub params: &'a [f32],
}

impl Io<'_> {
    /// Panics unless a kernel with this footprint stays in bounds. Backends' unsafe code rests on this.
    #[inline]
    pub fn assert_holds(&self, footprint: Footprint) {
        assert!(self.lanes <= BLOCK && self.registers.len() >= footprint.registers);
        if let Some(last) = footprint.stored.checked_sub(1) {
            let end =
                last.saturating_mul(self.stored.stride).saturating_add(self.lanes.next_multiple_of(STRIP));
            assert!(end <= self.stored.words.len());
        }
    }

    /// Copies each feed into its register.
    #[inline(always)]
    pub fn fill_registers(&mut self) {
        let strips = self.lanes.div_ceil(STRIP);
        let feeds = self.feeds.iter().copied().chain(self.shared.iter().map(|&bits| Feed::Shared(bits)));
        for (feed, register) in feeds.zip(&mut *self.registers) {
            let to = &mut register.0.as_chunks_mut::<STRIP>().0[..strips];
            match feed {
                Feed::Lanes(from) => to.copy_from_slice(&from.as_chunks().0[..strips]),
                Feed::Shared(bits) => to.fill([bits; STRIP]),
            }
        }
    }
}

/// A [`Stage`], compiled by some backend.
pub trait Kernel: Send + Sync {
    /// The columns that [`run`](Self::run) needs.
    fn footprint(&self) -> Footprint;

    /// Computes the stage's outputs. Their lanes past `io.lanes` are left with any value.
    fn run(&self, io: Io<'_>);

    /// Runs a stage that draws. Returns false if it has left its outputs in their registers, as `run` does.
    ///
    /// Otherwise it has written its [`Records`] to `memory`, and left the sum of the checked outputs in its first output's register.
    /// The memory must have room for [`RECORD_SLACK`] more particles than there are lanes.
    fn draw(&self, io: Io<'_>, _memory: [&mut [u32]; RECORD_KINDS]) -> bool {
        self.run(io);
        false
    }

    /// Whether a run may have every input filled in lane by lane, with no `feeds` and nothing `shared`. Small emitters can then
    /// lie side by side in a block, which pays where each run has a high fixed cost.
    fn mixes_emitters(&self) -> bool {
        true
    }
}

/// `params[index]`: the index is rounded down, and gives 0 when it is negative, past the end or NaN.
#[inline]
pub fn param(params: &[f32], index: f32) -> f32 {
    if index >= 0.0 { params.get(index as usize).copied().unwrap_or(0.0) } else { 0.0 }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(index) => write!(f, "s{index}"),
            Self::Register(index) => write!(f, "r{index}"),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (value, node) in self.graph.iter() {
            writeln!(f, "    {value}: {} = {node}", self.graph.type_of(value))?;
        }
        (self.first_output..)
            .zip(&self.outputs)
            .try_for_each(|(index, value)| writeln!(f, "    r{index} = {value}"))
    }
}
