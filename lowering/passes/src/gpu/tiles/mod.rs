//! From tile ops, which a whole block runs, to nests of thread loops around the hardware's instructions.

mod panels;
mod pipeline;
mod sums;
mod units;

use super::new_loop;
use crate::splice::replace_by_block;
use panels::Tiles;
use terrace_analysis::Access;
use terrace_dialects::simt::{Barrier, Launch};
use terrace_dialects::tile::{self, Mma};
use terrace_dialects::tir::{For, If, LoopKind};
use terrace_ir::{Body, Builder, Cond, Expr, Loc, Op, Result, Set, Value, error};
use terrace_rewrite::pass;
use units::Unit;

pass! {
    /// Replaces each tile op by the loops that it holds.
    pub static DISSOLVE_TILES = Function("dissolve-tiles", |ir, _| {
        for op in ir.pre_order(ir.root()).filter(|&op| tile::is_tile_op(ir, op)).collect::<Vec<_>>() {
            let body = ir.blocks_of(op).next();
            replace_by_block(ir, op, body);
        }
        Ok(())
    });
}

/// What the later steps need to know.
#[derive(Default)]
pub(super) struct Lowered {
    /// Whether there were tile ops.
    pub has_tiles: bool,
    /// Fragments, which each thread has its own of.
    pub registers: Set<Value>,
    /// Where each product is, and how many of its sums a thread has.
    products: Vec<(Loc, i64)>,
    /// The ops of each pipeline, and the buffers whose accesses it keeps in order by itself.
    pipelines: Vec<(Vec<Op>, Set<Value>)>,
}

impl Lowered {
    pub(crate) fn check_registers(&self, threads: i64) -> Result<()> {
        self.products.iter().try_for_each(|&(loc, sums)| units::check_registers(loc, sums, threads))
    }

    /// Whether two accesses need no barrier, as they are parts of one pipeline.
    pub(crate) fn are_ordered(&self, ir: &Body, accesses: [&Access; 2]) -> bool {
        self.pipelines.iter().any(|(ops, buffers)| {
            accesses.iter().all(|access| {
                access.storage(ir).is_some_and(|storage| buffers.contains(&storage))
                    && ops.iter().any(|&op| ir.contains(op, access.op))
            })
        })
    }
}

pub(super) fn lower_tiles(ir: &mut Body, launch: Launch) -> Result<Lowered> {
    let all: Vec<Op> = ir.pre_order(launch.op()).filter(|&op| tile::is_tile_op(ir, op)).collect();
    all.iter().try_for_each(|&op| check_whole_block(ir, launch, op))?;
    let mut lowered = Lowered { has_tiles: !all.is_empty(), ..Lowered::default() };
    let mut units: Vec<Unit> = ir
        .all::<Mma>(launch.op())
        .into_iter()
        .map(|mma| Unit::new(ir, launch, mma))
        .collect::<Result<_>>()?;
    let pipelines = pipeline::find(ir, launch, &units)?;
    let tiles = Tiles::lay_out(ir, launch, &pipelines, &units)?;
    for unit in &mut units {
        sums::keep_in_registers(ir, unit);
        lowered.registers.insert(unit.sums());
        lowered.products.push((ir.loc(unit.op), unit.sums_in_thread()));
    }
    sums::pad_rows(ir, &units);

    // The nests after which products go on in the background.
    let mut under_way = Vec::new();
    for unit in &units {
        if pipelines.iter().any(|pipeline| pipeline.takes_over(ir, unit)) {
            continue;
        }
        let b = &mut Builder::before(ir, unit.op);
        let is_published =
            |tile| pipelines.iter().any(|it| it.fills(tile) && b.contains(it.each.op(), unit.op.op()));
        if unit.is_group && !unit.product.factors.iter().all(|factor| is_published(factor.tile.buffer)) {
            barrier(b, true);
        }
        let start =
            each_thread(b, unit.threads(), |b, thread| unit.start(b, &tiles, thread, &mut lowered.registers));
        if unit.is_group {
            each_thread(b, unit.threads(), |b, _| unit.finish(b));
            under_way.push(start);
        }
    }
    for pipeline in &pipelines {
        let built = pipeline.build(ir, &tiles, &units, &under_way, &mut lowered.registers);
        lowered.pipelines.push(built);
    }
    for op in all {
        if !ir.is_erased(op) {
            ir.erase(op);
        }
    }
    Ok(lowered)
}

fn check_whole_block(ir: &Body, launch: Launch, op: Op) -> Result<()> {
    let around = ir.ancestors(op).take_while(|&outer| outer != launch.op());
    let Some(each) = around.filter_map(|op| ir.cast::<For>(op)).find(|each| each.kind(ir).is_concurrent())
    else {
        return Ok(());
    };
    let (name, kind, variable) = (ir.name(op), each.kind(ir), ir.show(&each.variable(ir)));
    Err(error!(
        ir.loc(op),
        "all the threads of a block run `{name}` together, but it lies in the {kind} loop {variable}"
    )
    .with_note(ir.loc(each), "the loop is here"))
}

/// A nest that the first `count` threads run, whatever shape the other nests have. Returns its top.
fn each_thread(b: &mut Builder<'_>, count: i64, body: impl FnOnce(&mut Builder<'_>, &Expr)) -> Op {
    let top = new_loop(b, LoopKind::ThreadZ, None, 1.into());
    let block = top.body(b);
    let middle = new_loop(&mut b.inside(block), LoopKind::ThreadY, None, 1.into());
    let block = middle.body(b);
    in_loop(&mut b.inside(block), LoopKind::ThreadX, "thread", count, body);
    top.op()
}

fn in_loop(
    b: &mut Builder<'_>,
    kind: LoopKind,
    name: &str,
    count: i64,
    body: impl FnOnce(&mut Builder<'_>, &Expr),
) {
    let each = new_loop(b, kind, Some(name.into()), count.into());
    let (block, variable) = (each.body(b), each.variable(b));
    body(&mut b.inside(block), &variable.into());
}

fn unrolled(b: &mut Builder<'_>, name: &str, count: i64, body: impl FnOnce(&mut Builder<'_>, &Expr)) {
    if count == 1 { body(b, &0.into()) } else { in_loop(b, LoopKind::Unroll, name, count, body) }
}

fn when(b: &mut Builder<'_>, condition: Cond, body: impl FnOnce(&mut Builder<'_>)) {
    let branch = If::guarded(b, &[condition]);
    let block = branch.then(b);
    body(&mut b.inside(block));
}

fn barrier(b: &mut Builder<'_>, publishes: bool) {
    Barrier::build(b).set_publish(b, publishes);
}
