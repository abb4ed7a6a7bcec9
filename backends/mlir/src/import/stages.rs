//! Making an array point by point: as a `te.compute`, or as a buffer and a nest of loops.

use super::array::{Array, Contents, axes};
use super::importer::{Importer, Mode, Step};
use super::known::Known;
use terrace_dialects::arith::{ExtF, MulF, TruncF};
use terrace_dialects::te::{Compute, TensorType, Yield};
use terrace_dialects::tir::{Alloc, BufferType, For};
use terrace_dialects::{Combiner, Shaped};
use terrace_ir::{Atom, Block, Builder, Cond, Expr, Name, Place, Type, Value};

/// Names for the axes of a stage, and for those that it reduces.
const SPATIAL_NAMES: [&str; 4] = ["i", "j", "l", "m"];
const REDUCED_NAMES: [&str; 3] = ["k", "r", "s"];

fn axis_name(names: &[&str], axis: usize) -> Name {
    names.get(axis).map_or_else(|| format!("{}{axis}", names[0]).into(), |&name| name.into())
}

/// The values of one loop's variable.
pub(super) struct Range {
    pub(super) name: Option<Name>,
    pub(super) lower: Expr,
    pub(super) upper: Expr,
    pub(super) step: Expr,
    /// Whether the source says that its iterations are independent.
    pub(super) is_claimed: bool,
}

/// How the terms of a reduction come together.
pub(super) struct Reduction<'a> {
    pub(super) extents: &'a [Expr],
    pub(super) combiner: Combiner,
    /// What each element starts from. It gives the result its shape and element.
    pub(super) start: &'a Array,
}

pub(super) fn is_half_sum(combiner: Combiner, ty: Type) -> bool {
    combiner == Combiner::Sum && ty.float_kind().is_some_and(|kind| kind.width() == 16)
}

impl Importer<'_, '_> {
    /// Makes loops that count from 0, and builds inside them with the values of the ranges. A range
    /// of one value gets no loop. A loop's claim is left on it as `assume_independent`, for `recover`.
    pub(super) fn nest<T>(
        &mut self,
        ranges: &[Range],
        body: impl FnOnce(&mut Self, &[Expr]) -> Step<T>,
    ) -> Step<T> {
        self.need_loops()?;
        let (mut block, mut point) = (self.current, Vec::new());
        for range in ranges {
            let facts = terrace_analysis::Facts::within(&self.ir, block);
            let mut count = facts.simplify(&(&range.upper - &range.lower).ceil_div(&range.step));
            self.promote_parameters(&range.upper)?;
            if count.is(1) {
                point.push(range.lower.clone());
                continue;
            }
            if count.vars().is_empty() && !facts.proves(&Cond::ge(&count, 0)) {
                count = count.maximum(0);
            }
            let each = For::empty(&mut self.builder().inside(block), range.name, 0.into(), count);
            each.set_assume_independent(&mut self.ir, range.is_claimed);
            point.push(&range.lower + &range.step * each.variable(&self.ir));
            block = each.body(&self.ir);
        }
        self.inside(block, |this| body(this, &point))
    }

    /// Builds for each point of a shape.
    pub(super) fn sweep(
        &mut self,
        shape: &[Expr],
        body: impl FnOnce(&mut Self, &[Expr]) -> Step<()>,
    ) -> Step<()> {
        let range = |(axis, extent): (usize, &Expr)| Range {
            name: Some(axis_name(&SPATIAL_NAMES, axis)),
            lower: 0.into(),
            upper: extent.clone(),
            step: 1.into(),
            is_claimed: false,
        };
        self.nest(&shape.iter().enumerate().map(range).collect::<Vec<_>>(), body)
    }

    pub(super) fn copy(&mut self, source: &Array, target: &Array) -> Step<()> {
        if source == target || source.contents == Contents::Undefined {
            return Ok(());
        }
        self.sweep(&target.shape, |this, point| {
            let element = this.read_value(source, point);
            this.write(target, point, element)
        })
    }

    /// A copy that may take along elements which nothing has written, as upstream allows.
    pub(super) fn copy_as_it_is(&mut self, source: &Array, target: &Array) -> Step<()> {
        let alloc = source.storage().and_then(|buffer| self.ir.defined_by::<Alloc>(buffer));
        alloc
            .filter(|_| source != target)
            .into_iter()
            .for_each(|alloc| alloc.set_overread(&mut self.ir, true));
        self.copy(source, target)
    }

