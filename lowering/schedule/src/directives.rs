//! No step may lose a hardware directive, or change what it speaks of.

use std::ops::Range;
use terrace::{Body, Change, Loc, Op, Result, Type, error};
use terrace_dialects::hls;
use terrace_dialects::tir::{For, LoopKind};

/// The directives of a function before a step.
pub(crate) struct Directives(Vec<(Op, Option<Buffer>)>);

/// What a directive on a buffer depends on.
#[derive(PartialEq)]
struct Buffer {
    ty: Type,
    is_accessed: bool,
}

impl Buffer {
    fn of(ir: &Body, op: Op) -> Option<Buffer> {
        let buffer = hls::is_directive(ir, op).then(|| ir.operands(op)[0])?;
        Some(Buffer {
            ty: ir.ty(buffer),
            is_accessed: ir.uses(buffer).any(|at| !hls::is_directive(ir, at.op)),
        })
    }
}

/// The ops that are or carry a directive. They are followed from step to step, since a walk of the whole
/// function for each would make a long schedule quadratic.
#[derive(Clone, Default)]
pub(crate) struct Carriers(Option<Vec<Op>>);

impl Carriers {
    pub(crate) fn directives(&mut self, ir: &Body) -> Directives {
        let ops = self.0.get_or_insert_with(|| ir.walk(ir.root()));
        ops.retain(|&op| {
            let is_one =
                hls::is_directive(ir, op) || ir.cast::<For>(op).is_some_and(|each| each.has_directive(ir));
            is_one && !ir.is_erased(op) && ir.contains(ir.root(), op)
        });
        ops.sort_unstable();
        ops.dedup();
        Directives(ops.iter().map(|&op| (op, Buffer::of(ir, op))).collect())
    }

    pub(crate) fn follow(&mut self, changes: &[Change], made: Range<usize>) {
        let touched = changes.iter().filter_map(|change| match *change {
            Change::Inserted(op) | Change::Modified(op) => Some(op),
            _ => None,
        });
        self.0.get_or_insert_default().extend(touched.chain(made.map(Op::from_index)));
    }
}

impl Directives {
    /// Refuses the step at `step` unless each still holds.
    pub(crate) fn check_kept(&self, ir: &Body, step: Loc) -> Result<()> {
        let is_lost = |(op, buffer): &&(Op, Option<Buffer>)| {
            ir.is_erased(*op)
                || Buffer::of(ir, *op) != *buffer
                || ir.cast::<For>(*op).is_some_and(|each| each.kind(ir) != LoopKind::Serial)
        };
        let Some((op, buffer)) = self.0.iter().find(is_lost) else { return Ok(()) };
        let what = if buffer.is_some() { "buffer" } else { "loop" };
        let fault = error!(step, "this step would lose the hardware directive on a {what}");
        Err(fault.with_note(ir.loc(*op), "the directive is here"))
    }
}
