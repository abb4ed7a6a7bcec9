//! The fixed-point types, and how a number comes to fit one.

use crate::{Element, MAX_INT_WIDTH};
use terrace::{FloatKind, Int, Sign, Type, TypeKind, Validate, dialect_type, interface, keyword_enum};

keyword_enum! {
    /// What happens to the bits below the last that a type keeps.
    pub enum Rounding {
        /// They are dropped, as with `AP_TRN`.
        Floor = "floor",
        /// The nearest value is taken, and the greater at a tie, as with `AP_RND`.
        Round = "round",
    }
}

keyword_enum! {
    /// What happens to a number outside a type's range.
    pub enum Overflow {
        /// Its low bits are kept, as with `AP_WRAP`.
        Wrap = "wrap",
        /// The nearest end of the range is taken, as with `AP_SAT`.
        Saturate = "saturate",
    }
}

/// What a fixed-point type says: a value is its raw integer over 2 to the power of `fraction`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Format {
    /// Bits in all.
    pub width: u32,
    /// Bits after the point. It may be negative, or more than the width.
    pub fraction: i64,
    /// Whether the raw integer is two's complement.
    pub is_signed: bool,
    /// How results are rounded.
    pub rounding: Rounding,
    /// How results overflow.
    pub overflow: Overflow,
}

macro_rules! fixed_types {
    ($($(#[$doc:meta])* $ty:ident $name:literal;)*) => {$(
        $(#[$doc])*
        #[dialect_type($name)]
        pub struct $ty {
            /// Bits in all.
            pub width: i64,
            /// Bits after the point.
            pub fraction: i64,
            /// How results of this type are rounded.
            #[default(Rounding::Floor)]
            pub rounding: Rounding,
            /// How results of this type overflow.
            #[default(Overflow::Wrap)]
            pub overflow: Overflow,
        }

        #[interface]
        impl Validate for $ty {
            fn validate(&self) -> Result<(), String> {
                validate(self.width, self.fraction)
            }
        }

        #[interface]
        impl Element for $ty {
            fn reads_as(&self) -> Type {
                self.clone().into()
            }

            fn stored_as(&self) -> Type {
                Format::of(self.reads_as()).expect("a fixed-point type").raw_type()
            }
        }
    )*};
}

fixed_types! {
    /// Signed fixed point: `!hls.fixed<16, 12, rounding = round, overflow = saturate>` has 16 bits,
    /// 12 of them after the point.
    FixedType "hls.fixed";
    /// Unsigned fixed point: `!hls.ufixed<8, 8>`.
    UFixedType "hls.ufixed";
}

fn validate(width: i64, fraction: i64) -> Result<(), String> {
    let limit = i64::from(MAX_INT_WIDTH);
    if !(1..=limit).contains(&width) {
        return Err(format!("expected a fixed-point type of 1 to {limit} bits, found {width}"));
    }
    if !(-limit..=limit).contains(&fraction) {
        return Err(format!("expected -{limit} to {limit} bits after the point, found {fraction}"));
    }
    Ok(())
}

/// `int` times 2 to the power of `exponent`, floored.
pub(super) fn scale(int: &Int, exponent: i64) -> Int {
    if exponent < 0 { int >> -exponent as u32 } else { int << exponent as u32 }
}

impl Format {
    /// Reads a fixed-point type.
    pub fn of(ty: Type) -> Option<Format> {
        let signed = FixedType::of(ty).map(|it| (it.width, it.fraction, it.rounding, it.overflow));
        let (width, fraction, rounding, overflow) = signed
            .or_else(|| UFixedType::of(ty).map(|it| (it.width, it.fraction, it.rounding, it.overflow)))?;
        Some(Format { width: width as u32, fraction, is_signed: signed.is_some(), rounding, overflow })
    }

    /// Whole numbers, which floor and wrap.
    pub fn integer(width: u32, is_signed: bool) -> Format {
        Format { width, fraction: 0, is_signed, rounding: Rounding::Floor, overflow: Overflow::Wrap }
    }

    /// The `siN` or `uiN` of its raw integers.
    pub fn raw_type(self) -> Type {
        Type::new(TypeKind::Int {
            width: self.width,
            sign: if self.is_signed { Sign::Signed } else { Sign::Unsigned },
        })
    }

    /// Its least and greatest raw integers.
    pub fn range(self) -> (Int, Int) {
        Int::range(self.width, self.is_signed)
    }

    /// The raw integer that these bits are.
    pub fn raw(self, bits: &Int) -> Int {
        if self.is_signed { bits.wrap(self.width) } else { bits.unsigned(self.width) }
    }

    /// The fraction at which a number can be floored without changing how it then rounds.
    pub fn deciding_fraction(self) -> i64 {
        self.fraction + i64::from(self.rounding == Rounding::Round)
    }

    /// The raw integer for `exact` over 2 to the power of `fraction`, before any overflow.
    pub fn round(self, exact: &Int, fraction: i64) -> Int {
        let floored = scale(exact, self.deciding_fraction() - fraction);
        match self.rounding {
            Rounding::Floor => floored,
            Rounding::Round => &(&floored + &1i64.into()) >> 1,
        }
    }

    /// The bits for `exact` over 2 to the power of `fraction`.
    pub fn fit(self, exact: &Int, fraction: i64) -> Int {
        let (rounded, (least, greatest)) = (self.round(exact, fraction), self.range());
        let kept = if self.overflow == Overflow::Saturate { rounded.clamp(least, greatest) } else { rounded };
        kept.wrap(self.width)
    }

    /// The bits for a float. NaN gives 0, and an infinity is a power of two beyond every range.
    pub fn fit_float(self, value: f64) -> Int {
        let (significand, exponent, sign) = num_traits::Float::integer_decode(value);
        let significand = Int::from(if value.is_nan() { 0 } else { significand as i64 * i64::from(sign) });
        let exponent =
            if value.is_infinite() { i64::from(self.width) - self.fraction } else { exponent.into() };
        self.fit(&significand, -exponent)
    }

    /// The float nearest to the value with these bits.
    pub fn nearest_float(self, bits: &Int, kind: FloatKind) -> u64 {
        let raw = self.raw(bits);
        let magnitude = if raw.is_negative() { -&raw } else { raw.clone() };
        let beyond_precision = magnitude.to_big().bits() as i64 - i64::from(kind.precision());
        let dropped = beyond_precision.max(self.fraction + kind.least_exponent()).max(0);
        let doubled = &magnitude << 1;
        let with_half = scale(&doubled, -dropped);
        let is_above_half = scale(&with_half, dropped) != doubled;
        let with_half = with_half.low_bits();
        let kept = (with_half + u64::from(is_above_half || with_half & 2 != 0)) >> 1;
        let value = libm::scalbn(kept as f64, (dropped - self.fraction) as i32);
        kind.encode(if raw.is_negative() { -value } else { value })
    }
}
