//! Kernels, which are the module's own functions, and calls to them. A kernel takes its parameters,
//! then its extents, then a pointer for each result. It returns a status if it can fail.

use super::Printer;
use crate::flavour::{Flavour, Space};
use crate::names::Namer;
use crate::spell::Speller;
use crate::term::Term;
use crate::text::comment;
use crate::types::CType;
use itertools::Itertools;
use terrace_dialects::func::{Func, call_extents, extent_bindings};
use terrace_dialects::rt;
use terrace_dialects::tir::{BufferType, written_parameters};
use terrace_ir::{Body, Map, Name, Op, Result, Symbol, Symbols};

#[derive(Clone)]
struct Kernel<'a> {
    ir: &'a Body,
    name: String,
    extents: Vec<Name>,
    may_fail: bool,
}

/// What all the functions of a source file share.
pub(crate) struct Unit<'a> {
    pub spell: Speller<'a>,
    pub names: Namer,
    kernels: Map<Symbol, Kernel<'a>>,
    /// For each function that runs on a GPU, its number, its body and which parameters it writes.
    pub(super) device_kernels: Map<Symbol, (usize, &'a Body, Vec<bool>)>,
    functions: String,
    pub(super) design: Option<super::hardware::Design<'a>>,
}

impl<'a> Unit<'a> {
    pub(crate) fn empty(flavour: &'a dyn Flavour) -> Self {
        let (names, kernels, device_kernels, functions) = Default::default();
        Unit { spell: Speller::new(flavour), names, kernels, device_kernels, functions, design: None }
    }

    /// Prints the kernels that the module's entry points reach.
    pub(crate) fn new(flavour: &'a dyn Flavour, module: &'a Body) -> Result<Self> {
        let (mut unit, symbols) = (Unit::empty(flavour), Symbols::new(module));
        for (number, (ir, _)) in crate::gpu::kernels(module).enumerate() {
            let symbol = Symbol(ir.symbol_name(ir.root()).expect("a function has a name"));
            unit.device_kernels.insert(symbol, (number, ir, written_parameters(ir, &symbols)));
        }
        // The assembler would take a kernel of the same name for the external function.
        for symbol in crate::c::external_calls(module).map(|(ir, call)| call.name(ir)).unique() {
            unit.names.claim(&symbol);
        }
        for (ir, func) in rt::kernels(&symbols, flavour.target())? {
            unit.add_kernel(ir, func, &symbols)?;
        }
        Ok(unit)
    }

    /// Every function so far, after the types and helpers that they use.
    pub(crate) fn finish(self) -> String {
        self.spell.finish(self.functions.trim_end().into())
    }

    pub(super) fn add_function(&mut self, text: &str) {
        self.functions.extend(["\n", text, "\n"]);
    }

    fn add_kernel(&mut self, ir: &'a Body, func: Func, symbols: &Symbols<'_>) -> Result<()> {
        // No library function has this suffix, so none is hidden or declared twice.
        let (symbol, loc) = (Symbol(func.sym_name(ir)), ir.loc(func));
        let (name, mark) = (self.names.claim(&format!("{}_kernel", symbol.0)), self.names.mark());
        let extents = extent_bindings(ir, func).iter().map(|binding| binding.name).collect_vec();
        let mut printer = Printer::new(self, ir);
        let mut parameters = Vec::new();
        for (&value, is_written) in func.parameters(ir).iter().zip(written_parameters(ir, symbols)) {
            printer.check_type(ir.ty(value), ir.value_loc(value))?;
            let name = printer.name(value, "argument");
            let ty = if BufferType::is(ir.ty(value)) {
                // A buffer that is written overlaps no other, which is all that `restrict` promises.
                printer.pointer(value, &name, is_written, Space::Global)
                    + printer.unit.spell.flavour.restrict()
                    + " "
            } else {
                printer.receive(value, &name);
                printer.spell().ty(CType::of(ir.ty(value))) + " "
            };
            parameters.push((ty, name));
        }
        for &extent in &extents {
            let name = printer.unit.names.claim(&extent);
            printer.extents.insert(extent, Term::primary(&name, CType::INDEX));
            parameters.push((printer.spell().ty(CType::INDEX) + " ", name));
        }
        let first_result = parameters.len();
        for &ty in func.result_types(ir) {
            printer.check_type(ty, loc)?;
            parameters.push((printer.spell().ty(CType::of(ty)) + " *", printer.unit.names.claim("result")));
        }
        printer.block(func.entry(ir).expect("a kernel has a body"), |printer, results| {
            printer.assign(parameters[first_result..].iter().map(|(_, name)| format!("*{name}")), results);
        })?;
        let may_fail = printer.exits.may_return();
        if may_fail {
            printer.out.line("return 0;");
        }
        let list = parameters.iter().map(|(ty, name)| format!("{ty}{name}")).join(", ");
        let list = if list.is_empty() { "void" } else { &list };
        let body = printer.finish(&parameters.into_iter().map(|(_, name)| name).collect_vec());
        let (origin, result) =
            (comment(&format!("{symbol}, from {loc}")), if may_fail { "int" } else { "void" });
        self.add_function(&format!("{origin}\nstatic {result} {name}({list}) {body}"));
        self.names.release(mark);
        self.kernels.insert(symbol, Kernel { ir, name, extents, may_fail });
        Ok(())
    }
}

impl Printer<'_, '_> {
    /// The name of the kernel that an op calls, whether it may fail, and its arguments and extents.
    pub(super) fn callee(&mut self, op: Op) -> Result<(String, bool, Vec<String>)> {
        let ir = self.ir;
        let kernel = self.unit.kernels[&rt::callee_of(ir, op).expect("matched as a call")].clone();
        let extents = match ir.cast::<rt::Invoke>(op) {
            Some(invoke) => invoke.extents(ir),
            None => {
                let values = call_extents(ir, op, kernel.ir)?;
                kernel.extents.iter().map(|name| values[name].clone()).collect()
            }
        };
        let mut arguments = Vec::new();
        for &argument in ir.plain_operands(op) {
            arguments.push(match self.buffers.get(&argument) {
                Some(buffer) => buffer.name.clone(),
                None if rt::TensorType::is(ir.ty(argument)) => self.tensor_data(argument),
                None => self.canonical(argument).text,
            });
        }
        arguments.extend(extents.iter().map(|extent| self.index(extent).text));
        Ok((kernel.name, kernel.may_fail, arguments))
    }

    pub(super) fn call(&mut self, op: Op) -> Result<()> {
        let (ir, (name, may_fail, mut arguments)) = (self.ir, self.callee(op)?);
        arguments.extend(ir.results(op).iter().map(|&result| format!("&{}", self.variable(result))));
        let call = format!("{name}({})", arguments.join(", "));
        self.finish_reads();
        if may_fail {
            self.fail_if(&format!("{call} != 0"), None);
        } else {
            self.out.line(call + ";");
        }
        Ok(())
    }
}