    /// Fresh storage at a place. A size that varies gets room for the most that it can be here.
    pub(super) fn allocate_at(&mut self, place: Place, shape: &[Expr], element: Type) -> Step<Array> {
        self.need_loops()?;
        shape.iter().try_for_each(|extent| self.promote_parameters(extent))?;
        let room: Vec<_> = shape.iter().map(|extent| self.greatest(extent)).collect();
        let ty = BufferType::from(Shaped { shape: self.fixed_shape(&room)?, element });
        let name = self.names.claim(self.stage_name);
        let builder = &mut Builder::new(&mut self.ir, place, self.loc);
        let storage = Alloc::emit(builder, ty.into());
        builder.named(storage, name);
        self.relaid.extend((room != shape).then_some(storage));
        Ok(Array {
            shape: shape.to_vec(),
            element,
            contents: Contents::Stored { storage, subscripts: axes(shape.len()) },
        })
    }

    pub(super) fn allocate(&mut self, shape: &[Expr], element: Type) -> Step<Array> {
        self.allocate_at(Place::End(self.current), shape, element)
    }

    /// A bound that a type can hold, or else the extent itself.
    fn greatest(&self, extent: &Expr) -> Expr {
        if extent.vars().is_empty() {
            return extent.clone();
        }
        let facts = self.facts();
        let mut candidates: Vec<Expr> =
            facts.fixed_bound(extent).map(|most| most.maximum(0)).into_iter().collect();
        for cond in facts.conditions().iter().map(|cond| &cond.expr).chain([extent]) {
            cond.for_each_atom(|atom| {
                candidates.extend(matches!(atom, Atom::Extent(_)).then(|| atom.clone().into()))
            });
        }
        candidates
            .into_iter()
            .find(|bound| facts.proves(&Cond::le(extent, bound)))
            .unwrap_or_else(|| extent.clone())
    }

    /// Makes a `te.compute` with nothing in it, and returns it with its axes.
    pub(super) fn stage(
        &mut self,
        shape: &[Expr],
        reduced: &[Expr],
        elements: &[Type],
        init: &[Value],
        combine: Option<Block>,
    ) -> Step<(Compute, Vec<Expr>)> {
        if self.current != self.entry {
            self.need_loops()?;
        }
        let (shape, reduced, name) =
            (self.fixed_shape(shape)?, self.fixed_shape(reduced)?, self.names.claim(self.stage_name));
        let types: Vec<Type> =
            elements.iter().map(|&element| TensorType { shape: shape.clone(), element }.into()).collect();
        let body = self.ir.new_block(&vec![Type::index(); shape.len() + reduced.len()]);
        let stage = Compute::build(&mut self.builder(), name, init, body, combine, &types);
        let variables = self.ir.arguments(body).to_vec();
        let names = (0..shape.len()).map(|axis| axis_name(&SPATIAL_NAMES, axis));
        let names = names.chain((0..reduced.len()).map(|axis| axis_name(&REDUCED_NAMES, axis)));
        variables.iter().zip(names).for_each(|(&variable, name)| self.ir.set_value_name(variable, name));
        stage.results(&self.ir).to_vec().into_iter().for_each(|result| self.ir.set_value_name(result, name));
        stage.set_reduced(&mut self.ir, reduced);
        Ok((stage, variables.into_iter().map(Expr::from).collect()))
    }

    /// Fills a block of a stage, which yields what `body` gives.
    pub(super) fn yielding(
        &mut self,
        block: Block,
        body: impl FnOnce(&mut Self) -> Step<Vec<Value>>,
    ) -> Step<()> {
        self.inside(block, |this| {
            let values = body(this)?;
            Yield::build(&mut this.builder(), &values);
            Ok(())
        })
    }

