//! `sched.requantize`.

use crate::stage::temporary;
use crate::{BlockHandle, BufferName, Primitive, Schedule, Step};
use terrace::{Body, Builder, Op, Result, Type, Value, bail, ensure, interface, op};
use terrace_dialects::hls::{self, Format};
use terrace_dialects::sched::block;
use terrace_dialects::tir::{BufferType, Load, Store};
use terrace_dialects::{MAX_INT_WIDTH, arith, reads_as};

/// Keeps a temporary in another type of number: each store converts to it, and each load back. It is
/// the one step that changes results, and comes before all that rearrange the function.
///
/// ```mlir
/// sched.requantize %conv, "features" to !hls.fixed<8, 4>
/// ```
#[op("sched.requantize", format = "$user, $buffer to $element")]
pub struct Requantize {
    #[operand(type = block())]
    user: Value,
    #[attr]
    buffer: BufferName,
    #[attr]
    element: Type,
}

/// Whether a step of a schedule changes what the function computes.
pub fn changes_results(sequence: &Body, step: Op) -> bool {
    sequence.is::<Requantize>(step)
}

#[interface]
impl Primitive for Requantize {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (text, new) = (step.text, self.element(step.text));
        ensure!(
            !step.design.is_rearranged,
            step.loc,
            "expected `sched.requantize` before every step that rearranges the function, since it changes the results"
        );
        let buffer = self.buffer(text).find(step, step.op(self.user(text)))?;
        temporary(step, buffer)?;
        let ty = BufferType::of_value(step.ir, buffer);
        let old = ty.element;
        let is_integer =
            |ty: Type| !ty.is_index() && ty.int_width().is_some_and(|it| (1..=MAX_INT_WIDTH).contains(&it));
        let is_number = |ty: Type| {
            ty.lanes().is_none() && (is_integer(ty) || ty.float_kind().is_some() || Format::of(ty).is_some())
        };
        if let Some(other) = [old, new].into_iter().find(|&ty| !is_number(ty)) {
            bail!(
                step.loc,
                "expected a float, fixed point or an integer of 1 to {MAX_INT_WIDTH} bits, found {other}"
            );
        }
        let ir = &mut *step.ir;
        ir.set_type(buffer, BufferType { element: new, ..ty }.into());
        for user in ir.users(buffer) {
            if let Some(store) = ir.cast::<Store>(user) {
                let value = store.value(ir);
                let stored = convert(&mut Builder::before(ir, store), value, old, new);
                store.set_value(ir, stored);
            } else if let Some(load) = ir.cast::<Load>(user) {
                let indices = load.indices(ir);
                super::replace_load(ir, load, |builder| {
                    let stored = Load::at(builder, buffer, &indices);
                    convert(builder, stored, new, old)
                });
            }
        }
        Ok(Vec::new())
    }
}

/// Converts between types of elements. An integer is signed unless its type is `uiN`.
fn convert(b: &mut Builder<'_>, x: Value, from: Type, to: Type) -> Value {
    let ty = reads_as(to).expect("checked to be a number");
    if b.ty(x) == ty {
        return x;
    }
    if Format::of(from).or(Format::of(to)).is_some() {
        let cast = hls::fixed::Cast::build(b, x, ty);
        cast.set_unsigned(b, from.is_unsigned() || to.is_unsigned());
        return cast.result(b);
    }
    let order = to.bit_width().cmp(&from.bit_width());
    match (from.float_kind().is_some(), to.float_kind().is_some()) {
        (true, true) if order.is_eq() => {
            let wide = arith::ExtF::emit(b, x, Type::float(terrace::FloatKind::F32));
            arith::TruncF::emit(b, wide, ty)
        }
        (true, true) if order.is_lt() => arith::TruncF::emit(b, x, ty),
        (true, true) => arith::ExtF::emit(b, x, ty),
        (true, false) if to.is_unsigned() => arith::FPToUI::emit(b, x, ty),
        (true, false) => arith::FPToSI::emit(b, x, ty),
        (false, true) if from.is_unsigned() => arith::UIToFP::emit(b, x, ty),
        (false, true) => arith::SIToFP::emit(b, x, ty),
        (false, false) if order.is_lt() => arith::TruncI::emit(b, x, ty),
        (false, false) if from.is_unsigned() => arith::ExtUI::emit(b, x, ty),
        (false, false) => arith::ExtSI::emit(b, x, ty),
    }
}

impl Schedule<'_> {
    /// `sched.requantize`
    pub fn requantize(&mut self, user: BlockHandle, buffer: BufferName, element: Type) -> Result<()> {
        self.run(|b| Requantize::build(b, user.0, buffer, element)).map(drop)
    }
}
