//! Error bounds. Beside each value, the reference run carries the values that a correct target
//! may give in its place.

mod corners;
mod product;
mod rule;
mod sum;

pub(crate) use rule::Rule;

use crate::code::{Class, Track};
use crate::machine::Frame;
use product::Factors;
use rule::Law;
use sum::Sum;
use terrace_dialects::arith::FastMath;
use terrace_ir::FloatKind;

/// The values that agree with a reference value.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Bound {
    /// Only the same bits, or any NaN for a NaN.
    Exact,
    /// The floats from the first to the second, with -0 below +0.
    Floats(f64, f64),
    /// The signed integers from the first to the second.
    Ints(i64, i64),
    /// Every value, NaN included.
    Any,
}

impl Bound {
    pub(crate) fn is_exact(self) -> bool {
        matches!(self, Bound::Exact)
    }

    fn floats(low: f64, high: f64) -> Bound {
        match low.is_nan() || high.is_nan() {
            true => Bound::Any,
            false if low.to_bits() == high.to_bits() => Bound::Exact,
            false => Bound::Floats(low, high),
        }
    }

    /// The least bound that holds these words, which are at least one.
    fn around(class: Class, words: impl Iterator<Item = u64> + Clone) -> Bound {
        match class {
            Class::Float(kind) => {
                let values = words.map(|word| kind.decode(word));
                if values.clone().any(f64::is_nan) {
                    return if values.clone().all(f64::is_nan) { Bound::Exact } else { Bound::Any };
                }
                let (low, high) = (values.clone().min_by(f64::total_cmp), values.max_by(f64::total_cmp));
                low.zip(high).map_or(Bound::Any, |(low, high)| Bound::floats(low, high))
            }
            Class::Int(_) => {
                let values = words.map(|word| word as i64);
                let ends = values.clone().min().zip(values.max());
                ends.map_or(
                    Bound::Any,
                    |(low, high)| if low == high { Bound::Exact } else { Bound::Ints(low, high) },
                )
            }
            Class::Boxed => Bound::Any,
        }
    }

    /// The words at its two ends, where `word` is the reference value.
    fn ends(self, class: Class, word: u64) -> Option<[u64; 2]> {
        match (self, class) {
            (Bound::Floats(low, high), Class::Float(kind)) => Some([kind.encode(low), kind.encode(high)]),
            (Bound::Ints(low, high), _) => Some([low as u64, high as u64]),
            (Bound::Exact, _) => Some([word; 2]),
            _ => None,
        }
    }
}

/// A bound, or what one is derived from.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    Bound(Bound),
    /// A product that was rounded. It is exact, but a sum may take it in unrounded.
    Product,
    /// A sum that may be regrouped with the terms that are still to come.
    Sum(Sum),
    Factors(Factors),
}

impl Spread {
    pub(crate) const EXACT: Spread = Spread::Bound(Bound::Exact);
    pub(crate) const ANY: Spread = Spread::Bound(Bound::Any);

    /// `word` is the reference value.
    #[inline]
    pub(crate) fn bound(&self, class: Class, word: u64) -> Bound {
        match (self, class) {
            (Spread::Bound(bound) | Spread::Factors(Factors { bound, .. }), _) => *bound,
            (Spread::Sum(sum), Class::Float(kind)) => sum.bound(kind, kind.decode(word)),
            _ => Bound::Exact,
        }
    }
}

/// Sets the spread of a result from those of its operands.
#[inline]
pub(crate) fn track(track: &Track, frame: &mut Frame) {
    let Track { rule, operands, result, .. } = track;
    let is_plain =
        |at: &crate::code::Slot| matches!(frame.spreads[at.reg as usize], Spread::Bound(Bound::Exact));
    let mut spread = match (rule.law, result.class) {
        (Law::Add | Law::Subtract, Class::Float(kind)) => sum::add(track, kind, frame),
        (Law::Multiply, Class::Float(kind)) if rule.ulps == 0 && operands.iter().all(is_plain) => {
            if is_exact_product(track, kind, frame) {
                Spread::EXACT
            } else {
                Spread::Product
            }
        }
        (Law::Multiply, class @ Class::Float(kind)) if rule.ulps > 0 => {
            let bound = derive(track, frame).bound(class, frame.words[result.reg as usize]);
            product::multiply(track, kind, frame, bound)
        }
        _ if rule.ulps == 0 && operands.iter().all(is_plain) => Spread::EXACT,
        _ => derive(track, frame),
    };
    if !rule.flags.is_empty() {
        spread = relax(track, frame, spread);
    }
    frame.spreads[result.reg as usize] = spread;
}

