//! The intrinsics of GPUs, which take tiles of many sizes.

use super::tile::Tile;
use crate::Step;
use terrace::syntax::Parameter;
use terrace::{Builder, Diagnostic, Place, Result, error};
use terrace_analysis::Route;
use terrace_dialects::arith::FastMath;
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
