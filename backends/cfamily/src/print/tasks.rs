//! Stages as coroutines of the runtime.

use super::Printer;
use crate::text::string_literal;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::rt;
use terrace_dialects::tir::BufferType;
use terrace_ir::Result;

impl Printer<'_, '_> {
    /// The runtime calls a function that unpacks the callee's arguments.
    pub(super) fn run_tasks(&mut self, tasks: rt::Tasks) -> Result<()> {
        let (ir, (kernel, may_fail, arguments)) = (self.ir, self.callee(tasks.op())?);
        let (types, name) = (ir.types(tasks.arguments(ir)), format!("terrace_{kernel}_{}", tasks.index()));
        let (mut members, mut values) = (String::new(), Vec::new());
        for (at, argument) in arguments.iter().enumerate() {
            let is_buffer = types.get(at).is_some_and(|&ty| BufferType::is(ty));
            let ty = match types.get(at) {
                _ if is_buffer => "void *".into(),
                ty => self.spell().ty(ty.map_or(CType::INDEX, |&ty| CType::of(ty))) + " ",
            };
            members += &format!("  {ty}a{at};\n");
            values.push(format!("{}{argument}", if is_buffer { "(void *)" } else { "" }));
        }
        let call = format!("{kernel}({})", (0..arguments.len()).map(|at| format!("given->a{at}")).join(", "));
        let call = if may_fail { format!("return {call};") } else { format!("{call};\n  return 0;") };
        self.unit.add_function(&format!(
            "struct {name} {{\n{members}}};\n\nstatic int32_t {name}(void *captures) {{\n  \
             const struct {name} *given = captures;\n  {call}\n}}"
        ));
        let [place, plan] = [&*ir.loc(tasks).to_string(), &tasks.plan(ir)].map(string_literal);
        let (state, values) = (&values[0], values.join(", "));
        self.finish_reads();
        let run =
            format!("terrace_run_tasks({place}, {plan}, {state}, {name}, &(struct {name}){{{values}}})");
        self.fail_if(&format!("{run} != 0"), None);
        Ok(())
    }

    pub(super) fn wait(&mut self, wait: rt::Wait) {
        let (ir, place) = (self.ir, string_literal(&self.ir.loc(wait).to_string()));
        let mut values = ir.operands(wait.op()).iter().map(|&value| match self.buffers.get(&value) {
            Some(buffer) => format!("(void *){}", buffer.name),
            None => self.canonical(value).text,
        });
        let (awaited, values) = (wait.awaited(ir) as i64, values.join(", "));
        self.finish_reads();
        self.fail_if(&format!("terrace_wait({place}, {awaited}, {values}) != 0"), None);
    }
}
