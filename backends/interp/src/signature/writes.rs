//! Which buffers a function writes, through any depth of calls.

use terrace_dialects::func::{self, Func};
use terrace_dialects::tir;
use terrace_ir::{Body, Map, Name, Op, Symbols, Value};

/// For each function, whether it may write each of its parameters.
pub struct Writes(Map<Name, Vec<bool>>);

impl Writes {
    pub fn of(symbols: &Symbols<'_>) -> Writes {
        let bodies = symbols.module().nested_bodies();
        let functions: Vec<_> = bodies.filter_map(|(_, ir)| Some((ir, Func::of(ir)?))).collect();
        let mut writes = Writes(Map::default());
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &(ir, function) in &functions {
                let stored: terrace_ir::Set<Value> =
                    ir.pre_order(ir.root()).flat_map(|op| writes.storages(ir, op)).collect();
                let written: Vec<bool> = match function.entry(ir) {
                    Some(_) => {
                        function.parameters(ir).iter().map(|parameter| stored.contains(parameter)).collect()
                    }
                    None => function.input_types(ir).iter().map(|&ty| tir::BufferType::is(ty)).collect(),
                };
                has_grown |= written
                    .iter()
                    .enumerate()
                    .any(|(at, &is)| is && !writes.parameter(function.sym_name(ir), at));
                writes.0.insert(function.sym_name(ir), written);
            }
        }
        writes
    }

    pub fn parameter(&self, function: Name, position: usize) -> bool {
        self.0.get(&function).is_some_and(|written| written.get(position) == Some(&true))
    }

    /// The parameters and allocations that the op itself may write.
    pub fn storages(&self, ir: &Body, op: Op) -> Vec<Value> {
        if !ir.regions(op).is_empty() || ir.is::<tir::Prefetch>(op) || !ir.effects(op).writes {
            return Vec::new();
        }
        let callee = ir.cast::<tir::Call>(op).map(|call| call.callee(ir));
        let callee = callee.or_else(|| Some(ir.cast::<func::Call>(op)?.callee(ir)));
        let is_written = |&(position, &operand): &(usize, &Value)| {
            tir::BufferType::is(ir.ty(operand))
                && callee.is_none_or(|callee| self.parameter(callee.0, position))
        };
        ir.operands(op)
            .iter()
            .enumerate()
            .filter(is_written)
            .map(|(_, &buffer)| tir::storage_of(ir, buffer))
            .collect()
    }
}
