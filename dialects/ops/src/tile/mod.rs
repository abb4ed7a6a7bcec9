//! The `tile` dialect: work that all the threads of a GPU's block do together, on its tensor cores and
//! copy engines.
//!
//! A tile op holds the loop nest that it computes, and means just that. So the interpreter runs it, and
//! every analysis sees its accesses. Its verifier keeps the nest in a form that the hardware has.

mod copy;
mod nest;
mod product;
mod tf32;

pub use copy::{Copy, Transfer};
pub use nest::{Nest, Window};
pub use product::{Factor, Mma, Product, Widening};
pub use tf32::{RoundTf32, TF32_DROPPED_BITS};

use terrace::{Body, Op, Result};

/// Whether an op is a `tile.copy` or a `tile.mma`.
pub fn is_tile_op(ir: &Body, op: Op) -> bool {
    ir.is::<Copy>(op) || ir.is::<Mma>(op)
}

/// The names by which `sched.tensorize` makes `tile.copy`, `tile.copy bulk`, `tile.mma` and `tile.mma groups`.
pub const INTRINSICS: [&str; 4] = ["copy_async", "copy_bulk", "mma", "wgmma"];

/// The name that makes a tile op like this one.
pub fn intrinsic_name(ir: &Body, op: Op) -> Option<&'static str> {
    let copy = ir.cast::<Copy>(op).map(|copy| usize::from(copy.bulk(ir)));
    Some(INTRINSICS[copy.or_else(|| Some(2 + usize::from(ir.cast::<Mma>(op)?.groups(ir))))?])
}

/// Refuses a tile op whose nest has lost its form.
pub fn check_form(ir: &Body, op: Op) -> Result<()> {
    ir.cast::<Copy>(op).map(|copy| copy.transfer(ir)).transpose()?;
    ir.cast::<Mma>(op).map(|mma| mma.product(ir)).transpose().map(drop)
}
