//! The C++ of Vitis HLS.

use crate::c::flavour::{NARROW, WIDEN, builtin, nan};
use crate::flavour::{Flavour, Function};
use crate::term::Term;
use crate::types::{CType, Number};
use terrace_dialects::MAX_INT_WIDTH;
use terrace_dialects::hls::{Format, Overflow, Rounding};
use terrace_dialects::tir::LoopKind;
use terrace_ir::FloatKind;

pub(super) struct Vitis;

fn ap_fixed(Format { width, fraction, is_signed, rounding, overflow }: Format) -> String {
    let modes = match (rounding, overflow) {
        (Rounding::Floor, Overflow::Wrap) => "",
        (Rounding::Round, Overflow::Wrap) => ", AP_RND",
        (Rounding::Floor, Overflow::Saturate) => ", AP_TRN, AP_SAT",
        (Rounding::Round, Overflow::Saturate) => ", AP_RND, AP_SAT",
    };
    format!("ap_{}fixed<{width}, {}{modes}>", if is_signed { "" } else { "u" }, i64::from(width) - fraction)
}

impl Flavour for Vitis {
    fn target(&self) -> &'static str {
        "hls"
    }

    fn max_int_width(&self) -> u32 {
        MAX_INT_WIDTH
    }

    fn spell(&self, ty: CType) -> (String, Option<String>) {
        let name = match ty.number {
            Number::Ap { width, is_signed } => format!("ap_{}int<{width}>", if is_signed { "" } else { "u" }),
            Number::Fixed(format) => ap_fixed(format),
            number => builtin(number),
        };
        (name, None)
    }

    fn helper_qualifiers(&self) -> &'static str {
        "static inline"
    }

    /// Its pragmas stand inside the loop.
    fn loop_pragmas(&self, kind: LoopKind, _: &Term) -> Option<Vec<String>> {
        (!kind.is_bound()).then(Vec::new)
    }

    fn nan(&self, kind: FloatKind, fraction: u64) -> String {
        nan(kind, fraction)
    }

    fn function(&self, name: &str, operand: CType) -> Function {
        match (name, operand.number) {
            ("widen", _) => Function::Body(WIDEN.into()),
            ("narrow", _) => Function::Body(NARROW.into()),
            (_, Number::Float(FloatKind::F32)) => Function::Library(format!("{name}f")),
            _ => Function::Library(name.into()),
        }
    }

    /// Synthesis takes a union, and no cast of a pointer.
    fn reinterpret_scalar(&self, from: CType, to: CType) -> Function {
        let [from, to] = [from, to].map(|ty| self.spell(ty).0);
        Function::Body(format!("union {{ {from} from; {to} to; }} bits = {{a}};\nreturn bits.to;"))
    }

    fn vector(&self, _: CType, _: &[String]) -> String {
        unreachable!("`scalarize` leaves no vector")
    }

    fn lane(&self, _: &Term, _: &str) -> String {
        unreachable!("`scalarize` leaves no vector")
    }

    fn is_hardware(&self) -> bool {
        true
    }
}
