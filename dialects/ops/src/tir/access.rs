//! One view of the ops that read and write elements.

use super::{Gather, Load, Scatter, Store, VLoad, VStore};
use terrace::{Body, Op, Value};

/// What all the reads and writes of elements have.
pub struct Access {
    /// Where the elements are.
    pub buffer: Value,
    /// What is read or written.
    pub value: Value,
    /// Those of the lanes of a gather or a scatter.
    pub offsets: Option<Value>,
    /// The lanes that take part.
    pub mask: Option<Value>,
    /// What a read gives where its guard or its mask fails.
    pub otherwise: Option<Value>,
}

impl Access {
    /// Reads a load, a store, or one of their four forms on vectors.
    pub fn of(ir: &Body, op: Op) -> Option<Access> {
        let (buffer, value, offsets, mask, otherwise) = match ir.name(op).as_str() {
            "tir.load" => {
                ir.cast(op).map(|it: Load| (it.buffer(ir), it.result(ir), None, None, it.otherwise(ir)))
            }
            "tir.store" => ir.cast(op).map(|it: Store| (it.buffer(ir), it.value(ir), None, None, None)),
            "tir.vload" => ir
                .cast(op)
                .map(|it: VLoad| (it.buffer(ir), it.result(ir), None, it.mask(ir), it.otherwise(ir))),
            "tir.vstore" => {
                ir.cast(op).map(|it: VStore| (it.buffer(ir), it.value(ir), None, it.mask(ir), None))
            }
            "tir.gather" => ir.cast(op).map(|it: Gather| {
                (it.buffer(ir), it.result(ir), Some(it.offsets(ir)), it.mask(ir), it.otherwise(ir))
            }),
            _ => ir
                .cast(op)
                .map(|it: Scatter| (it.buffer(ir), it.value(ir), Some(it.offsets(ir)), it.mask(ir), None)),
        }?;
        Some(Access { buffer, value, offsets, mask, otherwise })
    }
}

/// The first of a gather's offsets and their step, if loading all between them is quicker than gathering.
pub fn short_even_step(ir: &Body, offsets: Value) -> Option<(i64, u32)> {
    const MAX_STEP: i64 = 4;
    let offsets: Vec<i64> = ir.constant(offsets)?.lanes().iter().map(|at| at.index()).collect();
    let step = offsets.get(1)?.checked_sub(offsets[0])?;
    let is_even = offsets.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
    (is_even && (2..=MAX_STEP).contains(&step)).then_some((offsets[0], step as u32))
}
