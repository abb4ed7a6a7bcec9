//! `--fit-launches`.

use super::shared::{Room, check_total, shared_bytes};
use super::storage::scope_of;
use super::{gpu_of, new_loop};
use terrace_analysis::Facts;
use terrace_dialects::simt::{Launch, place_of, placed_bytes};
use terrace_dialects::tir::{Alloc, LoopKind, Scope, replace_index};
use terrace_dialects::{Combiner, arith};
use terrace_ir::{Body, Builder, Cond, Expr, Result, Type, ensure};
use terrace_rewrite::{PassContext, pass};
use terrace_target::{Gpu, Target};

/// The most blocks along an axis of one slice, so that their numbers leave room in 32 bits.
const MAX_SLICE: i64 = 1 << 23;

pass! {
    /// Makes each launch fit the device, or refuses it.
    ///
    /// A grid that may have too many blocks along an axis is launched in slices by a loop on the
    /// host. That loop runs once if the grid does fit, and the kernel pays for one addition.
    pub static FIT_LAUNCHES = Function("fit-launches", fit_launches);
}

fn fit_launches(ir: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let gpu = gpu_of(context)?;
    for launch in ir.all::<Launch>(ir.root()) {
        check_block(ir, launch, gpu, context.target()?)?;
        (0..3).rev().for_each(|axis| slice_grid(ir, launch, axis, gpu.blocks_along[axis]));
    }
    Ok(())
}

/// Only a launch that was written by hand can fail here.
fn check_block(ir: &Body, launch: Launch, gpu: &Gpu, target: &Target) -> Result<()> {
    let (threads, Gpu { name, threads: most, threads_along, .. }) = (launch.threads(ir), gpu);
    ensure!(
        threads.iter().product::<i64>() <= *most
            && threads.iter().zip(threads_along).all(|(count, most)| count <= most),
        ir.loc(launch),
        "expected at most {most} threads in a block of the {name} GPU, and {threads_along:?} along its axes, found {threads:?}"
    );
    let allocs = ir.ops(launch.body(ir)).filter_map(|op| ir.cast::<Alloc>(op));
    let shared: Vec<_> = allocs.filter(|alloc| scope_of(ir, alloc.buffer(ir)) == Scope::Shared).collect();
    let (mut others, placed) =
        (shared.iter().filter(|&&alloc| place_of(ir, alloc).is_none()), placed_bytes(ir, launch));
    let declared = others
        .try_fold(0i64, |total, &alloc| shared_bytes(ir, alloc).map(|bytes| total.saturating_add(bytes)))?;
    check_total(ir, launch, &shared, declared, Room::of(target, false))?;
    check_total(ir, launch, &shared, declared.saturating_add(placed), Room::of(target, true))
}

fn slice_grid(ir: &mut Body, launch: Launch, axis: usize, limit: i64) {
    let (mut blocks, id) = (launch.blocks(ir), launch.block_ids(ir)[axis]);
    if Facts::at(ir, launch.op()).proves(&Cond::le(&blocks[axis], limit)) {
        return;
    }
    let (length, stem) = (limit.min(MAX_SLICE), ir.value_name(id).unwrap_or("block".into()));
    let (name, count) = (Some(format!("{stem}_slice").into()), blocks[axis].ceil_div(length));
    let builder = &mut Builder::before(ir, launch);
    let slices = new_loop(builder, LoopKind::Serial, name, count);
    let (slice, body) = (slices.variable(builder), slices.body(builder));
    // The kernel gets the product as a number. Inline, it would put factors in each subscript that no
    // 32-bit index could hold, however small the grid is.
    let builder = &mut builder.inside(body);
    let step = arith::int(builder, length, Type::index());
    let first = Combiner::Product.emit(builder, slice, step);
    let first = Expr::from(builder.named(first, format!("{stem}_first")));
    builder.put(launch.op());
    blocks[axis] = (&blocks[axis] - &first).minimum(length);
    launch.set_blocks(ir, &blocks);
    // The maximum tells the kernel its sign, which spares each division a correction.
    replace_index(ir, id, &(first.maximum(0) + id));
}
