//! Dissolving blocks into the loops around them.

use super::nests::keep_claims;
use terrace_analysis::{relaxations, threads_reduced_over};
use terrace_dialects::arith::FastMath;
use terrace_dialects::tir::{Block, If, replace_index};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Body, Builder, Place, Result, bail};
use terrace_rewrite::pass;

pass! {
    /// Replaces each `tir.block` by its body: inits get nests of their own, bindings are
    /// substituted, and guards become `tir.if`.
    ///
    /// What the blocks declared is kept on what remains. The update of a float reduction gets
    /// `fastmath<reassoc,contract>`, and concurrent loops get `assume_independent`.
    pub static LOWER_BLOCKS = Function("lower-blocks", |ir, _| lower_blocks(ir));
}

fn lower_blocks(ir: &mut Body) -> Result<()> {
    // Where an init runs depends on the blocks around it, so all are placed before any block goes.
    for op in ir.post_order(ir.root()) {
        if let Some(block) = ir.cast::<Block>(op).filter(|block| block.init(ir).is_some()) {
            block.init_plan(ir, None)?.apply(ir);
        }
    }
    let blocks = ir.all::<Block>(ir.root());
    if let Some(block) = blocks.iter().find(|&&block| !threads_reduced_over(ir, block).is_empty()) {
        let name = block.name(ir);
        bail!(ir.loc(*block), "\"{name}\" reduces across threads: run --split-thread-reductions first");
    }
    blocks.iter().for_each(|&block| relax_reductions(ir, block));
    if !blocks.is_empty() {
        keep_claims(ir);
    }
    blocks.into_iter().for_each(|block| dissolve(ir, block));
    Ok(())
}

fn relax_reductions(ir: &mut Body, block: Block) {
    for (op, flags) in relaxations(ir, block) {
        ir.set_attr(op, "fastmath", (FastMath::of(ir, op) | flags).to_attr());
    }
}

fn dissolve(ir: &mut Body, block: Block) {
    for axis in block.axes(ir) {
        replace_index(ir, axis.variable, &axis.binding);
    }
    let guard = block.guard(ir);
    let place = match guard.is_empty() {
        true => Place::Before(block.op()),
        false => Place::End(If::guarded(&mut Builder::before(ir, block), &guard).then(ir)),
    };
    ir.move_ops(block.body(ir), place);
    ir.erase(block);
}
