//! An opt tool with passes and primitives that are wrong on purpose. The tests of `--check-each`
//! and of reproducers run it.

use terrace::dialects::arith::{AddF, SubF};
use terrace::dialects::{sched, tir};
use terrace::rewrite::{PassContext, pass};
use terrace::schedule::{Primitive, Step};
use terrace::{Body, Builder, Op, Result, Value, interface, op};

pass! {
    /// Rewrites `(a + b) - a` to `b`, which forgets that the sum was rounded.
    static CANCEL = Function("faulty-cancel", cancel);
}

fn cancel(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for difference in ir.all::<SubF>(ir.root()) {
        let &[total, taken] = ir.operands(difference.op()) else { continue };
        if let Some(&[a, b]) = ir.defined_by::<AddF>(total).map(|sum| ir.operands(sum.op()))
            && a == taken
        {
            ir.replace_op(difference, &[b]);
        }
    }
    Ok(())
}

pass! {
    /// Runs each loop once too often.
    static OVERRUN = Function("faulty-overrun", overrun);
}

fn overrun(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for each in ir.all::<tir::For>(ir.root()) {
        each.set_upper(ir, &(each.upper(ir) + 1));
    }
    Ok(())
}

pass! {
    /// Takes it that every function has a loop.
    static FIRST_LOOP = Function("faulty-first-loop", |ir, _| {
        ir.erase(ir.all::<tir::For>(ir.root())[0]);
        Ok(())
    });
}

/// Runs a loop backwards, without asking whether its iterations depend on one another.
#[op("faulty.reverse", format = "$target")]
pub struct Reverse {
    #[operand(type = sched::r#loop())]
    target: Value,
}

#[interface]
impl Primitive for Reverse {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let each = step.get_loop(self.target(step.text));
        let (ir, loc) = (&mut *step.ir, step.loc);
        let (lower, upper, body) = (each.lower(ir), each.upper(ir), each.body(ir));
        let builder = &mut Builder::new(ir, terrace::Place::Before(each.op()), loc);
        let reversed = tir::For::empty(builder, None, lower.clone(), upper.clone());
        ir.move_ops(body, terrace::Place::End(reversed.body(ir)));
        tir::replace_index(ir, each.variable(ir), &(lower + upper - 1 - reversed.variable(ir)));
        ir.erase(each);
        Ok(Vec::new())
    }
}

fn main() -> std::process::ExitCode {
    terrace::opt_main()
}
