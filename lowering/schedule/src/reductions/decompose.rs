//! `sched.decompose_reduction`.

use crate::checks::check_stays_checked;
use crate::nest::{related_accesses, unused_block_name};
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Op, Result, Value, error, interface, op};
use terrace_analysis::{accesses, conflicts};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, For};

/// Makes a block's init a block of its own, `NAME_init`, and returns it. It goes before the given
/// loop, or else where it ran: before the outermost reduce loop.
#[op("sched.decompose_reduction", format = "$reduction {before $before}")]
pub struct DecomposeReduction {
    #[operand(type = block())]
    reduction: Value,
    #[operand(type = r#loop())]
    before: Option<Value>,
    #[result(type = block())]
    init: Value,
}

#[interface]
impl Primitive for DecomposeReduction {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let before = self.before(step.text).map(|handle| step.get_loop(handle));
        Ok(vec![split_off_init(step, step.block(self.reduction(step.text)), before)?.op()])
    }
}

pub(crate) fn split_off_init(
    step: &mut Step<'_>,
    block: tir::Block,
    before: Option<For>,
) -> Result<tir::Block> {
    let ir = &*step.ir;
    let Some(init) = block.init(ir) else {
        return Err(step.refuse(format!("{} has no init", step.show(block)), block));
    };
    let plan = block.init_plan(ir, before).map_err(|fault| error!(step.loc, "{}", fault.message()))?;
    let (runs_before, own) = (block.init_plan(ir, None)?.before, accesses(ir, init.op()));
    if plan.before != runs_before {
        // It moves ahead of all that ran before it inside the loop.
        check_stays_checked(step, &own, &[plan.before])?;
        let others = related_accesses(ir, &own, &[plan.before]);
        let position = |op: Op| if ir.contains(runs_before, op) { runs_before } else { op };
        let mut all = conflicts(ir, &others, &own, plan.before);
        if let Some(both) = all.find(|both| both.may_precede(position(both.first.op), runs_before)) {
            return Err(both.refuse(step.loc, "the init would move ahead of an access to the same element"));
        }
    }
    let name = unused_block_name(ir, format!("{}_init", block.name(ir)));
    let made = plan.apply(step.ir);
    made.set_name(step.ir, name);
    Ok(made)
}

impl Schedule<'_> {
    /// `sched.decompose_reduction`
    pub fn decompose_reduction(
        &mut self,
        reduction: BlockHandle,
        before: Option<LoopHandle>,
    ) -> Result<BlockHandle> {
        self.run_for_block(|b| DecomposeReduction::build(b, reduction.0, before.map(Value::from)))
    }
}
