//! Lowered `tir` to LLVM IR, op by op.
//!
//! Every function returns a status. A kernel takes its parameters, then its extents, then a
//! pointer for each result. A buffer is a pointer, and a half is its 16 bits.

mod arithmetic;
mod calls;
mod control;
mod entry;
mod external;
mod indices;
mod instructions;
mod memory;
mod outline;
mod storage;
mod tasks;
mod types;
mod vectors;

use crate::machine::Machine;
use calls::Kernels;
use inkwell::basic_block::BasicBlock;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, FunctionValue};
use instructions::{Instructions, Llvm};
use terrace_ir::{Block, Body, Map, Name, Op, Result, Symbols, Value, bail};

pub(crate) fn translate<'ctx>(
    context: &'ctx Context,
    machine: &Machine,
    module: &Body,
) -> Result<Module<'ctx>> {
    let translated = machine.new_module(context);
    let unit = Unit { context, machine, module: &translated, symbols: Symbols::new(module) };
    let kernels = Kernels::declare(&unit)?;
    kernels.define(&unit)?;
    for (ir, entry) in terrace_dialects::rt::entries(module) {
        entry::define(&unit, &kernels, ir, entry)?;
    }
    Ok(translated)
}

/// What all the functions of a module share.
struct Unit<'a, 'ctx> {
    context: &'ctx Context,
    machine: &'a Machine,
    module: &'a Module<'ctx>,
    symbols: Symbols<'a>,
}

impl<'ctx> Unit<'_, 'ctx> {
    /// Adds a function that returns a status.
    fn add_function(
        &self,
        name: &str,
        parameters: &[BasicTypeEnum<'ctx>],
        linkage: Linkage,
    ) -> FunctionValue<'ctx> {
        let parameters: Vec<_> = parameters.iter().map(|&ty| ty.into()).collect();
        let function = self.module.add_function(
            name,
            self.context.i32_type().fn_type(&parameters, false),
            Some(linkage),
        );
        function.add_attribute(
            inkwell::attributes::AttributeLoc::Function,
            instructions::attribute(self.context, "nounwind", 0),
        );
        self.machine.describe(self.context, function);
        function
    }
}

/// Translates the ops of one LLVM function.
struct Emitter<'a, 'ctx> {
    unit: &'a Unit<'a, 'ctx>,
    kernels: &'a Kernels<'a, 'ctx>,
    ir: &'a Body,
    b: Instructions<'a, 'ctx>,
    /// Each value, with the number of loops around its definition.
    values: Map<Value, (Llvm<'ctx>, u32)>,
    extents: Map<Name, Llvm<'ctx>>,
    loop_depth: u32,
    /// Frees the heap buffers that are live here and returns failure.
    unwind: BasicBlock<'ctx>,
    frame: storage::Frame<'ctx>,
}

impl<'a, 'ctx> Emitter<'a, 'ctx> {
    fn new(
        unit: &'a Unit<'a, 'ctx>,
        kernels: &'a Kernels<'a, 'ctx>,
        ir: &'a Body,
        function: FunctionValue<'ctx>,
    ) -> Self {
        let b = Instructions::new(unit.context, unit.module, function);
        let (start, unwind) = (b.current_block(), b.new_block("fail"));
        b.move_to(unwind);
        b.finish(b.status(-1));
        b.move_to(start);
        let (values, extents, frame) = Default::default();
        Emitter { unit, kernels, ir, b, values, extents, loop_depth: 0, unwind, frame }
    }

    fn value(&self, value: Value) -> Llvm<'ctx> {
        self.values[&value].0
    }

    fn define(&mut self, value: Value, llvm: Llvm<'ctx>) {
        let is_new = llvm.as_instruction_value().is_some() && llvm.get_name().is_empty();
        if let Some(name) = self.ir.value_name(value).filter(|_| is_new) {
            llvm.set_name(&name);
        }
        self.values.insert(value, (llvm, self.loop_depth));
    }

