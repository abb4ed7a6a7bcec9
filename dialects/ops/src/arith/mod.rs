//! The `arith` dialect, spelled as upstream spells it, and defined where upstream is not.

mod cast;
mod compare;
mod extended;
mod flags;
mod float;
mod integer;
mod select;

pub use cast::*;
pub use compare::*;
pub use extended::*;
pub use flags::{FastMath, Overflow};
pub use float::*;
pub use integer::*;
pub use select::Select;

use terrace::{
    Attr, AttrKind, Body, Builder, Datum, Evaluator, FloatKind, Int, Op, Result, Type, Value, Verify, ensure,
    interface, op,
};

/// A number, or a vector of them.
#[op("arith.constant", pure, constant, format = "attr-dict $value")]
pub struct Constant {
    #[attr]
    value: Attr,
    #[result(type = value.ty()?)]
    result: Value,
}

#[interface]
impl Verify for Constant {
    fn verify(&self, ir: &Body) -> Result<()> {
        let ty = ir.ty(self.result(ir));
        let has_sign = ty.int_width().is_some() && !ty.is_signless();
        ensure!(!has_sign, ir.loc(*self), "expected a signless integer for a constant, found {ty}");
        ensure!(
            !matches!(self.value(ir).kind(), AttrKind::String(..)),
            ir.loc(*self),
            "expected a number, found a string"
        );
        Ok(())
    }
}

/// The constant `datum` of a scalar or vector type, or of a number type of `hls`; a scalar fills every lane.
pub fn constant(builder: &mut Builder<'_>, datum: &Datum, ty: Type) -> Value {
    if let Some(state) = crate::hls::Constant::of_bits(builder, datum, ty) {
        let op = builder.add(state);
        return builder.results(op)[0];
    }
    Constant::emit(builder, Attr::from_datum(datum, ty).expect("a constant of a builtin number type"))
}

/// An integer or index constant, wrapped to its type.
pub fn int(builder: &mut Builder<'_>, value: impl Into<Int>, ty: Type) -> Value {
    let width = ty.scalar().int_width().expect("an integer type");
    constant(builder, &value.into().wrap(width).into(), ty)
}

/// The float constant nearest to `value`.
pub fn float(builder: &mut Builder<'_>, value: f64, ty: Type) -> Value {
    let kind = ty.scalar().float_kind().expect("a float type");
    constant(builder, &Datum::Float(kind.encode(value)), ty)
}

/// The zero of any number type.
pub fn zero(builder: &mut Builder<'_>, ty: Type) -> Value {
    constant(builder, &crate::zero_of(ty), ty)
}

/// The scalar that a constant is, or holds in every lane.
pub fn splat(ir: &Body, value: Value) -> Option<Datum> {
    ir.constant(value)?.splat().cloned()
}

/// Whether the value is this integer, wrapped to its type, in every lane.
pub fn is_int(ir: &Body, value: Value, int: i64) -> bool {
    let Some(Datum::Int(found)) = splat(ir, value) else { return false };
    found == Int::from(int).wrap(width_of(ir, value))
}

/// Whether the value is exactly this float in every lane. The two zeros differ.
pub fn is_float(ir: &Body, value: Value, float: f64) -> bool {
    matches!(splat(ir, value), Some(Datum::Float(bits)) if bits == kind_of(ir, value).encode(float))
}

pub(crate) fn width_of(ir: &Body, value: Value) -> u32 {
    ir.ty(value).scalar().int_width().expect("verified to be an integer")
}

pub(crate) fn kind_of(ir: &Body, value: Value) -> FloatKind {
    ir.ty(value).scalar().float_kind().expect("verified to be a float")
}

/// Computes in f64 and rounds to the op's type. For `+ - * /` and square roots that equals
/// rounding the exact result, as f64 has more than twice the bits of every narrower format.
pub(crate) fn through_f64<const N: usize>(ir: &Body, op: Op, function: fn([f64; N]) -> f64) -> Evaluator {
    let kind = kind_of(ir, ir.results(op)[0]);
    Box::new(move |x| {
        Datum::Float(kind.encode(function(std::array::from_fn(|at| kind.decode(x[at].bits())))))
    })
}
