//! Constants of the dialect's number types.

use super::format::scale;
use super::record::RecordType;
use super::{FixedType, Format, UFixedType};
use num_bigint::BigInt;
use terrace::syntax::{CustomSyntax, OpParser};
use terrace::{
    Attr, Body, Constraint, Datum, Int, Materialize, OpState, Printer, Result, Type, Value, Verify, ensure,
    error, interface, op,
};

const NUMBER: Constraint =
    Constraint { description: "a fixed-point type or a record", accepts: |ty| format_of(ty).is_some() };

/// More than any value of any type has on either side of its point.
const MAX_DIGITS: usize = 10_000;

/// A record is written as the unsigned integer of its bits.
fn format_of(ty: Type) -> Option<Format> {
    Format::of(ty).or_else(|| Some(Format::integer(RecordType::of(ty)?.width(), false)))
}

/// The `siN` or `uiN` that stands for a fixed-point type or a record in memory.
pub fn raw_type(ty: Type) -> Option<Type> {
    format_of(ty).map(Format::raw_type)
}

/// A decimal, rounded as its type rounds: `hls.constant 0.6073 : !hls.fixed<16, 14>`. It must be in range.
#[op("hls.constant", pure, constant, custom_syntax)]
pub struct Constant {
    /// Its bits, as a signless integer.
    #[attr]
    value: Attr,
    #[result(is = NUMBER)]
    result: Value,
}

impl Constant {
    /// The op, not yet made, for these bits, if the type is one of the dialect's numbers.
    pub(crate) fn of_bits(ir: &mut Body, bits: &Datum, ty: Type) -> Option<OpState> {
        let width = format_of(ty)?.width;
        Some(Constant::state(ir, Attr::int(bits.int().clone(), Type::int(width)), ty))
    }
}

/// A literal times 2 to the power of `fraction`, floored.
fn read_scaled(literal: &str, fraction: i64) -> Option<Int> {
    if let Some((sign, digits)) = literal.split_once("0x") {
        let int = BigInt::parse_bytes(format!("{sign}{digits}").as_bytes(), 16)?;
        return Some(scale(&int.into(), fraction));
    }
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - decimals.len() as i64;
    (exponent.unsigned_abs() <= MAX_DIGITS as u64).then_some(())?;
    let digits: BigInt = format!("{whole}{decimals}").parse().ok()?;
    let ten = |power: i64| BigInt::from(10).pow(power.max(0) as u32);
    let numerator = (digits * ten(exponent)) << fraction.max(0);
    let denominator = ten(-exponent) << (-fraction).max(0);
    Some(crate::arith::divide_down(&numerator.into(), &denominator.into()))
}

/// The exact decimal of a raw integer.
fn decimal(raw: &Int, fraction: i64) -> String {
    if fraction <= 0 {
        return scale(raw, -fraction).to_string();
    }
    let (places, scaled) = (fraction as usize, &*raw.to_big() * BigInt::from(5).pow(fraction as u32));
    let digits = format!("{:0>length$}", scaled.magnitude().to_string(), length = places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{:0<1}", if raw.is_negative() { "-" } else { "" }, decimals.trim_end_matches('0'))
}

impl CustomSyntax for Constant {
    fn parse(parser: &mut dyn OpParser) -> Result<OpState> {
        let (loc, literal) = (parser.loc(), parser.number()?);
        parser.expect(":")?;
        let (type_loc, ty) = (parser.loc(), parser.ty()?);
        let format =
            format_of(ty).ok_or_else(|| error!(type_loc, "expected {}, found {ty}", NUMBER.description))?;
        let fraction = format.deciding_fraction();
        let scaled =
            Some(&literal).filter(|it| it.len() <= MAX_DIGITS).and_then(|it| read_scaled(it, fraction));
        let scaled = scaled.ok_or_else(|| {
            error!(loc, "expected a number that has at most {MAX_DIGITS} digits when written out")
        })?;
        let (raw, (least, greatest)) = (format.round(&scaled, fraction), format.range());
        ensure!(
            least <= raw && raw <= greatest,
            loc,
            "expected a number that fits {ty} ({} to {}), found {literal}",
            decimal(&least, format.fraction),
            decimal(&greatest, format.fraction)
        );
        Ok(Constant::state(parser.ir(), Attr::int(raw, Type::int(format.width)), ty))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let (ir, ty) = (printer.ir(), printer.ir().ty(self.result(printer.ir())));
        let (format, bits) = format_of(ty).zip(self.value(ir).datum()).expect("the op is verified");
        printer.text(" ").text(&decimal(&format.raw(bits.int()), format.fraction)).text(" : ").ty(ty);
    }
}

#[interface]
impl Verify for Constant {
    fn verify(&self, ir: &Body) -> Result<()> {
        let width = format_of(ir.ty(self.result(ir))).map_or(0, |format| format.width);
        let value = self.value(ir);
        let is_right = value.datum().is_some() && value.ty() == Some(Type::int(width));
        ensure!(is_right, ir.loc(*self), "expected its bits as an i{width}, found {value}");
        Ok(())
    }
}

macro_rules! materialize {
    ($($ty:ident),*) => {$(
        #[interface]
        impl Materialize for $ty {
            fn constant(&self, ir: &mut Body, value: &Datum) -> Option<OpState> {
                Constant::of_bits(ir, value, self.clone().into())
            }
        }
    )*};
}

materialize!(FixedType, UFixedType, RecordType);
