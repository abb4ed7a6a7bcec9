//! What the rules of every device do alike.

use crate::pattern::{Pattern, Subscripts};
use terrace_analysis::accesses;
use terrace_dialects::tir::{self, AxisKind};
use terrace_ir::{Body, Diagnostic, Result, Severity, error};
use terrace_schedule::{BlockHandle, BufferName, LoopHandle, Schedule};

/// Schedules a block, or says that it is not the rule's kind by returning `None`.
pub(crate) type Rule<Device> = fn(&mut Schedule<'_>, &Pattern, &Device) -> Option<Result<()>>;

/// Offers a rule those of the blocks that have no schedule yet. A block that its steps are refused
/// for is left as it was, with a remark, since it will be slower than its kind usually is.
pub(crate) fn apply<Device>(
    schedule: &mut Schedule<'_>,
    (name, rule): (&str, Rule<Device>),
    blocks: impl IntoIterator<Item = tir::Block>,
    device: &Device,
) -> Vec<Diagnostic> {
    let offer = |block: tir::Block| {
        let pattern = Pattern::of(schedule.ir(), block)?;
        let refusal = schedule.attempt(|s| rule(s, &pattern, device).unwrap_or(Ok(()))).err()?;
        let (ir, reason) = (schedule.ir(), refusal.message());
        let message = format!("the {name} rule cannot schedule {:?}: {reason}", block.name(ir));
        Some(Diagnostic::new(Severity::Remark, ir.loc(block), message))
    };
    blocks.into_iter().filter_map(offer).collect()
}

pub(crate) fn all_blocks(schedule: &Schedule<'_>) -> Vec<tir::Block> {
    schedule.ir().all(schedule.ir().root())
}

pub(crate) fn handle_of(schedule: &mut Schedule<'_>, block: tir::Block) -> Result<BlockHandle> {
    schedule.block(block.name(schedule.ir()))
}

/// The pattern of a block that steps have changed, and left under plain loops.
pub(crate) fn pattern_of(schedule: &Schedule<'_>, handle: BlockHandle) -> Result<Pattern> {
    let (ir, block) = (schedule.ir(), live_block(schedule, handle));
    Pattern::of(ir, block).ok_or_else(|| error!(ir.loc(block), "{:?} is no plain nest", block.name(ir)))
}

/// The block of a handle that no step has consumed.
pub(crate) fn live_block(schedule: &Schedule<'_>, handle: BlockHandle) -> tir::Block {
    schedule.block_of(handle).expect("no step consumed it")
}

/// The loop of a handle that no step has consumed.
pub(crate) fn live_loop(schedule: &Schedule<'_>, handle: LoopHandle) -> tir::For {
    schedule.loop_of(handle).expect("no step consumed it")
}

/// The extent of a loop, if it is a constant.
pub(crate) fn size_of(schedule: &Schedule<'_>, each: LoopHandle) -> Option<i64> {
    schedule.loop_of(each)?.extent(schedule.ir()).as_constant()
}

/// Gives a kind to perfectly nested loops: to all of them as one where that can be proved safe, else
/// to the outermost. Loops that run once stay outside, since they add no work to share and the fused
/// indices are harder to tell apart with them.
pub(crate) fn mark_together(
    schedule: &mut Schedule<'_>,
    loops: &[LoopHandle],
    mark: impl Fn(&mut Schedule<'_>, LoopHandle) -> Result<()>,
) -> Result<()> {
    let (once, shared): (Vec<_>, Vec<_>) =
        loops.iter().partition(|&&each| size_of(schedule, each) == Some(1));
    let Some(&outermost) = shared.first() else { return Ok(()) };
    let all = schedule.attempt(|schedule| {
        if !loops.starts_with(&once) {
            schedule.reorder(&[&once[..], &shared].concat())?;
        }
        schedule.fuse(&shared).and_then(|fused| mark(schedule, fused))
    });
    all.or_else(|_| mark(schedule, outermost))
}

/// Whether `sched.pack` of its buffer would take this read. An earlier operand may have taken it along.
pub(crate) fn is_first_read(ir: &Body, block: tir::Block, read: &Subscripts) -> bool {
    ir.pre_order(block.op()).find(|&op| ir.operands(op).contains(&read.buffer)) == Some(read.op)
}

/// Whether the result depends on what its buffer held before, as in `C += A B`.
pub(crate) fn continues_from_output(ir: &Body, pattern: &Pattern) -> bool {
    let output = Some(pattern.writes[0].buffer);
    pattern.block.init(ir).is_none_or(|init| {
        accesses(ir, init.op()).iter().any(|access| !access.writes && access.buffer == output)
    })
}

/// Gives the product a block of its own that starts from the combiner's identity, so that its
/// result can be padded. The old block is left to combine that result with the buffer.
pub(crate) fn start_afresh(s: &mut Schedule<'_>, pattern: &Pattern) -> Result<Pattern> {
    let whole = handle_of(s, pattern.block)?;
    let loops = s.loops(whole)?;
    let (spatial, depth) = loops.split_at(pattern.positions(AxisKind::Spatial).len());
    let (&last, outer_depth) = depth.split_last().expect("a contraction reduces");
    // The partial result is made around the outermost reduce loop, and has to hold every element.
    s.reorder(&[depth, spatial].concat())?;
    let [last, once] = s.split(last, 1)?;
    let partial = s.rfactor(once)?;
    s.reorder(&[spatial, &[once], outer_depth, &[last]].concat())?;
    pattern_of(s, partial)
}

pub(crate) fn written_by(s: &Schedule<'_>, handle: BlockHandle) -> BufferName {
    let (ir, block) = (s.ir(), live_block(s, handle));
    BufferName::of(ir, block, ir.all::<tir::Store>(block.op())[0].buffer(ir))
}

pub(crate) fn innermost<const N: usize>(s: &mut Schedule<'_>, block: BlockHandle) -> Result<[LoopHandle; N]> {
    let loops = s.loops(block)?;
    Ok(*loops.last_chunk().expect("the loops of the tile are around it"))
}

pub(crate) fn ceil_div(a: i64, b: i64) -> i64 {
    (a - 1) / b + 1
}
