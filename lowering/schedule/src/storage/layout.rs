//! Primitives that change how a temporary is stored.

use super::{BufferName, reindex_buffer};
use crate::nest::as_indices;
use crate::stage::temporary;
use crate::{BlockHandle, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Atom, Cond, Expr, Name, Op, Result, Validate, Value, bail, ensure, interface, op};
use terrace_analysis::{Facts, span_of};
use terrace_dialects::Shaped;
use terrace_dialects::sched::block;
use terrace_dialects::tir::{Alloc, BufferType, Scope, StrideRule};

fn find_temporary(step: &Step<'_>, block: Value, name: BufferName) -> Result<Alloc> {
    temporary(step, name.find(step, step.block(block))?)
}

/// Moves one of a block's temporaries to another kind of memory.
#[op("sched.set_scope", format = "$user, $buffer to $scope")]
pub struct SetScope {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    scope: Scope,
}

#[interface]
impl Primitive for SetScope {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let buffer = find_temporary(step, self.user(step.text), self.buffer(step.text))?.buffer(step.ir);
        let ty = BufferType { scope: self.scope(step.text), ..BufferType::of_value(step.ir, buffer) };
        step.ir.set_type(buffer, ty.into());
        Ok(Vec::new())
    }
}

/// Asks for the stride of an axis of a temporary, in elements, to be `offset` more than a multiple
/// of `multiple`. The padding is added once the buffer has shrunk to the region in use.
///
/// ```mlir
/// sched.storage_align %fetch, "w_shared" axis 0 multiple 32 offset 4
/// ```
#[op("sched.storage_align", format = "$user, $buffer axis $axis multiple $multiple {offset $offset}")]
pub struct StorageAlign {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    axis: i64,
    #[attr]
    multiple: i64,
    #[attr(default = 0)]
    offset: i64,
}

#[interface]
impl Primitive for StorageAlign {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (text, alloc) = (step.text, find_temporary(step, self.user(step.text), self.buffer(step.text))?);
        let rule =
            StrideRule { axis: self.axis(text), multiple: self.multiple(text), offset: self.offset(text) };
        rule.check(step.ir.ty(alloc.buffer(step.ir)))
            .map_err(|reason| terrace::error!(step.loc, "{reason}"))?;
        alloc.set_stride(step.ir, Some(rule));
        Ok(Vec::new())
    }
}

/// Stores a temporary's elements elsewhere. The first list names its axes, and the second gives the
/// new indices in terms of those names. No two elements may get the same place.
///
/// ```mlir
/// sched.transform_layout %copy, "w_local" [k, j] to [j floordiv 16, k, j mod 16]
/// ```
#[op("sched.transform_layout", format = "$user, $buffer $axes to $indices")]
pub struct TransformLayout {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    axes: Vec<Expr>,
    #[attr]
    indices: Vec<Expr>,
}

#[interface]
impl Primitive for TransformLayout {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let alloc = find_temporary(step, self.user(step.text), self.buffer(step.text))?;
        let (ir, loc, buffer, indices) =
            (&*step.ir, step.loc, alloc.buffer(step.ir), self.indices(step.text));
        let (ty, name) = (BufferType::of_value(ir, buffer), ir.show(&buffer));
        let as_name =
            |axis: Expr| if let Some(Atom::Extent(name)) = axis.as_atom() { Some(*name) } else { None };
        let names: Vec<Name> = self.axes(step.text).into_iter().filter_map(as_name).unique().collect();
        let (rank, is_plain) = (ty.shape.len(), names.len() == self.axes(step.text).len());
        ensure!(
            is_plain && names.len() == rank,
            loc,
            "expected {rank} distinct names for the axes of {name}"
        );
        ensure!(
            alloc.stride(ir).is_none(),
            loc,
            "{name} already has a `sched.storage_align`, which names an old axis"
        );
        let place = |point: &[Expr]| -> Vec<Expr> {
            let at = |axis: Name| Some(point[names.iter().position(|&other| other == axis)?].clone());
            indices.iter().map(|index| index.substitute_extents(at)).collect()
        };
        place(&vec![Expr::from(1); rank]).iter().try_for_each(|index| step.check_extents(index))?;

        let unknowns: Vec<_> = (0..2 * rank).map(|at| Value::from_index(ir.value_capacity() + at)).collect();
        let (one, other) = (as_indices(&unknowns[..rank]), as_indices(&unknowns[rank..]));
        let shaped = Shaped { shape: ty.shape.clone(), element: ty.element };
        let facts = Facts::at(ir, alloc.op()).with(&shaped.bounds(&one)).with(&shaped.bounds(&other));
        let collide: Vec<_> =
            place(&one).into_iter().zip(place(&other)).map(|(a, b)| Cond::equal(a, b)).collect();
        let is_injective = one.iter().zip(&other).all(|(a, b)| facts.with(&collide).proves(&Cond::le(a, b)));
        ensure!(is_injective, loc, "cannot prove that each element of {name} gets a place of its own");
        let ranges: Vec<_> = unknowns.iter().copied().zip(ty.shape.iter().cloned()).collect();
        let mut shape = Vec::new();
        for (index, written) in place(&one).iter().zip(&indices) {
            match span_of(index, &ranges, &facts).filter(|_| facts.proves(&Cond::ge(index, 0))) {
                Some(span) => shape.push(Facts::default().simplify(&(span.last + 1).maximum(0))),
                None => bail!(loc, "cannot prove that the index `{written}` is at least 0 and bounded"),
            }
        }
        let ty = BufferType { shape, ..ty };
        ty.validate().map_err(|reason| terrace::error!(loc, "{reason}"))?;
        reindex_buffer(step.ir, buffer, ty, |point| *point = place(point));
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.set_scope`
    pub fn set_scope(&mut self, user: BlockHandle, buffer: BufferName, scope: Scope) -> Result<()> {
        self.run(|b| SetScope::build(b, user.0, buffer, scope)).map(drop)
    }

    /// `sched.storage_align`
    pub fn storage_align(&mut self, user: BlockHandle, buffer: BufferName, rule: StrideRule) -> Result<()> {
        let build = |b: &mut terrace::Builder<'_>| {
            let op = StorageAlign::build(b, user.0, buffer, rule.axis, rule.multiple);
            op.set_offset(b, rule.offset);
            op
        };
        self.run(build).map(drop)
    }

    /// `sched.transform_layout`, where `place` maps the `rank` old indices to the new ones.
    pub fn transform_layout(
        &mut self,
        user: BlockHandle,
        buffer: BufferName,
        rank: usize,
        place: impl FnOnce(&[Expr]) -> Vec<Expr>,
    ) -> Result<()> {
        let axes: Vec<_> = (0..rank).map(|axis| Expr::extent(format!("ax{axis}"))).collect();
        let indices = place(&axes);
        self.run(|b| TransformLayout::build(b, user.0, buffer, axes, indices)).map(drop)
    }
}
