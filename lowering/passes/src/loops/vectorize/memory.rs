//! Allocations, loads and stores inside a vector loop.

use super::Mask;
use super::lanes::{Lanes, Varying};
use crate::loops::storage::{flat_view, position};
use terrace_dialects::number_width;
use terrace_dialects::tir::{
    Alloc, BufferType, Gather, If, Load, Prefetch, Scatter, Shuffle, Store, VLoad, VStore,
};
use terrace_ir::{Builder, Expr, Result, Validate, Value, bail, ensure, error};

const LINE_BITS: u32 = 512;

/// The elements that the lanes of one access touch.
struct Elements {
    buffer: Value,
    /// The element from which the others are found.
    base: Vec<Expr>,
    layout: Layout,
}

enum Layout {
    /// Side by side.
    Forward,
    /// Side by side, with the last lane's first.
    Backward,
    /// At these row-major offsets.
    Scattered(Value),
}

impl Lanes {
    pub(super) fn alloc(&mut self, builder: &mut Builder<'_>, alloc: Alloc) -> Result<()> {
        let original = alloc.buffer(builder);
        let mut ty = BufferType::of_value(builder, original);
        ty.shape.push((self.count as i64).into());
        ty.validate().map_err(|reason| error!(builder.loc, "{reason}"))?;
        let (wide, is_overread) = (Alloc::build(builder, ty.into()), alloc.overread(builder));
        wide.set_overread(builder, is_overread);
        let (buffer, name) = (wide.buffer(builder), builder.value_name(original));
        builder.set_value_name(buffer, name);
        self.varying.insert(original, Varying::Private(buffer));
        Ok(())
    }

