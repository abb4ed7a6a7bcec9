//! Calls and returns.

use super::Compiler;
use crate::code::{Call, IndexOp, Instr, Return, Slot};
use terrace_dialects::func::{self, EXTENT_ATTR, ExtentBinding, Func, extent_bindings};
use terrace_dialects::{Shaped, te, tir};
use terrace_ir::{Attr, Body, Expr, Map, Name, Op, Relation, Result, Symbol, Value, ensure};

impl Compiler<'_, '_> {
    pub(super) fn plain_call(&mut self, op: func::Call) -> Result<()> {
        self.call(op.op(), op.callee(self.ir))
    }

    pub(super) fn tensor_call(&mut self, op: te::Call) -> Result<()> {
        self.call(op.op(), op.callee(self.ir))
    }

    pub(super) fn buffer_call(&mut self, op: tir::Call) -> Result<()> {
        self.call(op.op(), op.callee(self.ir))
    }

    pub(super) fn call(&mut self, op: Op, symbol: Symbol) -> Result<()> {
        let (ir, loc, operands) = (self.ir, self.ir.loc(op), self.ir.operands(op));
        let (number, callee, function) = self.unit.function(symbol, loc)?;
        let (mut extents, mut arguments) = (Map::<Name, Expr>::default(), Vec::new());
        for ExtentBinding { name, parameter, axis, scale, offset } in extent_bindings(callee, function) {
            let given = self.given_size(operands[parameter], axis);
            let value =
                (given - offset.substitute_extents(|name| extents.get(&name).cloned())).floor_div(scale);
            arguments.push(Slot::index(self.index(&value)));
            extents.insert(name, value);
        }
        self.check_extents(op, symbol, (callee, function), &extents);
        self.check_overlap(op, &symbol.to_string(), &tir::written_parameters(callee, &self.unit.symbols));
        arguments.extend(operands.iter().flat_map(|&operand| self.lanes(operand)));
        let mut results = Vec::new();
        for &result in ir.results(op) {
            results.extend(self.define(result)?.slots());
        }
        self.out.push(Instr::Call(Box::new(Call { function: number, arguments, results, loc })));
        Ok(())
    }

    /// The extent of one axis of a value, or the value itself.
    fn given_size(&self, value: Value, axis: Option<usize>) -> Expr {
        match (axis, Shaped::of(self.ir.ty(value))) {
            (Some(axis), Some(shaped)) => shaped.shape[axis].clone(),
            _ => tir::known_index(self.ir, value)
                .filter(|known| known.vars().is_empty())
                .unwrap_or(value.into()),
        }
    }

    /// An extent that is passed as a number can disagree with the shapes that name it.
    fn check_extents(
        &mut self,
        op: Op,
        symbol: Symbol,
        (callee, function): (&Body, Func),
        extents: &Map<Name, Expr>,
    ) {
        let ir = self.ir;
        let values = ir.operands(op).iter().chain(ir.results(op));
        let types = function.input_types(callee).iter().chain(function.result_types(callee));
        for (position, (&value, &ty)) in values.zip(types).enumerate() {
            let named = function.parameter_attrs(callee, position).get(EXTENT_ATTR).and_then(Attr::as_str);
            let declared: Vec<_> = match Shaped::of(ty) {
                Some(shaped) => {
                    shaped.shape.into_iter().enumerate().map(|(axis, size)| (Some(axis), size)).collect()
                }
                None => named
                    .filter(|_| ty.is_index())
                    .map(|name| (None, Expr::extent(name)))
                    .into_iter()
                    .collect(),
            };
            for (axis, size) in declared {
                let expected = size.substitute_extents(|name| extents.get(&name).cloned());
                let found = self.given_size(value, axis);
                if expected != found {
                    let difference = self.index(&(&expected - &found));
                    let agrees = self.out.jump_unless(difference, Relation::NonZero);
                    let [name, shown, given] = [ir.show(&value), ir.show(&expected), ir.show(&found)];
                    let text = format!("expected {shown} for `{size}` of {symbol}, found {given} for {name}");
                    let site = self.site(ir.loc(op), text, &[expected, found]);
                    self.out.push(Instr::Fail(Box::new(site)));
                    self.out.land([agrees]);
                }
            }
        }
    }

    /// Parameters that are written overlap no other parameter.
    pub(super) fn check_overlap(&mut self, op: Op, callee: &str, written: &[bool]) {
        use itertools::Itertools;
        let ir = self.ir;
        let buffers =
            ir.operands(op).iter().enumerate().filter(|(_, value)| tir::BufferType::is(ir.ty(**value)));
        for ((first, a), (second, b)) in buffers.tuple_combinations() {
            if !(written[first] || written[second]) || tir::storage_of(ir, *a) != tir::storage_of(ir, *b) {
                continue;
            }
            let [one, other] = [a, b].map(|&buffer| self.buffer(buffer).window);
            let start = self.index_instr(IndexOp::Max, one.start, other.start);
            let end = self.index_instr(IndexOp::Min, one.end, other.end);
            let shared = self.subtract(end, start);
            let zero = self.out.number(0);
            let apart = self.out.jump_unless_below(zero, shared);
            let [a, b] = [a, b].map(|buffer| ir.show(buffer));
            let text = format!(
                "expected separate buffers, as {callee} writes one of them, found that {a} overlaps {b}"
            );
            self.out.push(Instr::Fail(Box::new(self.site(ir.loc(op), text, &[]))));
            self.out.land([apart]);
        }
    }

    pub(super) fn leave(&mut self, op: func::Return) -> Result<()> {
        let ir = self.ir;
        let (mut values, mut storages) = (Vec::new(), Vec::new());
        for &value in op.values(ir) {
            ensure!(
                !tir::BufferType::is(ir.ty(value)),
                ir.loc(op),
                "expected tensors and scalars as results, found the buffer {}; pass it as a parameter",
                ir.show(&value)
            );
            values.extend(self.lanes(value));
            storages.extend(te::TensorType::is(ir.ty(value)).then(|| self.buffer(value).window.storage));
        }
        self.out.push(Instr::Return(Box::new(Return { values, storages })));
        Ok(())
    }
}
