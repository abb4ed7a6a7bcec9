//! Assertions and calls that may fail. What follows one may count on it to be in range.

use crate::Step;
use terrace::{Body, Op, Result};
use terrace_analysis::{Access, accesses};
use terrace_dialects::tir::{Assert, Block};

/// The first op inside `ops` that may end the function.
pub(crate) fn first_check(ir: &Body, ops: &[Op]) -> Option<Op> {
    let is_call = |op: Op| ir.regions(op).is_empty() && accesses(ir, op).iter().any(|it| it.buffer.is_none());
    ops.iter().flat_map(|&top| ir.pre_order(top)).find(|&op| ir.is::<Assert>(op) || is_call(op))
}

/// Refuses to run `moved` ahead of `passed`, if it may be a check there that keeps it in range.
pub(crate) fn check_stays_checked(step: &Step<'_>, moved: &[Access], passed: &[Op]) -> Result<()> {
    let ir = &*step.ir;
    let Some(check) = first_check(ir, passed) else { return Ok(()) };
    let Some(access) = moved.iter().find(|access| !access.is_in_range(ir)) else { return Ok(()) };
    let message =
        format!("an access would run ahead of `{}`, which may be what makes it safe", ir.name(check));
    Err(step.refuse(message, check).with_note(ir.loc(access.op), access.describe(ir)))
}

/// Refuses a block that would fail differently if it ran at more points, or at fewer.
pub(crate) fn check_asserts_nothing(step: &Step<'_>, block: Block) -> Result<()> {
    let Some(&assertion) = step.ir.all::<Assert>(block.op()).first() else { return Ok(()) };
    let message =
        format!("{} holds an assertion, so it must run at just the points it does", step.show(block));
    Err(step.refuse(message, assertion))
}
