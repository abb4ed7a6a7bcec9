//! Stages as coroutines of the runtime.

use super::Emitter;
use super::calls::SLOT_ALIGNMENT;
use super::instructions::{Instructions, pointer_type, result_of};
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::BasicValue;
use itertools::Itertools;
use terrace_dialects::rt;
use terrace_ir::Result;

impl Emitter<'_, '_> {
    /// The runtime calls a function that unpacks the callee's arguments.
    pub(super) fn run_tasks(&self, tasks: rt::Tasks) -> Result<()> {
        let (ir, b, pointer) = (self.ir, &self.b, pointer_type(self.b.context));
        let (callee, arguments) = self.callee(tasks.op())?;
        let ty = b.context.struct_type(&arguments.iter().map(|value| value.get_type()).collect_vec(), false);
        let packed = b.reserve(ty, SLOT_ALIGNMENT);
        for (position, &value) in arguments.iter().enumerate() {
            b.store(value, b.member_address(packed, ty, position), 1);
        }

        let name = format!("{}.task", callee.get_name().to_string_lossy());
        let task = self.unit.add_function(&name, &[pointer], Linkage::Internal);
        let inner = Instructions::new(b.context, b.module, task);
        let unpack = |(at, member)| inner.load(member, inner.member_address(inner.parameter(0), ty, at), 1);
        let unpacked = ty.get_field_types_iter().enumerate().map(unpack).collect_vec();
        inner.finish(result_of(inner.call(callee, &unpacked)));

        let run =
            b.external("terrace_run_tasks", b.context.i32_type().fn_type(&[pointer.into(); 5], false), &[]);
        let (place, plan) = (b.text(&ir.loc(tasks).to_string()), b.text(&tasks.plan(ir)));
        let task = task.as_global_value().as_basic_value_enum();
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