fn derive(track: &Track, frame: &Frame) -> Spread {
    let (operands, class) = (&track.operands, track.result.class);
    let (word, spread) = (
        |at: usize| frame.words[operands[at].reg as usize],
        |at: usize| frame.spreads[operands[at].reg as usize],
    );
    let is_certain = || operands.iter().all(|&operand| frame.bound(operand).is_exact());
    match (track.rule.law, class) {
        (Law::Select, _) if frame.bound(operands[0]).is_exact() => spread(if word(0) != 0 { 1 } else { 2 }),
        (Law::Select, _) => {
            let [a, b] = [1, 2].map(|at| frame.bound(operands[at]).ends(class, word(at)));
            Spread::Bound(a.zip(b).map_or(Bound::Any, |(a, b)| Bound::around(class, a.into_iter().chain(b))))
        }
        (Law::Negate, _) if matches!(spread(0), Spread::Product) => Spread::Product,
        // If all the factors multiply exactly, so does every group of them.
        (Law::Multiply, Class::Float(kind)) if is_certain() && is_exact_product(track, kind, frame) => {
            Spread::EXACT
        }
        (Law::Multiply, _) if track.rule.ulps == 0 && is_certain() => Spread::Product,
        _ if track.rule.ulps == 0 && is_certain() => Spread::EXACT,
        _ => Spread::Bound(corners::bound(track, frame)),
    }
}

#[inline]
fn is_exact_product(track: &Track, kind: FloatKind, frame: &Frame) -> bool {
    let value = |reg: u32| kind.decode(frame.words[reg as usize]);
    let (a, b, product) =
        (value(track.operands[0].reg), value(track.operands[1].reg), value(track.result.reg));
    match kind {
        _ if !a.is_finite() || !b.is_finite() => true,
        FloatKind::F64 => a.mul_add(b, -product) == 0.0 && (product.is_normal() || a == 0.0 || b == 0.0),
        _ => a * b == product,
    }
}

/// Widens a spread by what `nnan`, `ninf` and `nsz` let a target assume.
fn relax(track: &Track, frame: &Frame, spread: Spread) -> Spread {
    let (flags, result) = (track.rule.flags, track.result);
    let breaks_promise = |slot: &crate::code::Slot| {
        let Class::Float(kind) = slot.class else { return false };
        let value = kind.decode(frame.words[slot.reg as usize]);
        (value.is_nan() && flags.contains(FastMath::NNAN))
            || (value.is_infinite() && flags.contains(FastMath::NINF))
    };
    if track.operands.iter().chain([&result]).any(breaks_promise) {
        return Spread::ANY;
    }
    let (Class::Float(kind), word) = (result.class, frame.words[result.reg as usize]) else { return spread };
    match spread
        .bound(result.class, word)
        .ends(result.class, word)
        .map(|ends| ends.map(|end| kind.decode(end)))
    {
        Some([low, high]) if flags.contains(FastMath::NSZ) && (low == 0.0 || high == 0.0) => Spread::Bound(
            Bound::floats(if low == 0.0 { -0.0 } else { low }, if high == 0.0 { 0.0 } else { high }),
        ),
        _ => spread,
    }
}

/// The nearest value of a format.
fn round(kind: FloatKind, value: f64) -> f64 {
    kind.decode(kind.encode(value))
}

/// The relative error of one rounding.
fn unit_roundoff(kind: FloatKind) -> f64 {
    1.0 / (1u64 << kind.precision()) as f64
}

fn least_positive(kind: FloatKind) -> f64 {
    kind.decode(1)
}
