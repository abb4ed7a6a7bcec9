//! Buffers of which each thread needs only a part, and keeps that part to itself.

use super::layout::Layout;
use itertools::Itertools;
use terrace_analysis::{Access, Facts, conflicts};
use terrace_dialects::Shaped;
use terrace_dialects::tir::{Alloc, BufferType};
use terrace_ir::{Body, Diagnostic, Expr, Loc, Op, Value};

/// A diagnostic with both accesses, if a thread may read an element that it did not write itself. A
/// write outside a thread loop counts as made by all the threads of that loop, each to its own copy.
pub(super) fn foreign_read(
    ir: &Body,
    alloc: Alloc,
    uses: &[Access],
    layout: &Layout,
    (loc, message): (Loc, &str),
) -> Option<Diagnostic> {
    let holder = ir.parent(alloc.op())?;
    let (writes, mut reads): (Vec<_>, Vec<_>) = uses.iter().cloned().partition(|access| access.writes);
    // An op that is not understood may do both.
    reads.extend(writes.iter().filter(|access| access.indices.is_none()).cloned());
    let mut all = conflicts(ir, &writes, &reads, holder);
    all.find(|both| layout.team(ir, both.first.op).may_exclude(&layout.team(ir, both.second.op), both, &[]))
        .map(|both| both.refuse(loc, message))
}

/// A smaller shape for one thread's part of a buffer, and the subscripts of each access in it.
pub(super) struct Part {
    pub shape: Vec<Expr>,
    subscripts: Vec<(Op, Vec<Expr>)>,
}

impl Part {
    /// No two elements that a thread touches get the same place. If nothing better is found, the part
    /// is the whole.
    pub(crate) fn of(ir: &Body, alloc: Alloc, uses: &[Access], layout: &Layout) -> Part {
        let (buffer, shaped) =
            (alloc.buffer(ir), Shaped::of(ir.ty(alloc.buffer(ir))).expect("it is a buffer"));
        let whole = Part { shape: shaped.shape.clone(), subscripts: Vec::new() };
        let plain = |access: &Access| {
            access.indices.clone().filter(|_| access.buffer == Some(buffer) && access.lanes == 1)
        };
        let Some(indices) = uses.iter().map(plain).collect::<Option<Vec<_>>>() else { return whole };
        if uses.is_empty() || ir.users(buffer).len() != uses.len() {
            return whole;
        }
        let sites = uses.iter().map(|access| Facts::at(ir, access.op).with(&access.guard)).collect_vec();
        let pack = |indices: Vec<Expr>| {
            let numbered = itertools::izip!(uses, &sites, indices).map(|(access, facts, index)| {
                let team = layout.team(ir, access.op);
                let position = |value: Value| {
                    Some(layout.position(team.shape?, team.ids.iter().position(|&id| id == Some(value))?))
                };
                facts.simplify(&facts.simplify(&index).substitute(position))
            });
            pack_digits(&without_origin(ir, alloc, numbered.collect(), layout), &sites)
        };
        let part = |axes: Vec<(Vec<Expr>, i64)>| Part {
            shape: axes.iter().map(|(_, size)| (*size).into()).collect(),
            subscripts: (0..uses.len())
                .map(|at| (uses[at].op, axes.iter().map(|(all, _)| all[at].clone()).collect()))
                .collect(),
        };
        let by_axis =
            (0..shaped.shape.len()).map(|axis| pack(indices.iter().map(|at| at[axis].clone()).collect()));
        // Subscripts that split a fused index only show their pattern together.
        let flat =
            pack(indices.iter().map(|at| shaped.position(at).recombine()).collect()).map(|axis| vec![axis]);
        let candidates = [by_axis.collect(), flat].into_iter().flatten().map(part).chain([whole]);
        let size = |part: &Part| part.shape.iter().product::<Expr>().as_constant().unwrap_or(i64::MAX);
        candidates.min_by_key(size).expect("the whole is a candidate")
    }

    pub(crate) fn apply(self, ir: &mut Body, buffer: Value) {
        ir.set_type(buffer, BufferType { shape: self.shape, ..BufferType::of_value(ir, buffer) }.into());
        self.subscripts.into_iter().for_each(|(op, indices)| ir.set_index_field(op, "indices", indices));
    }
}

/// Drops the terms that all the indices have, and that stay fixed in a thread while the buffer lasts.
fn without_origin(ir: &Body, alloc: Alloc, indices: Vec<Expr>, layout: &Layout) -> Vec<Expr> {
    let (block, holder) = (ir.block_of(alloc.op()), ir.parent(alloc.op()).expect("it is in a launch"));
    let is_fixed = |value: Value| {
        value == layout.number() || !ir.is_defined_inside(value, holder) || ir.defining_block(value) == block
    };
    let (origin, _) = indices[0].partition(|atoms, coefficient| {
        atoms.iter().all(|atom| Expr::from(atom.clone()).vars().into_iter().all(is_fixed))
            && indices.iter().all(|index| index.terms().contains(&(atoms.clone(), coefficient)))
    });
    indices.iter().map(|index| index - &origin).collect()
}

/// Closes the gaps between the values that some indices take, each under its own facts, as in
/// `v * 64 + i` to `v * 4 + i`. Returns the new indices, which start at 0, and their extent.
fn pack_digits(indices: &[Expr], sites: &[Facts]) -> Option<(Vec<Expr>, i64)> {
    let span = |indices: &[Expr]| {
        let ranges = indices.iter().zip(sites).map(|(index, facts)| facts.range(index));
        let ends: Option<Vec<_>> = ranges.map(|range| Some([range.min?, range.max?])).collect();
        let (least, greatest) = ends?.into_iter().flatten().minmax().into_option()?;
        Some((least, greatest.checked_sub(least)?.checked_add(1)?))
    };
    let (least, size) = span(indices)?;
    let coefficients =
        indices.iter().flat_map(Expr::terms).map(|(_, coefficient)| coefficient.saturating_abs());
    let by_digits = coefficients.filter(|&base| base > 1).sorted().rev().dedup().find_map(|base| {
        let (high, low): (Vec<_>, Vec<_>) = indices.iter().map(|index| index.split_multiples(base)).unzip();
        span(&low).filter(|&(_, size)| size <= base)?;
        let ((high, high_size), (low, low_size)) = (pack_digits(&high, sites)?, pack_digits(&low, sites)?);
        Some((
            high.iter().zip(low).map(|(high, low)| high * low_size + low).collect(),
            high_size.checked_mul(low_size)?,
        ))
    });
    let shifted = || (indices.iter().map(|index| index - least).collect(), size);
    Some(by_digits.filter(|&(_, packed)| packed < size).unwrap_or_else(shifted))
}
