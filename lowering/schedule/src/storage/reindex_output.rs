//! `sched.reindex` of a buffer that the block writes.

use super::cache_write::cache_outputs;
use super::{Site, reindex_buffer};
use crate::Step;
use crate::stage::Stage;
use terrace::{Expr, Result};
use terrace_dialects::tir::{self, BufferType, Scope};

/// Makes the block write temporaries that are indexed by its spatial axes, and returns the block that
/// copies them back.
pub(super) fn reindex_outputs(step: &mut Step<'_>, writer: tir::Block) -> Result<tir::Block> {
    // It proves that no two points of the block write one element.
    let stage = Stage::of(step, writer)?;
    let box_of_points = stage.coverage.ranges[..writer.spatial(step.ir).len()].to_vec();
    if box_of_points.iter().any(|(_, count)| !count.vars().is_empty()) {
        return Err(
            step.refuse(format!("expected fixed extents for the axes of {}", step.show(writer)), writer)
        );
    }
    let site = Site { statement: stage.top, loops: stage.loops };
    let (write_back, caches) = cache_outputs(step, writer, Scope::Global, &site)?;
    let ir = &mut *step.ir;
    for cache in caches {
        let size =
            |count: &Expr| if count.as_constant().is_some() { count.maximum(0) } else { count.clone() };
        let shape = box_of_points.iter().map(|(_, count)| size(count)).collect();
        reindex_buffer(ir, cache, BufferType { shape, ..BufferType::of_value(ir, cache) }, |_| {});
        // The copies have the writer's spatial axes, and each touches the element of its own point.
        for user in ir.users(cache) {
            let block = ir.enclosing::<tir::Block>(user).expect("only the writer and its copies use a cache");
            let point = block.variables(ir).iter().zip(&box_of_points);
            let point: Vec<_> = point.map(|(&axis, (first, _))| Expr::from(axis) - first).collect();
            ir.set_index_field(user, "indices", point);
        }
    }
    Ok(write_back)
}
