//! Calls of functions outside the program.

use super::Printer;
use crate::names::stem_of;
use crate::text::string_literal;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::external::Convention;
use terrace_dialects::{rt, tir};
use terrace_ir::Result;

impl Printer<'_, '_> {
    /// The function gets a name of our own and its symbol as a label. So the symbol need not be an
    /// identifier, and no header's declaration of it can conflict.
    pub(super) fn call_c(&mut self, call: tir::Extern) -> Result<()> {
        let (ir, symbol) = (self.ir, call.name(self.ir));
        if call.convention(ir) != Convention::C {
            return self.unsupported(call.op());
        }
        let (mut types, mut arguments) = (Vec::new(), Vec::new());
        for (role, value) in call.arguments(ir) {
            let (ty, argument) = match self.buffers.get(&value) {
                Some(buffer) => {
                    (if role.is_written() { "void *" } else { "const void *" }.into(), buffer.name.clone())
                }
                None => (self.spell().ty(CType::of(ir.ty(value))), self.canonical(value).text),
            };
            types.push(ty);
            arguments.push(argument);
        }
        let result =
            call.returned(ir).map_or("void".into(), |value| self.spell().ty(CType::of(ir.ty(value))));
        let parameters = if types.is_empty() { "void".into() } else { types.join(", ") };
        let (stem, label) = (stem_of(&symbol), string_literal(&symbol));
        let name = self.spell().declare(&format!("terrace_c_{stem}"), |name| {
            format!("{result} {name}({parameters}) TERRACE_SYMBOL({label});")
        });
        let target =
            call.returned(ir).filter(|&value| ir.is_used(value)).map(|value| self.variable(value) + " = ");
        self.statement(format!("{}{name}({});", target.unwrap_or_default(), arguments.join(", ")));
        Ok(())
    }

    pub(super) fn call_packed(&mut self, call: rt::Packed) {
        let ir = self.ir;
        let texts = [&*ir.loc(call).to_string(), &call.name(ir), &call.signature(ir)].map(string_literal);
        let values = call.values(ir).iter().map(|&value| match self.buffers.get(&value) {
            Some(buffer) => format!("(void *){}", buffer.name),
            None => {
                let term = self.canonical(value);
                self.spell().fully_typed(&term).text
            }
        });
        let arguments = texts.into_iter().chain(values).join(", ");
        self.finish_reads();
        self.fail_if(&format!("terrace_call_packed({arguments}) != 0"), None);
    }
}
