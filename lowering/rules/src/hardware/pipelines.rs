//! Pipelining the inner loops, with small windows unrolled inside them, and partitioning on-chip
//! arrays so that each copy has a port.

use itertools::Itertools;
use terrace_analysis::{Facts, accesses, footprint, pipeline_obstacle};
use terrace_dialects::builtin::Module;
use terrace_dialects::hls::{PartitionKind, is_directive};
use terrace_dialects::tir::{Alloc, BufferType, Constant, For, LoopKind};
use terrace_ir::{Body, Diagnostic, Map, Op, Place, Result, Severity, VISIBILITY, Value};
use terrace_passes::estimate::estimates;
use terrace_schedule::{BufferName, Schedule};

/// The most copies of an op in a pipeline, which is room for a window of 5 x 5.
const MAX_COPIES: i64 = 32;

pub(super) fn schedule(schedule: &mut Schedule<'_>) -> Vec<Diagnostic> {
    let (ir, mut remarks) = (schedule.ir(), Vec::new());
    let suits =
        |each: &For| is_free(ir, *each) && copies(ir, *each).is_some_and(|copies| copies <= MAX_COPIES);
    let candidates = ir.all::<For>(ir.root()).into_iter().filter(suits).collect_vec();
    let is_outermost =
        |each: &For| ir.ancestors(each.op()).filter_map(|op| ir.cast(op)).all(|it| !candidates.contains(&it));
    let chosen = candidates.iter().copied().filter(is_outermost).collect_vec();
    let mut take =
        |schedule: &mut Schedule<'_>, each: For, steps: &dyn Fn(&mut Schedule<'_>) -> Result<()>| {
            if let Err(refusal) = schedule.attempt(steps) {
                let ir = schedule.ir();
                let message = format!(
                    "the hardware rule cannot schedule {}: {}",
                    ir.show(&each.variable(ir)),
                    refusal.message()
                );
                remarks.push(Diagnostic::new(Severity::Remark, ir.loc(each), message));
            }
        };
    for (each, buffer, axis, count) in partitions(schedule.ir(), &chosen) {
        take(schedule, each, &|schedule| {
            let ir = schedule.ir();
            let is_whole =
                BufferType::of_value(ir, buffer).shape[axis].as_constant().is_some_and(|size| size <= count);
            let (kind, factor) =
                if is_whole { (PartitionKind::Complete, None) } else { (PartitionKind::Cyclic, Some(count)) };
            let (name, handle) = (BufferName::of(ir, each, buffer), schedule.handle_of_loop(each)?);
            schedule.partition(handle, name, kind, factor, Some(axis as i64))
        });
    }
    let intervals = lowest_intervals(schedule.ir(), &chosen);
    for each in chosen {
        take(schedule, each, &|schedule| {
            let handle = schedule.handle_of_loop(each)?;
            schedule.pipeline(handle, intervals.get(&each.op()).copied().unwrap_or(1))
        });
    }
    remarks
}

/// Whether it is serial and may repeat, and nothing in its nest has been given a directive.
fn is_free(ir: &Body, each: For) -> bool {
    let mut related =
        ir.ancestors(each.op()).chain(ir.pre_order(each.op())).filter_map(|op| ir.cast::<For>(op));
    each.kind(ir) == LoopKind::Serial
        && !each.extent(ir).is(1)
        && related.all(|it| !it.has_directive(ir))
        && pipeline_obstacle(ir, each).is_none()
}

/// The most copies that pipelining the loop makes of any op.
fn copies(ir: &Body, each: For) -> Option<i64> {
    let of = |inner: For| {
        let around =
            ir.ancestors(inner.op()).take_while(|&op| op != each.op()).filter_map(|op| ir.cast::<For>(op));
        around
            .chain([inner])
            .try_fold(1i64, |count, it| count.checked_mul(it.extent(ir).as_constant()?.max(1)))
    };
    ir.all::<For>(each.op())
        .into_iter()
        .filter(|&inner| inner != each)
        .try_fold(1, |most, inner| Some(most.max(of(inner)?)))
}

/// Each axis of an on-chip array along which one iteration uses several elements: the loop that uses
/// the most, the array, the axis, and that number.
fn partitions(ir: &Body, loops: &[For]) -> Vec<(For, Value, usize, i64)> {
    let is_open = |buffer: &Value| {
        ir.defining_op(*buffer).is_some_and(|op| ir.is::<Alloc>(op) || ir.is::<Constant>(op))
            && !ir.users(*buffer).into_iter().any(|op| is_directive(ir, op))
    };
    let mut found = Vec::new();
    for &each in loops {
        let (all, facts) = (accesses(ir, each.op()), Facts::within(ir, each.body(ir)));
        for buffer in all.iter().filter_map(|access| access.buffer).unique().filter(is_open) {
            let own = all.iter().filter(|access| access.buffer == Some(buffer)).cloned().collect_vec();
            for (axis, span) in footprint(ir, buffer, &own, each.body(ir)).into_iter().enumerate() {
                let count = span
                    .size(&facts)
                    .and_then(|size| size.as_constant())
                    .filter(|it| (2..=MAX_COPIES).contains(it));
                found.extend(count.map(|count| (each, buffer, axis, count)));
            }
        }
    }
    found.sort_by_key(|&(_, buffer, axis, count)| (buffer, axis, -count));
    found.dedup_by_key(|&mut (_, buffer, axis, _)| (buffer, axis));
    found
}

/// The interval that each loop can reach, so that the rule asks for nothing that would draw a warning.
fn lowest_intervals(function: &Body, chosen: &[For]) -> Map<Op, i64> {
    let (mut module, mut copy) = (Module::empty(function.loc(function.root())), function.clone());
    copy.set_attr(copy.root(), VISIBILITY, None);
    chosen.iter().for_each(|each| each.set_interval(&mut copy, Some(1)));
    let (stub, entry) = (module.adopt(copy), module.entry().expect("a module has a block"));
    module.insert(stub, Place::End(entry));
    let loops = estimates(&module).unwrap_or_default().into_iter().flat_map(|(_, estimate)| estimate.loops);
    loops.filter_map(|each| Some((each.op.op(), each.interval?))).collect()
}
