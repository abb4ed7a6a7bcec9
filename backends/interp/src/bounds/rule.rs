//! How much freedom a target has with one op.

use terrace_dialects::arith::FastMath;
use terrace_dialects::math::{Approximate, MAX_ULPS};
use terrace_ir::{Body, Op, OpName};

/// What a regrouped multiplication or division may be off by, counting the reference's rounding.
const REGROUPING_ULPS: u32 = 2;

/// How an op's result varies with its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Law {
    /// Its extremes over floats lie at the ends of their ranges, at zero, or where two are equal.
    /// Integers have to be tried one by one.
    Plain,
    /// The same, and for signed integers too.
    Monotone,
    /// Gives integers that wrap where their sign changes.
    Wrapping,
    Select,
    Negate,
    Multiply,
    /// An addition that may be regrouped or fused.
    Add,
    /// A subtraction that may be regrouped or fused.
    Subtract,
    /// A sine or cosine.
    Wave,
    Tangent,
    Remainder,
}

#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub(super) law: Law,
    /// How far the result may be from the reference's, given the same operands.
    pub(super) ulps: u32,
    pub(super) flags: FastMath,
}

impl Rule {
    /// `is_step` says that the op updates the accumulator of a declared reduction.
    pub(crate) fn of(ir: &Body, op: Op, is_step: bool) -> Rule {
        let (name, flags) = (ir.name(op), FastMath::of(ir, op));
        let mut rule = Rule { flags, ..Rule::named(name, is_step || flags.contains(FastMath::REASSOC)) };
        match name.as_str() {
            "arith.addf" | "arith.subf" | "math.fma" if flags.contains(FastMath::CONTRACT) => {
                rule.law = Rule::named(name, true).law
            }
            "arith.divf" if flags.contains(FastMath::ARCP) => rule.ulps = REGROUPING_ULPS,
            "math.sqrt" | "arith.divf" if flags.contains(FastMath::AFN) => rule.ulps = MAX_ULPS + 1,
            // The reference is itself rounded, so it is up to one more from the exact value.
            _ if ir.interface::<dyn Approximate>(op).is_some() => rule.ulps = MAX_ULPS + 1,
            _ => {}
        }
        rule
    }

    /// The rule of an op without flags.
    pub(crate) fn named(name: OpName, is_regrouped: bool) -> Rule {
        let law = match name.as_str() {
            "arith.addf" | "math.fma" if is_regrouped => Law::Add,
            "arith.subf" if is_regrouped => Law::Subtract,
            "arith.mulf" => Law::Multiply,
            "arith.negf" => Law::Negate,
            "arith.select" => Law::Select,
            "arith.remf" => Law::Remainder,
            "arith.fptoui" | "arith.bitcast" => Law::Wrapping,
            "arith.extsi" | "arith.sitofp" | "arith.minsi" | "arith.maxsi" => Law::Monotone,
            "math.sin" | "math.cos" => Law::Wave,
            "math.tan" => Law::Tangent,
            _ => Law::Plain,
        };
        let is_scaling = matches!(name.as_str(), "arith.mulf" | "arith.divf");
        Rule {
            law,
            ulps: if is_regrouped && is_scaling { REGROUPING_ULPS } else { 0 },
            flags: FastMath::empty(),
        }
    }

    pub(crate) fn is_sum(self) -> bool {
        self.law == Law::Add
    }
}
