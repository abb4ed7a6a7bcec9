//! Moving loop-invariant ops out of loops.

use super::storage::{is_load, pins_reads};
use terrace_analysis::Facts;
use terrace_dialects::tir::{For, While};
use terrace_ir::{Body, Cond, Map, Op, Place, Traits, recurse};
use terrace_rewrite::pass;

pass! {
    /// Moves ops whose operands do not change to before their loops.
    ///
    /// Pure ops always move. A load moves if the loop provably runs it, and nothing in the loop may
    /// write its storage. Nothing leaves a sealed op, such as a `tir.block`.
    pub static HOIST_INVARIANTS = Function("hoist-invariants", |ir, _| {
        hoist_invariants(ir);
        Ok(())
    });
}

fn hoist_invariants(ir: &mut Body) {
    for op in ir.post_order(ir.root()) {
        if ir.is::<For>(op) || ir.is::<While>(op) {
            hoist_from(ir, op);
        }
    }
}

fn hoist_from(ir: &mut Body, repeated: Op) {
    let mut candidates = Vec::new();
    collect_leaves(ir, repeated, &mut candidates);
    let (mut runs, mut pinned) = (None, Map::default());
    for op in candidates {
        if ir.operands(op).iter().any(|&operand| ir.is_defined_inside(operand, repeated)) {
            continue;
        }
        let may_move = ir.has(op, Traits::PURE)
            || (is_load(ir, op) && ir.parent(op) == Some(repeated) && {
                let buffer = ir.operands(op)[0];
                !*pinned.entry(buffer).or_insert_with(|| pins_reads(ir, repeated, buffer))
                    && *runs.get_or_insert_with(|| provably_runs(ir, repeated))
            });
        if may_move {
            ir.insert(op, Place::Before(repeated));
        }
    }
}

/// The ops without regions that may leave `op`, in order.
fn collect_leaves(ir: &Body, op: Op, leaves: &mut Vec<Op>) {
    for inner in ir.blocks_of(op).flat_map(|block| ir.ops(block)) {
        if ir.regions(inner).is_empty() {
            leaves.extend((!ir.has(inner, Traits::TERMINATOR)).then_some(inner));
        } else if !ir.is_sealed(inner) {
            recurse(|| collect_leaves(ir, inner, leaves));
        }
    }
}

fn provably_runs(ir: &Body, repeated: Op) -> bool {
    let Some(each) = ir.cast::<For>(repeated) else { return false };
    let runs = Cond::ge(each.extent(ir), 1);
    runs.as_constant().unwrap_or_else(|| Facts::at(ir, repeated).proves(&runs))
}
