//! Arguments that are numbers.

use super::slot::Slot;
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{AndI, Bitcast, IndexCast, IntPredicate::*, OrI, SIToFP};
use terrace_dialects::builtin::UnrealizedCast;
use terrace_dialects::rt::{Argument, ArgumentField, Failure};
use terrace_ir::{Builder, Int, Type, Value};
use terrace_runtime::ffi::type_index::{BOOL, FLOAT, INT};

/// Checks that the argument is of one of these kinds, and returns its kind.
pub(super) fn check_kind(b: &mut Builder<'_>, slot: &Slot, kinds: [i32; 2], expected: &str) -> Value {
    let kind = Argument::emit(b, ArgumentField::Kind, slot.position);
    let [first, second] = kinds.map(|accepted| b.compare(kind, Eq, i64::from(accepted)));
    let is_accepted = b.binary::<OrI>(first, second);
    slot.check(b, is_accepted, Failure::Type, &format!("expected {expected}, found %k"), &[kind]);
    kind
}

pub(super) fn receive(b: &mut Builder<'_>, slot: &Slot) -> Value {
    let value = match slot.element.int_width() {
        Some(width) => receive_integer(b, slot, width),
        None => receive_float(b, slot),
    };
    slot.name.map_or(value, |name| b.named(value, name))
}

/// A 64-bit type takes any payload as its bits, so that every `u64` arrives exactly.
fn receive_integer(b: &mut Builder<'_>, slot: &Slot, width: u32) -> Value {
    check_kind(b, slot, [INT, BOOL], "an integer");
    let (ty, payload) = (slot.element, Argument::emit(b, ArgumentField::Payload, slot.position));
    if width < 64 {
        let least = Int::range(width, !ty.is_unsigned()).0;
        let greatest = Int::range(width, !ty.is_unsigned() && !ty.is_signless()).1;
        let message = format!("expected an integer from {least} to {greatest}, found %d");
        let (above, below) = (b.compare(payload, Sge, least), b.compare(payload, Sle, greatest));
        let fits = b.binary::<AndI>(above, below);
        slot.check(b, fits, Failure::Value, &message, &[payload]);
    }
    if ty.is_index() {
        return payload;
    }
    let bits = b.make::<IndexCast>(&[payload], Type::int(width));
    if ty.is_signless() { bits } else { UnrealizedCast::single(b, bits, ty) }
}

fn receive_float(b: &mut Builder<'_>, slot: &Slot) -> Value {
    let kind = check_kind(b, slot, [FLOAT, INT], "a float");
    let payload = Argument::emit(b, ArgumentField::Payload, slot.position);
    let payload = b.make::<IndexCast>(&[payload], Type::i64());
    let double = b.make::<Bitcast>(&[payload], Type::f64());
    let (rounded, converted) = (b.reformat(double, slot.element), b.make::<SIToFP>(&[payload], slot.element));
    let is_integer = b.compare(kind, Eq, i64::from(INT));
    b.unless(rounded, is_integer, converted)
}
