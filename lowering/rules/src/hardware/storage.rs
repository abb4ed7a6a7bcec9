//! What a design keeps on chip: every partial result, and no temporary that has no room there.

use crate::pattern::Pattern;
use crate::steps::{all_blocks, handle_of};
use itertools::Itertools;
use terrace_analysis::{Access, Facts, accesses, footprint};
use terrace_dialects::hls::is_directive;
use terrace_dialects::number_width;
use terrace_dialects::tir::{Alloc, AxisKind, Block, BufferType, For};
use terrace_ir::{Body, Result, Value};
use terrace_schedule::{BufferName, Schedule};

/// The most bits in a block's temporaries: some thirty block RAMs, which the smallest chips have.
const MAX_BITS: i64 = 1 << 20;

/// A reduction into a parameter would cross the bus twice for each term.
pub(super) fn accumulate_on_chip(s: &mut Schedule<'_>) {
    for block in all_blocks(s) {
        let ir = s.ir();
        let Some(pattern) = Pattern::of(ir, block) else { continue };
        let spatial = pattern.positions(AxisKind::Spatial).len();
        let reduces_last = pattern.axes[spatial..].iter().all(|axis| axis.kind == AxisKind::Reduce);
        let outside = pattern.writes.iter().find(|write| ir.defining_op(write.buffer).is_none());
        let Some(write) = outside.filter(|_| reduces_last && !pattern.is_map()) else { continue };
        let name = BufferName::of(ir, block, write.buffer);
        _ = s.attempt(|s| {
            let handle = handle_of(s, block)?;
            let at = s.loops(handle)?[..spatial].last().copied();
            s.buffer_at(handle, name, at)
        });
    }
}

/// Computes each temporary that is too large, or of symbolic size, where its readers need it. Those
/// are placed first, so that a whole chain ends up in the nest of its result.
pub(super) fn shrink_temporaries(s: &mut Schedule<'_>) {
    for block in all_blocks(s).into_iter().rev() {
        let ir = s.ir();
        let Some(pattern) = Pattern::of(ir, block) else { continue };
        let buffers = pattern.writes.iter().map(|write| write.buffer).unique().collect_vec();
        let is_open = |&buffer: &Value| {
            ir.defined_by::<Alloc>(buffer).is_some()
                && !ir.users(buffer).into_iter().any(|op| is_directive(ir, op))
        };
        let shape =
            |buffer| BufferType::of_value(ir, buffer).shape.iter().map(|it| it.as_constant()).collect();
        if !buffers.iter().all(is_open) || fitting_bits(ir, &buffers, shape).is_some() {
            continue;
        }
        _ = s
            .attempt(|s| compute_where_read(s, block, &buffers))
            .or_else(|_| s.attempt(|s| handle_of(s, block).and_then(|map| s.compute_inline(map))))
            .or_else(|_| {
                s.attempt(|s| {
                    join_readers(s, block, &buffers).and_then(|()| compute_where_read(s, block, &buffers))
                })
            });
    }
}

/// The bits of these buffers with the sizes that `sizes` gives, if there is room for them.
fn fitting_bits(ir: &Body, buffers: &[Value], sizes: impl Fn(Value) -> Vec<Option<i64>>) -> Option<i64> {
    let bits = |&buffer: &Value| {
        let width = i64::from(number_width(BufferType::of_value(ir, buffer).element)?);
        sizes(buffer).into_iter().try_fold(width, |bits, size| bits.checked_mul(size?.max(0)))
    };
    buffers.iter().try_fold(0i64, |sum, buffer| sum.checked_add(bits(buffer)?)).filter(|&sum| sum <= MAX_BITS)
}

/// The accesses of other blocks to the producer's buffers.
fn reads(ir: &Body, producer: Block, buffers: &[Value]) -> Vec<Access> {
    let mut all = accesses(ir, ir.root());
    all.retain(|it| it.buffer.is_some_and(|it| buffers.contains(&it)) && !ir.contains(producer.op(), it.op));
    all
}

/// The loops around an access, outermost first.
fn loops_around(ir: &Body, access: &Access) -> Vec<For> {
    ir.ancestors(access.op).filter_map(|op| ir.cast(op)).collect_vec().into_iter().rev().collect()
}

/// The outermost loop around all reads whose iterations each need what fits, since that repeats the least
/// work. Then the loops inside it, for as long as they only divide that among their iterations.
fn home(ir: &Body, reads: &[Access], buffers: &[Value]) -> Option<For> {
    let mut loops = loops_around(ir, reads.first()?);
    loops.retain(|each| reads.iter().all(|read| ir.contains(each.op(), read.op)));
    let needed = |each: For| {
        let facts = Facts::within(ir, each.body(ir));
        fitting_bits(ir, buffers, |buffer| {
            let own = reads.iter().filter(|read| read.buffer == Some(buffer)).cloned().collect_vec();
            if own.is_empty() {
                return vec![Some(0)];
            }
            let spans = footprint(ir, buffer, &own, each.body(ir));
            spans.iter().map(|span| span.size(&facts)?.as_constant()).collect()
        })
    };
    let mut inner = loops.into_iter();
    let (mut best, mut bits) = inner.find_map(|each| Some((each, needed(each)?)))?;
    for each in inner {
        let divides = |part: &i64| {
            each.extent(ir).as_constant().is_some_and(|count| count > 1 && part.saturating_mul(count) <= bits)
        };
        let Some(part) = needed(each).filter(divides) else { break };
        (best, bits) = (each, part);
    }
    Some(best)
}

fn compute_where_read(s: &mut Schedule<'_>, producer: Block, buffers: &[Value]) -> Result<()> {
    let ir = s.ir();
    let Some(each) = home(ir, &reads(ir, producer, buffers), buffers) else {
        terrace_ir::bail!(
            ir.loc(producer),
            "no loop around the readers of {:?} needs little enough",
            producer.name(ir)
        )
    };
    let (block, at) = (handle_of(s, producer)?, s.handle_of_loop(each)?);
    s.compute_at(block, at)
}

/// Merges the outermost loops of the readers' nests.
fn join_readers(s: &mut Schedule<'_>, producer: Block, buffers: &[Value]) -> Result<()> {
    let ir = s.ir();
    let outermost = |read: &Access| loops_around(ir, read).first().copied();
    let nests = reads(ir, producer, buffers).iter().filter_map(outermost).dedup().collect_vec();
    let handles: Vec<_> = nests.into_iter().map(|each| s.handle_of_loop(each)).try_collect()?;
    handles.iter().skip(1).try_for_each(|&other| s.merge(handles[0], other))
}
