//! Entry points, and the `rt` ops that read their arguments through the structs of `c/interface.h`.

use super::{Printer, Unit};
use crate::flavour::Space;
use crate::term::{Level, Term};
use crate::types::CType;
use terrace_dialects::rt::{self, ArgumentField, TensorField};
use terrace_ir::{Body, Op, Result, Value};

const PARAMETERS: [&str; 4] = ["handle", "arguments", "count", "result"];

impl<'a> Unit<'a> {
    /// Prints an entry point as the function `name`. A `label` gives it another symbol.
    pub(crate) fn add_entry(
        &mut self,
        ir: &'a Body,
        entry: rt::Entry,
        name: &str,
        label: Option<String>,
    ) -> Result<()> {
        let mark = self.names.mark();
        // The names of kernels are the only ones in scope, so these are free.
        let parameters = PARAMETERS.map(|parameter| self.names.claim(parameter));
        let mut printer = Printer::new(self, ir);
        printer.block(entry.body(ir), |_, _| ())?;
        printer.out.line("return 0;");
        let body = printer.finish(&parameters);
        let head = format!(
            "int32_t {name}(void *handle, const terrace_any *arguments, int32_t count, terrace_any *result)"
        );
        let declaration = label.map(|label| format!("{head}\n    {label};\n")).unwrap_or_default();
        self.add_function(&format!("{declaration}{head} {body}"));
        self.names.release(mark);
        Ok(())
    }
}

impl Printer<'_, '_> {
    pub(super) fn read_argument(&mut self, op: Op) -> Option<Term> {
        let ir = self.ir;
        let index = |text: String| Term::primary(text, CType::INDEX);
        let widened = |text: String| Term::new(format!("(int64_t){text}"), Level::Unary, CType::INDEX);
        if let Some(fits) = ir.cast::<rt::Fits>(op) {
            let flag = self.overflow_flag();
            let value = self.polynomial(&fits.expr(ir), Some(&flag.text));
            self.out.line(format!("(void){};", value.within(Level::Unary)));
            return Some(flag.not());
        }
        let x = self.operands(op);
        Some(match ir.name(op).as_str() {
            "rt.count" => widened("count".into()),
            "rt.argument" => {
                let argument: rt::Argument = self.typed(op);
                let place = format!("arguments[{}]", argument.position(ir));
                match argument.field(ir) {
                    ArgumentField::Kind => widened(place + ".kind"),
                    ArgumentField::Payload => index(place + ".payload"),
                }
            }
            "rt.field" => match self.typed::<rt::Field>(op).field(ir) {
                TensorField::Device => widened(format!("{}->device_type", x[0])),
                TensorField::Rank => widened(format!("{}->rank", x[0])),
                TensorField::DType => index(format!("terrace_dtype({})", x[0])),
                TensorField::Address => widened(format!("terrace_data({})", x[0])),
            },
            "rt.extent" => index(format!("{}->shape[{}]", x[0], self.typed::<rt::Extent>(op).axis(ir))),
            "rt.stride" => {
                let (axis, dense) = (self.typed::<rt::Stride>(op).axis(ir), self.spell().canonical(&x[1]));
                index(format!("terrace_stride({}, {axis}, {dense})", x[0]))
            }
            _ => return None,
        })
    }

    pub(super) fn tensor(&mut self, tensor: rt::Tensor) {
        let (value, position) = (tensor.result(self.ir), tensor.position(self.ir));
        let name = self.name(value, "tensor");
        self.out.definition(
            &name,
            format!("const terrace_tensor *{name} = terrace_tensor_of(&arguments[{position}]);"),
        );
        self.terms.insert(value, Term::primary(name, CType::INDEX));
    }

    /// The first element of a tensor, as a `void *`.
    pub(super) fn tensor_data(&self, tensor: Value) -> String {
        format!("terrace_data({})", self.terms[&tensor])
    }

    pub(super) fn tensor_buffer(&mut self, buffer: rt::Buffer) {
        let (value, data) = (buffer.buffer(self.ir), self.tensor_data(buffer.tensor(self.ir)));
        let name = self.name(value, "data");
        let ty = self.pointer(value, &name, true, Space::Global);
        self.out.definition(&name, format!("{ty}{name} = {data};"));
    }
}
