//! What the GPU rules see of a reduction.

use super::{WARP, lanes};
use crate::pattern::{Pattern, Subscripts};
use crate::steps::continues_from_output;
use terrace_analysis::updates;
use terrace_dialects::tir::{self, AxisKind};
use terrace_ir::{Body, Expr, Value};

/// How a reduction's operands lie in memory.
pub(super) struct Reduction {
    /// Whether they run along the reduction. If not, neighbouring threads take neighbouring rows.
    pub(super) is_along: bool,
    /// Upper bounds, where there are any.
    pub(super) length: Option<i64>,
    pub(super) results: Option<i64>,
    /// The spatial axis whose neighbours share a block of threads, by its rank among the wide ones.
    pub(super) across: Option<usize>,
    pub(super) vector: i64,
    /// Whether neighbouring results read overlapping windows.
    pub(super) is_window: bool,
}

impl Reduction {
    /// `reused` is an axis that the largest operand does not depend on.
    pub(super) fn of(ir: &Body, pattern: &Pattern, reused: Option<usize>) -> Option<Reduction> {
        updates(ir, pattern.block).filter(|_| pattern.positions(AxisKind::Ordered).is_empty())?;
        let (wide, depth) = (pattern.wide_spatial_axes(), pattern.positions(AxisKind::Reduce));
        let last = depth.iter().copied().rfind(|&axis| pattern.size(axis) != Some(1))?;
        let operands =
            pattern.reads.iter().filter(|read| reused.is_none_or(|axis| !read.axes.contains(&axis)));
        let largest = operands.filter(|read| read.axes.contains(&last)).max_by_key(|read| read.axes.len())?;
        let is_free = |axis: &usize| Some(*axis) != reused;
        let beside = wide.iter().position(|axis| is_free(axis) && largest.contiguous.contains(axis));
        let is_along = largest.contiguous.contains(&last) || beside.is_none();
        let vector = lanes(largest.bits);
        let is_whole = pattern.size(last).is_none_or(|size| size % vector == 0 && size >= vector * WARP / 4);
        Some(Reduction {
            is_along,
            length: pattern.most(ir, &depth),
            results: pattern.most(ir, &wide),
            is_window: has_overlap(ir, pattern, largest),
            across: beside.filter(|_| !is_along).or(wide.iter().rposition(is_free)),
            vector: if is_whole && largest.contiguous.contains(&last) && pattern.widest() <= 64 {
                vector
            } else {
                1
            },
        })
    }
}

fn has_overlap(ir: &Body, pattern: &Pattern, read: &Subscripts) -> bool {
    let step = |index: &Expr, axis: usize| {
        let slope = index.linear_in(pattern.block.variables(ir)[axis])?.0.as_constant()?;
        (slope != 0).then_some(slope.saturating_abs())
    };
    let (indices, depth) = (ir.index_field(read.op, "indices"), pattern.positions(AxisKind::Reduce));
    itertools::iproduct!(&indices, pattern.wide_spatial_axes(), depth).any(|(index, spatial, reduced)| {
        step(index, spatial).zip(step(index, reduced)).is_some_and(|(stride, dilation)| {
            let reach = pattern.size(reduced).map(|size| size.saturating_mul(dilation));
            (dilation <= stride || stride == 1) && reach.is_none_or(|reach| reach > stride)
        })
    })
}

/// The reduction that a block is, or that a map reads by rows, with the block's axes that tell rows apart.
pub(super) fn leading_reduction(ir: &Body, pattern: &Pattern) -> Option<(Pattern, Vec<usize>)> {
    if !pattern.is_map() {
        let own = Pattern::of(ir, pattern.block).filter(|own| !continues_from_output(ir, own))?;
        return Some((own, pattern.wide_spatial_axes()));
    }
    pattern.reads.iter().rev().find_map(|read| {
        let rows: Vec<_> = read.axes.iter().copied().filter(|&axis| pattern.size(axis) != Some(1)).collect();
        Some((feeding_reduction(ir, read.buffer, &pattern.volume(rows.iter().copied())?)?, rows))
    })
}

/// The first of the reductions with as many results as this one that lead up to it.
pub(super) fn first_reduction(ir: &Body, last: Pattern) -> Pattern {
    let results = last.volume(last.positions(AxisKind::Spatial));
    let earlier = last.reads.iter().find_map(|read| feeding_reduction(ir, read.buffer, results.as_ref()?));
    earlier
        .filter(|earlier| earlier.block.op() < last.block.op())
        .map_or(last, |earlier| first_reduction(ir, earlier))
}

/// The reduction that gives a temporary of this many elements, directly or through maps of that size.
fn feeding_reduction(ir: &Body, buffer: Value, results: &Expr) -> Option<Pattern> {
    ir.defined_by::<tir::Alloc>(buffer)?;
    let store = ir.users(buffer).into_iter().find(|&user| ir.is::<tir::Store>(user))?;
    let writer = Pattern::of(ir, ir.enclosing(store)?)?;
    (writer.volume(writer.positions(AxisKind::Spatial))? == *results).then_some(())?;
    if !writer.positions(AxisKind::Reduce).is_empty() {
        return Some(writer);
    }
    // Only earlier blocks are followed, so the search ends.
    let is_earlier =
        |buffer: &Value| ir.users(*buffer).iter().all(|&user| !ir.is::<tir::Store>(user) || user < store);
    let inputs = writer.reads.iter().map(|read| read.buffer).filter(is_earlier);
    inputs.rev().find_map(|input| feeding_reduction(ir, input, results))
}
