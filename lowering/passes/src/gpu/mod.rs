//! From loops bound to blocks and threads, which mean what serial loops mean, to launches.
//!
//! `launches.rs` gives the steps in their order. Until the last of them, a kernel keeps its thread
//! loops, so that what they claim and which thread runs an op can both be read off its loops.

mod barriers;
mod combine;
mod cooperative;
mod distribute;
mod divergence;
mod fit;
mod grid;
mod kernels;
mod launches;
mod layout;
mod leader;
mod placement;
mod private;
mod reductions;
mod shared;
mod storage;
mod tf32;
mod tiles;
mod widths;

pub use fit::FIT_LAUNCHES;
pub use launches::FORM_LAUNCHES;
pub use reductions::SPLIT_THREAD_REDUCTIONS;
pub use tf32::ROUND_TO_TF32;
pub use tiles::DISSOLVE_TILES;

use terrace_dialects::simt::{Barrier, ShuffleXor};
use terrace_dialects::tir::{For, If, LoopKind};
use terrace_ir::{Body, Builder, Cond, Expr, Loc, Name, Op, Place, Result, error};
use terrace_rewrite::PassContext;
use terrace_target::Gpu;

/// Whether an op is, or holds, one at which threads wait for each other.
pub(crate) fn holds_meeting(ir: &Body, op: Op) -> bool {
    ir.pre_order(op).any(|inner| ir.is::<Barrier>(inner) || ir.is::<ShuffleXor>(inner))
}

fn gpu_of(context: &PassContext<'_>) -> Result<&'static Gpu> {
    let target = context.target()?;
    target.gpu().ok_or_else(|| error!(Loc::UNKNOWN, "expected a target with a GPU, found {target}"))
}

/// An empty loop from 0, whose iterations are known to be independent if its kind says so.
fn new_loop(builder: &mut Builder<'_>, kind: LoopKind, name: Option<Name>, extent: Expr) -> For {
    let each = For::empty(builder, name, 0.into(), extent);
    each.set_kind(builder, kind);
    each.set_assume_independent(builder, kind.is_concurrent());
    each
}

/// An empty loop with the name, kind and bounds of another.
fn empty_copy(builder: &mut Builder<'_>, model: For) -> For {
    let (name, kind) = (builder.value_name(model.variable(builder)), model.kind(builder));
    let (lower, upper) = (model.lower(builder), model.upper(builder));
    let copy = new_loop(builder, kind, name, upper);
    copy.set_lower(builder, lower);
    copy
}

/// Makes all of a loop's body run only where the conditions hold.
fn guard_body(ir: &mut Body, each: For, guard: &[Cond]) {
    if !guard.is_empty() {
        let branch = If::guarded(&mut Builder::before(ir, each), guard);
        ir.move_ops(each.body(ir), Place::End(branch.then(ir)));
        ir.insert(branch.op(), Place::End(each.body(ir)));
    }
}

/// Gives up a loop's kind, and says why.
fn run_serially(ir: &mut Body, each: For, reason: &str, context: &PassContext<'_>) {
    let (kind, variable) = (each.kind(ir), ir.show(&each.variable(ir)));
    context.warn(ir.loc(each), format!("the {kind} loop {variable} runs serially: {reason}"));
    each.set_kind(ir, LoopKind::Serial);
    each.set_assume_independent(ir, false);
}
