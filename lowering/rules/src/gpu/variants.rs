//! Variants of a reduction of symbolic size. Short rows, and a few very long ones, each need a kernel of
//! their own; the other rules find the bounds in the conditions around a variant.

use super::reduction::{Reduction, first_reduction, leading_reduction};
use super::spread::LONG;
use crate::pattern::Pattern;
use crate::steps::handle_of;
use terrace_analysis::{Facts, own_nest};
use terrace_dialects::tir::AxisKind;
use terrace_ir::{Cond, Result};
use terrace_schedule::Schedule;
use terrace_target::Gpu;

/// A row this short leaves most threads of a block idle.
const SHORT: i64 = 128;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, gpu: &Gpu) -> Option<Result<()>> {
    let ir = s.ir();
    let (lead, rows) = leading_reduction(ir, pattern)?;
    let reduction = Reduction::of(ir, &lead, None).filter(|reduction| !reduction.is_window)?;
    let (length, results) = (lead.volume(lead.positions(AxisKind::Reduce))?, pattern.volume(rows)?);
    let facts = Facts::at(ir, own_nest(ir, lead.block).0);
    // A block that is in a variant already has the variant's conditions around it.
    ir.parent(own_nest(ir, lead.block).0).filter(|&holder| holder == ir.root())?;
    let few = gpu.cores / 2 * if reduction.is_along { 1 } else { super::WARP };
    let is_open = |cond: &Cond| facts.decide(cond).is_none();
    let short = [Cond::le(&length, SHORT)];
    let long = [Cond::le(&results, few), Cond::ge(&length, LONG)];
    let wanted = [
        Some(&short[..]).filter(|short| is_open(&short[0]) && !results.is(1)),
        Some(&long[..]).filter(|long| is_open(&long[0]) && facts.decide(&long[1]) != Some(false)),
    ];
    wanted.iter().any(Option::is_some).then_some(())?;
    let ends = [first_reduction(ir, lead).block, pattern.block];
    let ends = if ends[0] == ends[1] { &ends[..1] } else { &ends[..] };
    let steps = |s: &mut Schedule<'_>| {
        let rest: Vec<_> = ends.iter().map(|&block| handle_of(s, block)).collect::<Result<_>>()?;
        wanted.into_iter().flatten().try_fold(rest, |rest, conditions| s.specialize(&rest, conditions))
    };
    Some(steps(s).map(drop))
}
