//! The rule for maps that read along one axis and write along another. A square of vectors is turned
//! in registers, and a tile of squares uses whole cache lines on both sides.

use super::rows::work_of;
use super::{lanes, threads};
use crate::pattern::Pattern;
use crate::steps::handle_of;
use terrace_ir::Result;
use terrace_schedule::{Schedule, Tail};
use terrace_target::Cpu;

/// A larger square would not fit in the registers.
const MAX_SIDE: i64 = 8;
/// The bytes that a tile takes along the axis that is read, and along the one that is written.
const TILE_BYTES: [i64; 2] = [128, 256];

pub(super) fn schedule(s: &mut Schedule<'_>, pattern: &Pattern, cpu: &Cpu) -> Option<Result<()>> {
    (pattern.is_map() && pattern.widest() <= 64).then_some(())?;
    let side = lanes(cpu, pattern.widest()).min(MAX_SIDE);
    let (axes, _) = pattern.crossing(side)?;
    Some(steps(s, pattern, axes, side))
}

fn steps(s: &mut Schedule<'_>, pattern: &Pattern, axes: [usize; 2], side: i64) -> Result<()> {
    let (map, work) = (handle_of(s, pattern.block)?, work_of(s.ir(), pattern));
    let (mut outer, mut parts) = (s.loops(map)?, Vec::new());
    for (axis, bytes) in axes.into_iter().zip(TILE_BYTES) {
        let most = bytes / pattern.widest().div_ceil(8) as i64 / side;
        let squares =
            super::even_part(pattern.size(axis).map(|size| crate::steps::ceil_div(size, side)), most);
        let pieces = s.split_into(outer[axis], &[squares.into(), side.into()], Tail::Guard)?;
        outer[axis] = pieces[0];
        parts.push([pieces[1], pieces[2]]);
    }
    let [[row_squares, row], [column_squares, column]] = [parts[0], parts[1]];
    s.reorder(&[&outer[..], &[row_squares, column_squares, row, column]].concat())?;
    s.unroll(row)?;
    s.vectorize(column)?;
    _ = threads::share(s, &outer, work);
    Ok(())
}
