//! How many bits an integer really needs.

use terrace_dialects::arith::{AddI, ExtSI, ExtUI, Select, SubI};
use terrace_ir::{Body, Value};

/// How far back the ops that compute a value are followed.
const REACH: u32 = 4;

/// Whether a scalar integer always fits a signed type of this width.
pub fn fits_signed(ir: &Body, value: Value, width: u32) -> bool {
    ir.ty(value).is_signless() && ir.ty(value).bit_width().is_some() && fits(ir, value, width, REACH)
}

fn fits(ir: &Body, value: Value, width: u32, reach: u32) -> bool {
    let own = |value: Value| ir.ty(value).bit_width().unwrap_or(u32::MAX);
    if own(value) <= width {
        return true;
    }
    let Some(op) = ir.defining_op(value).filter(|_| reach > 0 && (1..64).contains(&width)) else {
        return false;
    };
    let all_fit = |operands: &[Value], width| operands.iter().all(|&each| fits(ir, each, width, reach - 1));
    match ir.operands(op) {
        [] => ir
            .constant(value)
            .and_then(|it| it.int().to_i64())
            .is_some_and(|it| matches!(it >> (width - 1), 0 | -1)),
        operands if ir.is::<ExtSI>(op) => all_fit(operands, width),
        &[narrow] if ir.is::<ExtUI>(op) => own(narrow) < width,
        operands if ir.is::<AddI>(op) || ir.is::<SubI>(op) => all_fit(operands, width - 1),
        [_, choices @ ..] if ir.is::<Select>(op) => all_fit(choices, width),
        _ => false,
    }
}
