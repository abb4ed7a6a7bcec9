//! Conversions between number types.

use super::{FastMath, Overflow};
use crate::constraints::{FLOAT, INTEGER, NUMBER, SIZED_INTEGER};
use num_bigint::BigInt;
use num_traits::FromPrimitive;
use terrace::{
    Body, Datum, Evaluate, Evaluator, FloatKind, Int, Op, Result, Type, Value, Verify, ensure, interface, op,
};

/// A condition on the two scalar types, and the words for it.
type Requirement = (fn(Type, Type) -> bool, &'static str);

const ANY: Requirement = (|_, _| true, "");
const WIDER: Requirement = (|from, to| to.bit_width() > from.bit_width(), "a wider type than");
const NARROWER: Requirement = (|from, to| to.bit_width() < from.bit_width(), "a narrower type than");
const INDEX_SIDE: Requirement =
    (|from, to| from.is_index() != to.is_index(), "index on exactly one side, with");
const SAME_WIDTH: Requirement = (
    |from, to| from.bit_width() == to.bit_width() && !from.is_index() && !to.is_index(),
    "the same width as",
);

fn verify_cast(ir: &Body, op: Op, (holds, words): Requirement) -> Result<()> {
    let (from, to) = (ir.ty(ir.operands(op)[0]), ir.ty(ir.results(op)[0]));
    ensure!(from.with_scalar(to.scalar()) == to, ir.loc(op), "expected the same shape as {from}, found {to}");
    ensure!(
        holds(from.scalar(), to.scalar()),
        ir.loc(op),
        "expected {words} {from} for `{}`, found {to}",
        ir.name(op)
    );
    Ok(())
}

macro_rules! casts {
    ($($(#[$doc:meta])* $op:ident($name:literal, $format:literal) $from:ident -> $to:ident, $requirement:ident,
        { $($flags:tt)* } $convert:expr;)*) => {$(
        $(#[$doc])*
        #[op($name, pure, elementwise, format = $format)]
        pub struct $op {
            #[operand(is = $from)]
            input: Value,
            $($flags)*
            #[result(is = $to)]
            result: Value,
        }

        #[interface]
        impl Verify for $op {
            fn verify(&self, ir: &Body) -> Result<()> {
                verify_cast(ir, self.op(), $requirement)
            }
        }

        #[interface]
        impl Evaluate for $op {
            fn evaluator(&self, ir: &Body) -> Evaluator {
                let [from, to] = [self.input(ir), self.result(ir)].map(|value| ir.ty(value).scalar());
                let convert: fn(&Datum, Type, Type) -> Datum = $convert;
                Box::new(move |x| convert(&x[0], from, to))
            }
        }
    )*};
}

macro_rules! plain_casts {
    ($($(#[$doc:meta])* $op:ident($name:literal) $from:ident -> $to:ident, $requirement:ident, $convert:expr;)*) => {
        casts! {$(
            $(#[$doc])* $op($name, "$input attr-dict : type($input) to type($result)") $from -> $to,
            $requirement, {} $convert;
        )*}
    };
}

plain_casts! {
    /// Widens, copying the sign.
    ExtSI("arith.extsi") SIZED_INTEGER -> SIZED_INTEGER, WIDER, resize_signed;
    /// Widens with zeros.
    ExtUI("arith.extui") SIZED_INTEGER -> SIZED_INTEGER, WIDER, resize_unsigned;
    /// Converts to or from `index`, copying the sign if it widens.
    IndexCast("arith.index_cast") INTEGER -> INTEGER, INDEX_SIDE, resize_signed;
    /// Converts to or from `index`, with zeros if it widens.
    IndexCastUI("arith.index_castui") INTEGER -> INTEGER, INDEX_SIDE, resize_unsigned;
    /// The float nearest to a signed integer.
    SIToFP("arith.sitofp") SIZED_INTEGER -> FLOAT, ANY, |x, _, to| Datum::Float(kind(to).encode_int(x.int()));
    /// The float nearest to an unsigned integer.
    UIToFP("arith.uitofp") SIZED_INTEGER -> FLOAT, ANY,
        |x, from, to| Datum::Float(kind(to).encode_int(&x.int().unsigned(width(from))));
    /// Truncates to a signed integer. It saturates, and NaN gives 0.
    FPToSI("arith.fptosi") FLOAT -> SIZED_INTEGER, ANY, |x, from, to| saturate(x, from, to, true);
    /// Truncates to an unsigned integer. It saturates, and NaN gives 0.
    FPToUI("arith.fptoui") FLOAT -> SIZED_INTEGER, ANY, |x, from, to| saturate(x, from, to, false);
    /// Reads the same bits as another type.
    Bitcast("arith.bitcast") NUMBER -> NUMBER, SAME_WIDTH, reinterpret;
}

casts! {
    /// Keeps the low bits.
    TruncI("arith.trunci", "$input {overflow<$overflowFlags>} attr-dict : type($input) to type($result)")
        SIZED_INTEGER -> SIZED_INTEGER, NARROWER,
        { #[attr(name = "overflowFlags", default = Overflow::empty())] overflow: Overflow, } resize_signed;
    /// Widens a float, exactly.
    ExtF("arith.extf", "$input {fastmath<$fastmath>} attr-dict : type($input) to type($result)")
        FLOAT -> FLOAT, WIDER, { #[attr(default = FastMath::empty())] fastmath: FastMath, } reformat;
    /// Rounds to a narrower float, once, ties to even.
    TruncF("arith.truncf", "$input {fastmath<$fastmath>} attr-dict : type($input) to type($result)")
        FLOAT -> FLOAT, NARROWER, { #[attr(default = FastMath::empty())] fastmath: FastMath, } reformat;
}

fn width(ty: Type) -> u32 {
    ty.bit_width().expect("verified to be a number")
}

fn kind(ty: Type) -> FloatKind {
    ty.float_kind().expect("verified to be a float")
}

fn resize_signed(x: &Datum, _: Type, to: Type) -> Datum {
    x.int().wrap(width(to)).into()
}

fn resize_unsigned(x: &Datum, from: Type, to: Type) -> Datum {
    x.int().unsigned(width(from)).wrap(width(to)).into()
}

fn reformat(x: &Datum, from: Type, to: Type) -> Datum {
    Datum::Float(kind(to).encode(kind(from).decode(x.bits())))
}

fn saturate(x: &Datum, from: Type, to: Type, signed: bool) -> Datum {
    let (value, (least, greatest)) = (kind(from).decode(x.bits()), Int::range(width(to), signed));
    let whole = match BigInt::from_f64(value) {
        Some(finite) => Int::from(finite).clamp(least, greatest),
        None if value.is_nan() => 0i64.into(),
        None if value < 0.0 => least,
        None => greatest,
    };
    whole.wrap(width(to)).into()
}

fn reinterpret(x: &Datum, from: Type, to: Type) -> Datum {
    match (x, to.float_kind()) {
        (Datum::Int(int), Some(_)) => Datum::Float(int.unsigned(width(from)).low_bits()),
        (Datum::Float(bits), None) => Int::from(*bits).wrap(width(to)).into(),
        _ => x.clone(),
    }
}
