//! What rules see of a block: its axes, and which of them each access steps along.

use terrace_analysis::{Facts, accesses, own_nest};
use terrace_dialects::tir::{self, AxisKind, LoopKind};
use terrace_ir::{Body, Expr, Map, Op, Value};

/// A block under one plain loop for each axis, in order: one that has no schedule yet.
pub(crate) struct Pattern {
    pub(crate) block: tir::Block,
    pub(crate) axes: Vec<PatternAxis>,
    /// The loads of buffers that the block does not write.
    pub(crate) reads: Vec<Subscripts>,
    /// The stores of its body.
    pub(crate) writes: Vec<Subscripts>,
}

pub(crate) struct PatternAxis {
    pub(crate) kind: AxisKind,
    pub(crate) extent: Expr,
}

/// How one load or store moves through its buffer.
pub(crate) struct Subscripts {
    pub(crate) op: Op,
    pub(crate) buffer: Value,
    /// The size of an element in bits.
    pub(crate) bits: usize,
    /// The positions of the axes that it depends on.
    pub(crate) axes: Vec<usize>,
    /// Those of them along which it takes consecutive elements.
    pub(crate) contiguous: Vec<usize>,
}

impl Pattern {
    pub(crate) fn of(ir: &Body, block: tir::Block) -> Option<Pattern> {
        (!ir.is_erased(block.op())).then_some(())?;
        let ((top, loops), axes) = (own_nest(ir, block), block.axes(ir));
        let is_plain = |(each, axis): (&tir::For, &tir::Axis)| {
            each.kind(ir) == LoopKind::Serial
                && !each.has_directive(ir)
                && ir.operands(each.op()).is_empty()
                && axis.binding.as_var() == Some(each.variable(ir))
        };
        let is_alone = ir.ancestors(top).all(|outer| outer == ir.root() || ir.is::<tir::If>(outer));
        let has_inner_loops = !ir.all::<tir::For>(block.op()).is_empty();
        (is_alone && !has_inner_loops && loops.len() == axes.len() && loops.iter().zip(&axes).all(is_plain))
            .then_some(())?;

        let mut depends: Map<Value, Vec<usize>> =
            axes.iter().enumerate().map(|(at, axis)| (axis.variable, vec![at])).collect();
        let of_all = |depends: &Map<Value, Vec<usize>>, values: &[Value]| -> Vec<usize> {
            (0..axes.len())
                .filter(|at| {
                    values.iter().any(|value| depends.get(value).is_some_and(|own| own.contains(at)))
                })
                .collect()
        };
        for op in ir.post_order(block.op()) {
            let used = of_all(&depends, &ir.free_values(op));
            depends.extend(ir.results(op).iter().map(|&result| (result, used.clone())));
        }
        let mut all = accesses(ir, block.op());
        all.retain(|access| !access.is_in_init(ir));
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for access in &all {
            let (buffer, indices) =
                (access.buffer?, access.indices.as_ref().map(|_| ir.index_field(access.op, "indices"))?);
            // Trailing axes of one element do not change what is next to what.
            let ty = tir::BufferType::of_value(ir, buffer);
            let rank = ty.shape.iter().rposition(|extent| !extent.is(1)).map_or(0, |last| last + 1);
            let steps_by_one = |&at: &usize| {
                let (last, outer) = indices.get(..rank)?.split_last()?;
                let is_last_only = outer.iter().all(|index| !index.uses(axes[at].variable));
                (is_last_only && last.linear_in(axes[at].variable)?.0.is(1)).then_some(at)
            };
            let used = of_all(&depends, ir.index_operands(access.op));
            let bits = terrace_dialects::number_width(ty.element)? as usize;
            let subscripts = Subscripts {
                op: access.op,
                buffer,
                bits,
                contiguous: used.iter().filter_map(steps_by_one).collect(),
                axes: used,
            };
            if access.writes {
                writes.push(subscripts);
            } else if all.iter().all(|other| !other.writes || other.buffer != access.buffer) {
                reads.push(subscripts);
            }
        }
        let axes = axes
            .iter()
            .zip(loops)
            .map(|(axis, each)| PatternAxis { kind: axis.kind, extent: each.extent(ir) });
        (!writes.is_empty()).then(|| Pattern { block, axes: axes.collect(), reads, writes })
    }

    /// The positions of the axes of one kind.
    pub(crate) fn positions(&self, kind: AxisKind) -> Vec<usize> {
        (0..self.axes.len()).filter(|&at| self.axes[at].kind == kind).collect()
    }

    /// The extent of an axis, if it is a constant.
    pub(crate) fn size(&self, axis: usize) -> Option<i64> {
        self.axes[axis].extent.as_constant()
    }

    /// The positions of the spatial axes that may have more than one point.
    pub(crate) fn wide_spatial_axes(&self) -> Vec<usize> {
        self.positions(AxisKind::Spatial).into_iter().filter(|&axis| self.size(axis) != Some(1)).collect()
    }

    /// The number of points of some axes, unless it overflows.
    pub(crate) fn volume(&self, axes: impl IntoIterator<Item = usize>) -> Option<Expr> {
        axes.into_iter().try_fold(Expr::from(1), |volume, axis| volume.checked_mul(&self.axes[axis].extent))
    }

    /// The same, if it is a constant.
    pub(crate) fn count(&self, axes: &[usize]) -> Option<i64> {
        self.volume(axes.iter().copied())?.as_constant()
    }

    /// The most that it can be where the block runs.
    pub(crate) fn most(&self, ir: &Body, axes: &[usize]) -> Option<i64> {
        Facts::at(ir, own_nest(ir, self.block).0).range(&self.volume(axes.iter().copied())?).max
    }

    /// Whether it has only spatial axes.
    pub(crate) fn is_map(&self) -> bool {
        self.axes.iter().all(|axis| axis.kind == AxisKind::Spatial)
    }

    /// For a block that reads along one long axis and writes along another: the two, and those reads.
    pub(crate) fn crossing(&self, min_side: i64) -> Option<([usize; 2], Vec<&Subscripts>)> {
        let is_long = |axis: &usize| self.size(*axis).is_none_or(|size| size >= min_side);
        let written = self.writes.first()?.contiguous.iter().copied().find(is_long)?;
        let crossing = |read: &Subscripts| {
            let crosses = read.axes.contains(&written) && !read.contiguous.contains(&written);
            read.contiguous.iter().copied().find(|axis| crosses && is_long(axis))
        };
        let read = self.reads.iter().find_map(crossing)?;
        Some(([read, written], self.reads.iter().filter(|other| crossing(other) == Some(read)).collect()))
    }

    /// The size in bits of the widest element that it touches.
    pub(crate) fn widest(&self) -> usize {
        self.reads.iter().chain(&self.writes).map(|access| access.bits).max().unwrap_or(0)
    }

    /// The number of instances, if it is a constant.
    pub(crate) fn work(&self) -> Option<i64> {
        (0..self.axes.len()).try_fold(1i64, |work, axis| Some(work.saturating_mul(self.size(axis)?)))
    }
}
