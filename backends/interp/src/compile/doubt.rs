//! Where targets may differ from the interpreter, and what follows when an uncertain value
//! chooses a branch or an address.

use super::Compiler;
use crate::code::{Blur, Instr, Slot};
use terrace_dialects::arith::{self, FastMath};
use terrace_dialects::func::Func;
use terrace_dialects::{Shaped, math, te, tir};
use terrace_ir::{Body, Op, Value};

fn all_ops(module: &Body) -> impl Iterator<Item = (&Body, Op)> {
    let functions = module.nested_bodies().map(|(_, ir)| ir).filter(|ir| Func::of(ir).is_some());
    functions.flat_map(|ir| ir.pre_order(ir.root()).map(move |op| (ir, op)))
}

/// Whether anything in the module lets a target give other bits.
pub(crate) fn has_inexact_ops(module: &Body) -> bool {
    all_ops(module).any(|(ir, op)| {
        let is_float = |&result: &Value| {
            Shaped::scalar_of(ir.ty(result)).unwrap_or(ir.ty(result)).scalar().float_kind().is_some()
        };
        let reduces =
            ir.is::<tir::Reduce>(op) || ir.cast(op).is_some_and(|op: te::Compute| op.is_reduction(ir));
        (reduces && ir.results(op).iter().any(is_float))
            || is_reduction_step(ir, op)
            || ir.interface::<dyn math::Approximate>(op).is_some()
            || !FastMath::of(ir, op).is_empty()
    })
}

/// Whether the op adds or multiplies floats into the accumulator of a declared reduction.
pub(crate) fn is_reduction_step(ir: &Body, op: Op) -> bool {
    let accumulated = match ir.operands(op) {
        [_, _, addend] if ir.is::<math::Fma>(op) => std::slice::from_ref(addend),
        both if ir.is::<arith::AddF>(op) || ir.is::<arith::MulF>(op) => both,
        _ => return false,
    };
    let result = ir.results(op)[0];
    if let Some(combine) = ir.enclosing::<te::Compute>(op).and_then(|compute| compute.combine(ir)) {
        let mut updates = te::yielded(ir, combine).iter().zip(ir.arguments(combine));
        return updates.any(|(&updated, before)| updated == result && accumulated.contains(before));
    }
    let buffer_of = |op: Op| {
        let buffer = ir.plain_operands(op).iter().find(|&&operand| tir::BufferType::is(ir.ty(operand)))?;
        Some(tir::storage_of(ir, *buffer))
    };
    let mut loaded = accumulated.iter().filter_map(|&value| buffer_of(ir.defining_op(value)?));
    let stored: Vec<Value> = ir.users(result).into_iter().filter_map(buffer_of).collect();
    let reduces = |outer: Op| ir.cast::<tir::Block>(outer).is_some_and(|block| !block.reduce(ir).is_empty());
    loaded.any(|buffer| stored.contains(&buffer)) && ir.ancestors(op).any(reduces)
}

impl Compiler<'_, '_> {
    /// The values that choose what the op runs or touches, and that may come from data.
    fn steering(&self, op: Op) -> Vec<Value> {
        let ir = self.ir;
        let from_data = |value: &Value| match ir.binding_op(*value) {
            Some(owner) => {
                owner == ir.root() || ir.cast(owner).is_some_and(|op: te::Compute| !is_axis(ir, op, *value))
            }
            None => ir.constant(*value).is_none(),
        };
        let mut values: Vec<Value> = ir.index_operands(op).iter().copied().filter(from_data).collect();
        values.extend(ir.cast::<tir::If>(op).and_then(|op| op.condition(ir)));
        values
            .extend(tir::Access::of(ir, op).into_iter().flat_map(|it| it.mask.into_iter().chain(it.offsets)));
        for view in ir.plain_operands(op).iter().filter_map(|&operand| ir.defined_by::<tir::View>(operand)) {
            values.extend(terrace_ir::recurse(|| self.steering(view.op())));
        }
        values
    }

    pub(super) fn blur_if_steered(&mut self, op: Op) {
        if self.unit.mode.tracks_bounds && !self.ir.is::<tir::View>(op) {
            let causes = self.steering(op).into_iter().flat_map(|value| self.lanes(value)).collect();
            self.blur(op, causes);
        }
    }

    /// Gives up on what the op gives and may write, whenever one of the causes is uncertain.
    pub(super) fn blur(&mut self, op: Op, causes: Vec<Slot>) {
        if causes.is_empty() {
            return;
        }
        let ir = self.ir;
        let scalars = ir.results(op).iter().filter(|&&result| Shaped::of(ir.ty(result)).is_none());
        let results = scalars.flat_map(|&result| self.lanes(result)).map(|slot| slot.reg).collect();
        let mut blur = Blur { causes, results, ..Blur::default() };
        let is_outside = |value: &Value| !ir.is_defined_inside(*value, op);
        for inner in ir.pre_order(op) {
            let is_fixed = |store: &tir::Store| {
                is_outside(&store.buffer(ir))
                    && ir.index_operands(inner).iter().all(is_outside)
                    && self.steering(inner).is_empty()
            };
            if let Some(store) = ir.cast(inner).filter(is_fixed) {
                blur.elements.push(self.access(ir.loc(inner), store.buffer(ir), &store.indices(ir)));
            } else if ir.regions(inner).is_empty()
                && ir.effects(inner).writes
                && !ir.is::<tir::Prefetch>(inner)
            {
                let buffers =
                    ir.operands(inner).iter().filter(|&&operand| tir::BufferType::is(ir.ty(operand)));
                let written = buffers.map(|&buffer| tir::storage_of(ir, buffer)).filter(is_outside);
                blur.buffers.extend(written.map(|buffer| self.buffer(buffer).window));
            }
        }
        self.out.push(Instr::Blur(Box::new(blur)));
    }

    pub(super) fn blur_results(&mut self, causes: Vec<Slot>, results: &[Slot]) {
        if self.unit.mode.tracks_bounds {
            let results = results.iter().map(|slot| slot.reg).collect();
            self.out.push(Instr::Blur(Box::new(Blur { causes, results, ..Blur::default() })));
        }
    }

    /// A register that is certain until [`Compiler::gather_doubt`] meets a value that is not.
    pub(super) fn start_doubt(&mut self) -> Option<Slot> {
        let zero = Slot::index(self.out.number(0));
        self.unit.mode.tracks_bounds.then(|| self.out.copy(zero))
    }

    pub(super) fn gather_doubt(&mut self, doubt: Option<Slot>, value: Slot) {
        self.blur_results(vec![value], doubt.as_slice());
    }
}

fn is_axis(ir: &Body, compute: te::Compute, value: Value) -> bool {
    ir.arguments(compute.body(ir)).contains(&value)
}
