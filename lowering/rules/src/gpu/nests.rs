//! The rule for nests that no other rule knew.

use super::bind_grid;
use super::general::{fits_in_thread, share_out};
use terrace_analysis::carries_conflict;
use terrace_dialects::tir::{self, For, LoopKind};
use terrace_ir::{Body, Diagnostic, Op, Result, Severity};
use terrace_schedule::Schedule;
use terrace_target::Gpu;

/// Makes kernels of the nests that no rule knew: scans, and loops with no blocks or with several. Returns
/// a remark for each that has no independent loop, and so runs on the host.
pub(super) fn schedule(s: &mut Schedule<'_>, gpu: &Gpu) -> Vec<Diagnostic> {
    let (mut pending, mut remarks) = (nests_in(s.ir(), s.ir().root()), Vec::new());
    while let Some(top) = pending.pop() {
        let ir = s.ir();
        let (all, loc) = (ir.all::<For>(top.op()), ir.loc(top));
        if all.iter().any(|each| each.kind(ir).is_bound() || each.kind(ir) == LoopKind::Parallel) {
            continue;
        }
        let nest = tir::perfect_nest(ir, top).into_iter();
        let nest: Vec<For> = nest.take_while(|each| each.kind(ir) == LoopKind::Serial).collect();
        let is_independent = |each: &For| each.assume_independent(ir) || !carries_conflict(ir, *each);
        let independent: Vec<_> =
            nest.iter().filter(|_| fits_in_thread(ir, top.op())).map(is_independent).collect();
        // As many loops as will move to the front and fuse, which a triangular nest limits.
        let counts = (1..=independent.iter().filter(|&&is| is).count()).rev();
        if counts
            .into_iter()
            .any(|count| s.attempt(|s| bind_nest(s, &nest, &independent, count, gpu)).is_ok())
        {
            continue;
        }
        let inner = nests_in(s.ir(), top.op());
        if inner.is_empty() {
            let message = "this nest runs on the host, since none of its loops can be shared among threads";
            remarks.push(Diagnostic::new(Severity::Remark, loc, message));
        }
        pending.extend(inner);
    }
    remarks
}

/// The outermost loops inside an op, last first.
fn nests_in(ir: &Body, outer: Op) -> Vec<For> {
    let is_outermost = |each: &For| {
        each.op() != outer
            && ir.ancestors(each.op()).take_while(|&op| op != outer).all(|op| !ir.is::<For>(op))
    };
    let is_host_code = |each: &For| ir.enclosing::<terrace_dialects::simt::Launch>(each.op()).is_none();
    ir.all::<For>(outer).into_iter().rev().filter(is_outermost).filter(is_host_code).collect()
}

fn bind_nest(
    s: &mut Schedule<'_>,
    nest: &[For],
    independent: &[bool],
    count: usize,
    gpu: &Gpu,
) -> Result<()> {
    let handles: Vec<_> = nest.iter().map(|&each| s.handle_of_loop(each)).collect::<Result<_>>()?;
    let front: Vec<_> =
        handles.iter().zip(independent).filter(|(_, is)| **is).map(|(&each, _)| each).take(count).collect();
    let back = handles.iter().filter(|each| !front.contains(each));
    s.reorder(&front.iter().chain(back).copied().collect::<Vec<_>>())?;
    let [blocks, thread] = share_out(s, &front, gpu)?;
    s.bind(thread, LoopKind::ThreadX)?;
    bind_grid(s, &[blocks], LoopKind::BlockX)
}
