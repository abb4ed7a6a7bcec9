//! The shape of blocks: their own loops, and the updates of their reductions.

use crate::accesses;
use terrace_dialects::Combiner;
use terrace_dialects::arith::{AddF, FastMath, MulF};
use terrace_dialects::tir::{self, AxisKind};
use terrace_ir::{Body, Op, Value};

/// The loops that hold nothing but this block, outermost first, and the outermost of them or else
/// the block itself.
pub fn own_nest(ir: &Body, block: tir::Block) -> (Op, Vec<tir::For>) {
    let (mut top, mut loops) = (block.op(), Vec::new());
    while let Some(each) = ir.parent(top).and_then(|parent| ir.cast::<tir::For>(parent))
        && ir.only_op(each.body(ir)).is_some()
    {
        top = each.op();
        loops.push(each);
    }
    loops.reverse();
    (top, loops)
}

/// `buffer[i] = combiner(buffer[i], term)`, where nothing else in the block sees `buffer`. Under
/// reduce axes such updates may run in any order.
#[derive(Clone, Copy)]
pub struct Update {
    /// Reads the element.
    pub load: tir::Load,
    /// Combines it with the term.
    pub combine: Op,
    /// What that op is.
    pub combiner: Combiner,
    /// What this instance contributes.
    pub term: Value,
    /// Writes the element.
    pub store: tir::Store,
}

/// The updates of a block that declares a reduction, if all its writes are such.
pub fn updates(ir: &Body, block: tir::Block) -> Option<Vec<Update>> {
    let axes = block.axes(ir);
    let reduced: Vec<_> =
        axes.iter().filter(|axis| axis.kind == AxisKind::Reduce).map(|axis| axis.variable).collect();
    let mut all = accesses(ir, block.op());
    all.retain(|access| !access.is_in_init(ir));
    let update = |write: &crate::Access| {
        let store =
            ir.cast::<tir::Store>(write.op).filter(|store| ir.parent(store.op()) == Some(block.op()))?;
        let combine = ir.defining_op(store.value(ir))?;
        let combiner = Combiner::of(ir, combine)?;
        let is_old = |value: Value| {
            let load = ir.defined_by::<tir::Load>(value)?;
            let is_same = load.buffer(ir) == store.buffer(ir) && load.indices(ir) == store.indices(ir);
            (is_same && load.guard(ir).is_empty() && ir.parent(load.op()) == Some(block.op())).then_some(load)
        };
        let &[a, b] = ir.operands(combine) else { return None };
        let (load, term) = is_old(a).map(|load| (load, b)).or_else(|| Some((is_old(b)?, a)))?;
        let is_private = [load.result(ir), store.value(ir)].iter().all(|&value| ir.uses(value).count() == 1);
        let is_alone = all.iter().filter(|access| access.storage(ir) == write.storage(ir)).count() == 2;
        let is_fixed = |value: &Value| {
            !reduced.contains(value) && ir.defining_op(*value).is_none_or(|op| !ir.contains(block.op(), op))
        };
        let stays = ir.index_operands(store.op()).iter().all(is_fixed);
        (is_private && is_alone && stays).then_some(Update { load, combine, combiner, term, store })
    };
    let found: Vec<_> = all.iter().filter(|access| access.writes).map(update).collect::<Option<_>>()?;
    (!reduced.is_empty() && !found.is_empty()).then_some(found)
}

/// The flags that a block's float sums and products have by being declared: they may be regrouped,
/// and fused with the multiplications that feed them.
pub fn relaxations(ir: &Body, block: tir::Block) -> Vec<(Op, FastMath)> {
    let mut found = Vec::new();
    for Update { combine, combiner, term, .. } in updates(ir, block).unwrap_or_default() {
        if ir.is::<AddF>(combine) || ir.is::<MulF>(combine) {
            found.push((combine, FastMath::REASSOC | FastMath::CONTRACT));
        }
        let product = ir.defined_by::<MulF>(term).filter(|product| ir.contains(block.op(), product.op()));
        if let Some(product) = product.filter(|_| combiner == Combiner::Sum) {
            found.push((product.op(), FastMath::CONTRACT));
        }
    }
    found
}
