//! The ops of `vector` that `tir` has too, on vectors of one dimension.

use super::array::{Array, axes};
use super::importer::{Importer, Step};
use super::known::Known;
use super::scalar::words;
use crate::upstream::{DYNAMIC, Op, Val};
use terrace_dialects::{Combiner, math, tir};
use terrace_ir::{Expr, Value, ensure};

/// The combiner of each `#vector.kind` that has one.
const KINDS: [(&str, Combiner); 11] = {
    use Combiner::*;
    [
        ("add", Sum),
        ("mul", Product),
        ("minimumf", Min),
        ("maximumf", Max),
        ("minsi", Min),
        ("maxsi", Max),
        ("minui", UMin),
        ("maxui", UMax),
        ("and", And),
        ("or", Or),
        ("xor", Xor),
    ]
};

impl<'m> Importer<'_, 'm> {
    /// The buffer and subscripts at which an op's lanes start. They must be next to each other.
    fn lanes_at(&mut self, op: Op<'m>, operands: &[Val<'m>], writes: bool) -> Step<(Value, Vec<Expr>)> {
        let (array, point): (Array, _) = self.addressed(op, operands);
        let (here, mut next) = (axes(point.len()), axes(point.len()));
        next.last_mut().into_iter().for_each(|last| *last = &*last + 1);
        let steps: Vec<_> = array
            .locate(&next)
            .into_iter()
            .zip(array.locate(&here))
            .map(|(next, here)| next - here)
            .collect();
        let is_contiguous =
            steps.split_last().is_some_and(|(last, outer)| last.is(1) && outer.iter().all(|step| step.is(0)));
        ensure!(
            is_contiguous && operands[0].is_memref(),
            self.loc,
            "expected a memref whose last axis is contiguous for `{}`",
            op.name()
        );
        let buffer =
            if writes { self.writable(&array)? } else { array.storage().expect("it has subscripts") };
        Ok((buffer, array.locate(&point)))
    }

    fn vector_access(&mut self, op: Op<'m>, after: usize) -> Step<Vec<Known>> {
        let (name, operands) = (op.name(), op.operands());
        let (address, rest) = operands[usize::from(name == "vector.store")..]
            .split_at(operands.len() - after - usize::from(name == "vector.store"));
        let (buffer, at) = self.lanes_at(op, address, op.results().is_empty())?;
        let mut x: Vec<_> = rest.iter().map(|&operand| self.value(operand)).collect();
        if after == 3 {
            ensure!(address.len() == 2, self.loc, "expected a memref of one axis for `{name}`");
            let offsets = self.ir.ty(x[0]).with_scalar(terrace_ir::Type::index());
            if self.ir.ty(x[0]) != offsets {
                x[0] = terrace_dialects::arith::IndexCast::emit(&mut self.builder(), x[0], offsets);
            }
        }
        if op.results().is_empty() {
            x.extend((name == "vector.store").then(|| self.value(operands[0])));
            let b = &mut self.builder();
            match x[..] {
                [offsets, mask, value] => _ = tir::Scatter::build(b, value, buffer, &at, offsets, Some(mask)),
                [mask, value] => _ = tir::VStore::build(b, value, buffer, &at, Some(mask)),
                _ => _ = tir::VStore::build(b, x[0], buffer, &at, None),
            }
            return Ok(Vec::new());
        }
        let ty = self.number_type(op.result())?;
        let b = &mut self.builder();
        Ok(vec![Known::Value(match x[..] {
            [offsets, mask, otherwise] => {
                tir::Gather::emit(b, buffer, &at, offsets, Some(mask), Some(otherwise), ty)
            }
            _ => tir::VLoad::emit(b, buffer, &at, x.first().copied(), x.get(1).copied(), ty),
        })])
    }

    pub(super) fn vector(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        match op.name() {
            "vector.load" | "vector.store" => return self.vector_access(op, 0),
            "vector.maskedload" | "vector.maskedstore" => return self.vector_access(op, 2),
            "vector.gather" | "vector.scatter" => return self.vector_access(op, 3),
            _ if op.results().len() != 1
                || op.operands().iter().any(|it| it.is_tensor() || it.is_memref()) =>
            {
                return self.refuse(op);
            }
            _ => {}
        }
        let (ty, x): (_, Vec<_>) =
            (self.number_type(op.result())?, op.operands().into_iter().map(|it| self.value(it)).collect());
        let (types, b) = (self.ir.types(&x), &mut self.builder());
        let made = match op.name() {
            "vector.broadcast" if types[0].lanes().is_none() => Some(tir::Broadcast::emit(b, x[0], ty)),
            "vector.from_elements" => Some(tir::Pack::emit(b, &x, ty)),
            "vector.fma" => Some(math::Fma::emit(b, x[0], x[1], x[2])),
            "vector.step" => {
                let [base, stride] = [0, 1].map(|number| tir::index_value(b, &number.into()));
                Some(tir::Ramp::emit(b, base, stride, ty))
            }
            "vector.extract" => match op.attr("static_position").integers()[..] {
                [lane] if lane != DYNAMIC => Some(tir::Extract::emit(b, x[0], lane.max(0))),
                _ => None,
            },
            // A lane of -1 is poison, which any lane will do for.
            "vector.shuffle" if types[0] == types[1] => Some(tir::Shuffle::emit(
                b,
                x[0],
                x[1],
                op.attr("mask").integers().iter().map(|&lane| lane.max(0)).collect(),
            )),
            "vector.reduction" => {
                let kind = op.attr("kind").text();
                KINDS.into_iter().find(|(name, _)| words(&kind).any(|word| word == *name)).map(
                    |(_, combiner)| {
                        let total = tir::Reduce::emit(b, combiner, x[0], ty);
                        x.get(1).map_or(total, |&start| combiner.emit(b, start, total))
                    },
                )
            }
            _ => None,
        };
        made.map_or_else(|| self.refuse(op), |value| Ok(vec![Known::Value(value)]))
    }
}
