//! Whether the iterations of a loop touch each other's elements.

use terrace_analysis::{Access, accesses, conflicts};
use terrace_dialects::tir::For;
use terrace_ir::{Body, Cond, Diagnostic, Expr, Op};

pub(super) enum Independence {
    Proved,
    /// The source claims it, of subscripts that are beyond proof either way.
    Assumed,
    /// The source claims it, and two accesses are sure to meet.
    Refuted(Diagnostic),
    Unknown,
}

/// The accesses inside an op to storage that is made outside it.
pub(super) fn shared_accesses(ir: &Body, top: Op) -> Vec<Access> {
    let mut all = accesses(ir, top);
    all.retain(|access| access.storage(ir).is_none_or(|storage| !ir.is_defined_inside(storage, top)));
    all
}

/// Whether no two instances within one run of `scope` that differ in the loop's variable conflict.
pub(super) fn independence(ir: &Body, each: For, scope: Op) -> Independence {
    let (all, variable) = (shared_accesses(ir, scope), Expr::from(each.variable(ir)));
    let mut verdict = Independence::Proved;
    for both in conflicts(ir, &all, &all, scope) {
        let is_own_axis = |(a, b): (&Expr, &Expr)| *a == variable && *b == variable;
        let mut subscripts = both.first.indices.iter().flatten().zip(both.second.indices.iter().flatten());
        let is_apart = both.first.buffer == both.second.buffer
            && both.first.buffer == both.first.storage(ir)
            && both.first.lanes.max(both.second.lanes) == 1
            && subscripts.any(is_own_axis);
        let in_order = [Cond::lt(&variable, both.in_second(&variable))];
        if is_apart || !both.is_possible(&in_order) {
            continue;
        } else if !each.assume_independent(ir) {
            return Independence::Unknown;
        }
        if both.is_certain(&in_order) {
            let message = "the iterations of this parallel loop depend on one another";
            return Independence::Refuted(both.refuse(ir.loc(each), message));
        }
        verdict = Independence::Assumed;
    }
    verdict
}
