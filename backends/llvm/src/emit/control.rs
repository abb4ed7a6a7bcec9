//! Loops, branches and failures.

use super::Emitter;
use super::instructions::{Llvm, pointer_type};
use inkwell::IntPredicate::{EQ, SLT};
use inkwell::attributes::AttributeLoc;
use inkwell::values::BasicValue;
use inkwell::values::InstructionOpcode::{Add, And};
use terrace_dialects::rt;
use terrace_dialects::tir::{Assert, For, If, LoopKind, While};
use terrace_ir::{Result, bail};

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn for_loop(&mut self, each: For) -> Result<()> {
        let (ir, loc) = (self.ir, self.ir.loc(each));
        let (lower, upper) = (self.index(&each.lower(ir)), self.index(&each.upper(ir)));
        match each.kind(ir) {
            LoopKind::Serial if self.is_better_apart(each) => self.loop_apart(each),
            LoopKind::Serial => self.serial_loop(each, lower, upper),
            LoopKind::Parallel => self.parallel_loop(each, lower, upper),
            kind if kind.is_bound() => bail!(
                loc,
                "the llvm target has no GPU threads: expected a serial or parallel loop, found `{kind}`"
            ),
            kind => bail!(loc, "the llvm target cannot translate a `{kind}` loop: no pass has lowered it"),
        }
    }

    /// The test is at the bottom, which is the form that LLVM's loop passes work on.
    pub(super) fn serial_loop(&mut self, each: For, lower: Llvm<'ctx>, upper: Llvm<'ctx>) -> Result<()> {
        let name =
            self.ir.value_name(each.variable(self.ir)).map_or("for".into(), |name| format!("for.{name}"));
        let (before, body, after) =
            (self.b.current_block(), self.b.new_block(&name), self.b.new_block("done"));
        self.b.branch(self.b.compare(lower, SLT, upper), body, after);
        self.b.continue_in(body);
        let variable = self.b.phi(&[(lower, before)]);
        self.loop_depth += 1;
        self.define(each.variable(self.ir), variable.as_basic_value());
        self.block(each.body(self.ir))?;
        self.loop_depth -= 1;

        let b = &self.b;
        let next = b.binary(Add, variable.as_basic_value(), b.word(1));
        let increment = next.as_instruction_value().expect("a sum of a phi is an instruction");
        increment.set_no_signed_wrap_flag(true).expect("a sum has this flag");
        variable.add_incoming(&[(&next, b.current_block())]);
        b.branch(b.compare(next, EQ, upper), after, body);
        b.continue_in(after);
        Ok(())
    }

    pub(super) fn while_loop(&mut self, each: While) -> Result<()> {
        let [test, body, after] = ["while", "do", "done"].map(|name| self.b.new_block(name));
        self.b.jump(test);
        self.b.continue_in(test);
        self.loop_depth += 1;
        let goes_on = self.block(each.test(self.ir))?[0];
        self.b.branch(goes_on, body, after);
        self.b.continue_in(body);
        self.block(each.body(self.ir))?;
        self.loop_depth -= 1;
        self.b.jump(test);
        self.b.continue_in(after);
        Ok(())
    }

    pub(super) fn branch(&mut self, branch: If) -> Result<Vec<Llvm<'ctx>>> {
        let (ir, guard) = (self.ir, self.holds(&branch.guard(self.ir)));
        let condition =
            branch.condition(ir).map_or(guard, |condition| self.b.binary(And, self.value(condition), guard));
        let [then, otherwise, join] = ["then", "else", "join"].map(|name| self.b.new_block(name));
        self.b.branch(condition, then, otherwise);
        let mut arms = Vec::new();
        for (start, block) in [(then, Some(branch.then(ir))), (otherwise, branch.otherwise(ir))] {
            self.b.continue_in(start);
            let yielded = block.map(|block| self.block(block)).transpose()?.unwrap_or_default();
            arms.push((yielded, self.b.current_block()));
            self.b.jump(join);
        }
        self.b.continue_in(join);
        let merge =
            |at: usize| self.b.phi(&[0, 1].map(|arm| (arms[arm].0[at], arms[arm].1))).as_basic_value();
        Ok((0..branch.results(ir).len()).map(merge).collect())
    }

    pub(super) fn assert(&self, assert: Assert) {
        let message = rt::failed_assertion(self.ir, assert);
        self.fail_unless(self.value(assert.condition(self.ir)), "AssertionError", &message, &[]);
    }

    pub(super) fn check(&self, check: rt::Check) {
        let (ir, operands) = (self.ir, self.operands(check.op()));
        self.fail_unless(operands[0], check.failure(ir).as_str(), &check.message(ir), &operands[1..]);
    }

    /// `message` and `values` are as for `rt.check`.
    pub(super) fn fail_unless(
        &self,
        condition: Llvm<'ctx>,
        kind: &str,
        message: &str,
        values: &[Llvm<'ctx>],
    ) {
        let (b, report) = (&self.b, self.b.new_block("report"));
        b.continue_if(condition, report);
        let next = b.current_block();
        b.move_to(report);
        let signature = b.context.i32_type().fn_type(&[pointer_type(b.context).into(); 2], true);
        let fail = b.external("terrace_fail", signature, &[(AttributeLoc::Function, "cold", 0)]);
        b.call(fail, &[&[b.text(kind), b.text(message)], values].concat());
        b.jump(self.unwind);
        b.move_to(next);
    }

    /// Passes on the failure of a callee, which has recorded its message.
    pub(super) fn propagate(&self, status: Llvm<'ctx>) {
        self.b.continue_if(self.b.compare(status, EQ, self.b.status(0)), self.unwind);
    }
}
