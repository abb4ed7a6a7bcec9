//! The passes that only Vitis HLS C++ needs.

mod sharing;
mod stages;

pub use sharing::CHECK_SHARING;
pub use stages::MOVE_INTO_STAGES;

use crate::device::SCALARIZE;
use crate::general::{CANONICALIZE, CSE};
use crate::low;
use crate::numbers::EXPAND_FOR_VITIS;
use itertools::Itertools;
use terrace_analysis::Facts;
use terrace_dialects::hls::{StreamType, Transfer};
use terrace_dialects::rt::{Check, Failure, literal};
use terrace_dialects::tir::{Holds, index_value};
use terrace_ir::{Body, Builder, Cond, Result};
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
        let Some(Transfer { stream, indices, .. }) = Transfer::of(ir, op) else { continue };
        let shape = StreamType::of_value(ir, stream).shape;
        let bounds = indices.iter().zip(&shape).flat_map(|(at, &size)| [Cond::ge(at, 0), Cond::lt(at, size)]);
        let doubts = Facts::at(ir, op).residue(bounds.collect_vec());
        if doubts.is_empty() {
            continue;
        }
        let subject = literal(format!("{}: out of range in {}", ir.loc(op), ir.show(&stream)));
        let places = indices.iter().map(|_| "%d").join(", ");
        let message = format!("{subject}: expected an index within {shape:?}, found [{places}]");
        let b = &mut Builder::before(ir, op);
        let (holds, shown) =
            (Holds::emit(b, &doubts), indices.iter().map(|at| index_value(b, at)).collect_vec());
        Check::build(b, holds, Failure::Index, message.into(), &shown);
    }
    Ok(())
}
