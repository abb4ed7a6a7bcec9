//! Bounds a result by evaluating its op at the extremes of its operands.

use super::rule::Law;
use super::{Bound, least_positive, round, unit_roundoff};
use crate::code::{Class, Slot, Track};
use crate::machine::Frame;
use smallvec::{SmallVec, smallvec};
use terrace_ir::{Datum, FloatKind};

/// The most combinations of operands that are tried.
const MAX_PROBES: usize = 1024;

type Words = SmallVec<[u64; 4]>;

pub(crate) fn bound(track: &Track, frame: &Frame) -> Bound {
    let class = track.result.class;
    let Some(outcomes) = outcomes(track, frame) else { return Bound::Any };
    if class == Class::Boxed {
        let is_certain = track.rule.ulps == 0 && outcomes.iter().all(|outcome| *outcome == outcomes[0]);
        return if is_certain { Bound::Exact } else { Bound::Any };
    }
    let outcomes: SmallVec<[u64; 8]> = outcomes.iter().map(|outcome| class.word(outcome)).collect();
    let bound = Bound::around(class, outcomes.iter().copied());
    let range = |at: usize| float_range(frame, track.operands[at]).unwrap_or([f64::NAN; 2]);
    let (Class::Float(kind), Some(ends)) = (class, bound.ends(class, outcomes[0])) else {
        let wraps = track.rule.law == Law::Wrapping && matches!(bound, Bound::Ints(..0, 0..));
        return if wraps { Bound::Any } else { bound };
    };
    let [mut low, mut high] = ends.map(|end| kind.decode(end));
    if low.is_nan() {
        return bound;
    }
    match track.rule.law {
        Law::Wave if range(0)[0] < range(0)[1] => {
            // Their curvature is at most 1, which limits how far they bulge between two points.
            let bulge = (range(0)[1] - range(0)[0]).powi(2) / 8.0;
            (low, high) = ((low - bulge).max(-1.0), (high + bulge).min(1.0));
        }
        Law::Tangent if range(0)[1] - range(0)[0] > 1.0 || range(0)[0].tan() > range(0)[1].tan() => {
            return Bound::Any;
        }
        // A product that overflows in this order may not in another.
        Law::Multiply if track.rule.ulps > 0 && (low.is_infinite() || high.is_infinite()) => {
            return Bound::Any;
        }
        Law::Remainder => {
            let quotients = [0, 1].map(|a| [0, 1].map(|b| (range(0)[a] / range(1)[b]).trunc()));
            if quotients.as_flattened().iter().any(|&quotient| quotient != quotients[0][0]) {
                high = range(1)[0].abs().max(range(1)[1].abs());
                low = -high;
            }
        }
        _ => {}
    }
    let ulps = track.rule.ulps;
    if low.is_infinite() && low == high && !is_near_overflow(track, frame, kind) {
        return Bound::Exact;
    }
    Bound::floats(round(kind, -raise(kind, -low, ulps)), round(kind, raise(kind, high, ulps)))
}

/// Whether an infinite result turns finite if an operand moves a little, so that the exact value
/// may be within a few units of the greatest float.
fn is_near_overflow(track: &Track, frame: &Frame, kind: FloatKind) -> bool {
    let nudged = |at: usize, step: i64| {
        let slot = track.operands[at];
        let (Class::Float(operand), word) = (slot.class, frame.words[slot.reg as usize]) else {
            return false;
        };
        let mut values: SmallVec<[Datum; 3]> = track.operands.iter().map(|&slot| frame.get(slot)).collect();
        values[at] = Datum::Float(word.saturating_add_signed(step));
        // Zeros and infinities give limits, which are exact.
        operand.decode(word).is_normal() && kind.decode((track.kernel)(&values).bits()).is_finite()
    };
    let step = 2 * i64::from(track.rule.ulps);
    (0..track.operands.len()).any(|at| nudged(at, step) || nudged(at, -step))
}

