//! `sched.tensorize`.

use super::Intrinsic;
use super::cores::TileOp;
use super::matching::{Mismatch, operands};
use super::tile::Tile;
use crate::find::loops_around;
use crate::nest::{blocks_with_init, check_serial, unused_block_name};
use crate::reductions::split_off_init;
use crate::{Primitive, Schedule, Step};
use terrace::{Builder, Cond, Name, Op, Place, Result, Value, bail, ensure, error, interface, op};
use terrace_analysis::Facts;
use terrace_dialects::Shaped;
use terrace_dialects::sched::HANDLE;
use terrace_dialects::tir::{Block, For, Load};

/// Replaces a tile by an intrinsic whose description it matches. The tile is the nest of a loop,
/// the nest that a block holds, or else the innermost loops of a block. An init in the tile
/// becomes a block of its own. The intrinsics of GPUs make a `tile.copy` or a `tile.mma` of its size.
///
/// ```mlir
/// sched.tensorize %ii with "outer_f32_4x16"
/// ```
#[op("sched.tensorize", format = "$target with $intrinsic")]
pub struct Tensorize {
    #[operand(is = HANDLE)]
    target: Value,
    #[attr]
    intrinsic: Name,
}

#[interface]
impl Primitive for Tensorize {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (name, loc) = (self.intrinsic(step.text), step.loc);
        if let Some(op) = TileOp::named(&name) {
            let Site { top, body, prefix } = self.open(step, op.loops(), |_, _| Ok(()))?.0;
            return op.wrap(step, top, body, &prefix).map(|()| Vec::new());
        }
        let intrinsic = Intrinsic::named(&name, loc)?;
        let description = described(intrinsic).map_err(|fault| {
            error!(loc, "the description of {name:?} is not valid").with_note(fault.loc(), fault.message())
        })?;
        let (Site { top, body, .. }, operands) =
            self.open(step, description.loops.len(), |tile, prefix| {
                operands(&description, tile).map_err(|Mismatch { reason, expected, found, .. }| {
                    error!(loc, "{prefix}: {reason}")
                        .with_note(tile.ir.loc(found), "the tile is here")
                        .with_note(description.ir.loc(expected), "the description is here")
                })
            })?;
        let source = step.ir.loc(step.ir.owner(body).expect("it is a block's"));
        (intrinsic.emit)(&mut Builder::new(step.ir, Place::End(body), source), &operands);
        step.ir.erase(top);
        Ok(Vec::new())
    }
}

/// A tile, and the body of a new block ahead of it, which has the tile's guard and takes what replaces it.
struct Site {
    top: For,
    body: terrace::Block,
    /// What refusals start with.
    prefix: String,
}

impl Tensorize {
    /// `depth` is the number of the intrinsic's loops.
    fn open<T>(
        self,
        step: &mut Step<'_>,
        depth: usize,
        examine: impl FnOnce(&Tile<'_>, &str) -> Result<T>,
    ) -> Result<(Site, T)> {
        let (top, intrinsic) =
            (tile_top(step, step.op(self.target(step.text)), depth)?, self.intrinsic(step.text));
        for block in blocks_with_init(step.ir, top.op()) {
            let runs_inside = step.ir.contains(top.op(), block.init_plan(step.ir, None)?.before);
            split_off_init(step, block, runs_inside.then_some(top))?;
        }

        let ir = &*step.ir;
        let prefix = format!("cannot replace {} by {intrinsic:?}", step.show(top));
        let tile = Tile::of(ir, top.op()).map_err(|other| {
            step.refuse(format!("{prefix}: expected a perfect nest around loads, stores and pure ops"), other)
        })?;
        tile.loops.iter().try_for_each(|&each| check_serial(step, each))?;
        let (found, guard) = (examine(&tile, &prefix)?, fixed_guard(step, &tile, &prefix)?);
        let kept_name = ir.all::<Block>(top.op()).first().map(|block| block.name(ir));
        let name = kept_name.unwrap_or_else(|| unused_block_name(ir, intrinsic.to_string()));
        let source = ir.loc(tile.stores().first().map_or(top.op(), |store| store.op()));

        let builder = &mut Builder::new(step.ir, Place::Before(top.op()), source);
        let body = Block::empty(builder, name, &[], &guard).body(builder);
        Ok((Site { top, body, prefix }, found))
    }
}

fn described(intrinsic: &Intrinsic) -> Result<Tile<'_>> {
    let ir = intrinsic.function()?;
    let parameters = ir.arguments(ir.entry().expect("it has a body"));
    let is_constant = |shaped: Shaped| shaped.shape.iter().all(|extent| extent.as_constant().is_some());
    if let Some(&other) = parameters.iter().find(|&&value| !Shaped::of(ir.ty(value)).is_some_and(is_constant))
    {
        bail!(ir.value_loc(other), "expected a buffer of constant shape, found {}", ir.ty(other));
    }
    let expected = "expected a perfect nest of constant loops around unguarded loads, stores and pure ops";
    let tile = Tile::of(ir, ir.root()).map_err(|other| error!(ir.loc(other), "{expected}"))?;
    let is_constant = |each: &For| ir.operands(each.op()).is_empty();
    let is_plain = |&access: &Op| {
        let is_counter = |value: Value| For::of_variable(ir, value).is_some();
        tile.indices(access).iter().flat_map(|index| index.vars()).all(is_counter)
            && ir.cast::<Load>(access).is_none_or(|load| load.guard(ir).is_empty())
    };
    let is_nest = !tile.loops.is_empty() && !tile.stores().is_empty() && tile.guard.is_empty();
    ensure!(
        is_nest && tile.loops.iter().all(is_constant) && tile.accesses.iter().all(is_plain),
        ir.loc(ir.root()),
        "{expected}"
    );
    Ok(tile)
}

/// The outermost loop of the tile that a handle stands for.
fn tile_top(step: &Step<'_>, target: Op, depth: usize) -> Result<For> {
    let ir = &*step.ir;
    let Some(block) = ir.cast::<Block>(target) else { return Ok(ir.cast(target).expect("a loop")) };
    let held: Vec<For> = ir.ops(block.body(ir)).filter_map(|op| ir.cast(op)).collect();
    let around = loops_around(ir, target);
    match (&held[..], around.len().checked_sub(depth)) {
        ([only], _) => Ok(*only),
        ([], Some(first)) => Ok(around[first]),
        _ => {
            let name = step.show(block);
            Err(step.refuse(format!("expected {name} to hold one loop, or to lie in {depth}"), block))
        }
    }
}

/// The conditions that the whole tile is under.
fn fixed_guard(step: &Step<'_>, tile: &Tile<'_>, prefix: &str) -> Result<Vec<Cond>> {
    let mut fixed = Vec::new();
    for (owner, cond) in &tile.guard {
        let cond = cond.map(|expr| tile.resolve(expr));
        if !tile.varies(&cond.expr) {
            fixed.push(cond);
        } else if !Facts::at(tile.ir, *owner).proves(&cond) {
            let (cond, advice) = (tile.ir.show(&cond), "split with `tail peel`, or pad");
            return Err(
                step.refuse(format!("{prefix}: the tile is whole only where {cond}; {advice}"), *owner)
            );
        }
    }
    Ok(fixed)
}

impl Schedule<'_> {
    /// `sched.tensorize`, of a loop or a block.
    pub fn tensorize(&mut self, target: impl Into<Value>, intrinsic: impl Into<Name>) -> Result<()> {
        self.run(|b| Tensorize::build(b, target.into(), intrinsic.into())).map(drop)
    }
}
