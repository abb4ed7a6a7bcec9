//! How a buffer is built in hardware. No directive changes what a program computes. Those on loops
//! are part of `tir.for`.

use crate::constraints::BUFFER;
use crate::tir::BufferType;
use terrace::{Body, Op, Result, Value, Verify, bail, ensure, interface, keyword_enum, op};

/// Whether an op only says how the buffer that is its operand is built.
pub fn is_directive(ir: &Body, op: Op) -> bool {
    ir.is::<Partition>(op) || ir.is::<Memory>(op)
}

keyword_enum! {
    /// Which elements of an axis share a memory.
    pub enum PartitionKind {
        /// None do.
        Complete = "complete",
        /// Each memory holds a run of neighbours.
        Block = "block",
        /// Element `i` is in memory `i mod factor`.
        Cyclic = "cyclic",
    }
}

/// Spreads a buffer over several memories, so that more of it can be reached in one cycle.
///
/// ```mlir
/// hls.partition %window complete
/// hls.partition %lines cyclic 4 axis 1
/// ```
#[op("hls.partition", writes, format = "$buffer $kind {$factor} {axis $axis}")]
pub struct Partition {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[attr]
    kind: PartitionKind,
    /// The number of memories along the axis, unless the partition is complete.
    #[attr]
    factor: Option<i64>,
    /// Counted from 0. Without one, every axis is partitioned.
    #[attr]
    axis: Option<i64>,
}

#[interface]
impl Verify for Partition {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (loc, kind, buffer) = (ir.loc(*self), self.kind(ir), self.buffer(ir));
        match (kind, self.factor(ir)) {
            (PartitionKind::Complete, Some(factor)) => {
                bail!(loc, "expected no factor after `complete`, found {factor}")
            }
            (PartitionKind::Complete, None) | (_, Some(1..)) => {}
            _ => bail!(loc, "expected a factor of at least 1 after `{kind}`"),
        }
        let rank = BufferType::of_value(ir, buffer).shape.len() as i64;
        if let Some(axis) = self.axis(ir) {
            let name = ir.show(&buffer);
            ensure!(
                (0..rank).contains(&axis),
                loc,
                "expected one of the {rank} axes of {name}, found axis {axis}"
            );
        }
        Ok(())
    }
}

keyword_enum! {
    /// The ports of a memory.
    pub enum MemoryKind {
        /// One that reads or writes.
        SinglePort = "ram_1p",
        /// One that reads, and one that reads or writes.
        DualPort = "ram_2p",
        /// One that reads, and one that writes.
        SimpleDualPort = "ram_s2p",
        /// Two that read or write.
        TrueDualPort = "ram_t2p",
        /// One that reads.
        SinglePortRom = "rom_1p",
        /// Two that read.
        DualPortRom = "rom_2p",
    }
}

impl MemoryKind {
    /// Whether it has no port that writes.
    pub fn is_read_only(self) -> bool {
        self >= MemoryKind::SinglePortRom
    }
}

keyword_enum! {
    /// What a memory is made of.
    pub enum Resource {
        /// The synthesis tool's choice.
        Auto = "auto",
        /// Block RAM.
        Bram = "bram",
        /// Look-up tables.
        Lutram = "lutram",
        /// UltraRAM.
        Uram = "uram",
    }
}

/// Chooses the kind of memory that holds a buffer: `hls.memory %weights ram_2p in uram`.
#[op("hls.memory", writes, format = "$buffer $kind {in $resource}")]
pub struct Memory {
    #[operand(is = BUFFER)]
    buffer: Value,
    #[attr]
    kind: MemoryKind,
    #[attr(default = Resource::Auto)]
    resource: Resource,
}
