//! The loops of `scf` and `affine`.

use super::importer::{Importer, Step};
use super::known::Known;
use super::memref::ATOMIC_KINDS;
use super::stages::Range;
use crate::upstream::{Op, Val};
use terrace_dialects::arith::IndexCastUI;
use terrace_dialects::reads_as;
use terrace_dialects::tir::{While, Yield};
use terrace_ir::{Datum, Expr, Place, Type, ensure};

/// One for each loop. An affine bound of no expressions is `None`.
type Bounds = Vec<Option<Expr>>;

fn greatest(bounds: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    bounds.into_iter().reduce(|a, b| a.maximum(b))
}

fn least(bounds: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    bounds.into_iter().reduce(|a, b| a.minimum(b))
}

impl<'m> Importer<'_, 'm> {
    fn range(
        &self,
        variable: Val<'m>,
        [lower, upper, step]: [Option<Expr>; 3],
        is_claimed: bool,
    ) -> Step<Range> {
        let (Some(lower), Some(upper), Some(step)) = (lower, upper, step) else {
            terrace_ir::bail!(self.loc, "expected a lower and an upper bound");
        };
        ensure!(
            step.as_constant().is_none_or(|step| step > 0),
            self.loc,
            "expected a step above 0, found {step}"
        );
        Ok(Range { name: self.name_of(variable), lower, upper, step, is_claimed })
    }

    fn unsigned_index(&mut self, value: Val<'m>) -> Expr {
        if let Known::Index(expr, _) = self.known(value)
            && expr.as_constant().is_some_and(|constant| constant >= 0)
        {
            return expr.clone();
        }
        let value = self.value(value);
        let is_index = self.ir.ty(value).is_index();
        if is_index { value } else { IndexCastUI::emit(&mut self.builder(), value, Type::index()) }.into()
    }

    pub(super) fn serial_loop(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        self.need_loops()?;
        let (arguments, is_unsigned) = (op.body().arguments(), op.optional_attr("unsignedCmp").is_some());
        let (bounds, firsts) = if op.name() == "scf.for" {
            let bound = |at| {
                if is_unsigned { self.unsigned_index(op.operand(at)) } else { self.index(op.operand(at)) }
            };
            ([0, 1, 2].map(bound).map(Some), op.operands().split_off(3))
        } else {
            let [lower, upper, firsts] = op.operand_groups();
            let lower = greatest(op.attr("lowerBoundMap").affine().apply(&self.indices(&lower)));
            let upper = least(op.attr("upperBoundMap").affine().apply(&self.indices(&upper)));
            ([lower, upper, Some(op.attr("step").integer().into())], firsts)
        };
        let (range, counter) = (self.range(arguments[0], bounds, false)?, self.number_type(arguments[0])?);

        // What each iteration hands on as it got it needs no slot.
        let (yielded, mut results) = (op.body().split().1.operands(), self.all_known(&firsts));
        self.bind_all(&arguments[1..], results.clone())?;
        let changing: Vec<_> = (0..yielded.len()).filter(|&at| yielded[at] != arguments[at + 1]).collect();
        let carried: Vec<_> = changing.iter().map(|&at| arguments[at + 1]).collect();
        let slots = self.filled_slots(&carried, self.all_known(&carried))?;
        self.nest(&[range], |this, point| {
            let mut count = Known::Index(point[0].clone(), counter);
            if is_unsigned || !(2..=64).contains(&counter.int_width().unwrap_or(0)) {
                count = Known::Value(this.emit(&count));
            }
            this.bind(arguments[0], count)?;
            let current = this.fetch_all(&slots);
            this.bind_all(&carried, current)?;
            this.block(op.body())?;
            this.assign(
                slots
                    .iter()
                    .zip(changing.iter().map(|&at| this.known(yielded[at]).clone()).collect::<Vec<_>>()),
            )
        })?;
        changing.iter().zip(&slots).for_each(|(&at, slot)| results[at] = self.fetch(slot));
        Ok(results)
    }

    /// The lower bounds, upper bounds and steps of a parallel loop, and what its reductions start from.
    fn parallel_bounds(&mut self, op: Op<'m>) -> Step<([Bounds; 3], Vec<Known>)> {
        let some = |all: Vec<Expr>| all.into_iter().map(Some).collect::<Vec<_>>();
        if op.name() == "scf.parallel" {
            let [lower, upper, steps, firsts] = op.operand_groups();
            return Ok((
                [lower, upper, steps].map(|group| some(self.indices(&group))),
                self.all_known(&firsts),
            ));
        } else if op.name() == "scf.forall" {
            let [lower, upper, steps, shared] = op.operand_groups();
            ensure!(
                shared.is_empty(),
                self.loc,
                "cannot import `scf.forall` on tensors that upstream cannot bufferize"
            );
            let lists = [("staticLowerBound", lower), ("staticUpperBound", upper), ("staticStep", steps)];
            return Ok((lists.map(|(attr, operands)| some(self.mixed(op, attr, &operands))), Vec::new()));
        }
        let (inputs, lower_map) = (self.indices(&op.operands()), op.attr("lowerBoundsMap").affine());
        let (lower, upper) = inputs.split_at(lower_map.inputs());
        let grouped = |bounds: Vec<Expr>, groups: &str| {
            let mut bounds = bounds.into_iter();
            let group = |count| bounds.by_ref().take(count as usize).collect::<Vec<_>>();
            op.attr(groups).integers().into_iter().map(group).collect::<Vec<_>>().into_iter()
        };
        let lower = grouped(lower_map.apply(lower), "lowerBoundsGroups").map(greatest).collect();
        let upper = grouped(op.attr("upperBoundsMap").affine().apply(upper), "upperBoundsGroups")
            .map(least)
            .collect();
        let mut firsts = Vec::new();
        for (kind, result) in op.attr("reductions").integers().into_iter().zip(op.results()) {
            let ty = self.number_type(result)?;
            // `maxnumf` and `minnumf` skip a NaN, and so start from one.
            let (name, combiner) = ATOMIC_KINDS[kind as usize];
            let nan = reads_as(ty).and_then(Type::float_kind).filter(|_| name.ends_with("numf"));
            let start = nan.map_or_else(|| combiner.start(ty), |float| Datum::Float(float.encode(f64::NAN)));
            firsts.push(Known::of_datum(&start, ty));
        }
        Ok(([lower, upper, some(op.attr("steps").integers().into_iter().map(Expr::from).collect())], firsts))
    }

    pub(super) fn parallel_loop(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        self.need_loops()?;
        let (([lower, upper, steps], firsts), variables) = (self.parallel_bounds(op)?, op.body().arguments());
        // The iterations of a reduction meet in its slot.
        let is_claimed = firsts.is_empty() && (op.name() == "scf.forall" || !self.program.shares_temporaries);
        let ranges = itertools::izip!(&variables, lower, upper, steps)
            .map(|(&variable, lower, upper, step)| self.range(variable, [lower, upper, step], is_claimed));
        let ranges = ranges.collect::<Step<Vec<_>>>()?;
        let slots = self.filled_slots(&op.results(), firsts)?;
        self.nest(&ranges, |this, point| {
            let (terms, mut totals) =
                (this.region(op.body(), point.iter().cloned().map(Known::index).collect())?, Vec::new());
            for (at, (slot, term)) in slots.iter().zip(terms).enumerate() {
                let so_far = this.fetch(slot);
                totals.push(match op.body().split().1.entry(at) {
                    Some(combiner) => this.region(combiner, vec![so_far, term])?.remove(0),
                    None => {
                        let (so_far, term) = (this.emit(&so_far), this.emit(&term));
                        Known::Value(this.combine_as(op.attr("reductions").integers()[at], so_far, term))
                    }
                });
            }
            this.assign(slots.iter().zip(totals))
        })?;
        Ok(self.fetch_all(&slots))
    }

    pub(super) fn while_loop(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        self.need_loops()?;
        let (before, after) = (op.body(), op.entry(1).expect("the op is verified"));
        let entering = self.filled_slots(&before.arguments(), self.all_known(&op.operands()))?;
        let (test, body) = (self.ir.new_block(&[]), self.ir.new_block(&[]));
        let ours = While::build(&mut self.builder(), test, body);
        let passing = self.inside(test, |this| -> Step<_> {
            let current = this.fetch_all(&entering);
            let mut passed = this.region(before, current)?;
            let condition = passed.remove(0);
            let made = op
                .results()
                .into_iter()
                .zip(&passed)
                .map(|(result, it)| this.slot(Place::Before(ours.into()), result, it));
            let passing = made.collect::<Step<Vec<_>>>()?;
            this.assign(passing.iter().zip(passed))?;
            let condition = this.emit(&condition);
            Yield::build(&mut this.builder(), &[condition]);
            Ok(passing)
        })?;
        self.inside(body, |this| {
            let current = this.fetch_all(&passing);
            let next = this.region(after, current)?;
            this.assign(entering.iter().zip(next))
        })?;
        Ok(self.fetch_all(&passing))
    }
}
