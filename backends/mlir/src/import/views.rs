//! Slices, reshapes and casts, which are the same on tensors and on memrefs.

use super::array::{Array, axes, axis_of, delinearize};
use super::importer::{Importer, Mode, Step};
use super::known::Known;
use crate::upstream::{DYNAMIC, Op, Ty, Val};
use terrace_dialects::arith::Bitcast;
use terrace_dialects::{position_in, reads_as};
use terrace_ir::{Atom, Expr, bail, ensure};

/// A view of a tensor whose subscripts have more atoms than this is stored.
const MAX_VIEW_ATOMS: usize = 32;
/// A memref cannot be stored elsewhere, so it has a higher limit and is then refused.
const MAX_MEMREF_ATOMS: usize = 2048;

/// The part of an array that a slice takes or replaces.
pub(super) struct Window {
    pub(super) offsets: Vec<Expr>,
    pub(super) sizes: Vec<Expr>,
    pub(super) strides: Vec<Expr>,
    /// The axes that the slice has. It may leave out those of size 1.
    pub(super) kept: Vec<usize>,
}

impl Window {
    pub(super) fn shape(&self) -> Vec<Expr> {
        self.kept.iter().map(|&axis| self.sizes[axis].clone()).collect()
    }

    pub(super) fn of(&self, whole: &Array) -> Array {
        let mut point = self.offsets.clone();
        for (&axis, step) in self.kept.iter().zip(axes(self.kept.len())) {
            point[axis] = &point[axis] + step * &self.strides[axis];
        }
        whole.view(self.shape(), &point)
    }
}

/// The axes that become one, or that one becomes.
fn groups(op: Op<'_>) -> Vec<std::ops::Range<usize>> {
    let lists = op.attr("reassociation").elements().into_iter().map(|group| group.integers());
    lists.map(|list| list[0] as usize..list[0] as usize + list.len()).collect()
}