    pub(super) fn load(&mut self, builder: &mut Builder<'_>, load: Load, mask: Mask) -> Result<()> {
        let result = load.result(builder);
        let ty = self.widen(builder, builder.ty(result))?;
        let guard = self.conditions(&load.guard(builder));
        let (varying, shared): (Vec<_>, Vec<_>) = guard.into_iter().partition(|cond| self.varies(&cond.expr));
        let otherwise = load.otherwise(builder).map(|value| self.vector(builder, value)).transpose()?;
        let read = |lanes: &mut Lanes, builder: &mut Builder<'_>| {
            let mask = lanes.mask_of(builder, &varying, mask)?;
            let otherwise = otherwise.filter(|_| !varying.is_empty());
            let (buffer, indices) = (load.buffer(builder), load.indices(builder));
            let Elements { buffer, base, layout } = lanes.elements(builder, buffer, &indices)?;
            Ok(vec![match layout {
                Layout::Forward => VLoad::emit(builder, buffer, &base, mask, otherwise, ty),
                Layout::Backward => {
                    let [mask, otherwise] =
                        [mask, otherwise].map(|it| it.map(|it| lanes.reverse(builder, it)));
                    let loaded = VLoad::emit(builder, buffer, &base, mask, otherwise, ty);
                    lanes.reverse(builder, loaded)
                }
                Layout::Scattered(offsets) => {
                    Gather::emit(builder, buffer, &base, offsets, mask, otherwise, ty)
                }
            }])
        };
        let loaded = if shared.is_empty() {
            read(self, builder)?[0]
        } else {
            let then = self.region(builder, read)?;
            let skipped = self.region(builder, |_, _| Ok(Vec::from_iter(otherwise)))?;
            If::build(builder, None, &shared, then, Some(skipped), &[ty]).results(builder)[0]
        };
        self.define(builder, result, loaded);
        Ok(())
    }

    pub(super) fn store(&mut self, builder: &mut Builder<'_>, store: Store, mask: Mask) -> Result<()> {
        let (value, buffer, indices) = (store.value(builder), store.buffer(builder), store.indices(builder));
        let value = self.vector(builder, value)?;
        let Elements { buffer, base, layout } = self.elements(builder, buffer, &indices)?;
        match layout {
            Layout::Forward => _ = VStore::build(builder, value, buffer, &base, mask),
            Layout::Backward => {
                let (value, mask) = (self.reverse(builder, value), mask.map(|it| self.reverse(builder, it)));
                VStore::build(builder, value, buffer, &base, mask);
            }
            Layout::Scattered(offsets) => _ = Scatter::build(builder, value, buffer, &base, offsets, mask),
        }
        Ok(())
    }

    /// Neighbouring lanes share a cache line, so one hint stands for them all.
    pub(super) fn prefetch(&mut self, builder: &mut Builder<'_>, prefetch: Prefetch) -> Result<()> {
        let (buffer, indices) =
            self.subscripts(builder, prefetch.buffer(builder), &prefetch.indices(builder))?;
        let stride = self.as_ramp(&position(builder, buffer, &indices)).map(|(stride, _)| stride);
        let bits = number_width(BufferType::of_value(builder, buffer).element).unwrap_or(LINE_BITS);
        let in_line = match stride.and_then(|stride| stride.as_constant()) {
            Some(0) => self.count,
            Some(stride) => {
                (u64::from(LINE_BITS / bits.next_power_of_two().max(8)) / stride.unsigned_abs()) as usize
            }
            None => 1,
        };
        for lane in (0..self.count as i64).step_by(in_line.max(1)) {
            let at: Vec<_> = indices.iter().map(|index| index.with(self.lane, &lane.into())).collect();
            let is_known = at.iter().all(|index| !self.varies(index));
            ensure!(is_known, builder.loc, "a prefetch whose indices are data has no vector form");
            Prefetch::build(builder, buffer, &at);
        }
        Ok(())
    }

    /// The buffer and the rewritten indices of an original access.
    fn subscripts(
        &self,
        builder: &Builder<'_>,
        buffer: Value,
        indices: &[Expr],
    ) -> Result<(Value, Vec<Expr>)> {
        let mut indices: Vec<_> = indices.iter().map(|index| self.expr(index)).collect();
        match self.varying.get(&buffer) {
            None => Ok((self.uniform.value(buffer), indices)),
            Some(Varying::Private(widened)) => {
                indices.push(self.lane.into());
                Ok((*widened, indices))
            }
            Some(_) => bail!(builder.loc, "{} differs between lanes", builder.show(&buffer)),
        }
    }

    fn elements(&self, builder: &mut Builder<'_>, buffer: Value, indices: &[Expr]) -> Result<Elements> {
        let (mut buffer, mut indices) = self.subscripts(builder, buffer, indices)?;
        let flat = position(builder, buffer, &indices);
        let is_unit =
            |expr: &Expr| self.as_ramp(expr).is_some_and(|(stride, _)| stride.is(1) || stride.is(-1));
        let is_along_row = indices
            .split_last()
            .is_some_and(|(last, outer)| is_unit(last) && outer.iter().all(|index| !self.varies(index)));
        // Consecutive elements that run over the end of a row, as under a fused loop, need a flat view.
        if indices.is_empty() || (is_unit(&flat) && !is_along_row) {
            (buffer, indices) = (flat_view(builder, buffer), vec![flat.clone()]);
        }
        let first = |index: &Expr| self.as_ramp(index).map_or(0.into(), |(_, first)| first);
        let mut base: Vec<_> = indices.iter().map(first).collect();
        let layout = match self.as_ramp(&flat) {
            Some((stride, _)) if stride.is(1) => Layout::Forward,
            Some((stride, _)) if stride.is(-1) => {
                let last = base.last_mut().expect("there is an axis");
                *last = &*last - (self.count as i64 - 1);
                Layout::Backward
            }
            _ => {
                let offsets = flat - position(builder, buffer, &base);
                Layout::Scattered(self.index_vector(builder, &offsets)?)
            }
        };
        Ok(Elements { buffer, base, layout })
    }

    fn reverse(&self, builder: &mut Builder<'_>, vector: Value) -> Value {
        Shuffle::emit(builder, vector, vector, (0..self.count as i64).rev().collect())
    }
}
