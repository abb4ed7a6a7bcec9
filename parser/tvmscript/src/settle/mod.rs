//! From what TVM means by a function's ops to what Terrace means by them.

mod claims;
mod inits;
mod nests;
mod phases;
mod storage;
mod sums;

pub(crate) use inits::settle_inits;

use terrace_dialects::tir::{Alloc, Block, For, Init};
use terrace_ir::{Body, Diagnostic, Expr, Map, Result, Value};

/// What reading a function has learnt beyond its ops.
#[derive(Default)]
pub(crate) struct Pending {
    pub inits: Vec<Init>,
    /// The value of each reduce axis at which TVM runs the init.
    pub starts: Map<Value, Expr>,
    /// Whether threads wait for each other, and so may exchange data through main memory too.
    pub has_barrier: bool,
}

/// Takes a verified function whose inits are settled.
pub(crate) fn settle(ir: &mut Body, pending: &Pending, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    nests::enclose(ir);
    for block in ir.all::<Block>(ir.root()) {
        let block = nests::straighten(ir, block);
        warnings.extend(sums::widen(ir, block).err());
    }
    ir.all::<For>(ir.root()).into_iter().for_each(|each| storage::lift_grid_loop(ir, each));
    ir.all::<Alloc>(ir.root()).into_iter().for_each(|alloc| storage::place(ir, alloc));
    phases::separate(ir, pending.has_barrier)?;
    claims::settle(ir)
}
