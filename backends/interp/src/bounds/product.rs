//! Notices when some grouping of a float product leaves the range of its format.

use super::{Bound, Spread, least_positive, unit_roundoff};
use crate::code::{Slot, Track};
use crate::machine::Frame;
use terrace_ir::FloatKind;

/// A product that may be regrouped with the factors that are still to come.
#[derive(Clone, Copy)]
pub(crate) struct Factors {
    pub bound: Bound,
    /// The greatest and the least magnitude of a product of some of its factors.
    greatest: f64,
    least: f64,
}

/// The spread of a step of such a product, given the bound that its roundings alone lead to.
pub(crate) fn multiply(track: &Track, kind: FloatKind, frame: &Frame, bound: Bound) -> Spread {
    let extremes = |slot: Slot| match frame.spreads[slot.reg as usize] {
        Spread::Factors(factors) => (factors.greatest, factors.least),
        _ => {
            let magnitude = kind.decode(frame.words[slot.reg as usize]).abs();
            (magnitude.max(1.0), magnitude.min(1.0))
        }
    };
    let (a, b) = (extremes(track.operands[0]), extremes(track.operands[1]));
    let (greatest, least) = (a.0 * b.0, a.1 * b.1);
    // A group that overflows or underflows matters if the other factors could bring it back.
    let least_normal = least_positive(kind) / unit_roundoff(kind) / 2.0;
    let may_overflow = greatest > kind.greatest_finite() && least < 1.0;
    let may_underflow = 0.0 < least && least < least_normal && greatest > 1.0;
    if may_overflow || may_underflow {
        Spread::ANY
    } else {
        Spread::Factors(Factors { bound, greatest, least })
    }
}
