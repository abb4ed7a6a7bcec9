//! `linalg.generic`, which upstream's passes make of every op that has indexing maps.

use super::array::{Array, Contents, axes};
use super::importer::{Importer, Mode, Step, Stop};
use super::known::Known;
use super::stages::{Reduction, is_half_sum};
use crate::upstream::{Affine, Attribute, Op, Val};
use terrace_dialects::Combiner;
use terrace_dialects::te::Compute;
use terrace_ir::{Body, Expr, Set, Type, Value, error};

/// A generic op, taken apart.
pub(super) struct Generic<'m> {
    pub(super) op: Op<'m>,
    pub(super) inputs: Vec<Operand<'m>>,
    pub(super) outputs: Vec<Operand<'m>>,
    /// The extent of each loop.
    pub(super) extents: Vec<Expr>,
    /// The ops of its body, and the values that it yields.
    pub(super) ops: Vec<Op<'m>>,
    pub(super) yielded: Vec<Val<'m>>,
    /// The arguments that stand for the outputs, and the values that depend on them.
    pub(super) carried: Set<Val<'m>>,
}

pub(super) struct Operand<'m> {
    /// A scalar operand is an array of rank 0.
    pub(super) array: Array,
    pub(super) map: Affine<'m>,
    /// The block argument that stands for its element.
    pub(super) argument: Val<'m>,
}

/// How the loops of a generic op make up one output. Iterator types add nothing to what its map says.
#[derive(PartialEq)]
pub(super) struct Layout {
    /// The loop of each axis. One that has none has one element.
    spatial: Vec<Option<usize>>,
    /// The other loops.
    pub(super) reduced: Vec<usize>,
}

impl Layout {
    /// The values of the loops, given the output's axes and then the reduced ones.
    pub(super) fn point(&self, axes: &[Expr]) -> Vec<Expr> {
        let loops = self.spatial.iter().copied().chain(self.reduced.iter().copied().map(Some));
        let mut pairs: Vec<_> =
            loops.zip(axes).filter_map(|(each, axis)| Some((each?, axis.clone()))).collect();
        pairs.sort_by_key(|(each, _)| *each);
        pairs.into_iter().map(|(_, axis)| axis).collect()
    }
}

