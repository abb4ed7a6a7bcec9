//! Run-time values, as folders and the interpreter compute them.

mod float;
mod int;

pub use float::FloatKind;
pub use int::Int;

use std::sync::Arc;

/// A value without its type.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Datum {
    /// An integer or index. A signless one is held in the signed range of its width, so the
    /// `i1` true is -1.
    Int(Int),
    /// The bits of a float, in its own format.
    Float(u64),
    /// The lanes of a vector, or the parts of a dialect's own compound value.
    Lanes(Arc<[Datum]>),
}

impl Datum {
    /// The integer. Panics on anything else, which verified IR rules out.
    pub fn int(&self) -> &Int {
        match self {
            Datum::Int(int) => int,
            other => panic!("expected an integer, found {other:?}"),
        }
    }

    /// The bits of the float. Panics on anything else.
    pub fn bits(&self) -> u64 {
        match self {
            Datum::Float(bits) => *bits,
            other => panic!("expected a float, found {other:?}"),
        }
    }

    /// The value of an `index`, or of an integer of at most 64 bits.
    pub fn index(&self) -> i64 {
        self.int().low_bits() as i64
    }

    /// Whether the `i1` is true.
    pub fn is_true(&self) -> bool {
        !self.int().is_zero()
    }

    /// The lanes of a vector; a scalar is its own only lane.
    pub fn lanes(&self) -> &[Datum] {
        match self {
            Datum::Lanes(lanes) => lanes,
            scalar => std::slice::from_ref(scalar),
        }
    }

    /// The scalar that every lane holds, if they agree.
    pub fn splat(&self) -> Option<&Datum> {
        let (first, rest) = self.lanes().split_first()?;
        rest.iter().all(|lane| lane == first).then_some(first)
    }
}

impl From<Int> for Datum {
    fn from(int: Int) -> Datum {
        Datum::Int(int)
    }
}

impl From<i64> for Datum {
    fn from(int: i64) -> Datum {
        Datum::Int(int.into())
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Datum {
        Datum::from(-i64::from(truth))
    }
}

impl FromIterator<Datum> for Datum {
    fn from_iter<I: IntoIterator<Item = Datum>>(lanes: I) -> Datum {
        Datum::Lanes(lanes.into_iter().collect())
    }
}
