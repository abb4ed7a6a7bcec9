//! Moves that treat a tile as a unit.

use super::{Move, Player};
use terrace_dialects::arith::{MulF, MulI};
use terrace_dialects::tir::Block;
use terrace_ir::Body;
use terrace_schedule::{LoopHandle, Tail};

pub(super) const MOVES: &[(usize, Move)] = &[(6, blockize), (1, tensorize)];

fn blockize(p: &mut Player<'_, '_>) -> Option<()> {
    let mut target = p.some_loop(|_, _| true)?;
    if p.dice.percent(50) {
        target = p.split(target)?.pop()?;
    }
    p.step_for_block("blockize", |s| s.blockize(target)).map(drop)
}

fn is_contraction(ir: &Body, block: Block) -> bool {
    !block.reduce(ir).is_empty() && ir.ops(block.body(ir)).any(|op| ir.is::<MulF>(op) || ir.is::<MulI>(op))
}

impl Player<'_, '_> {
    fn whole_tiles(&mut self, target: LoopHandle, size: i64) -> Option<Vec<LoopHandle>> {
        let tail = if self.dice.percent(90) { Tail::Peel } else { Tail::Guard };
        self.step_for_loops("split", |s| s.split_into(target, &[size.into()], tail))
    }
}

/// Cuts a contraction into the tiles of a dot product or of an outer product, and replaces them.
pub(super) fn tensorize(p: &mut Player<'_, '_>) -> Option<()> {
    let handle = p.some_block(is_contraction)?;
    let block = p.schedule.block_of(handle)?;
    let (is_float, spatial) = (!p.ir().all::<MulF>(block.op()).is_empty(), block.spatial(p.ir()).len());
    let loops = p.step_for_loops("loops", |s| s.loops(handle))?;
    let (top, intrinsic) = if is_float && spatial >= 2 && loops.len() > spatial && p.dice.percent(60) {
        let rows = p.whole_tiles(loops[spatial - 2], 4)?;
        let columns =
            p.step_for_loops("split", |s| s.split_into(loops[spatial - 1], &[16.into()], Tail::Peel))?;
        let order = [&[columns[0]], &loops[spatial..], &[rows[1], columns[1]]].concat();
        if p.ir().next(p.schedule.loop_of(columns[0])?.op()).is_some() {
            p.step_for_loops("fission", |s| Ok(vec![s.fission(rows[1], columns[0])?]))?;
        }
        p.step("reorder", |s| s.reorder(&order))?;
        (rows[1], "outer_f32_4x16")
    } else {
        (p.whole_tiles(*loops.last()?, 16)?[1], if is_float { "dot_f32_16" } else { "dot_i8_16" })
    };
    if p.dice.percent(30) {
        let tile = p.step_for_block("blockize", |s| s.blockize(top))?;
        return p.step("tensorize", |s| s.tensorize(tile, intrinsic));
    }
    p.step("tensorize", |s| s.tensorize(top, intrinsic))
}
