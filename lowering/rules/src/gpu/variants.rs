//! Variants of a reduction of symbolic size. Short rows, rows that fit in registers, and a few very long ones,
//! each need a kernel of their own; the other rules find the bounds in the conditions around a variant.

use super::reduction::{Reduction, first_reduction, leading_reduction};
use super::spread::LONG;
use super::{block_threads, held};
use crate::pattern::Pattern;
use crate::steps::handle_of;
use terrace_analysis::{Facts, own_nest};
use terrace_dialects::tir::AxisKind;
use terrace_ir::{Cond, Result};
use terrace_schedule::Schedule;
use terrace_target::Gpu;

/// A row this short leaves most threads of a block idle.
const SHORT: i64 = 128;
/// With fewer, a long row would not stay in them.
const MANY_REGISTERS: i64 = 128;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let ir = s.ir();
    let (lead, rows) = leading_reduction(ir, pattern)?;
    let reduction = Reduction::of(ir, &lead, None).filter(|reduction| !reduction.is_window)?;
    let is_fused = rows.len() < pattern.wide_spatial_axes().len();
    let (length, results) = (lead.volume(lead.positions(AxisKind::Reduce))?, pattern.volume(rows)?);
    let facts = Facts::at(ir, own_nest(ir, lead.block).0);
    // A block that is in a variant already has the variant's conditions around it.
    ir.parent(own_nest(ir, lead.block).0).filter(|&holder| holder == ir.root())?;
    let few = gpu.cores / 2 * if reduction.is_along { 1 } else { super::WARP };
    let is_open = |cond: &Cond| facts.decide(cond).is_none();
    let short = [Cond::le(&length, SHORT)];
    let long = [Cond::le(&results, few), Cond::ge(&length, LONG)];
    let mut wanted = Vec::new();
    wanted.extend((is_open(&short[0]) && !results.is(1)).then(|| short.to_vec()));
    if is_fused && reduction.is_along && length.as_constant().is_none() && gpu.registers >= MANY_REGISTERS {
        let is_aligned = Cond::equal(length.modulo(reduction.vector), 0);
        let longest = [1, 4, held::MAX_ROUNDS].map(|rounds| rounds * block_threads(gpu) * reduction.vector);
        wanted.extend(longest.map(|most| vec![Cond::le(&length, most), is_aligned.clone()]));
    }
    wanted.extend((is_open(&long[0]) && facts.decide(&long[1]) != Some(false)).then(|| long.to_vec()));
    (!wanted.is_empty()).then_some(())?;
    let ends = [first_reduction(ir, lead).block, pattern.block];
    let ends = if ends[0] == ends[1] { &ends[..1] } else { &ends[..] };
    let steps = |s: &mut Schedule<'_>| {
        let rest: Vec<_> = ends.iter().map(|&block| handle_of(s, block)).collect::<Result<_>>()?;
        wanted.iter().try_fold(rest, |rest, conditions| s.specialize(&rest, conditions))
    };
    Some(steps(s).map(drop))
}
