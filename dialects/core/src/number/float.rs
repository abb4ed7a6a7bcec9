//! The four float formats, and correctly rounded conversions into them.

use super::Int;
use half::{bf16, f16};
use num_traits::ToPrimitive;
use std::cmp::Ordering;

/// An IEEE float format that Terrace computes with.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatKind {
    /// 5 exponent bits, 10 fraction bits.
    F16,
    /// 8 exponent bits, 7 fraction bits.
    BF16,
    /// 8 exponent bits, 23 fraction bits.
    F32,
    /// 11 exponent bits, 52 fraction bits.
    F64,
}

impl FloatKind {
    /// The type's name in the text.
    pub fn name(self) -> &'static str {
        match self {
            FloatKind::F16 => "f16",
            FloatKind::BF16 => "bf16",
            FloatKind::F32 => "f32",
            FloatKind::F64 => "f64",
        }
    }

    /// Bits in all.
    pub fn width(self) -> u32 {
        match self {
            FloatKind::F16 | FloatKind::BF16 => 16,
            FloatKind::F32 => 32,
            FloatKind::F64 => 64,
        }
    }

    /// Significant bits, the hidden one included.
    pub fn precision(self) -> u32 {
        match self {
            FloatKind::F16 => 11,
            FloatKind::BF16 => 8,
            FloatKind::F32 => 24,
            FloatKind::F64 => 53,
        }
    }

    /// The exponent of the least value above 0.
    pub fn least_exponent(self) -> i64 {
        3 - (1 << (self.width() - self.precision() - 1)) - i64::from(self.precision())
    }

    /// Its greatest value short of infinity.
    pub fn greatest_finite(self) -> f64 {
        self.decode(self.encode(f64::INFINITY) - 1)
    }

    /// The mask of the sign bit.
    pub fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The exact value of `bits`.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            FloatKind::F16 => f16::from_bits(bits as u16).to_f64(),
            FloatKind::BF16 => bf16::from_bits(bits as u16).to_f64(),
            FloatKind::F32 => f32::from_bits(bits as u32).into(),
            FloatKind::F64 => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest value, ties to even.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            FloatKind::F16 => f16::from_f32(narrow_to_odd(value)).to_bits().into(),
            FloatKind::BF16 => bf16::from_f32(narrow_to_odd(value)).to_bits().into(),
            FloatKind::F32 => (value as f32).to_bits().into(),
            FloatKind::F64 => value.to_bits(),
        }
    }

    /// The bits of the value nearest to a decimal such as `-1.5e3`, rounded once.
    pub fn encode_decimal(self, text: &str) -> Option<u64> {
        let value: f64 = text.parse().ok()?;
        let [inward, outward] = [value.abs().next_down(), value.abs().next_up()].map(|v| v.copysign(value));
        if self == FloatKind::F64 || value == 0.0 || self.encode(inward) == self.encode(outward) {
            return Some(self.encode(value));
        }
        // Reading as f64 may have rounded onto a tie of this format; the digits say from which side.
        let exact = format!("{value:.200e}");
        let is_odd = value.to_bits() & 1 == 1;
        Some(self.encode(match significant_digits(text)?.cmp(&significant_digits(&exact)?) {
            Ordering::Less if !is_odd => inward,
            Ordering::Greater if !is_odd => outward,
            _ => value,
        }))
    }

    /// The bits of the value nearest to an integer, rounded once.
    pub fn encode_int(self, int: &Int) -> u64 {
        let big = int.to_big();
        let magnitude = big.magnitude();
        // A sticky bit below two guard bits keeps the later rounding from being a second one.
        let dropped = magnitude.bits().saturating_sub(u64::from(self.precision()) + 3);
        let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept = (magnitude >> dropped).to_u64().expect("at most 56 bits remain") | u64::from(sticky);
        let value = kept as f64 * 2f64.powi(dropped.min(1024) as i32);
        self.encode(if int.is_negative() { -value } else { value })
    }

    /// `a * b + c`, rounded once.
    pub fn multiply_add(self, a: u64, b: u64, c: u64) -> u64 {
        let [a, b, c] = [a, b, c].map(|bits| self.decode(bits));
        if self == FloatKind::F64 {
            return a.mul_add(b, c).to_bits();
        }
        // The product of narrower floats is exact in f64, and two-sum recovers what adding lost.
        let product = a * b;
        let sum = product + c;
        let absorbed = sum - product;
        let lost = (product - (sum - absorbed)) + (c - absorbed);
        if !sum.is_finite() || lost == 0.0 || sum.to_bits() & 1 == 1 {
            return self.encode(sum);
        }
        self.encode(if lost > 0.0 { sum.next_up() } else { sum.next_down() })
    }
}

/// The exponent and digits of a decimal other than zero, which order as its magnitude does.
fn significant_digits(text: &str) -> Option<(i64, String)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = digits.trim_start_matches(['-', '0']);
    let exponent = exponent.parse::<i64>().ok()? + digits.len() as i64 - fraction.len() as i64;
    Some((exponent, digits.trim_end_matches('0').to_string()))
}

/// Rounds to odd, after which rounding to a 16-bit format equals rounding there directly.
fn narrow_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value || nearest.to_bits() & 1 == 1 {
        nearest
    } else if f64::from(nearest) < value {
        nearest.next_up()
    } else {
        nearest.next_down()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_rounds_once() {
        assert_eq!(FloatKind::F16.decode(FloatKind::F16.encode(2049.0)), 2048.0);
        assert_eq!(FloatKind::F16.decode(FloatKind::F16.encode(2049.0000001)), 2050.0);
        let just_above_tie = Int::from((1i64 << 60) + (1 << 36) + 1);
        let rounded = FloatKind::F32.decode(FloatKind::F32.encode_int(&just_above_tie));
        assert_eq!(rounded, ((1i64 << 60) + (1 << 37)) as f64);
        assert_eq!(FloatKind::F64.encode_int(&Int::power_of_two(2000)), f64::INFINITY.to_bits());
    }

    #[test]
    fn decimals_round_once() {
        let half = |text| FloatKind::F16.decode(FloatKind::F16.encode_decimal(text).unwrap());
        assert_eq!(half("2049.0"), 2048.0);
        assert_eq!(half("2049.00000000000000000001"), 2050.0);
        assert_eq!(half("-0.205099999999999999999999e4"), -2050.0);
        assert_eq!(FloatKind::F32.encode_decimal("7.038531e-26"), Some(7.038531e-26f32.to_bits().into()));
    }

    proptest::proptest! {
        #[test]
        fn multiply_add_matches_the_native_one(a: f32, b: f32, c: f32) {
            let bits = |x: f32| u64::from(x.to_bits());
            let expected = a.mul_add(b, c);
            let found = FloatKind::F32.multiply_add(bits(a), bits(b), bits(c));
            proptest::prop_assert!(expected.is_nan() || found == bits(expected));
        }
    }
}
