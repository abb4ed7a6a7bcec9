//! Rows that a kernel goes over several times, and that are short enough to stay in its threads' registers.

use crate::pattern::{Pattern, Subscripts};
use crate::steps::ceil_div;
use terrace_ir::{Body, Value};

/// The most vectors of a row that a thread holds.
pub(super) const MAX_ROUNDS: i64 = 16;
/// The most that it holds of all rows together.
const MAX_VECTORS: i64 = 32;

/// How many vectors each thread would hold of a row that is shared so many elements at a time.
pub(super) fn rounds(length: Option<i64>, at_once: i64) -> Option<i64> {
    length.map(|length| ceil_div(length.max(1), at_once)).filter(|&rounds| rounds <= MAX_ROUNDS)
}

/// Whether a read takes just the element at its block's own point, whose last axis is the row.
fn is_plain(ir: &Body, pattern: &Pattern, read: &Subscripts) -> bool {
    let indices = ir.index_field(read.op, "indices");
    indices.iter().map(|index| index.as_var()).eq(pattern.block.variables(ir).iter().copied().map(Some))
}

/// The buffers that a map and the reductions before it all read in that way, and so by the same threads:
/// as many as fit, with so many vectors of each.
pub(super) fn buffers(ir: &Body, map: &Pattern, members: &[&Pattern], rounds: i64) -> Vec<Value> {
    let is_held = |&buffer: &Value| {
        let patterns = members.iter().copied().chain([map]);
        let reads: Vec<_> = patterns
            .flat_map(|it| it.reads.iter().map(move |read| (it, read)))
            .filter(|it| it.1.buffer == buffer)
            .collect();
        let length = |pattern: &Pattern| pattern.axes.last().map(|axis| axis.extent.clone());
        reads.iter().any(|(pattern, _)| !pattern.is_map())
            && reads
                .iter()
                .all(|(pattern, read)| is_plain(ir, pattern, read) && length(pattern) == length(map))
    };
    let all = itertools::Itertools::unique(map.reads.iter().map(|read| read.buffer));
    all.filter(is_held).take((MAX_VECTORS / rounds) as usize).collect()
}
