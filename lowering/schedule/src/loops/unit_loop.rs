//! `sched.unit_loop`

use crate::nest::build_loops;
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::{Builder, Expr, Op, Result, Value, interface, op};
use terrace_analysis::own_nest;
use terrace_dialects::sched::{HANDLE, r#loop};
use terrace_dialects::tir::Block;

/// Puts a loop that runs once around a loop, or around all the loops that a block has to itself. It
/// gives a scalar something to be bound by, or to be computed at.
#[op("sched.unit_loop", format = "$around")]
pub struct UnitLoop {
    #[operand(is = HANDLE)]
    around: Value,
    #[result(type = r#loop())]
    once: Value,
}

#[interface]
impl Primitive for UnitLoop {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (inner, ir) = (step.op(self.around(step.text)), &mut *step.ir);
        let top = ir.cast::<Block>(inner).map_or(inner, |block| own_nest(ir, block).0);
        let (loops, inside) = build_loops(&mut Builder::before(ir, top), [("once".into(), Expr::from(1))]);
        ir.insert(top, inside);
        Ok(vec![loops[0].op()])
    }
}

impl Schedule<'_> {
    /// `sched.unit_loop`, around a loop or a block.
    pub fn unit_loop(&mut self, around: impl Into<Value>) -> Result<LoopHandle> {
        Ok(self.run_for_loops(|b| UnitLoop::build(b, around.into()))?[0])
    }
}
