//! Stages as coroutines of the runtime.

use super::Emitter;
use super::instructions::{pointer_type, result_of};
use inkwell::attributes::AttributeLoc;
use terrace_dialects::rt;
use terrace_ir::Result;

impl Emitter<'_, '_> {
    /// The runtime calls a function that unpacks the callee's arguments.
    pub(super) fn run_tasks(&self, tasks: rt::Tasks) -> Result<()> {
        let (ir, b, pointer) = (self.ir, &self.b, pointer_type(self.b.context));
        let (callee, arguments) = self.callee(tasks.op())?;
        let [task, packed] = self.callback(callee, &arguments, 0);
        let run =
            b.external("terrace_run_tasks", b.context.i32_type().fn_type(&[pointer.into(); 5], false), &[]);
        let (place, plan) = (b.text(&ir.loc(tasks).to_string()), b.text(&tasks.plan(ir)));
        self.propagate(result_of(b.call(run, &[place, plan, arguments[0], task, packed])));
        Ok(())
    }

    pub(super) fn wait(&self, wait: rt::Wait) {
        let (ir, b, pointer) = (self.ir, &self.b, pointer_type(self.b.context));
        let parameters = [pointer, b.word_type(), pointer, b.word_type()].map(Into::into);
        let signature = b.context.i32_type().fn_type(&parameters, true);
        let function = b.external("terrace_wait", signature, &[(AttributeLoc::Function, "cold", 0)]);
        let head = vec![b.text(&ir.loc(wait).to_string()), b.word(wait.awaited(ir) as i64)];
        self.propagate(result_of(b.call(function, &[head, self.operands(wait.op())].concat())));
    }
}
