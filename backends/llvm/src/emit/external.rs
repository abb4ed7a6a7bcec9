//! Calls of functions outside the program.

use super::Emitter;
use super::instructions::{Llvm, attribute, pointer_type, result_of};
use inkwell::attributes::AttributeLoc;
use inkwell::types::BasicType;
use terrace_dialects::external::Convention;
use terrace_dialects::{rt, tir};
use terrace_ir::Result;

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn call_c(&self, call: tir::Extern) -> Result<Vec<Llvm<'ctx>>> {
        let (ir, b, arguments) = (self.ir, &self.b, self.operands(call.op()));
        if call.convention(ir) != Convention::C {
            return self.unsupported(call.op());
        }
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.get_type().into()).collect();
        let signature = match call.returned(ir) {
            Some(value) => self.llvm_type(ir.ty(value)).fn_type(&parameters, false),
            None => b.context.void_type().fn_type(&parameters, false),
        };
        let made = b.call_as(b.external(&call.name(ir), signature, &[]), signature, &arguments);
        // The linked library decides what the name means, even if the C library has it too.
        made.add_attribute(AttributeLoc::Function, attribute(b.context, "nobuiltin", 0));
        Ok(call.returned(ir).map(|_| result_of(made)).into_iter().collect())
    }

    pub(super) fn call_packed(&self, call: rt::Packed) {
        let (ir, b) = (self.ir, &self.b);
        let signature = b.context.i32_type().fn_type(&[pointer_type(b.context).into(); 3], true);
        let texts =
            [&*ir.loc(call).to_string(), &call.name(ir), &call.signature(ir)].map(|text| b.text(text));
        let arguments = [&texts[..], &self.operands(call.op())].concat();
        self.propagate(result_of(b.call(b.external("terrace_call_packed", signature, &[]), &arguments)));
    }
}
