//! `--form-launches`.

use super::layout::Layout;
use super::{
    barriers, combine, cooperative, distribute, divergence, gpu_of, grid, kernels, leader, placement, shared,
    tiles, widths,
};
use terrace_dialects::simt::{Launch, ShuffleXor, WARP};
use terrace_dialects::{tile, tir};
use terrace_ir::{Body, Result, bail};
use terrace_rewrite::{PassContext, pass};
use terrace_target::Kind;

pass! {
    /// Turns each nest of loops bound to blocks and threads into a `simt.launch`.
    ///
    /// It shares tile ops among warps, gives each temporary a place in registers, shared memory or main memory, combines
    /// reductions across threads, and adds the barriers that dependences call for.
    pub static FORM_LAUNCHES = Function("form-launches", form_launches);
}

fn form_launches(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    gpu_of(context)?;
    if let Some(&block) = ir.all::<tir::Block>(ir.root()).first() {
        bail!(ir.loc(block), "expected no block, found \"{}\": run --lower-blocks first", block.name(ir));
    }
    for root in kernels::find(ir, context) {
        kernels::check_ops(ir, root)?;
        let launch = grid::open_launch(ir, root, context);
        lower_threads(ir, launch, context)?;
    }
    if let Some(stray) = ir.pre_order(ir.root()).find(|&op| tile::is_tile_op(ir, op)) {
        bail!(ir.loc(stray), "expected `{}` in a loop that is bound to blocks", ir.name(stray));
    }
    placement::place_outside_kernels(ir, context);
    Ok(())
}

fn lower_threads(ir: &mut Body, launch: Launch, context: &PassContext<'_>) -> Result<()> {
    let gpu = gpu_of(context)?;
    let tiles = tiles::lower_tiles(ir, launch)?;
    // After these three, no axis is bound twice in a nest, and each thread loop fits the device.
    cooperative::share_fills(ir, launch, context);
    distribute::interleave_virtual_threads(ir, launch)?;
    widths::fit_thread_loops(ir, launch, gpu);

    let has_shuffles = context.target()?.kind() == Kind::Cuda;
    let mut cells = combine::lower_combines(ir, launch, has_shuffles);
    cells.extend(&tiles.registers);
    let threads = Layout::of(ir, launch).threads();
    tiles.check_registers(threads)?;
    // Every warp that shuffles must be whole.
    let unit = if ir.all::<ShuffleXor>(launch.op()).is_empty() { 1 } else { WARP };
    launch.set_threads(ir, vec![(threads + unit - 1) / unit * unit, 1, 1]);

    // Who runs a write depends on where its buffer is, and what needs a barrier on who runs it.
    let buffers = placement::place_buffers(ir, launch, &cells, context)?;
    leader::give_writes_to_leaders(ir, launch);
    let memory =
        shared::Plan::new(ir, launch, buffers, shared::Room::of(context.target()?, tiles.has_tiles))?;
    let layout = Layout::of(ir, launch);
    barriers::insert_barriers(ir, launch, &layout, &memory, &tiles);
    memory.apply(ir, launch);

    let uniform = layout.dissolve(ir, launch);
    divergence::converge(ir, launch, &uniform)
}