impl<'m> Importer<'_, 'm> {
    /// Stores a view of a tensor whose readers would be slow: one that divides its last subscript,
    /// which keeps them from loading vectors, or one whose subscripts have grown long.
    pub(super) fn settle(&mut self, view: Array) -> Step<Array> {
        let size: usize = view.subscripts().iter().map(|subscript| subscript.size(MAX_MEMREF_ATOMS)).sum();
        let is_last = &mut |atom: &Atom| matches!(atom, Atom::Extent(name) if axis_of(*name) == Some(view.shape.len().wrapping_sub(1)));
        let divides_last = &mut |atom: &Atom| atom.operands().is_some() && atom.any(is_last);
        let is_slow = size > MAX_VIEW_ATOMS
            || view.subscripts().iter().any(|subscript| subscript.any_atom(divides_last));
        let has_fixed_shape = view.shape.iter().all(|extent| extent.vars().is_empty());
        if is_slow && has_fixed_shape && self.mode == Mode::Stages && self.current == self.entry {
            return self.materialize(&view);
        }
        ensure!(
            size < MAX_MEMREF_ATOMS,
            self.loc,
            "the subscripts of this view pass the limit of {MAX_MEMREF_ATOMS} factors"
        );
        Ok(view)
    }

    /// A view as a tensor, which later writes to its storage must not change.
    pub(super) fn snapshot(&mut self, view: Array) -> Step<Array> {
        if self.mode == Mode::Stages { self.settle(view) } else { self.materialize(&view) }
    }

    pub(super) fn require_shape(&mut self, expected: &[Expr], found: &[Expr]) -> Step<()> {
        expected.iter().zip(found).try_for_each(|(expected, found)| self.require_equal(expected, found))
    }

    /// The window of an op whose `slice` is its result or its source.
    pub(super) fn window(
        &mut self,
        op: Op<'m>,
        slice: Val<'m>,
        [offsets, sizes, strides]: [&[Val<'m>]; 3],
    ) -> Step<Window> {
        let (wanted, mut kept) = (self.array_type(slice)?.sizes, Vec::new());
        let written = op.attr("static_sizes").integers();
        for (axis, &size) in written.iter().enumerate() {
            let is_next = wanted.get(kept.len()) == Some(&(size != DYNAMIC).then_some(size));
            if kept.len() < wanted.len()
                && (is_next || size != 1 || written.len() - axis == wanted.len() - kept.len())
            {
                kept.push(axis);
            }
        }
        let [offsets, sizes, strides] =
            [("static_offsets", offsets), ("static_sizes", sizes), ("static_strides", strides)]
                .map(|(attr, operands)| self.mixed(op, attr, operands));
        Ok(Window { offsets, sizes, strides, kept })
    }

    pub(super) fn slice(&mut self, op: Op<'m>) -> Step<Array> {
        let [_, offsets, sizes, strides] = op.operand_groups();
        let view = self.window(op, op.result(), [&offsets, &sizes, &strides])?.of(&self.array(op.operand(0)));
        self.settle(view)
    }

    pub(super) fn expand(&mut self, op: Op<'m>) -> Step<Array> {
        let (source, shape) =
            (self.array(op.operand(0)), self.mixed(op, "static_output_shape", &op.operands()[1..]));
        let (axes, mut point) = (axes(shape.len()), Vec::new());
        for (group, extent) in groups(op).into_iter().zip(&source.shape) {
            self.require_equal(extent, &shape[group.clone()].iter().product())?;
            point.push(position_in(&shape[group.clone()], &axes[group]));
        }
        self.settle(source.view(shape, &point))
    }

    pub(super) fn collapse(&mut self, op: Op<'m>) -> Step<Array> {
        let (source, groups) = (self.array(op.operand(0)), groups(op));
        let sizes = groups.iter().map(|group| &source.shape[group.clone()]);
        let mut point: Vec<_> =
            sizes.clone().zip(axes(groups.len())).flat_map(|(sizes, at)| delinearize(&at, sizes)).collect();
        point.resize(source.shape.len(), 0.into());
        self.settle(source.view(sizes.map(|sizes| sizes.iter().product()).collect(), &point))
    }

    pub(super) fn reshape(&mut self, op: Op<'m>) -> Step<Array> {
        let (source, sizes) = (self.array(op.operand(0)), self.array_type(op.result())?.sizes);
        let total: Expr = source.shape.iter().product();
        let shape: Vec<Expr> = if let Some(list) = op.operand(1).defined_by("tensor.from_elements") {
            self.indices(&list.operands())
        } else if let Some(list) =
            op.operand(1).defined_by("arith.constant").and_then(|it| it.constant("value").ok())
        {
            let terrace_ir::AttrKind::Dense(dense) = list.kind() else { return self.refuse(op) };
            (0..sizes.len()).map(|axis| dense.get(axis).index().into()).collect()
        } else if sizes.iter().filter(|size| size.is_none()).count() <= 1 {
            let rest = total.floor_div(sizes.iter().flatten().product::<i64>());
            sizes.iter().map(|size| size.map_or_else(|| rest.clone(), Expr::from)).collect()
        } else {
            bail!(
                self.loc,
                "cannot import `{}` to a shape that depends on data: expected at most one `?`",
                op.name()
            );
        };
        self.require_equal(&total, &shape.iter().product())?;
        let point = delinearize(&position_in(&shape, &axes(shape.len())), &source.shape);
        self.settle(source.view(shape, &point))
    }

    pub(super) fn transpose(&mut self, op: Op<'m>) -> Step<Array> {
        let source = self.array(op.operand(0));
        let order: Vec<_> =
            op.attr("permutation").affine().plain_dimensions().into_iter().flatten().collect();
        let mut point = axes(order.len());
        order.iter().zip(axes(order.len())).for_each(|(&axis, at)| point[axis] = at);
        Ok(source.view(order.iter().map(|&axis| source.shape[axis].clone()).collect(), &point))
    }

    pub(super) fn dimension(&mut self, op: Op<'m>) -> Step<Known> {
        let shape = self.array(op.operand(0)).shape;
        let Some(&axis) = op.operands().get(1) else { return Ok(Known::index((shape.len() as i64).into())) };
        let extent = self.index(axis).as_constant().and_then(|axis| shape.get(usize::try_from(axis).ok()?));
        let Some(extent) = extent else {
            bail!(self.loc, "expected a constant below {} as the axis", shape.len())
        };
        Ok(Known::index(extent.clone()))
    }

    /// A cast that keeps the bits of each element. Front ends leave one between `ui8` and `i8`.
    pub(super) fn reinterpret_elements(&mut self, op: Op<'m>) -> Step<Known> {
        let (&[source], &[result]) = (&op.operands()[..], &op.results()[..]) else { return self.refuse(op) };
        match (self.known(source).clone(), self.ty(result)?) {
            (Known::Array(array), Ty::Array(ty))
                if array.shape.len() == ty.sizes.len() && source.is_tensor() == result.is_tensor() =>
            {
                let scalar = reads_as(ty.element).expect("elements are numbers");
                if scalar == array.scalar() {
                    return Ok(Known::Array(Array { element: ty.element, ..array }));
                } else if op.name() != "tensor.bitcast" {
                    return self.refuse(op);
                }
                let cast = self.define(&array.shape, ty.element, |this, point| {
                    let bits = this.read_value(&array, point);
                    Ok(Bitcast::emit(&mut this.builder(), bits, scalar))
                });
                cast.map(Known::Array)
            }
            (Known::Array(_), _) | (_, Ty::Array(_)) => self.refuse(op),
            (scalar, _) if self.number_type(source)? == self.number_type(result)? => Ok(scalar),
            _ => self.refuse(op),
        }
    }
}
