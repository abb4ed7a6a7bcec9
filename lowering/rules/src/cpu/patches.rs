//! The rule for a map that reads a few rows of a cheap stage. Both are computed a patch of some rows and one
//! vector at a time, so the stage stays in registers, and several streams of memory are busy at once. Each
//! patch computes its border rows again.

use super::rows::work_of;
use super::threads;
use super::vectors::lanes_for;
use crate::fusion::cost;
use crate::pattern::Pattern;
use crate::steps::{handle_of, innermost, pattern_of, size_of};
use terrace_ir::{Loc, Result, ensure};
use terrace_schedule::Schedule;
use terrace_target::Cpu;

const ROWS: i64 = 4;
/// With more rows, or a costlier stage, sliding down whole rows is better.
const MAX_BORDER: i64 = 2;
const MAX_COST: i64 = 32;
/// Narrower rows would be mostly edge.
const MIN_VECTORS: i64 = 8;

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    let lanes = lanes_for(s.ir(), pattern, cpu);
    let is_long = |axis: usize, least: i64| pattern.size(axis).is_none_or(|size| size >= least);
    let column = pattern.axes.len().checked_sub(1).filter(|&column| column > 0)?;
    let has_window = !itertools::Itertools::all_unique(&mut pattern.reads.iter().map(|read| read.buffer));
    let is_wide =
        lanes > 1 && is_long(column, MIN_VECTORS * lanes) && is_long(column - 1, MIN_VECTORS * ROWS);
    // What does not suit is left to the rule for rows, and needs no remark.
    (pattern.is_map() && has_window && is_wide).then(|| s.attempt(|s| steps(s, pattern, lanes)).or(Ok(())))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, lanes: i64) -> Result<()> {
    let block = handle_of(s, pattern.block)?;
    let [stage] = s.producers(block)?[..] else { terrace_ir::bail!(Loc::UNKNOWN, "expected one stage") };
    let fed = pattern_of(s, stage)?;
    let is_cheap =
        fed.is_map() && fed.axes.len() == pattern.axes.len() && cost(s.ir(), fed.block) <= MAX_COST;
    ensure!(is_cheap && s.producers(stage)?.is_empty(), Loc::UNKNOWN, "expected a cheap first stage");
    let work =
        work_of(s.ir(), pattern).zip(work_of(s.ir(), &fed)).map(|(own, other)| own.saturating_add(other));

    let mut outer = s.loops(block)?;
    let (column, row) = (outer.pop().expect("it has two axes"), outer.pop().expect("it has two axes"));
    let ([strips, row], [patches, lane]) = (s.split(row, ROWS)?, s.split(column, lanes)?);
    s.reorder(&[patches, row])?;
    s.compute_at(stage, patches)?;
    let (loops, [rows, columns]) = (s.loops(stage)?, innermost(s, stage)?);
    let is_flat = loops[outer.len() + 2..loops.len() - 2].iter().all(|&each| size_of(s, each) == Some(1));
    let is_short = size_of(s, rows).is_some_and(|rows| (ROWS + 1..=ROWS + MAX_BORDER).contains(&rows));
    ensure!(
        is_flat && is_short && size_of(s, columns) == Some(lanes),
        Loc::UNKNOWN,
        "expected a window of rows"
    );
    for [down, across] in [[rows, columns], [row, lane]] {
        s.unroll(down)?;
        s.vectorize(across)?;
    }
    outer.push(strips);
    threads::share(s, &outer, work)
}
