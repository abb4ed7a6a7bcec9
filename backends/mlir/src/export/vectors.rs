//! Vectors, and their loads and stores.

use super::writer::{Theirs, Writer};
use itertools::Itertools;
use terrace_dialects::tir::{Access, Extract, Ramp, Reduce, Shuffle};
use terrace_dialects::{Combiner, Shaped};
use terrace_ir::{Op, Type};

fn kind(combiner: Combiner, ty: Type) -> &'static str {
    match (combiner, ty.float_kind().is_some()) {
        (Combiner::Sum, _) => "add",
        (Combiner::Product, _) => "mul",
        (Combiner::Min, true) => "minimumf",
        (Combiner::Max, true) => "maximumf",
        (Combiner::Min, false) => "minsi",
        (Combiner::Max, false) => "maxsi",
        (Combiner::UMin, _) => "minui",
        (Combiner::UMax, _) => "maxui",
        (Combiner::And | Combiner::Or | Combiner::Xor, _) => combiner.as_str(),
    }
}

impl<'c> Writer<'c> {
    pub(super) fn vector(&mut self, op: Op) -> Theirs<'c> {
        let (ir, operands) = (self.ir, self.get_all(self.ir.operands(op)));
        let ty = ir.ty(ir.results(op)[0]);
        if ir.is::<Ramp>(op) {
            let [base, stride] = [0, 1].map(|at| self.value("vector.broadcast", &[operands[at]], ty, &[]));
            let lanes = self.value("vector.step", &[], ty, &[]);
            let steps = self.calculate("arith.muli", &[lanes, stride]);
            self.calculate("arith.addi", &[base, steps])
        } else if let Some(extract) = ir.cast::<Extract>(op) {
            self.value(
                "vector.extract",
                &operands,
                ty,
                &[("static_position", format!("array<i64: {}>", extract.lane(ir)))],
            )
        } else if let Some(shuffle) = ir.cast::<Shuffle>(op) {
            let mask = format!("array<i64: {}>", shuffle.lanes(ir).iter().join(", "));
            self.value("vector.shuffle", &operands, ty, &[("mask", mask)])
        } else if let Some(reduce) = ir.cast::<Reduce>(op) {
            self.value(
                "vector.reduction",
                &operands,
                ty,
                &[("kind", format!("#vector.kind<{}>", kind(reduce.combiner(ir), ty)))],
            )
        } else {
            let name = if ir.is::<terrace_dialects::tir::Pack>(op) {
                "vector.from_elements"
            } else {
                "vector.broadcast"
            };
            self.value(name, &operands, ty, &[])
        }
    }

    pub(super) fn vector_access(&mut self, op: Op) -> Vec<Theirs<'c>> {
        let ir = self.ir;
        let Access { buffer, value, offsets, mask, otherwise } = Access::of(ir, op).expect("it is an access");
        let (results, is_load) = (self.types_of(ir.results(op)), !ir.results(op).is_empty());
        let (ty, given) = (ir.ty(value), if is_load { otherwise } else { Some(value) });
        // LLVM packs a vector of other widths, so that its lanes are not where the buffer's elements are.
        let is_unpacked = ty.scalar().bit_width().is_some_and(|width| width >= 8 && width.is_power_of_two());
        let (name, mut operands) = if offsets.is_none() && is_unpacked {
            let mut address = self.address(op, buffer);
            if mask.is_none() {
                address.splice(..0, given.filter(|_| !is_load).map(|stored| self.get(stored)));
                return self.add(
                    if is_load { "vector.load" } else { "vector.store" },
                    &address,
                    &results,
                    &[],
                    Vec::new(),
                );
            }
            (if is_load { "vector.maskedload" } else { "vector.maskedstore" }, address)
        } else {
            let shaped = Shaped::of(ir.ty(buffer)).expect("it is a buffer");
            let flat = if shaped.shape.len() == 1 {
                self.get(buffer)
            } else {
                self.reshaped(buffer, &[shaped.size()])
            };
            let start = self.index(&shaped.position(&ir.index_field(op, "indices")));
            let offsets = offsets.map(|offsets| self.get(offsets));
            let offsets =
                offsets.unwrap_or_else(|| self.value("vector.step", &[], ty.with_scalar(Type::index()), &[]));
            (if is_load { "vector.gather" } else { "vector.scatter" }, vec![flat, start, offsets])
        };
        let zero = terrace_dialects::zero_of(ty);
        for (value, otherwise, ty) in [(mask, true.into(), ty.with_scalar(Type::bool())), (given, zero, ty)] {
            operands
                .push(value.map(|value| self.get(value)).unwrap_or_else(|| self.constant(&otherwise, ty)));
        }
        self.add(name, &operands, &results, &[], Vec::new())
    }
}
