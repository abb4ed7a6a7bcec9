//! Giving every access one subscript.

use super::nests::keep_claims;
use super::storage::{buffer_position, flat_view, position};
use terrace_ir::{Body, Map, Use};
use terrace_rewrite::pass;

pass! {
    /// Makes every load, store and prefetch go through a `tir.view` of one axis, at a 64-bit
    /// row-major offset.
    pub static FLATTEN_BUFFERS = Function("flatten-buffers", |ir, _| {
        flatten_buffers(ir);
        Ok(())
    });
}

fn flatten_buffers(ir: &mut Body) {
    let mut views = Map::default();
    for op in ir.walk(ir.root()) {
        let Some(operand) = buffer_position(ir, op) else { continue };
        let (buffer, indices) = (ir.operands(op)[operand], ir.index_field(op, "indices"));
        if indices.len() != 1 {
            let view = *views.entry(buffer).or_insert_with(|| flat_view(ir, buffer));
            ir.set_index_field(op, "indices", position(ir, buffer, &indices));
            ir.set_operand(Use { op, position: operand as u32 }, view);
        }
    }
    if !views.is_empty() {
        keep_claims(ir);
    }
}
