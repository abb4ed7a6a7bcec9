//! Exact arithmetic for the oracles.

use num_bigint::BigInt;
use num_integer::Integer;
use rand::Rng;
use rand::rngs::SmallRng;

pub(crate) fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

pub(crate) fn unsigned(x: &BigInt, width: u32) -> BigInt {
    x.mod_floor(&power(width))
}

pub(crate) fn signed(x: &BigInt, width: u32) -> BigInt {
    unsigned(&(x + power(width - 1)), width) - power(width - 1)
}

pub(crate) fn read(bits: &BigInt, width: u32, is_signed: bool) -> BigInt {
    if is_signed { signed(bits, width) } else { unsigned(bits, width) }
}

pub(crate) fn saturate(x: BigInt, width: u32, is_signed: bool) -> BigInt {
    let least = if is_signed { -power(width - 1) } else { BigInt::ZERO };
    x.clamp(least.clone(), least + power(width) - 1)
}

/// A numerator, and a denominator above 0.
#[derive(Clone)]
pub(crate) struct Ratio(pub BigInt, pub BigInt);

impl Ratio {
    pub(crate) fn whole(x: BigInt) -> Ratio {
        Ratio(x, 1.into())
    }

    /// Times 2 to the power of `exponent`.
    pub(crate) fn scaled(&self, exponent: i64) -> Ratio {
        Ratio(&self.0 << exponent.max(0), &self.1 << (-exponent).max(0))
    }

    pub(crate) fn floor(&self) -> BigInt {
        self.0.div_floor(&self.1)
    }
}

/// An IEEE format.
#[derive(Clone, Copy)]
pub(crate) struct Float {
    pub name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
}

pub(crate) const FLOATS: [Float; 4] = [
    Float { name: "f16", exponent_bits: 5, fraction_bits: 10 },
    Float { name: "bf16", exponent_bits: 8, fraction_bits: 7 },
    Float { name: "f32", exponent_bits: 8, fraction_bits: 23 },
    Float { name: "f64", exponent_bits: 11, fraction_bits: 52 },
];

impl Float {
    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn infinity(self) -> BigInt {
        BigInt::from(2 * self.bias() + 1) << self.fraction_bits
    }

    fn sign(self) -> BigInt {
        power(self.exponent_bits + self.fraction_bits)
    }

    /// The value of these bits. NaN is 0, and an infinity is a huge power of two.
    pub(crate) fn value(self, bits: &BigInt) -> Ratio {
        let (magnitude, hidden) = (bits % self.sign(), power(self.fraction_bits));
        let (exponent, fraction) = magnitude.div_rem(&hidden);
        let exponent = i64::try_from(exponent).unwrap();
        let (significand, exponent) = match exponent {
            _ if magnitude > self.infinity() => (BigInt::ZERO, 0),
            _ if magnitude == self.infinity() => (hidden, 20_000),
            0 => (fraction, 1),
            _ => (fraction + hidden, exponent),
        };
        let significand = if *bits >= self.sign() { -significand } else { significand };
        Ratio::whole(significand).scaled(exponent - self.bias() - i64::from(self.fraction_bits))
    }

    /// The bits nearest to `x` over 2 to the power of `fraction`, ties to even.
    pub(crate) fn nearest(self, x: &BigInt, fraction: i64) -> BigInt {
        if *x == BigInt::ZERO {
            return BigInt::ZERO;
        }
        let exponent = (x.bits() as i64 - 1 - fraction).max(1 - self.bias());
        let steps = Ratio::whole(x.magnitude().clone().into())
            .scaled(i64::from(self.fraction_bits) - exponent - fraction);
        let (whole, rest) = steps.0.div_rem(&steps.1);
        let goes_up = rest * 2 + u8::from(whole.is_odd()) > steps.1;
        let bits =
            (BigInt::from(exponent + self.bias() - 1) << self.fraction_bits) + whole + u8::from(goes_up);
        bits.min(self.infinity()) + if *x < BigInt::ZERO { self.sign() } else { BigInt::ZERO }
    }

    /// Mostly between two powers of two, and sometimes zero, subnormal, infinite or NaN.
    pub(crate) fn random(self, low: i64, high: i64, rng: &mut SmallRng) -> BigInt {
        let top = 2 * self.bias() + 1;
        let exponent = match rng.random_range(0..10) {
            0 => 0,
            1 => top,
            2 => high + self.bias() - rng.random_range(0..3),
            _ => rng.random_range(low - 3..=high + 1) + self.bias(),
        };
        let zeros = if rng.random() { 0 } else { rng.random_range(0..=self.fraction_bits) };
        let fraction = rng.random_range(0..1u64 << self.fraction_bits) >> zeros << zeros;
        self.sign() * rng.random_range(0..2)
            + (BigInt::from(exponent.clamp(0, top)) << self.fraction_bits)
            + fraction
    }
}
