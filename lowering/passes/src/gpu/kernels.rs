//! Which parts of a function are kernels.

use super::{guard_body, new_loop, run_serially};
use itertools::Itertools;
use terrace_analysis::{block_axis, thread_axis};
use terrace_dialects::rt;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{self, Alloc, BufferType, For, LoopKind, Scope, replace_index, users_of_storage};
use terrace_ir::{Block, Body, Builder, Cond, Expr, Map, Op, Place, Result, error, recurse};
use terrace_rewrite::PassContext;

/// The threads of each block that a parallel loop is cut into.
const PARALLEL_THREADS: i64 = 128;

/// The outermost loop of each kernel.
pub(super) fn find(ir: &mut Body, context: &PassContext<'_>) -> Vec<For> {
    for each in ir.all::<For>(ir.root()) {
        if each.kind(ir) == LoopKind::Parallel {
            map_parallel(ir, each, context);
        }
    }
    let mut roots = Vec::new();
    find_in(ir, ir.root(), &mut roots);
    roots
}

fn find_in(ir: &mut Body, op: Op, roots: &mut Vec<For>) {
    for block in ir.blocks_of(op).collect_vec() {
        join_phases(ir, block);
        for inner in ir.ops(block).collect_vec() {
            match ir.cast::<For>(inner).filter(|each| each.kind(ir).is_bound()) {
                Some(root) => roots.push(root),
                None if ir.is::<Launch>(inner) => {}
                None => recurse(|| find_in(ir, inner, roots)),
            }
        }
    }
}

fn kind_of(ir: &Body, op: Op) -> Option<LoopKind> {
    Some(ir.cast::<For>(op)?.kind(ir))
}

/// Binds a parallel loop to whichever of blocks and threads its nest leaves free.
fn map_parallel(ir: &mut Body, each: For, context: &PassContext<'_>) {
    let around = ir.ancestors(each.op()).filter_map(|op| kind_of(ir, op)).collect_vec();
    let within = ir.pre_order(each.op()).filter_map(|op| kind_of(ir, op)).collect_vec();
    let has_threads = around.iter().chain(&within).any(|&kind| thread_axis(kind).is_some());
    let holds_blocks = within.iter().any(|&kind| block_axis(kind).is_some());
    let is_written = ir.enclosing::<Launch>(each.op()).is_some() || !ir.all::<Launch>(each.op()).is_empty();
    match (around.iter().any(|kind| kind.is_bound()), has_threads) {
        _ if holds_blocks || is_written => run_serially(ir, each, "its nest has a grid already", context),
        (true, true) => run_serially(ir, each, "its nest has blocks and threads already", context),
        (true, false) => each.set_kind(ir, LoopKind::ThreadX),
        (false, true) => each.set_kind(ir, LoopKind::BlockX),
        (false, false) => {
            let (variable, lower, extent) = (each.variable(ir), each.lower(ir), each.extent(ir));
            let name = ir.value_name(variable).map(|name| format!("{name}_block").into());
            let count = extent.ceil_div(PARALLEL_THREADS);
            let blocks = new_loop(&mut Builder::before(ir, each), LoopKind::BlockX, name, count);
            let position = Expr::from(blocks.variable(ir)) * PARALLEL_THREADS + variable;
            ir.insert(each.op(), Place::End(blocks.body(ir)));
            replace_index(ir, variable, &(lower + &position));
            guard_body(ir, each, &[Cond::lt(position, &extent)]);
            each.set_kind(ir, LoopKind::ThreadX);
            each.set_lower(ir, Expr::from(0));
            each.set_upper(ir, Expr::from(extent.as_constant().unwrap_or(i64::MAX).min(PARALLEL_THREADS)));
        }
    }
}

/// Thread loops that meet in a shared or local temporary, with no block loop, are phases of one
/// block. This gives them a block loop that runs once.
fn join_phases(ir: &mut Body, block: Block) {
    let ops = ir.ops(block).collect_vec();
    let positions: Map<Op, usize> = ops.iter().copied().zip(0..).collect();
    let life = |&op: &Op| {
        let buffer = ir.cast::<Alloc>(op)?.buffer(ir);
        (BufferType::of_value(ir, buffer).scope != Scope::Global).then_some(())?;
        let users = users_of_storage(ir, buffer);
        let mut around = users.iter().flat_map(|&user| ir.ancestors(user));
        around.find(|&outer| kind_of(ir, outer).is_some_and(LoopKind::is_bound))?;
        let places = users.iter().filter_map(|&user| Some(positions[&ir.ancestor_in(block, user)?]));
        let (first, last) = places.minmax().into_option()?;
        let range = &ops[first..=last];
        range.iter().all(|&op| fits_one_block(ir, op)).then_some((first, last, vec![op]))
    };
    let lives = ops.iter().filter_map(life).sorted_by_key(|life| life.0);
    let merged = lives.coalesce(|a, b| match b.0 <= a.1 {
        true => Ok((a.0, a.1.max(b.1), [a.2, b.2].concat())),
        false => Err((a, b)),
    });
    for (first, last, allocs) in merged.collect_vec() {
        let is_later = |user: Op| ir.ancestor_in(block, user).and_then(|op| positions.get(&op)) > Some(&last);
        let outlives = |&&op: &&Op| ir.results(op).iter().flat_map(|&result| ir.users(result)).any(is_later);
        let (outliving, inside): (Vec<&Op>, Vec<&Op>) = ops[first..=last].iter().partition(outlives);
        if outliving.iter().all(|&&op| ir.operands(op).is_empty() && !ir.effects(op).reads) {
            let one = new_loop(&mut Builder::before(ir, ops[first]), LoopKind::BlockX, None, 1.into());
            outliving.into_iter().for_each(|&op| ir.insert(op, Place::Before(one.op())));
            let moved = allocs.iter().chain(inside).unique().collect_vec();
            moved.into_iter().for_each(|&op| ir.insert(op, Place::End(one.body(ir))));
        }
    }
}

fn fits_one_block(ir: &Body, op: Op) -> bool {
    let is_grid = |inner: Op| kind_of(ir, inner).and_then(block_axis).is_some();
    ir.pre_order(op).all(|inner| runs_in_kernel(ir, inner) && !is_grid(inner))
}

fn runs_in_kernel(ir: &Body, op: Op) -> bool {
    if rt::callee_of(ir, op).is_some() {
        // Which threads touch what would be hidden in the callee.
        return !ir.operands(op).iter().any(|&operand| BufferType::is(ir.ty(operand)));
    }
    !ir.is::<tir::Extern>(op)
        && !ir.is::<Launch>(op)
        && !["func", "rt", "te"].contains(&ir.name(op).dialect())
}

/// Refuses what only the host can run.
pub(super) fn check_ops(ir: &Body, root: For) -> Result<()> {
    let Some(op) = ir.pre_order(root.op()).find(|&op| !runs_in_kernel(ir, op)) else { return Ok(()) };
    let refusal = error!(ir.loc(op), "cannot run `{}` in a GPU kernel: only the host can", ir.name(op));
    Err(refusal.with_note(ir.loc(root), "this loop makes the kernel"))
}