    fn operands(&self, op: Op) -> Vec<Llvm<'ctx>> {
        self.ir.plain_operands(op).iter().map(|&operand| self.value(operand)).collect()
    }

    /// Translates a block, releases its buffers, and returns the operands of its terminator.
    fn block(&mut self, block: Block) -> Result<Vec<Llvm<'ctx>>> {
        let (ir, scope, mut yielded) = (self.ir, self.open_scope(), Vec::new());
        for op in ir.ops(block) {
            match ir.name(op).as_str() {
                "tir.yield" | "func.return" => yielded = self.operands(op),
                _ => terrace_ir::recurse(|| self.op(op))?,
            }
        }
        self.close_scope(scope);
        Ok(yielded)
    }

    fn op(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        for &result in ir.results(op) {
            self.check_supported(op, result)?;
        }
        let results = match ir.name(op).as_str() {
            "tir.for" => self.for_loop(self.typed(op)).map(|()| Vec::new())?,
            "tir.while" => self.while_loop(self.typed(op)).map(|()| Vec::new())?,
            "tir.if" => self.branch(self.typed(op))?,
            "tir.call" | "func.call" => self.call(op)?,
            "tir.extern" => self.call_c(self.typed(op))?,
            "rt.invoke" => self.invoke(self.typed(op)),
            _ if ir.results(op).is_empty() => self.statement(op).map(|()| Vec::new())?,
            _ => vec![self.expression(op)?],
        };
        ir.results(op).iter().zip(results).for_each(|(&value, llvm)| self.define(value, llvm));
        Ok(())
    }

    /// An op whose name has been matched.
    fn typed<T: terrace_ir::TypedOp>(&self, op: Op) -> T {
        self.ir.cast(op).expect("matched by name")
    }

    fn statement(&mut self, op: Op) -> Result<()> {
        match self.ir.name(op).as_str() {
            "tir.store" => self.store(self.typed(op)),
            "tir.vstore" => self.vector_store(self.typed(op)),
            "tir.scatter" => self.scatter(self.typed(op)),
            "tir.prefetch" => self.prefetch(self.typed(op)),
            "tir.assert" => self.assert(self.typed(op)),
            "rt.packed" => self.call_packed(self.typed(op)),
            "rt.tasks" => self.run_tasks(self.typed(op))?,
            "rt.wait" => self.wait(self.typed(op)),
            "rt.check" => self.check(self.typed(op)),
            _ => return self.unsupported(op),
        }
        Ok(())
    }

    fn expression(&mut self, op: Op) -> Result<Llvm<'ctx>> {
        let name = self.ir.name(op);
        let value = match name.as_str() {
            "tir.alloc" => Some(self.allocate(self.typed(op))?),
            "tir.constant" => Some(self.constant_buffer(self.typed(op))?),
            "tir.view" => Some(self.view(self.typed(op))),
            "tir.load" => Some(self.load(self.typed(op))),
            "tir.vload" => Some(self.vector_load(self.typed(op))),
            "tir.gather" => Some(self.gather(self.typed(op))),
            "tir.index" => Some(self.index(&self.ir.index_field(op, "expr")[0])),
            "tir.holds" => Some(self.holds(&self.ir.guard_field(op, "conditions"))),
            _ if name.dialect() == "tir" => self.vector_op(op),
            _ if name.dialect() == "rt" => self.read_argument(op),
            _ => self.arithmetic(op),
        };
        value.map_or_else(|| self.unsupported(op), Ok)
    }

    fn unsupported<T>(&self, op: Op) -> Result<T> {
        let types = self.ir.plain_operands(op).first().map(|&operand| format!(" on {}", self.ir.ty(operand)));
        let (name, types) = (self.ir.name(op), types.unwrap_or_default());
        bail!(self.ir.loc(op), "the llvm target cannot translate `{name}`{types}: no pass has lowered it")
    }
}
