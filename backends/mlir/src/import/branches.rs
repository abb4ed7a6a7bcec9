//! `scf.if`, `affine.if` and `scf.index_switch`.

use super::carried::Slot;
use super::importer::{Importer, Step};
use super::known::Known;
use crate::upstream::{Op, Ty, Val};
use terrace_dialects::tir::{If, Yield};
use terrace_ir::{Cond, Place};

/// Builds one side of a branch, and gives its results.
pub(super) type Arm<'a, I> = &'a mut dyn FnMut(&mut I) -> Step<Vec<Known>>;

impl<'m> Importer<'_, 'm> {
    fn arm(&mut self, op: Op<'m>, region: usize) -> Step<Vec<Known>> {
        op.entry(region).map_or(Ok(Vec::new()), |block| self.region(block, Vec::new()))
    }

    pub(super) fn conditional(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let test = match op.name() {
            "scf.if" => self.known(op.operand(0)).clone(),
            _ => Known::Holds(op.attr("condition").conditions(&self.indices(&op.operands()))),
        };
        self.branch(test, &op.results(), &mut |this| this.arm(op, 0), &mut |this| this.arm(op, 1))
    }

    /// The cases from the `first` on. The default is the op's first region.
    pub(super) fn switch(&mut self, op: Op<'m>, first: usize) -> Step<Vec<Known>> {
        let Some(&case) = op.attr("cases").integers().get(first) else { return self.arm(op, 0) };
        let test = Known::Holds(vec![Cond::equal(self.index(op.operand(0)), case)]);
        self.branch(test, &op.results(), &mut |this| this.arm(op, first + 1), &mut |this| {
            terrace_ir::recurse(|| this.switch(op, first + 1))
        })
    }

    pub(super) fn choice_of_buffers(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let [test, a, b] = [0, 1, 2].map(|at| self.known(op.operand(at)).clone());
        self.branch(test, &op.results(), &mut |_| Ok(vec![a.clone()]), &mut |_| Ok(vec![b.clone()]))
    }

    /// Makes a `tir.if`, whose results have the types of `results`, unless the test is decided.
    pub(super) fn branch(
        &mut self,
        test: Known,
        results: &[Val<'m>],
        then: Arm<'_, Self>,
        otherwise: Arm<'_, Self>,
    ) -> Step<Vec<Known>> {
        if let Some(truth) = test.datum() {
            return if truth.is_true() { then(self) } else { otherwise(self) };
        }
        let (condition, guard) = match test {
            Known::Holds(conds) => (None, conds),
            value => (Some(self.emit(&value)), Vec::new()),
        };
        let mut types = Vec::new();
        for &result in results {
            match self.ty(result)? {
                Ty::Number(_) => types.push(self.number_type(result)?),
                Ty::Array(_) => self.need_loops()?,
            }
        }
        let blocks = [self.ir.new_block(&[]), self.ir.new_block(&[])];
        let branch = If::build(&mut self.builder(), condition, &guard, blocks[0], Some(blocks[1]), &types);
        let sides = [self.inside(blocks[0], then)?, self.inside(blocks[1], otherwise)?];

        // An array that is the same either way needs no slot.
        let mut slots: Vec<Option<Slot>> = Vec::new();
        for (&result, a, b) in itertools::izip!(results, &sides[0], &sides[1]) {
            let differs = matches!(a, Known::Array(_)) && a != b;
            slots.push(if differs {
                Some(self.slot(Place::Before(branch.into()), result, a)?)
            } else {
                None
            });
        }
        for (block, side) in blocks.into_iter().zip(&sides) {
            self.inside(block, |this| -> Step<()> {
                this.assign(
                    slots.iter().zip(side).filter_map(|(slot, known)| Some((slot.as_ref()?, known.clone()))),
                )?;
                let numbers = side.iter().filter(|known| !matches!(known, Known::Array(_)));
                let values: Vec<_> = numbers.map(|known| this.emit(known)).collect();
                (!values.is_empty()).then(|| Yield::build(&mut this.builder(), &values));
                Ok(())
            })?;
        }
        let mut numbers = branch.results(&self.ir).to_vec().into_iter();
        if self.ir.first_op(blocks[1]).is_none() {
            self.ir.take_blocks(self.ir.regions(branch.into())[1]);
        }
        let [first, _] = sides;
        let result = |(known, slot): (Known, Option<Slot>)| match (known, slot) {
            (_, Some(slot)) => self.fetch(&slot),
            (same @ Known::Array(_), None) => same,
            _ => Known::Value(numbers.next().expect("there is one for each number")),
        };
        Ok(first.into_iter().zip(slots).map(result).collect())
    }
}
