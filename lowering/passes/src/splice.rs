//! Dissolving an op into the block around it.

use terrace_dialects::tir::Yield;
use terrace_ir::{Block, Body, Op, Place};

/// Replaces an op by the ops of one of its blocks, and its results by what that block yields.
pub(crate) fn replace_by_block(ir: &mut Body, op: Op, block: Option<Block>) {
    let exit = block.and_then(|block| ir.cast::<Yield>(ir.last_op(block)?));
    let results = exit.map_or(Vec::new(), |exit| exit.values(ir).to_vec());
    exit.into_iter().for_each(|exit| ir.erase(exit));
    block.into_iter().for_each(|block| ir.move_ops(block, Place::Before(op)));
    ir.replace_op(op, &results);
}
