//! The `linalg` ops that have no indexing maps.

use super::array::{Array, Contents, axes};
use super::importer::{Importer, Step};
use super::known::Known;
use super::stages::Reduction;
use crate::upstream::{Attribute, Op, Val};
use terrace_dialects::Combiner;
use terrace_dialects::arith::{DivF, SubF};
use terrace_dialects::math::Exp;
use terrace_ir::{Cond, Expr, ensure};

/// How `linalg.pack` and `linalg.unpack` cut an array into tiles.
struct Tiling {
    /// The plain axis that each outer axis of the packed array counts along.
    outer: Vec<usize>,
    /// The plain axis and the size of each inner axis.
    inner: Vec<(usize, Expr)>,
}

impl Tiling {
    fn tile(&self, axis: usize) -> Expr {
        self.inner.iter().find(|(tiled, _)| *tiled == axis).map_or(1.into(), |(_, size)| size.clone())
    }

    fn packed_shape(&self, plain: &[Expr]) -> Vec<Expr> {
        let counts = self.outer.iter().map(|&axis| plain[axis].ceil_div(self.tile(axis)));
        counts.chain(self.inner.iter().map(|(_, size)| size.clone())).collect()
    }

    fn packed_point(&self, plain: &[Expr]) -> Vec<Expr> {
        let tiles = self.outer.iter().map(|&axis| plain[axis].floor_div(self.tile(axis)));
        tiles.chain(self.inner.iter().map(|(axis, size)| plain[*axis].modulo(size))).collect()
    }

    fn plain_point(&self, packed: &[Expr]) -> Vec<Expr> {
        let (tiles, offsets) = packed.split_at(self.outer.len());
        let mut plain = vec![Expr::from(0); tiles.len()];
        self.outer.iter().zip(tiles).for_each(|(&axis, tile)| plain[axis] = tile * self.tile(axis));
        self.inner.iter().zip(offsets).for_each(|((axis, _), offset)| plain[*axis] = &plain[*axis] + offset);
        plain
    }
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn named(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        let (source, target) = (self.array(op.operand(0)), self.array(op.operand(1)));
        let result = match op.name() {
            "linalg.softmax" => self.softmax(&source, op.attr("dimension").integer() as usize)?,
            "linalg.pack" => self.pack(op, &source, &target)?,
            _ => {
                let tiling = self.tiling(op, target.shape.len(), &op.operands()[2..]);
                let point = tiling.packed_point(&axes(target.shape.len()));
                self.snapshot(source.view(target.shape.clone(), &point))?
            }
        };
        self.require_shape(&result.shape, &target.shape)?;
        if op.results().is_empty() {
            return self.copy(&result, &target).map(|()| Vec::new());
        }
        Ok(vec![Known::Array(result)])
    }

    fn softmax(&mut self, source: &Array, axis: usize) -> Step<Array> {
        let (name, element, mut rows) = (self.stage_name, source.element, source.shape.clone());
        ensure!(
            element.float_kind().is_some(),
            self.loc,
            "expected floats for `linalg.softmax`, found {element}"
        );
        let extents = &[rows.remove(axis)];
        let start = &Array { shape: rows, element, contents: Contents::Undefined };
        let row_of = |point: &[Expr]| [&point[..axis], &point[axis + 1..]].concat();
        let over_rows = |this: &mut Self, combiner: Combiner, array: &Array| {
            this.stage_name = format!("{name}_{combiner}").into();
            this.reduce(Reduction { extents, combiner, start }, |this, axes| {
                let (along, row) = axes.split_last().expect("one axis is reduced");
                Ok(this
                    .read_value(array, &[&row[..axis], std::slice::from_ref(along), &row[axis..]].concat()))
            })
        };
        // Upstream's maximum passes over a NaN, but either way the whole row becomes NaN.
        let greatest = over_rows(self, Combiner::Max, source)?;
        self.stage_name = format!("{name}_exp").into();
        let powers = self.define(&source.shape, element, |this, point| {
            let (value, greatest) =
                (this.read_value(source, point), this.read_value(&greatest, &row_of(point)));
            let shifted = SubF::emit(&mut this.builder(), value, greatest);
            Ok(Exp::emit(&mut this.builder(), shifted))
        })?;
        let totals = over_rows(self, Combiner::Sum, &powers)?;
        self.stage_name = name;
        self.define(&source.shape, element, |this, point| {
            let (power, total) = (this.read_value(&powers, point), this.read_value(&totals, &row_of(point)));
            Ok(DivF::emit(&mut this.builder(), power, total))
        })
    }

    fn tiling(&mut self, op: Op<'m>, rank: usize, sizes: &[Val<'m>]) -> Tiling {
        let list = |name| {
            op.optional_attr(name)
                .map(Attribute::integers)
                .unwrap_or_default()
                .into_iter()
                .map(|at| at as usize)
        };
        let mut outer: Vec<_> = list("outer_dims_perm").collect();
        outer.extend(outer.len()..rank);
        Tiling {
            outer,
            inner: list("inner_dims_pos").zip(self.mixed(op, "static_inner_tiles", sizes)).collect(),
        }
    }

    fn pack(&mut self, op: Op<'m>, source: &Array, target: &Array) -> Step<Array> {
        let [_, _, padding, sizes] = op.operand_groups();
        let tiling = self.tiling(op, source.shape.len(), &sizes);
        let shape = tiling.packed_shape(&source.shape);
        self.require_shape(&shape, &target.shape)?;
        let [padding] = padding[..] else {
            return self.snapshot(source.view(shape.clone(), &tiling.plain_point(&axes(shape.len()))));
        };
        self.define(&shape, source.element, |this, point| {
            let (plain, padding) = (tiling.plain_point(point), this.value(padding));
            let guard =
                plain.iter().zip(&source.shape).map(|(index, extent)| Cond::lt(index, extent)).collect();
            Ok(this.read_if(source, &plain, guard, padding))
        })
    }
}