    /// A new array whose element at each point is what `body` gives.
    pub(super) fn define(
        &mut self,
        shape: &[Expr],
        element: Type,
        body: impl FnOnce(&mut Self, &[Expr]) -> Step<Value>,
    ) -> Step<Array> {
        if self.mode == Mode::Stages {
            let (stage, point) = self.stage(shape, &[], &[element], &[], None)?;
            self.yielding(stage.body(&self.ir), |this| Ok(vec![body(this, &point)?]))?;
            return Ok(Array::whole(&self.ir, stage.results(&self.ir)[0]));
        }
        let array = self.allocate(shape, element)?;
        self.sweep(shape, |this, point| {
            let value = body(this, point)?;
            this.write(&array, point, value)
        })?;
        Ok(array)
    }

    /// The same elements, in storage of their own.
    pub(super) fn materialize(&mut self, array: &Array) -> Step<Array> {
        self.define(&array.shape, array.element, |this, point| Ok(this.read_value(array, point)))
    }

    /// A new array that combines, at each point, the terms that `term` gives for that point followed by
    /// the reduced axes. It has the form that the automatic rules know: a start that differs from point
    /// to point is combined in a stage of its own, and halves are rounded once.
    pub(super) fn reduce(
        &mut self,
        Reduction { extents, combiner, start }: Reduction<'_>,
        term: impl FnOnce(&mut Self, &[Expr]) -> Step<Value>,
    ) -> Step<Array> {
        let (shape, ty, joins_later) = (&start.shape, start.scalar(), start.storage().is_some());
        // A stage widens its own sum.
        let widens = is_half_sum(combiner, ty) && (joins_later || self.mode != Mode::Stages);
        let (wide, name) = (if widens { Type::f32() } else { ty }, self.stage_name);
        let first = match &start.contents {
            Contents::Uniform(scalar) if scalar.datum() != Some(combiner.start(ty)) => {
                let first = self.emit(scalar);
                Some(self.widen(first, wide))
            }
            _ => None,
        };
        let term =
            |this: &mut Self, point: &[Expr]| term(this, point).map(|term| this.widen_term(term, wide));
        let has_sequel = widens || joins_later;
        if has_sequel {
            self.stage_name = format!("{name}_{combiner}").into();
        }
        let element = if has_sequel { wide } else { start.element };
        let partial = if self.mode == Mode::Stages {
            let (stage, point) = self.stage(shape, extents, &[element], first.as_slice(), None)?;
            stage.set_combiner(&mut self.ir, Some(combiner));
            self.yielding(stage.body(&self.ir), |this| Ok(vec![term(this, &point)?]))?;
            Array::whole(&self.ir, stage.results(&self.ir)[0])
        } else {
            let first = first.map_or_else(|| Known::of_datum(&combiner.start(wide), wide), Known::Value);
            let partial = self.materialize(&Array::uniform(shape.clone(), element, first))?;
            self.sweep(&[shape, extents].concat(), |this, point| {
                let (term, so_far) = (term(this, point)?, this.read_value(&partial, &point[..shape.len()]));
                let next = combiner.emit(&mut this.builder(), so_far, term);
                this.write(&partial, &point[..shape.len()], next)
            })?;
            partial
        };
        self.stage_name = name;
        if !has_sequel {
            return Ok(partial);
        }
        self.define(shape, start.element, |this, point| {
            let mut total = this.read_value(&partial, point);
            if joins_later {
                let first = this.read_value(start, point);
                let first = this.widen(first, wide);
                total = combiner.emit(&mut this.builder(), first, total);
            }
            Ok(if widens { TruncF::emit(&mut this.builder(), total, ty) } else { total })
        })
    }

    fn widen(&mut self, value: Value, wide: Type) -> Value {
        if self.ir.ty(value) == wide { value } else { ExtF::emit(&mut self.builder(), value, wide) }
    }

    /// As in a stage, a product that is summed in a wider type is not rounded first.
    fn widen_term(&mut self, term: Value, wide: Type) -> Value {
        let is_own = |product: &MulF| self.ir.block_of((*product).into()) == Some(self.current);
        let product = self.ir.defined_by::<MulF>(term).filter(is_own).filter(|_| self.ir.ty(term) != wide);
        let Some(product) = product else { return self.widen(term, wide) };
        let [lhs, rhs] =
            [product.lhs(&self.ir), product.rhs(&self.ir)].map(|factor| self.widen(factor, wide));
        MulF::emit(&mut self.builder(), lhs, rhs)
    }
}
