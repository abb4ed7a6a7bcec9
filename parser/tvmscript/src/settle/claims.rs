//! TVM trusts a parallel loop or a spatial axis. We prove the claim, refuse it where we find iterations
//! that break it, and otherwise mark it as assumed, which the interpreter checks.

use terrace_analysis::{
    Conflict, accesses, check_block_claim, check_loop_claim, conflicts, own_nest, resolve, unproved_conflicts,
};
use terrace_dialects::tir::{AxisKind, Block, For};
use terrace_ir::{Body, Cond, Expr, Loc, Result};

pub(super) fn settle(ir: &mut Body) -> Result<()> {
    for block in ir.all::<Block>(ir.root()) {
        if check_block_claim(ir, block).is_err() {
            refute_block(ir, block)?;
            block.set_assume_independent(ir, true);
        }
    }
    for each in ir.all::<For>(ir.root()) {
        if check_loop_claim(ir, each).is_err() {
            refute_loop(ir, each)?;
            each.set_assume_independent(ir, true);
        }
    }
    Ok(())
}

fn certainly_differ(both: &Conflict<'_>, index: &Expr) -> bool {
    both.is_certain(&[Cond::lt(index, both.in_second(index))])
}

fn refute_block(ir: &Body, block: Block) -> Result<()> {
    let (all, axes) = (accesses(ir, block.op()), block.axes(ir));
    for both in conflicts(ir, &all, &all, own_nest(ir, block).0) {
        let mut spatial = axes.iter().filter(|axis| axis.kind == AxisKind::Spatial);
        if let Some(axis) = spatial.find(|axis| certainly_differ(&both, &resolve(ir, &axis.binding))) {
            let (name, axis) = (block.name(ir), ir.show(&axis.variable));
            let message = format!(
                "the axis {axis} of {name:?} is declared spatial, but its instances depend on one another"
            );
            let hint = "declare it with `T.axis.reduce` or `T.axis.opaque`";
            return Err(both.refuse(ir.loc(block), &message).with_note(Loc::UNKNOWN, hint));
        }
    }
    Ok(())
}

fn refute_loop(ir: &Body, each: For) -> Result<()> {
    let (all, variable) = (accesses(ir, each.op()), each.variable(ir));
    let Some(both) = unproved_conflicts(ir, each, &all).find(|both| certainly_differ(both, &variable.into()))
    else {
        return Ok(());
    };
    let (kind, variable) = (each.kind(ir), ir.show(&variable));
    Err(both
        .refuse(ir.loc(each), &format!("the iterations of the {kind} loop {variable} depend on one another")))
}