fn float_range(frame: &Frame, slot: Slot) -> Option<[f64; 2]> {
    let Class::Float(kind) = slot.class else { return None };
    Some(frame.bound(slot).ends(slot.class, frame.words[slot.reg as usize])?.map(|end| kind.decode(end)))
}

/// A value so many units in the last place higher.
fn raise(kind: FloatKind, value: f64, ulps: u32) -> f64 {
    if ulps == 0 {
        return value;
    }
    let (value, step) = (value.max(-kind.greatest_finite()), 2.0 * unit_roundoff(kind));
    // Just below a power of two, the exact value may lie above it, where units are twice as large.
    let magnitude = (value.abs() * (1.0 + f64::from(ulps) * step)).min(f64::MAX);
    let binade = f64::from_bits(magnitude.to_bits() & f64::INFINITY.to_bits());
    value + f64::from(ulps) * (binade * step).max(least_positive(kind))
}

/// The values of an operand that are worth trying, or `None` if they are too many.
fn probes(law: Law, bound: Bound, slot: Slot, word: u64) -> Option<Words> {
    match (bound, slot.class) {
        (Bound::Exact, _) => Some(smallvec![word]),
        (Bound::Floats(low, high), Class::Float(kind)) => {
            let zeros = (low.is_sign_negative() && high.is_sign_positive()).then_some([kind.sign_bit(), 0]);
            Some(
                [low, high]
                    .into_iter()
                    .map(|end| kind.encode(end))
                    .chain(zeros.into_iter().flatten())
                    .collect(),
            )
        }
        (Bound::Ints(low, high), _) if law == Law::Monotone => Some(smallvec![low as u64, high as u64]),
        (Bound::Ints(low, high), _) if high.abs_diff(low) < MAX_PROBES as u64 => {
            Some((low..=high).map(|int| int as u64).collect())
        }
        _ => None,
    }
}

/// The reference's result, and the results at the probes.
fn outcomes(track: &Track, frame: &Frame) -> Option<SmallVec<[Datum; 6]>> {
    let (operands, class) = (&track.operands, track.result.class);
    let mut outcomes: SmallVec<[Datum; 6]> = smallvec![frame.get(track.result)];
    // A value that is used twice varies once.
    let first_use = |at: usize| operands.iter().position(|other| other.reg == operands[at].reg).unwrap_or(at);
    let mut choices: SmallVec<[Words; 3]> = SmallVec::new();
    for (at, &slot) in operands.iter().enumerate() {
        let bound = if first_use(at) == at { frame.bound(slot) } else { Bound::Exact };
        choices.push(probes(track.rule.law, bound, slot, frame.words[slot.reg as usize])?);
    }
    let count = choices.iter().try_fold(1usize, |count, words| count.checked_mul(words.len()))?;
    if count > MAX_PROBES {
        return None;
    }
    let mut values: SmallVec<[Datum; 3]> = operands.iter().map(|&slot| frame.get(slot)).collect();
    for mut probe in 0..if count > 1 { count } else { 0 } {
        for (at, words) in choices.iter().enumerate() {
            if words.len() > 1 {
                values[at] = operands[at].class.datum(words[probe % words.len()]);
                probe /= words.len();
            } else if first_use(at) != at {
                values[at] = values[first_use(at)].clone();
            }
        }
        outcomes.push((track.kernel)(&values));
    }
    if let (&[a, b], Class::Int(1)) = (&operands[..], class)
        && let (Class::Float(kind), Some(first), Some(second)) =
            (a.class, float_range(frame, a), float_range(frame, b))
        && a.class == b.class
        && first[0] <= second[1]
        && second[0] <= first[1]
    {
        let shared = Datum::Float(kind.encode(first[0].max(second[0])));
        outcomes.push((track.kernel)(&[shared.clone(), shared]));
    }
    Some(outcomes)
}
