//! The intrinsics of GPUs, which take tiles of many sizes, and `sched.pipeline_copies`.

use super::tile::Tile;
use crate::nest::{check_serial, related_accesses};
use crate::{LoopHandle, Primitive, Schedule, Step};
use terrace::syntax::Parameter;
use terrace::{Builder, Diagnostic, Op, Place, Result, Value, ensure, error, interface, op};
use terrace_analysis::{Route, accesses};
use terrace_dialects::arith::FastMath;
use terrace_dialects::sched::r#loop;
use terrace_dialects::tile::{Copy, INTRINSICS, Mma};
use terrace_dialects::tir::{self, For, If, replace_index};

/// One of [`INTRINSICS`].
#[derive(Clone, Copy)]
pub(super) struct TileOp {
    is_product: bool,
    /// Whether it is the one of the two that Hopper adds.
    is_newer: bool,
}

impl TileOp {
    pub(super) fn named(name: &str) -> Option<TileOp> {
        let position = INTRINSICS.iter().position(|&known| known == name)?;
        Some(TileOp { is_product: position >= 2, is_newer: position % 2 == 1 })
    }

    pub(super) fn loops(self) -> usize {
        2 + usize::from(self.is_product)
    }

    /// Makes the op in `body`, around the nest of `top`, whose guards have been taken out.
    pub(super) fn wrap(
        self,
        step: &mut Step<'_>,
        top: For,
        body: terrace::Block,
        prefix: &str,
    ) -> Result<()> {
        let (ir, loc) = (&mut *step.ir, step.loc);
        let tile = Tile::of(ir, top.op()).expect("the caller has seen that it is one");
        let flags: Vec<_> = ir.pre_order(top.op()).map(|op| (op, tile.fastmath(op))).collect();
        for (op, flags) in flags {
            if flags != FastMath::of(ir, op) {
                ir.set_attr(op, "fastmath", flags.to_attr());
            }
        }
        for op in ir.post_order(top.op()) {
            for axis in ir.cast::<tir::Block>(op).map(|block| block.axes(ir)).unwrap_or_default() {
                replace_index(ir, axis.variable, &axis.binding);
            }
            if ir.is::<tir::Block>(op) || (ir.is::<If>(op) && ir.results(op).is_empty()) {
                let inside = ir.blocks_of(op).next().expect("it has a body");
                ir.move_ops(inside, Place::Before(op));
                ir.erase(op);
            }
        }
        let (inside, b) = (ir.new_block(&[]), &mut Builder::new(ir, Place::End(body), loc));
        b.insert(top.op(), Place::End(inside));
        let checked = if self.is_product {
            let mma = Mma::build(b, inside);
            mma.set_groups(b, self.is_newer);
            mma.product(b).map(drop)
        } else {
            let copy = Copy::build(b, inside);
            copy.set_bulk(b, self.is_newer);
            Route::of(b, copy).map(drop)
        };
        let source = b.loc(top);
        checked.map_err(|fault: Diagnostic| {
            let place = if fault.loc() == loc { source } else { fault.loc() };
            error!(loc, "{prefix}: {}", fault.message()).with_note(place, "the tile is here")
        })
    }
}

/// Software pipelining for the tensorized copies in a loop. Each gets a ring of so many tiles, and runs ahead
/// into those that are free. Bulk copies are started by a warp of their own, while the others multiply.
///
/// ```mlir
/// sched.pipeline_copies %slice stages 4
/// ```
#[op("sched.pipeline_copies", format = "$target stages $stages")]
pub struct PipelineCopies {
    #[operand(type = r#loop())]
    target: Value,
    #[attr]
    stages: i64,
}

#[interface]
impl Primitive for PipelineCopies {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, stages) = (step.get_loop(self.target(step.text)), self.stages(step.text));
        check_serial(step, each)?;
        let (ir, name) = (&*step.ir, step.show(each));
        let mut copies = ir.all::<Copy>(each.op());
        copies.retain(|copy| ir.enclosing(copy.op()) == Some(each));
        ensure!(
            !copies.is_empty(),
            step.loc,
            "expected a copy directly in {name} that is tensorized with \"copy_async\" or \"copy_bulk\""
        );
        ensure!(
            copies.iter().all(|copy| copy.stages(ir) == 1),
            step.loc,
            "the copies in {name} already have stages"
        );
        let mut reads: Vec<_> = copies.iter().flat_map(|copy| accesses(ir, copy.op())).collect();
        reads.retain(|access| !access.writes);
        if let Some(write) = related_accesses(ir, &reads, &[each.op()]).iter().find(|access| access.writes) {
            let message = format!("the copies cannot run ahead in {name}, where {}", write.describe(ir));
            return Err(step.refuse(message, write.op));
        }
        for copy in copies {
            copy.set_stages(step.ir, stages);
            copy.transfer(step.ir).map_err(|fault| error!(step.loc, "{}", fault.message()))?;
        }
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.pipeline_copies`
    pub fn pipeline_copies(&mut self, target: LoopHandle, stages: i64) -> Result<()> {
        self.run(|b| PipelineCopies::build(b, target.0, stages)).map(drop)
    }
}
