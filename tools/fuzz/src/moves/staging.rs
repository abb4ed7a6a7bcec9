//! Moves that prepare a block for tiles, and that stage its operands ahead of time.

use super::{Move, Player};
use terrace_analysis::accesses;
use terrace_dialects::tir::{Block, For, Scope};
use terrace_schedule::BufferName;

pub(super) const MOVES: &[(usize, Move)] = &[(4, rebind), (2, unit_loop), (6, run_ahead), (3, prefetch)];

fn rebind(p: &mut Player<'_, '_>) -> Option<()> {
    let block = p.some_block(|ir, block| block.ordered(ir).is_empty())?;
    let loops = p.step_for_loops("loops", |s| s.loops(block))?;
    if let Some(pair) = loops.get(..2).filter(|_| p.dice.percent(60)) {
        p.step_for_loops("fuse", |s| Ok(vec![s.fuse(pair)?]));
    }
    p.step("rebind", |s| s.rebind(block))?;
    let (ir, found) = (p.schedule.ir(), p.schedule.block_of(block)?);
    let written = accesses(ir, found.op()).into_iter().find(|access| access.writes)?.buffer?;
    let written = BufferName::of(ir, found, written);
    p.dice.percent(60).then(|| p.step_for_block("reindex", |s| s.reindex(block, written))).map(drop)
}

fn unit_loop(p: &mut Player<'_, '_>) -> Option<()> {
    let around: terrace_ir::Value =
        if p.dice.percent(50) { p.some_block(|_, _| true)?.into() } else { p.some_loop(|_, _| true)?.into() };
    p.step_for_loops("unit_loop", |s| Ok(vec![s.unit_loop(around)?])).map(drop)
}

fn prefetch(p: &mut Player<'_, '_>) -> Option<()> {
    let user = p.some_block(|ir, block| ir.enclosing::<For>(block.op()).is_some())?;
    let along = p.loop_around(user)?;
    let (ir, found) = (p.schedule.ir(), p.schedule.loop_of(along)?);
    let touched = accesses(ir, found.op()).into_iter();
    let names: Vec<_> =
        touched.filter_map(|access| Some(BufferName::of(ir, found, access.buffer?))).collect();
    let (buffer, distance) = (p.dice.pick(&names)?, p.dice.one_of([0, 1, 100]));
    p.step("prefetch", |s| s.prefetch(user, buffer, along, distance))
}

fn run_ahead(p: &mut Player<'_, '_>) -> Option<()> {
    let reader = p.some_block(|ir, block| ir.enclosing::<For>(block.op()).is_some())?;
    let target = p.loop_around(reader)?;
    let (ir, found) = (p.schedule.ir(), p.schedule.block_of(reader)?);
    let reads = accesses(ir, found.op()).into_iter().filter(|access| !access.writes);
    let read: Vec<_> = reads.filter_map(|read| Some(BufferName::of(ir, found, read.buffer?))).collect();
    let early = match p.dice.pick(&read).filter(|_| p.dice.percent(75)) {
        Some(read) => {
            p.step_for_block("cache_read", |s| s.cache_read(reader, read, Scope::Local, Some(target)))?
        }
        None => p.block_handle(*p.ir().all::<Block>(p.schedule.loop_of(target)?.op()).first()?)?,
    };
    let (distance, in_place) = (p.dice.one_of([1, 1, 2, 3]), p.dice.percent(50));
    p.step("run_ahead", |s| s.run_ahead(&[early], target, distance, in_place))
}
