//! The casts that keep half-converted IR well typed.

use std::sync::LazyLock;
use terrace_ir::{Body, Builder, Op, OpName, OpState, Type, Value};

static CAST: LazyLock<OpName> = LazyLock::new(|| OpName::new("builtin.unrealized_conversion_cast"));

pub(super) fn is_cast(ir: &Body, op: Op) -> bool {
    ir.name(op) == *CAST
}

/// `values` as the wanted types: themselves, what they were cast from, or a new cast.
pub(super) fn cast(builder: &mut Builder<'_>, values: &[Value], wanted: &[Type]) -> Vec<Value> {
    if let Some(origin) = origin(builder, values, wanted) {
        return origin.to_vec();
    }
    let op = builder.add(OpState { operands: values.into(), results: wanted.into(), ..OpState::new(*CAST) });
    builder.results(op).to_vec()
}

/// The values of the wanted types from which `values` come through nothing but casts.
fn origin<'a>(ir: &'a Body, mut values: &'a [Value], wanted: &[Type]) -> Option<&'a [Value]> {
    if wanted.is_empty() {
        return Some(&[]);
    }
    // In a graph region casts can form a cycle.
    for _ in 0..ir.op_capacity() {
        if values.iter().map(|&value| ir.ty(value)).eq(wanted.iter().copied()) {
            return Some(values);
        }
        let cast =
            ir.defining_op(*values.first()?).filter(|&op| is_cast(ir, op) && ir.results(op) == values)?;
        values = ir.operands(cast);
    }
    None
}

/// Removes each `builtin.unrealized_conversion_cast` that is unused or undoes others, and
/// returns those that remain.
pub fn reconcile_casts(ir: &mut Body) -> Vec<Op> {
    let mut casts: Vec<_> = ir.pre_order(ir.root()).filter(|&op| is_cast(ir, op)).collect();
    for &cast in &casts {
        let origin = origin(ir, ir.operands(cast), &ir.types(ir.results(cast)));
        if let Some(origin) = origin.filter(|&origin| origin != ir.results(cast)).map(<[Value]>::to_vec) {
            ir.replace_op(cast, &origin);
        }
    }
    for &cast in casts.iter().rev() {
        if !ir.is_erased(cast) && ir.results(cast).iter().all(|&result| !ir.is_used(result)) {
            ir.erase(cast);
        }
    }
    casts.retain(|&cast| !ir.is_erased(cast));
    casts
}
