//! Bounds a float sum over every order of adding, with or without fused products.

use super::product::Factors;
use super::rule::Law;
use super::{Bound, Spread, least_positive, round, unit_roundoff};
use crate::code::{Slot, Track};
use crate::machine::Frame;
use terrace_ir::FloatKind;

/// The worst case over all orders is used while it is below this share of an average term.
const WORST_CASE_SHARE: f64 = 1.0 / 64.0;
/// Beyond that, errors are taken to add as a random walk does, and this times the root of their
/// number is about eight standard deviations for terms of one sign, and more for mixed signs.
const RANDOM_WALK_FACTOR: f64 = 2.0;
/// Errors that lean one way, as when all terms are equal, show in the reference as well.
const DRIFT_FACTOR: f64 = 4.0;

/// The [`Sum::quantum`] of a sum with a term that is not certain to the last bit.
const INEXACT: i32 = i32::MIN;

/// What is known of the terms so far.
#[derive(Clone, Copy)]
pub(crate) struct Sum {
    /// The reference's sum, less the exact sum of its terms.
    error: f64,
    /// The greatest magnitude that `error` has had.
    drift: f64,
    /// The sum of the terms' magnitudes.
    magnitude: f64,
    /// How far the terms' own bounds reach below and above them, in all.
    below: f64,
    above: f64,
    /// The terms other than zero.
    count: u32,
    /// Every term is a multiple of 2 to this power.
    quantum: i32,
}

impl Sum {
    /// A value as a sum of one term or more. `None` if it has no bound.
    #[inline(always)]
    fn of(spread: &Spread, value: f64) -> Option<Sum> {
        let (magnitude, count) = (value.abs(), 1);
        let term = Sum { error: 0.0, drift: 0.0, magnitude, below: 0.0, above: 0.0, count, quantum: INEXACT };
        match *spread {
            Spread::Sum(sum) => Some(sum),
            Spread::Product => Some(term),
            Spread::Factors(factors) => Sum::of(&Spread::Bound(factors.bound), value),
            Spread::Bound(Bound::Exact) if value == 0.0 => Some(Sum { count: 0, quantum: i32::MAX, ..term }),
            Spread::Bound(Bound::Exact) => Some(Sum { quantum: lowest_bit(value), ..term }),
            Spread::Bound(Bound::Floats(low, high)) => Some(Sum {
                magnitude: low.abs().max(high.abs()),
                below: value - low,
                above: high - value,
                ..term
            }),
            Spread::Bound(_) => None,
        }
    }

    /// Whether every partial sum, in any order, is a value of the format.
    fn is_exact(&self, kind: FloatKind) -> bool {
        self.count == 0
            || (self.quantum != INEXACT
                && highest_bit(self.magnitude) - self.quantum < kind.precision() as i32)
    }

    /// `value` is the reference's sum.
    pub(crate) fn bound(&self, kind: FloatKind, value: f64) -> Bound {
        if self.magnitude > kind.greatest_finite() {
            // Some order may overflow.
            return Bound::Any;
        }
        if self.is_exact(kind) {
            return Bound::Exact;
        }
        let (count, unit) = (f64::from(self.count), unit_roundoff(kind));
        let affordable = (WORST_CASE_SHARE / (count * unit)).max(RANDOM_WALK_FACTOR * count.sqrt());
        let (roundings, drift) = if count <= affordable { (count, 0.0) } else { (affordable, self.drift) };
        let relative = roundings * unit * (1.0 + 2.0 * roundings * unit);
        let slack = relative * self.magnitude + DRIFT_FACTOR * drift + count * least_positive(kind);
        let low = value - (self.error + self.below + slack);
        let high = value - (self.error - self.above - slack);
        Bound::floats(round(kind, low).min(value), round(kind, high).max(value))
    }
}

/// The spread of an addition or subtraction that may be regrouped.
#[inline]
pub(crate) fn add(track: &Track, kind: FloatKind, frame: &Frame) -> Spread {
    let value = |slot: Slot| kind.decode(frame.words[slot.reg as usize]);
    let (first, second) = (track.operands[0], track.operands[1]);
    let (a, mut b, result) = (value(first), value(second), value(track.result));
    let (Some(left), Some(mut right)) =
        (Sum::of(&frame.spreads[first.reg as usize], a), Sum::of(&frame.spreads[second.reg as usize], b))
    else {
        return Spread::ANY;
    };
    if !result.is_finite() {
        // A term that is certainly infinite or NaN decides the sum in every order.
        let decides = |slot: Slot| {
            let spread = frame.spreads[slot.reg as usize];
            !value(slot).is_finite()
                && matches!(
                    spread,
                    Spread::Bound(Bound::Exact) | Spread::Factors(Factors { bound: Bound::Exact, .. })
                )
        };
        let is_harmless = |slot: Slot, sum: Sum| decides(slot) || sum.magnitude <= kind.greatest_finite();
        let is_decided =
            (decides(first) || decides(second)) && is_harmless(first, left) && is_harmless(second, right);
        return if is_decided { Spread::EXACT } else { Spread::ANY };
    }
    if track.rule.law == Law::Subtract {
        (b, right) = (-b, Sum { error: -right.error, below: right.above, above: right.below, ..right });
    }
    // Two-sum recovers what adding in f64 loses.
    let wide = a + b;
    let absorbed = wide - a;
    let lost = (a - (wide - absorbed)) + (b - absorbed);
    let error = left.error + right.error + ((result - wide) - lost);
    Spread::Sum(Sum {
        error,
        drift: error.abs().max(left.drift + right.drift),
        magnitude: left.magnitude + right.magnitude,
        below: left.below + right.below,
        above: left.above + right.above,
        count: left.count.saturating_add(right.count),
        quantum: left.quantum.min(right.quantum),
    })
}

/// The significand of a float other than zero, and the exponent of its last bit.
#[inline]
fn decompose(value: f64) -> (u64, i32) {
    let (significand, exponent, _) = num_traits::float::FloatCore::integer_decode(value);
    (significand, exponent.into())
}

#[inline]
fn lowest_bit(value: f64) -> i32 {
    let (significand, exponent) = decompose(value);
    exponent + significand.trailing_zeros() as i32
}

fn highest_bit(value: f64) -> i32 {
    let (significand, exponent) = decompose(value);
    exponent + 63 - significand.leading_zeros() as i32
}
