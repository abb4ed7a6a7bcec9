//! The passes that only Vitis HLS C++ needs.

mod sharing;
mod stages;

pub use sharing::CHECK_SHARING;
pub use stages::MOVE_INTO_STAGES;

use crate::dataflow::check_member;
use crate::device::SCALARIZE;
use crate::general::{CANONICALIZE, CSE};
use crate::low;
use crate::numbers::EXPAND_FOR_VITIS;
use terrace_dialects::hls::Transfer;
use terrace_ir::{Body, Builder, Result};
use terrace_rewrite::{PassContext, Pipeline, pass};

pass! {
    /// Makes a call fail rather than use a stream outside its array, where that cannot be ruled out.
    pub static CHECK_STREAM_INDICES = Function("check-stream-indices", check_stream_indices);
}

/// Takes loops to what the C printer accepts for hardware: scalars, and no op that C++ or the vendor's
/// types leave undefined or define otherwise.
pub fn for_hls_emitter() -> Pipeline {
    Pipeline::new()
        .then(&CHECK_STREAM_INDICES)
        .then(&EXPAND_FOR_VITIS)
        .then(&SCALARIZE)
        .then(&CANONICALIZE)
        .then(&low::EXPAND_ARITH)
        .then(&low::EXPAND_HALF)
        .then(&low::EXPAND_MATH)
        .then(&low::GUARD_UNDEFINED)
        .then(&CSE)
        .then(&CHECK_SHARING)
}

fn check_stream_indices(ir: &mut Body, _: &PassContext<'_>) -> Result<()> {
    for op in ir.walk(ir.root()) {
        if let Some(transfer) = Transfer::of(ir, op) {
            check_member(&mut Builder::before(ir, op), op, &transfer);
        }
    }
    Ok(())
}
