//! The reductions of `linalg.generic`: by a combiner that `te` has a name for, or by any other.

use super::array::{Array, Contents};
use super::generic::{Generic, Layout, used_by};
use super::importer::{Importer, Mode, Step};
use super::known::Known;
use super::stages::Reduction;
use crate::upstream::{Op, Ty, Val};
use itertools::Itertools;
use terrace_dialects::Combiner;
use terrace_dialects::arith::{MulF, Select};
use terrace_dialects::math::IsNaN;
use terrace_ir::{Set, Type, Value};

/// A yield of `combiner(output, term)`, where the term does not depend on any output.
pub(super) struct Update<'m> {
    pub(super) combiner: Combiner,
    /// The term, or the two factors of a fused multiply-add.
    factors: Vec<Val<'m>>,
    /// Whether a NaN among the terms is passed over.
    skips_nan: bool,
}

/// The combiner that `maxnumf` or `minnumf` is, once no operand is NaN.
fn without_nan(name: &str) -> Option<Combiner> {
    [("arith.maxnumf", Combiner::Max), ("arith.minnumf", Combiner::Min)]
        .into_iter()
        .find(|it| it.0 == name)
        .map(|it| it.1)
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn update(&self, generic: &Generic<'m>, at: usize) -> Option<Update<'m>> {
        let (output, (op, _)) = (&generic.outputs[at], generic.yielded[at].definition()?);
        let (name, ty, mut factors) = (op.name(), output.array.scalar(), op.operands());
        let own = factors.iter().rposition(|&operand| operand == output.argument)?;
        factors.remove(own);
        factors.iter().all(|factor| !generic.carried.contains(factor)).then_some(())?;
        let is_named = |combiner: &Combiner| combiner.op_name(ty).is_some_and(|it| it.as_str() == name);
        let named = Combiner::ALL.iter().copied().find(is_named);
        if let Some(combiner) = named.or((name == "math.fma" && own == 2).then_some(Combiner::Sum)) {
            return Some(Update { combiner, factors, skips_nan: false });
        }
        let combiner = without_nan(name)?;
        let Contents::Uniform(start) = &output.array.contents else { return None };
        let is_number = !ty.float_kind()?.decode(start.datum()?.bits()).is_nan();
        is_number.then_some(Update { combiner, factors, skips_nan: true })
    }

    pub(super) fn named_reduction(
        &mut self,
        generic: &Generic<'m>,
        at: usize,
        layout: &Layout,
        update: &Update<'m>,
    ) -> Step<Array> {
        let (start, extents, combiner) =
            (&generic.outputs[at].array, &generic.reduced_extents(layout), update.combiner);
        self.reduce(Reduction { extents, combiner, start }, |this, axes| {
            this.evaluate(generic, &layout.point(axes), &generic.independent_ops(), false)?;
            let factors: Vec<_> = update.factors.iter().map(|&factor| this.value(factor)).collect();
            let term = factors
                .into_iter()
                .reduce(|a, b| MulF::emit(&mut this.builder(), a, b))
                .expect("there is one");
            if !update.skips_nan {
                return Ok(term);
            }
            let identity = this.emit(&Known::of_datum(&combiner.start(start.element), start.element));
            let is_nan = IsNaN::emit(&mut this.builder(), term);
            Ok(Select::emit(&mut this.builder(), is_nan, identity, term))
        })
    }

    /// One stage with a `combine` region, which holds the ops that depend on the outputs. The stage
    /// yields what those ops take from the rest of the body, each value in the place of a result of
    /// its type. Values that find no such place get results of their own.
    pub(super) fn custom_reduction(
        &mut self,
        generic: &Generic<'m>,
        layouts: &[Layout],
    ) -> Step<Option<Vec<Array>>> {
        let has_stored_start = generic.outputs.iter().any(|output| output.array.storage().is_some());
        if self.mode != Mode::Stages || has_stored_start || !layouts.iter().all_equal() {
            return Ok(None);
        }
        let (carried, independent): (Vec<Op<'m>>, Vec<_>) =
            generic.ops.iter().partition(|&&op| generic.is_carried(op));
        let inputs = generic.inputs.iter().map(|input| input.argument);
        let varying: Set<_> = inputs.chain(independent.iter().flat_map(|op| op.results())).collect();
        let used = carried.iter().flat_map(|&op| used_by(op)).chain(generic.yielded.iter().copied());
        if carried.iter().flat_map(|op| op.walk()).any(|op| op.name() == "linalg.index") {
            return Ok(None);
        }

        let mut elements: Vec<Type> = generic.outputs.iter().map(|output| output.array.element).collect();
        let mut terms: Vec<Option<Val<'m>>> = vec![None; elements.len()];
        for value in used.filter(|value| varying.contains(value)).unique().collect_vec() {
            let Ty::Number(ty) = self.ty(value)? else { return Ok(None) };
            if ty.lanes().is_some() {
                return Ok(None);
            }
            let free =
                (0..terms.len()).find(|&at| terms[at].is_none() && elements[at] == ty).unwrap_or_else(|| {
                    elements.push(ty);
                    terms.push(None);
                    terms.len() - 1
                });
            terms[free] = Some(value);
        }
        let scalars: Vec<_> =
            elements.iter().filter_map(|&element| terrace_dialects::reads_as(element)).collect();
        let mut init: Vec<_> =
            generic.outputs.iter().map(|output| self.read_value(&output.array, &[])).collect();
        init.extend(scalars[init.len()..].iter().map(|&ty| self.emit(&Known::zero(ty))).collect_vec());

        let (layout, count, combine) =
            (&layouts[0], generic.outputs.len(), self.ir.new_block(&scalars.repeat(2)));
        let shape = &generic.outputs[0].array.shape;
        let (stage, axes) =
            self.stage(shape, &generic.reduced_extents(layout), &elements, &init, Some(combine))?;
        self.yielding(stage.body(&self.ir), |this| {
            this.evaluate(generic, &layout.point(&axes), &independent, false)?;
            let term = |(term, &ty): (&Option<Val<'m>>, &Type)| match term {
                Some(term) => this.value(*term),
                None => this.emit(&Known::zero(ty)),
            };
            Ok(terms.iter().zip(&scalars).map(term).collect())
        })?;
        self.yielding(combine, |this| {
            let arguments: Vec<Value> = this.ir.arguments(combine).to_vec();
            let (so_far, new) = arguments.split_at(terms.len());
            let outputs = generic.outputs.iter().map(|output| Some(output.argument));
            for (value, &ours) in outputs.zip(so_far).chain(terms.iter().copied().zip(new)) {
                value.map_or(Ok(()), |value| this.bind(value, Known::Value(ours)))?;
            }
            this.ops(&carried)?;
            Ok(generic
                .yielded
                .iter()
                .map(|&value| this.value(value))
                .chain(new[count..].iter().copied())
                .collect())
        })?;
        Ok(Some(
            stage.results(&self.ir)[..count].iter().map(|&result| Array::whole(&self.ir, result)).collect(),
        ))
    }
}