/// The values that an op, or anything inside it, uses.
pub(super) fn used_by(op: Op<'_>) -> impl Iterator<Item = Val<'_>> {
    op.walk().into_iter().flat_map(Op::operands)
}

impl<'m> Generic<'m> {
    /// `None` if the map may skip or repeat elements.
    pub(super) fn layout(&self, output: &Operand<'m>) -> Option<Layout> {
        let (spatial, subscripts) =
            (output.map.plain_dimensions(), output.map.apply(&axes(self.extents.len())));
        let is_covered = |axis: usize| match spatial[axis] {
            Some(_) => !spatial[..axis].contains(&spatial[axis]),
            None => subscripts[axis].is(0) && output.array.shape[axis].is(1),
        };
        let reduced = (0..self.extents.len()).filter(|&each| !spatial.contains(&Some(each))).collect();
        (0..spatial.len()).all(is_covered).then(|| Layout { spatial: spatial.clone(), reduced })
    }

    pub(super) fn reduced_extents(&self, layout: &Layout) -> Vec<Expr> {
        layout.reduced.iter().map(|&each| self.extents[each].clone()).collect()
    }

    pub(super) fn is_carried(&self, op: Op<'m>) -> bool {
        used_by(op).any(|value| self.carried.contains(&value))
    }

    /// The ops that do not depend on the outputs.
    pub(super) fn independent_ops(&self) -> Vec<Op<'m>> {
        self.ops.iter().copied().filter(|&op| !self.is_carried(op)).collect()
    }
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn generic(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let mut generic = self.take_apart(op)?;
        if op.results().is_empty() {
            return self.in_place(&generic).map(|()| Vec::new());
        }
        if self.mode == Mode::Stages {
            self.check_ahead(&mut generic)?;
        }
        if let Some(arrays) = self.as_values(&generic)? {
            return Ok(arrays.into_iter().map(Known::Array).collect());
        }
        self.need_loops()?;
        for output in &mut generic.outputs {
            output.array = self.materialize(&output.array)?;
        }
        self.in_place(&generic)?;
        Ok(generic.outputs.into_iter().map(|output| Known::Array(output.array)).collect())
    }

    fn take_apart(&mut self, op: Op<'m>) -> Step<Generic<'m>> {
        let [inputs, _] = op.operand_groups();
        let maps = op.attr("indexing_maps").elements().into_iter().map(Attribute::affine);
        let mut operands = Vec::new();
        for ((operand, map), argument) in op.operands().into_iter().zip(maps).zip(op.body().arguments()) {
            let array = match self.known(operand).clone() {
                Known::Array(array) => array,
                scalar => Array::uniform(Vec::new(), self.number_type(argument)?, scalar),
            };
            operands.push(Operand { array, map, argument });
        }
        let mut extents = vec![None; operands.first().map_or(0, |operand| operand.map.dimensions())];
        for operand in &operands {
            for (each, size) in operand.map.plain_dimensions().into_iter().zip(&operand.array.shape) {
                let Some(each) = each else { continue };
                let extent: &mut Expr = extents[each].get_or_insert_with(|| size.clone());
                self.require_equal(extent, size)?;
                if size.as_constant().is_some() {
                    *extent = size.clone();
                }
            }
        }
        let unbounded = || error!(self.loc, "expected each loop to be a whole subscript of some operand");
        let extents = extents.into_iter().collect::<Option<_>>().ok_or_else(unbounded)?;
        let (outputs, (ops, last)) = (operands.split_off(inputs.len()), op.body().split());
        let carried = outputs.iter().map(|output| output.argument).collect();
        let mut generic =
            Generic { op, inputs: operands, outputs, extents, ops, yielded: last.operands(), carried };
        for inner in generic.ops.clone() {
            if generic.is_carried(inner) {
                generic.carried.extend(inner.results());
            }
        }
        Ok(generic)
    }

    /// Imports some ops of the body at one point of the loops. Reads that nothing uses go later.
    pub(super) fn evaluate(
        &mut self,
        generic: &Generic<'m>,
        point: &[Expr],
        ops: &[Op<'m>],
        reads_outputs: bool,
    ) -> Step<()> {
        let outputs = generic.outputs.iter().filter(|_| reads_outputs);
        for operand in generic.inputs.iter().chain(outputs) {
            let element = self.read(&operand.array, &operand.map.apply(point));
            self.bind(operand.argument, element)?;
        }
        let outer = std::mem::replace(&mut self.point, point.to_vec());
        self.ops(ops)?;
        self.point = outer;
        Ok(())
    }

    /// Loops that update the output buffers.
    fn in_place(&mut self, generic: &Generic<'m>) -> Step<()> {
        // A sum of halves needs an accumulator of its own. Each output then runs the body for itself.
        let sums_halves = |(at, output): (usize, &Operand<'m>)| {
            generic.layout(output).is_some_and(|layout| !layout.reduced.is_empty())
                && self
                    .update(generic, at)
                    .is_some_and(|update| is_half_sum(update.combiner, output.array.element))
        };
        let is_pure =
            |op: &Op<'m>| ["arith.", "math.", "linalg.index"].iter().any(|it| op.name().starts_with(it));
        if generic.outputs.iter().enumerate().any(sums_halves)
            && (generic.outputs.len() == 1 || generic.ops.iter().all(is_pure))
            && let Some(sums) = self.as_values(generic)?
        {
            return sums
                .iter()
                .zip(&generic.outputs)
                .try_for_each(|(sum, output)| self.copy(sum, &output.array));
        }
        self.sweep(&generic.extents, |this, point| {
            this.evaluate(generic, point, &generic.ops, true)?;
            generic.outputs.iter().zip(&generic.yielded).try_for_each(|(output, &yielded)| {
                let value = this.value(yielded);
                this.write(&output.array, &output.map.apply(point), value)
            })
        })
    }

    /// What the outputs become, as new arrays. `None` if only updates in place can say that.
    fn as_values(&mut self, generic: &Generic<'m>) -> Step<Option<Vec<Array>>> {
        let layouts: Option<Vec<_>> = generic.outputs.iter().map(|output| generic.layout(output)).collect();
        let Some(layouts) = layouts else { return Ok(None) };
        let is_map = layouts.iter().all(|layout| layout.reduced.is_empty());
        let updates: Vec<_> = (0..layouts.len()).map(|at| self.update(generic, at)).collect();
        let carried_ops = generic.ops.iter().filter(|&&op| generic.is_carried(op)).count();
        if !is_map && (updates.iter().any(Option::is_none) || carried_ops != updates.len()) {
            return self.custom_reduction(generic, &layouts);
        }
        let (mut arrays, results, name) = (Vec::new(), generic.op.results(), self.stage_name);
        for (at, (layout, update)) in layouts.iter().zip(updates).enumerate() {
            results.get(at).into_iter().for_each(|&result| self.name_after(result, &name));
            arrays.push(match update.filter(|_| !is_map) {
                Some(update) => self.named_reduction(generic, at, layout, &update)?,
                None => self.map(generic, at, layout)?,
            });
        }
        Ok(Some(arrays))
    }

    /// One output of an op that reduces nothing. A fill, a broadcast or a transpose needs no stage.
    fn map(&mut self, generic: &Generic<'m>, at: usize, layout: &Layout) -> Step<Array> {
        let (Array { shape, element, .. }, yielded) =
            (generic.outputs[at].array.clone(), generic.yielded[at]);
        if generic.ops.is_empty() && self.mode == Mode::Stages {
            let mut operands = generic.inputs.iter().chain(&generic.outputs);
            return Ok(match operands.find(|operand| operand.argument == yielded) {
                Some(source) => {
                    let point = source.map.apply(&layout.point(&axes(shape.len())));
                    self.settle(Array { element, ..source.array.view(shape, &point) })?
                }
                None => Array::uniform(shape, element, self.known(yielded).clone()),
            });
        }
        self.define(&shape, element, |this, axes| {
            this.evaluate(generic, &layout.point(axes), &generic.ops, true)?;
            Ok(this.value(yielded))
        })
    }

    /// A stage has no effects, so each assertion in the body becomes a stage that decides it for all
    /// points, and an assertion about that. Those before it have then passed, as its reads may need.
    fn check_ahead(&mut self, generic: &mut Generic<'m>) -> Step<()> {
        let name = self.stage_name;
        while let Some(position) = generic.ops.iter().position(|op| op.name() == "cf.assert") {
            let assertion = generic.ops.remove(position);
            if generic.is_carried(assertion) {
                return Err(Stop::NeedsLoops);
            }
            let before: Vec<_> =
                generic.ops[..position].iter().copied().filter(|&op| !generic.is_carried(op)).collect();
            let start = &Array { shape: Vec::new(), element: Type::bool(), contents: Contents::Undefined };
            let mut is_proved = false;
            self.stage_name = format!("{name}_check").into();
            let all = self.reduce(
                Reduction { extents: &generic.extents, combiner: Combiner::And, start },
                |this, point| {
                    this.evaluate(generic, point, &before, false)?;
                    is_proved = *this.known(assertion.operand(0)) == Known::truth(true);
                    Ok(this.value(assertion.operand(0)))
                },
            )?;
            if !is_proved {
                self.checks.extend(all.storage().and_then(|tensor| self.ir.defined_by::<Compute>(tensor)));
                let holds = self.read(&all, &[]);
                self.inside(self.current, |this| {
                    this.at(assertion);
                    this.assert_that(holds, assertion.attr("msg").name().expect("it is a string"))
                })?;
            }
        }
        self.stage_name = name;
        Ok(())
    }
}

/// Makes a check look at one point of each axis that it does not depend on.
pub(super) fn skip_unused_axes(ir: &mut Body, check: Compute) {
    let needed = |(&axis, extent): (&Value, Expr)| if ir.is_used(axis) { extent } else { extent.minimum(1) };
    let reduced = ir.arguments(check.body(ir)).iter().zip(check.reduced(ir)).map(needed).collect();
    check.set_reduced(ir, reduced);
}
