//! The rule for long reductions with too few results to share among threads: each thread reduces
//! parts, and a second stage combines them. The other rules then schedule both.

use super::vectors::reduces_along_rows;
use crate::pattern::Pattern;
use crate::steps::{handle_of, written_by};
use terrace_dialects::tir::{AxisKind, Scope};
use terrace_ir::Result;
use terrace_schedule::Schedule;
use terrace_target::Cpu;

/// The elements of one part.
const PART: i64 = 1 << 16;
/// Up to this many results, or vectors of them, make only one or two tasks.
const FEW_RESULTS: i64 = 2;
const FEW_COLUMNS: i64 = 1024;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    terrace_analysis::updates(s.ir(), pattern.block)?;
    let (results, depth) =
        (pattern.count(&pattern.positions(AxisKind::Spatial))?, pattern.positions(AxisKind::Reduce));
    let few = if reduces_along_rows(s.ir(), pattern, cpu) { FEW_RESULTS } else { FEW_COLUMNS };
    let is_long = pattern.work().is_none_or(|work| work >= 4 * PART);
    ((1..=few).contains(&results) && is_long && pattern.positions(AxisKind::Ordered).is_empty())
        .then_some(())?;
    let at = depth.iter().position(|&axis| pattern.size(axis) != Some(1))?;
    let rows = PART / results.saturating_mul(pattern.count(&depth[at + 1..]).unwrap_or(PART)).clamp(1, PART);
    // Parts must be equal, since a guarded block has no plain nest.
    let size = pattern.size(depth[at]);
    let rows = (rows / 2..=rows * 2)
        .rev()
        .find(|&rows| rows == 1 || (rows > 0 && size.is_some_and(|size| size % rows == 0)))?;
    Some(steps(s, pattern, depth[at], rows))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, axis: usize, rows: i64) -> Result<()> {
    let whole = handle_of(s, pattern.block)?;
    let mut loops = s.loops(whole)?;
    let [parts, inner] = s.split(loops[axis], rows)?;
    loops[axis] = inner;
    // The partial results are made outside the outermost reduce loop, and have to serve every result.
    s.reorder(&[&[parts], &loops[..]].concat())?;
    let partial = s.rfactor(parts)?;
    s.rebind(partial)?;
    let (buffer, rank) = (written_by(s, partial), pattern.positions(AxisKind::Spatial).len() + 1);
    s.set_scope(partial, buffer, Scope::Global)?;
    // A part's results lie side by side, as the results do.
    s.transform_layout(partial, buffer, rank, |axes| [&axes[rank - 1..], &axes[..rank - 1]].concat())
}
