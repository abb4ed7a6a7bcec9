//! Copies that go on while threads do other things, and the ways to wait for such work.

use super::threads::verify_in_launch;
use super::tiles::{PIECE_BYTES, WritesFirst, swizzle_of, verify_alike, verify_element};
use crate::constraints::BUFFER;
use crate::tir::{BufferType, Scope};
use terrace::{Body, Cond, Expr, Op, Result, Type, Value, Verify, ensure, interface, keyword_enum, op};

/// The most axes of a buffer that the copy engine reads.
pub const MAX_BULK_RANK: usize = 5;
/// The most elements that it takes along one.
pub const MAX_BULK_SIDE: i64 = 256;
/// A signal counts arrivals and bytes in 20 bits.
const MAX_COUNT: i64 = (1 << 20) - 1;

keyword_enum! {
    /// A thread's line of work in the background.
    pub enum Queue {
        /// Its `simt.copy_async`.
        Copies = "copies",
        /// Its `simt.group_mma`.
        Products = "products",
    }
}

/// Starts to copy 16 bytes, between multiples of that. Unless the guard holds, it reads nothing and writes zeros.
#[op("simt.copy_async", reads, writes, format = "$tile[$to] from $source[$from] {if [$guard]}")]
pub struct CopyAsync {
    #[operand(is = BUFFER)]
    tile: Value,
    #[operand(is = BUFFER)]
    source: Value,
    #[index]
    to: Vec<Expr>,
    #[index]
    from: Vec<Expr>,
    #[index]
    guard: Vec<Cond>,
}

#[interface]
impl WritesFirst for CopyAsync {}

#[interface]
impl Verify for CopyAsync {
    fn verify(&self, ir: &Body) -> Result<()> {
        let to = verify_element(ir, self.op(), self.tile(ir), &self.to(ir), Scope::Shared)?;
        let from = verify_element(ir, self.op(), self.source(ir), &self.from(ir), Scope::Global)?;
        verify_alike(ir, self.op(), to, from).map(drop)
    }
}

/// Makes a batch of what the thread has put in a queue since the last batch.
#[op("simt.commit", reads, writes, format = "$queue")]
pub struct Commit {
    #[attr]
    queue: Queue,
}

#[interface]
impl Verify for Commit {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_in_launch(ir, self.op())
    }
}

/// Waits for all the thread's batches in a queue but the latest few.
#[op("simt.wait", reads, writes, format = "$queue but $spared")]
pub struct Wait {
    #[attr]
    queue: Queue,
    #[attr]
    spared: i64,
}

#[interface]
impl Verify for Wait {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (spared, most) = (self.spared(ir), if self.queue(ir) == Queue::Copies { 63 } else { 7 });
        ensure!((0..=most).contains(&spared), ir.loc(*self), "expected 0 to {most} batches, found {spared}");
        verify_in_launch(ir, self.op())
    }
}

fn verify_signal(ir: &Body, op: Op, signals: Value, at: &[Expr], count: i64) -> Result<()> {
    let ty = verify_element(ir, op, signals, at, Scope::Shared)?;
    ensure!(ty == Type::int(64), ir.loc(op), "expected signals of i64, found {ty}");
    ensure!((1..=MAX_COUNT).contains(&count), ir.loc(op), "expected 1 to {MAX_COUNT}, found {count}");
    Ok(())
}

macro_rules! signal_op {
    ($(#[$doc:meta])* $op:ident $name:literal $format:literal { $($field:tt)* } $($count:ident)?) => {
        $(#[$doc])*
        #[op($name, reads, writes, format = $format)]
        pub struct $op {
            #[operand(is = BUFFER)]
            signals: Value,
            #[index]
            at: Vec<Expr>,
            $($field)*
        }

        #[interface]
        impl WritesFirst for $op {}

        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                verify_signal(ir, self.op(), self.signals(ir), &self.at(ir), 1 $(* self.$count(ir))?)
            }
        }
    };
}

signal_op! {
    /// Makes an i64 of shared memory a signal. A phase of it ends when it has had so many arrivals, and all
    /// the bytes that they expect. A `simt.barrier publish` must come before its first use.
    SetSignal "simt.set_signal" "$signals[$at] arrivals $arrivals" { #[attr] arrivals: i64, } arrivals
}

signal_op! {
    /// Arrives at a signal once for the whole warp, all of which must be here.
    Arrive "simt.arrive" "$signals[$at]" {}
}

signal_op! {
    /// Arrives at a signal, and makes its phase wait for so many more bytes.
    Expect "simt.expect" "$signals[$at] bytes $bytes" { #[attr] bytes: i64, } bytes
}

signal_op! {
    /// Waits while a signal is in a phase of this parity, counting from 0. The thread then sees the bytes of
    /// the phase that has ended, and what those who arrived did before.
    Await "simt.await" "$signals[$at] parity $parity" { #[index] parity: Expr, }
}

/// Starts the copy engine on a box of `source`, whose elements go to `tile` in row-major order, and whose
/// bytes count for a signal. What lies outside `source` is zero. The box has the swizzled tile's rows.
#[op(
    "simt.copy_bulk",
    reads,
    writes,
    format = "$tile[$to] from $source[$from] box $extents for $signals[$at]"
)]
pub struct CopyBulk {
    #[operand(is = BUFFER)]
    tile: Value,
    #[operand(is = BUFFER)]
    signals: Value,
    #[operand(is = BUFFER)]
    source: Value,
    #[index]
    to: Vec<Expr>,
    #[index]
    at: Vec<Expr>,
    #[index]
    from: Vec<Expr>,
    #[attr]
    extents: Vec<i64>,
}

#[interface]
impl WritesFirst for CopyBulk {
    fn written(&self) -> usize {
        2
    }
}

#[interface]
impl Verify for CopyBulk {
    fn verify(&self, ir: &Body) -> Result<()> {
        let (op, loc, extents, source) = (self.op(), ir.loc(*self), self.extents(ir), self.source(ir));
        verify_signal(ir, op, self.signals(ir), &self.at(ir), 1)?;
        let to = verify_element(ir, op, self.tile(ir), &self.to(ir), Scope::Shared)?;
        let bytes = verify_alike(ir, op, to, verify_element(ir, op, source, &self.from(ir), Scope::Global)?)?;
        let shape = BufferType::of_value(ir, source).shape;
        ensure!(
            extents.len() == shape.len()
                && (1..=MAX_BULK_RANK).contains(&shape.len())
                && extents.iter().all(|side| (1..=MAX_BULK_SIDE).contains(side)),
            loc,
            "expected a side of 1 to {MAX_BULK_SIDE} for each of at most {MAX_BULK_RANK} axes, found {extents:?}"
        );
        let (row, length) = (extents[extents.len() - 1] * bytes, &shape[shape.len() - 1]);
        ensure!(
            swizzle_of(ir, self.tile(ir)) == Some(row),
            loc,
            "expected a tile with swizzled rows of {row} bytes"
        );
        ensure!(
            length.as_constant().is_none_or(|length| length % (PIECE_BYTES / bytes) == 0),
            loc,
            "expected a source whose rows are multiples of {PIECE_BYTES} bytes, found {}",
            ir.ty(source)
        );
        Ok(())
    }
}
