//! `tile.round_tf32`.

use terrace::{Body, Constraint, Datum, Evaluate, Evaluator, Type, Value, interface, op};

/// The bits of an f32's fraction that TF32 lacks.
pub const TF32_DROPPED_BITS: u32 = 13;

const SINGLE: Constraint = Constraint { description: "f32", accepts: |ty| ty.scalar() == Type::f32() };

/// Rounds an f32 to the 10 fraction bits of TF32, with ties away from zero. Tensor cores take a product
/// of two of these, and every other target computes the same values.
#[op("tile.round_tf32", pure, elementwise, format = "$operand attr-dict : type($operand)")]
pub struct RoundTf32 {
    #[operand(is = SINGLE)]
    operand: Value,
    #[result(type = operand)]
    result: Value,
}

#[interface]
impl Evaluate for RoundTf32 {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|x| {
            let value = f32::from_bits(x[0].bits() as u32);
            let nudged = || value.to_bits() + (1 << (TF32_DROPPED_BITS - 1));
            let bits = if value.is_nan() { f32::NAN.to_bits() } else { nudged() };
            Datum::Float((bits >> TF32_DROPPED_BITS << TF32_DROPPED_BITS).into())
        })
    }
}
