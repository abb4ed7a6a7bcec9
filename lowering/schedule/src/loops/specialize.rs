//! `sched.specialize`.

use crate::nest::{copy_renamed, hoist_definitions, run_of, text_order};
use crate::schedule::values;
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Builder, Cond, Mapping, Op, Place, Result, Value, ensure, interface, op};
use terrace_dialects::sched::block;
use terrace_dialects::tir::{Alloc, For, If};

/// Makes two variants of the nests of some blocks, and of all between them, chosen at run time by
/// conditions on extents. The blocks run where the conditions hold. The results are their copies,
/// named `NAME_else`, which run elsewhere.
///
/// ```mlir
/// %many_rows = sched.specialize %dense if [n <= 4]
/// ```
#[op("sched.specialize", format = "$blocks if [$conditions]")]
pub struct Specialize {
    #[operand(type = block())]
    blocks: Vec<Value>,
    #[index]
    conditions: Vec<Cond>,
    #[result(type = block())]
    others: Vec<Value>,
}

#[interface]
impl Primitive for Specialize {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let conditions = self.conditions(step.text);
        conditions.iter().try_for_each(|cond| step.check_extents(&cond.expr))?;
        let blocks: Vec<_> = self.blocks(step.text).iter().map(|&handle| step.op(handle)).collect();
        ensure!(
            !blocks.is_empty() && !conditions.is_empty(),
            step.loc,
            "expected at least one block and one condition"
        );
        let ir = &*step.ir;
        let outermost =
            |&op: &Op| ir.ancestors(op).take_while(|&outer| ir.is::<For>(outer)).last().unwrap_or(op);
        let mut tops: Vec<_> = blocks.iter().map(outermost).collect();
        tops.sort_by(|&a, &b| text_order(ir, a, b));
        let (first, last) = (tops[0], tops[tops.len() - 1]);
        ensure!(
            tops.iter().all(|&top| ir.block_of(top) == ir.block_of(first)),
            step.loc,
            "expected blocks of one scope"
        );

        // What later ops use stays outside. A temporary that only the variants use goes inside,
        // so that each can shape its own.
        let run = run_of(ir, first, last);
        let is_in_run = |user: Op| run.iter().any(|&op| ir.contains(op, user));
        let is_private = |value: &Value| ir.uses(*value).all(|at| is_in_run(at.op));
        let escaping: Vec<_> =
            run.iter().flat_map(|&op| ir.results(op)).copied().filter(|v| !is_private(v)).collect();
        let used = itertools::Itertools::unique(run.iter().flat_map(|&op| ir.free_values(op)));
        let private: Vec<_> =
            used.filter(is_private).filter_map(|value| ir.defined_by::<Alloc>(value)).collect();
        hoist_definitions(step, &escaping, first)?;

        let ir = &mut *step.ir;
        let mut moved: Vec<Op> = private.into_iter().map(Op::from).filter(|&op| !run.contains(&op)).collect();
        moved.retain(|&op| ir.block_of(op) == ir.block_of(first));
        moved.extend(run_of(ir, first, last));
        let branch = If::guarded(&mut Builder::before(ir, first), &conditions);
        let (otherwise, mut mapping) = (branch.ensure_otherwise(ir), Mapping::default());
        for op in moved {
            ir.insert(op, Place::End(branch.then(ir)));
            copy_renamed(ir, op, Place::End(otherwise), &mut mapping, "_else");
        }
        Ok(blocks.into_iter().filter_map(|original| mapping.op(original)).collect())
    }
}

impl Schedule<'_> {
    /// `sched.specialize`
    pub fn specialize(&mut self, blocks: &[BlockHandle], conditions: &[Cond]) -> Result<Vec<BlockHandle>> {
        let others =
            self.run(|b| Specialize::build(b, &values(blocks), conditions, &vec![block(); blocks.len()]))?;
        Ok(others.into_iter().map(BlockHandle).collect())
    }
}
