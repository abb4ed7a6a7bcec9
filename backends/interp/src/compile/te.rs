//! The stages of `te`.

use super::Compiler;
use crate::code::{Class, IndexOp, Instr, Origin, Reg, Slot};
use terrace_dialects::te::{Compute, Scan, yielded};
use terrace_dialects::{Combiner, Shaped};
use terrace_ir::{Block, Expr, Op, Result, Type, Value, recurse};

impl Compiler<'_, '_> {
    /// Loops over `axes` in row-major order.
    fn nest(
        &mut self,
        axes: &[Value],
        ends: &[Reg],
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((&outer, inner)) = axes.split_first() else { return body(self) };
        let zero = self.out.number(0);
        self.repeat(outer, zero, ends[0], |this| recurse(|| this.nest(inner, &ends[1..], body)))
    }

    /// Loops over the points of a stage, unless an axis is empty: the others may then be vast.
    fn points(
        &mut self,
        op: Op,
        axes: &[Value],
        body: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (result, zero) = (self.buffer(self.ir.results(op)[0]), self.out.number(0));
        let empty = self.out.jump_unless_below(zero, result.window.end);
        self.scoped(|this| this.nest(axes, &result.shape, body))?;
        self.out.land([empty]);
        Ok(())
    }

    fn define_point(&mut self, op: Op, axes: &[Value], values: &[Slot]) {
        let indices: Vec<Expr> = axes.iter().map(|&axis| axis.into()).collect();
        for (&result, &from) in self.ir.results(op).iter().zip(values) {
            let access = Box::new(self.access(self.ir.loc(op), result, &indices));
            self.out.push(Instr::Store { from, access });
        }
    }

    fn yielded_slots(&mut self, block: Block) -> Result<Vec<Slot>> {
        self.statements(block)?;
        Ok(yielded(self.ir, block).iter().map(|&value| self.scalar(value)).collect())
    }

    pub(super) fn scan(&mut self, op: Scan) -> Result<()> {
        let ir = self.ir;
        let (axes, earlier) = op.arguments(ir);
        for (&result, &earlier) in op.results(ir).iter().zip(earlier) {
            self.allocate(result, Origin::Scan);
            self.bindings.insert(earlier, self.bindings[&result].clone());
        }
        self.points(op.op(), axes, &mut |this| {
            let values = this.yielded_slots(op.body(ir))?;
            this.define_point(op.op(), axes, &values);
            Ok(())
        })
    }

    pub(super) fn compute(&mut self, op: Compute) -> Result<()> {
        let ir = self.ir;
        let (axes, reduced) = ir.arguments(op.body(ir)).split_at(op.shape(ir).len());
        let mut point = |this: &mut Self| {
            let values = if op.is_reduction(ir) {
                this.reduction(op, reduced)?
            } else {
                this.yielded_slots(op.body(ir))?
            };
            this.define_point(op.op(), axes, &values);
            Ok(())
        };
        if !self.unit.mode.is_lazy {
            op.results(ir).iter().for_each(|&result| self.allocate(result, Origin::Stores));
            return self.points(op.op(), axes, &mut point);
        }
        // The allocations name the entry, so it comes first and leads to the code after them.
        let (position, start) = (self.out.register(), self.out.jump());
        let (entry, demanded) = (self.out.here(), self.out.jump());
        self.out.land([start]);
        op.results(ir).iter().for_each(|&result| self.allocate(result, Origin::Demand { entry, position }));
        let done = self.out.jump();
        self.out.land([demanded]);
        let mut rest = position;
        for (&axis, size) in axes.iter().zip(self.buffer(op.results(ir)[0]).shape).rev() {
            let index = self.index_instr(IndexOp::Mod, rest, size);
            rest = self.index_instr(IndexOp::FloorDiv, rest, size);
            self.bind(axis, [Slot::index(index)]);
        }
        self.scoped(point)?;
        self.out.push(Instr::Supply);
        self.out.land([done]);
        Ok(())
    }

    /// The values of one point of a reduction.
    fn reduction(&mut self, op: Compute, axes: &[Value]) -> Result<Vec<Slot>> {
        let ir = self.ir;
        let types: Vec<Type> = (0..op.results(ir).len()).map(|result| op.accumulator(ir, result)).collect();
        let mut accumulators = Vec::new();
        for (result, &ty) in types.iter().enumerate() {
            let start = match (op.init(ir).get(result), op.combiner(ir)) {
                (Some(&init), _) => self.convert(self.scalar(init), ty),
                (None, Some(combiner)) => self.out.constant(&combiner.start(ty), Class::of(ty)),
                (None, None) => unreachable!("verified to have an init"),
            };
            accumulators.push(self.out.copy(start));
        }
        let ends: Vec<Reg> = op.reduced(ir).iter().map(|extent| self.index(extent)).collect();
        self.nest(axes, &ends, &mut |this| {
            let terms = this.terms(op, &types)?;
            let updated: Vec<Slot> = match (op.combiner(ir), op.combine(ir)) {
                (Some(combiner), _) => (0..terms.len())
                    .map(|at| this.combine(combiner, types[at], accumulators[at], terms[at]))
                    .collect(),
                (None, combine) => {
                    let combine = combine.expect("a reduction has a combiner");
                    // Copies, since the region may yield its accumulators in another order.
                    let before: Vec<Slot> = accumulators.iter().map(|&slot| this.out.copy(slot)).collect();
                    for (&argument, slot) in ir.arguments(combine).iter().zip(before.into_iter().chain(terms))
                    {
                        this.bind(argument, [slot]);
                    }
                    this.yielded_slots(combine)?
                }
            };
            accumulators.iter().zip(updated).for_each(|(&to, from)| this.out.assign(to, from));
            Ok(())
        })?;
        let scalars = op.results(ir).iter().filter_map(|&result| Shaped::scalar_of(ir.ty(result)));
        Ok(accumulators.into_iter().zip(scalars).map(|(total, scalar)| self.convert(total, scalar)).collect())
    }

    /// What one step of a reduction yields, in the types of its accumulators.
    fn terms(&mut self, op: Compute, types: &[Type]) -> Result<Vec<Slot>> {
        let (ir, body) = (self.ir, op.body(self.ir));
        let products: Vec<_> = (0..types.len()).map(|result| op.widened_product(ir, result)).collect();
        let is_replaced = |inner: Op| {
            products
                .iter()
                .flatten()
                .any(|product| product.op() == inner && ir.users(product.result(ir)).len() == 1)
        };
        ir.ops(body).filter(|&inner| !is_replaced(inner)).try_for_each(|inner| self.statement(inner))?;
        let terms = yielded(ir, body).iter().zip(&products).zip(types);
        let mut term =
            |((&value, product), &ty): ((&Value, &Option<terrace_dialects::arith::MulF>), &Type)| {
                let Some(product) = product else { return self.convert(self.scalar(value), ty) };
                let [a, b] =
                    [product.lhs(ir), product.rhs(ir)].map(|factor| self.convert(self.scalar(factor), ty));
                self.multiply(ty, a, b)
            };
        Ok(terms.map(&mut term).collect())
    }

    pub(super) fn multiply(&mut self, ty: Type, a: Slot, b: Slot) -> Slot {
        self.combiner_instr(Combiner::Product, ty, [a, b], false)
    }

    /// One step of a declared reduction.
    pub(super) fn combine(&mut self, combiner: Combiner, ty: Type, a: Slot, b: Slot) -> Slot {
        self.combiner_instr(combiner, ty, [a, b], true)
    }
}
