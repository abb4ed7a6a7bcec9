//! Kernels, which are the module's own functions, and calls to them.

use super::instructions::{Llvm, LlvmType, attribute, pointer_type, result_of};
use super::{Emitter, Unit, types};
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::FunctionValue;
use itertools::Itertools;
use terrace_dialects::func::{Func, call_extents, extent_bindings};
use terrace_dialects::rt::{self, callee_of};
use terrace_ir::{Body, Map, Name, Op, Result, Symbol, Value};

/// The alignment of the slots through which values pass between functions.
pub(super) const SLOT_ALIGNMENT: u32 = 8;

struct Kernel<'a, 'ctx> {
    ir: &'a Body,
    func: Func,
    extents: Vec<Name>,
    function: FunctionValue<'ctx>,
}

/// The functions that the entry points reach.
pub(super) struct Kernels<'a, 'ctx> {
    /// Callees come before their callers.
    all: Vec<Kernel<'a, 'ctx>>,
    positions: Map<Symbol, usize>,
}

impl<'a, 'ctx> Kernels<'a, 'ctx> {
    pub(crate) fn declare(unit: &Unit<'a, 'ctx>) -> Result<Self> {
        let mut kernels = Kernels { all: Vec::new(), positions: Map::default() };
        for (ir, func) in rt::kernels(&unit.symbols, "llvm")? {
            kernels.positions.insert(Symbol(func.sym_name(ir)), kernels.all.len());
            kernels.all.push(Kernel::declare(unit, ir, func)?);
        }
        Ok(kernels)
    }

    pub(crate) fn define(&'a self, unit: &'a Unit<'a, 'ctx>) -> Result<()> {
        for Kernel { ir, func, extents, function } in &self.all {
            let mut emitter = Emitter::new(unit, self, ir, *function);
            let parameters = func.parameters(ir);
            emitter.receive(parameters, extents);
            let results = emitter.block(func.entry(ir).expect("checked to have a body"))?;
            for (result, position) in results.into_iter().zip(parameters.len() + extents.len()..) {
                emitter.b.store(result, emitter.b.parameter(position), SLOT_ALIGNMENT);
            }
            emitter.b.finish(emitter.b.status(0));
        }
        Ok(())
    }

    fn get(&self, name: Symbol) -> &Kernel<'a, 'ctx> {
        &self.all[self.positions[&name]]
    }
}

impl<'a, 'ctx> Kernel<'a, 'ctx> {
    fn declare(unit: &Unit<'a, 'ctx>, ir: &'a Body, func: Func) -> Result<Self> {
        let (context, loc) = (unit.context, ir.loc(func));
        let extents: Vec<Name> = extent_bindings(ir, func).iter().map(|binding| binding.name).collect();
        let translate = |&value: &Value| types::translate(context, ir.ty(value), ir.value_loc(value));
        let mut parameters: Vec<LlvmType<'ctx>> = func.parameters(ir).iter().map(translate).try_collect()?;
        parameters.extend(extents.iter().map(|_| LlvmType::from(context.i64_type())));
        for &result in func.result_types(ir) {
            types::translate(context, result, loc)?;
            parameters.push(pointer_type(context));
        }
        // No C function or intrinsic has this prefix.
        let function =
            unit.add_function(&format!("kernel.{}", func.sym_name(ir)), &parameters, Linkage::Internal);
        Ok(Kernel { ir, func, extents, function })
    }
}

impl<'ctx> Emitter<'_, 'ctx> {
    /// Takes these values, and then these extents, from the function's first parameters. A buffer
    /// that is written overlaps no other, which is all that `noalias` promises.
    pub(super) fn receive(&mut self, values: &[Value], extents: &[Name]) {
        for (position, &value) in values.iter().enumerate() {
            let parameter = self.b.parameter(position);
            parameter.set_name(self.ir.value_name(value).map_or("", Name::as_str));
            if parameter.is_pointer_value() {
                self.b.function.add_attribute(
                    AttributeLoc::Param(position as u32),
                    attribute(self.b.context, "noalias", 0),
                );
            }
            self.define(value, parameter);
        }
        for (position, &name) in (values.len()..).zip(extents) {
            self.b.parameter(position).set_name(&name);
            self.extents.insert(name, self.b.parameter(position));
        }
    }

    pub(super) fn call(&self, op: Op) -> Result<Vec<Llvm<'ctx>>> {
        Ok(self.call_kernel(op, self.callee(op)?.1))
    }

    /// The function that an op calls, with its arguments and extents.
    pub(super) fn callee(&self, op: Op) -> Result<(FunctionValue<'ctx>, Vec<Llvm<'ctx>>)> {
        let kernel = self.kernels.get(callee_of(self.ir, op).expect("matched as a call"));
        let values = call_extents(self.ir, op, kernel.ir)?;
        let extents = kernel.extents.iter().map(|name| self.index(&values[name]));
        Ok((kernel.function, self.operands(op).into_iter().chain(extents).collect()))
    }

    pub(super) fn invoke(&self, invoke: rt::Invoke) -> Vec<Llvm<'ctx>> {
        let pass = |argument: Llvm<'ctx>| {
            if argument.is_pointer_value() { self.tensor_data(argument) } else { argument }
        };
        let mut arguments: Vec<_> = self.operands(invoke.op()).into_iter().map(pass).collect();
        arguments.extend(invoke.extents(self.ir).iter().map(|extent| self.index(extent)));
        self.call_kernel(invoke.op(), arguments)
    }

    fn call_kernel(&self, op: Op, mut arguments: Vec<Llvm<'ctx>>) -> Vec<Llvm<'ctx>> {
        let (b, kernel) = (&self.b, self.kernels.get(callee_of(self.ir, op).expect("matched as a call")));
        let types = self.ir.results(op).iter().map(|&result| self.llvm_type(self.ir.ty(result)));
        let slots: Vec<_> = types.map(|ty| (ty, b.reserve(ty, SLOT_ALIGNMENT))).collect();
        arguments.extend(slots.iter().map(|&(_, slot)| slot));
        self.propagate(result_of(b.call(kernel.function, &arguments)));
        slots.into_iter().map(|(ty, slot)| b.load(ty, slot, SLOT_ALIGNMENT)).collect()
    }
}
