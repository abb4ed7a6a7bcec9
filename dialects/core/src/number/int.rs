//! Integers of any size, with no allocation while they fit 64 bits.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops;
use std::sync::Arc;

/// A mathematical integer. Arithmetic is exact; [`Int::wrap`] reduces it to a width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` never holds a value that fits `Small`, so derived equality is equality of values.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    /// 2 to the power of `exponent`.
    pub fn power_of_two(exponent: u32) -> Int {
        &Int::from(1i64) << exponent
    }

    /// The least and greatest integers of a width.
    pub fn range(width: u32, signed: bool) -> (Int, Int) {
        let one = Int::from(1i64);
        if signed && width > 0 {
            let half = Int::power_of_two(width - 1);
            (-&half, &half - &one)
        } else {
            (0i64.into(), &Int::power_of_two(width) - &one)
        }
    }

    /// The value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(small) => Some(small),
            Repr::Big(_) => None,
        }
    }

    /// The value as a big integer.
    pub fn to_big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Small(small) => Cow::Owned((*small).into()),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The low 64 bits in two's complement.
    pub fn low_bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(small) => *small as u64,
            Repr::Big(big) => {
                let magnitude = big.iter_u64_digits().next().unwrap_or(0);
                if big.is_negative() { magnitude.wrapping_neg() } else { magnitude }
            }
        }
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0 == Repr::Small(0)
    }

    /// Whether it is below 0.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(small) => *small < 0,
            Repr::Big(big) => big.is_negative(),
        }
    }

    /// The low `width` bits, read as a signed number.
    pub fn wrap(&self, width: u32) -> Int {
        match (&self.0, width) {
            (_, 0) => 0i64.into(),
            (_, 1..=64) => (((self.low_bits() << (64 - width)) as i64) >> (64 - width)).into(),
            (Repr::Small(_), _) => self.clone(),
            (Repr::Big(big), _) if big.bits() < u64::from(width) => self.clone(),
            _ => {
                let half = Int::power_of_two(width - 1);
                &(self + &half).unsigned(width) - &half
            }
        }
    }

    /// The low `width` bits, read as an unsigned number.
    pub fn unsigned(&self, width: u32) -> Int {
        match width {
            0..64 => ((self.low_bits() & ((1 << width) - 1)) as i64).into(),
            _ if self.to_i64().is_some_and(|small| small >= 0) => self.clone(),
            _ => self & &Int::range(width, false).1,
        }
    }

    /// Reads little-endian two's complement.
    pub fn from_le_bytes(bytes: &[u8]) -> Int {
        if !(1..=8).contains(&bytes.len()) {
            return BigInt::from_signed_bytes_le(bytes).into();
        }
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        Int::from(i64::from_le_bytes(word)).wrap(8 * bytes.len() as u32)
    }

    /// Fills `out` with little-endian two's complement, cut or sign-extended to its length.
    pub fn write_le_bytes(&self, out: &mut [u8]) {
        let extension = if self.is_negative() { 0xff } else { 0 };
        let mut fill = |bytes: &[u8]| {
            let shared = bytes.len().min(out.len());
            out[..shared].copy_from_slice(&bytes[..shared]);
            out[shared..].fill(extension);
        };
        match &self.0 {
            Repr::Small(small) => fill(&small.to_le_bytes()),
            Repr::Big(big) => fill(&big.to_signed_bytes_le()),
        }
    }
}

impl From<i64> for Int {
    fn from(small: i64) -> Int {
        Int(Repr::Small(small))
    }
}

impl From<u64> for Int {
    fn from(value: u64) -> Int {
        i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Int::from)
    }
}

impl From<BigInt> for Int {
    fn from(big: BigInt) -> Int {
        Int(big.to_i64().map_or_else(|| Repr::Big(Arc::new(big)), Repr::Small))
    }
}

macro_rules! binary_operator {
    ($($trait:ident $method:ident $small:expr;)*) => {$(
        impl ops::$trait for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
                    && let Some(exact) = $small(*a, *b)
                {
                    return Int(Repr::Small(exact));
                }
                ops::$trait::$method(&*self.to_big(), &*other.to_big()).into()
            }
        }
    )*};
}

// Division truncates, and panics on zero like Rust's own.
binary_operator! {
    Add add i64::checked_add;
    Sub sub i64::checked_sub;
    Mul mul i64::checked_mul;
    Div div i64::checked_div;
    Rem rem i64::checked_rem;
    BitAnd bitand |a: i64, b: i64| Some(a & b);
    BitOr bitor |a: i64, b: i64| Some(a | b);
    BitXor bitxor |a: i64, b: i64| Some(a ^ b);
}

impl ops::Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::from(0i64) - self
    }
}

impl ops::Shl<u32> for &Int {
    type Output = Int;
    fn shl(self, amount: u32) -> Int {
        if amount < 63 { self * &Int::from(1i64 << amount) } else { (&*self.to_big() << amount).into() }
    }
}

/// Floors, as an arithmetic shift does.
impl ops::Shr<u32> for &Int {
    type Output = Int;
    fn shr(self, amount: u32) -> Int {
        match &self.0 {
            Repr::Small(small) => (small >> amount.min(63)).into(),
            Repr::Big(big) => (&**big >> amount).into(),
        }
    }
}

impl Ord for Int {
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(small) => small.fmt(f),
            Repr::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_the_low_bits_at_every_width() {
        assert_eq!(Int::from(16i64).wrap(5), Int::from(-16i64));
        assert_eq!(Int::power_of_two(512).wrap(512), Int::from(0i64));
        assert_eq!(Int::power_of_two(64).wrap(65), -&Int::power_of_two(64));
        assert_eq!(Int::from(-1i64).unsigned(64), Int::from(u64::MAX));
        assert_eq!(Int::from(-1i64).unsigned(100).wrap(100), Int::from(-1i64));
    }

    #[test]
    fn bytes_round_trip_with_sign_extension() {
        for value in [Int::from(-2i64), &Int::power_of_two(100) + &Int::from(1i64)] {
            let mut bytes = [0; 16];
            value.write_le_bytes(&mut bytes);
            assert_eq!(Int::from_le_bytes(&bytes), value);
        }
    }
}
