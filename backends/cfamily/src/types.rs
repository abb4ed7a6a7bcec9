//! The types of C expressions.
//!
//! An integer lives in the smallest standard type that holds it, of either sign. A half is its 16
//! bits. A vector is padded to a power of two. A vector of `i1` is a mask: its lanes are 0 or -1, in
//! integers of whatever size its producer gives.

use std::fmt;
use terrace_dialects::hls::{self, Format};
use terrace_ir::{FloatKind, Type};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Number {
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float(FloatKind),
    /// `ap_int` or `ap_uint`, which has no spare bit.
    Ap {
        width: u32,
        is_signed: bool,
    },
    /// `ap_fixed` or `ap_ufixed`.
    Fixed(Format),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct CType {
    pub number: Number,
    pub lanes: Option<u32>,
}

/// The size of the type that holds an integer of this width.
pub(crate) fn container(width: u32) -> u32 {
    width.next_power_of_two().max(8)
}

impl CType {
    pub(crate) const BOOL: CType = CType { number: Number::Bool, lanes: None };
    pub(crate) const INDEX: CType = CType::BOOL.int(64, true);

    /// The type in which a number or a vector passes between blocks and functions.
    pub(crate) fn of(ty: Type) -> CType {
        let lanes = ty.lanes().map(|lanes| lanes.next_power_of_two() as u32);
        let number = match (ty.scalar().float_kind(), ty.scalar().int_width()) {
            (Some(kind), _) => Number::Float(kind),
            (_, Some(1)) if lanes.is_none() => Number::Bool,
            (_, width) => Number::Int { bits: container(width.expect("a number")), is_signed: true },
        };
        CType { number, lanes }
    }

    /// The type of a buffer's element in memory, which is as it crosses the boundary.
    pub(crate) fn stored(element: Type) -> CType {
        let is_signed = !element.is_unsigned() && element != Type::bool();
        element.int_width().map_or(CType::of(element), |width| CType::BOOL.int(container(width), is_signed))
    }

    /// The vendor's type for a number that is not one of C's own. A record is its word.
    pub(crate) fn vendor(ty: Type) -> Option<CType> {
        if let Some(format) = Format::of(ty) {
            return Some(CType { number: Number::Fixed(format), lanes: None });
        }
        let odd = || ty.int_width().filter(|width| ![1, 8, 16, 32, 64].contains(width));
        Some(CType::ap(hls::raw_type(ty).map_or_else(odd, |raw| raw.int_width())?, false))
    }

    pub(crate) fn ap(width: u32, is_signed: bool) -> CType {
        CType { number: Number::Ap { width, is_signed }, lanes: None }
    }

    pub(crate) fn is_vendor(self) -> bool {
        matches!(self.number, Number::Ap { .. } | Number::Fixed(_))
    }

    /// Integers of this size, in as many lanes.
    pub(crate) const fn int(self, bits: u32, is_signed: bool) -> CType {
        CType { number: Number::Int { bits, is_signed }, lanes: self.lanes }
    }

    /// Integers of the same size.
    pub(crate) fn with_sign(self, is_signed: bool) -> CType {
        self.int(self.bits(), is_signed)
    }

    pub(crate) fn with_lanes(self, lanes: impl Into<Option<u32>>) -> CType {
        CType { lanes: lanes.into(), ..self }
    }

    pub(crate) fn scalar(self) -> CType {
        self.with_lanes(None)
    }

    /// The type that comparing two of these gives.
    pub(crate) fn truth(self) -> CType {
        if self.is_vector() { self.with_sign(true) } else { CType::BOOL }
    }

    /// The size of one lane.
    pub(crate) fn bits(self) -> u32 {
        match self.number {
            Number::Bool => 8,
            Number::Int { bits, .. } => bits,
            Number::Float(kind) => kind.width(),
            Number::Ap { width, .. } | Number::Fixed(Format { width, .. }) => width,
        }
    }

    pub(crate) fn bytes(self) -> usize {
        (self.bits() / 8 * self.lanes.unwrap_or(1)) as usize
    }

    pub(crate) fn is_vector(self) -> bool {
        self.lanes.is_some()
    }

    pub(crate) fn is_int(self) -> bool {
        matches!(self.number, Number::Int { .. })
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self.number, Number::Int { is_signed: true, .. })
    }

    /// Whether the language computes with it as a float, which it does not with halves.
    pub(crate) fn is_real(self) -> bool {
        matches!(self.number, Number::Float(FloatKind::F32 | FloatKind::F64))
    }

    /// Whether the word is how some type displays.
    pub(crate) fn is_code(word: &str) -> bool {
        let (scalar, lanes) = word.split_once('x').unwrap_or((word, "1"));
        let bits = ["i", "u", "f", "bf"].iter().find_map(|prefix| scalar.strip_prefix(prefix));
        lanes.parse::<u32>().is_ok()
            && bits.is_some_and(|bits| ["8", "16", "32", "64", "128"].contains(&bits))
    }
}

/// The code that ends the name of each helper function: `u8`, `f32x4`.
impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            Number::Bool => f.write_str("bool")?,
            Number::Int { bits, is_signed } => write!(f, "{}{bits}", if is_signed { 'i' } else { 'u' })?,
            Number::Float(kind) => f.write_str(kind.name())?,
            Number::Ap { .. } | Number::Fixed(_) => unreachable!("the helpers of these are templates"),
        }
        self.lanes.map_or(Ok(()), |lanes| write!(f, "x{lanes}"))
    }
}
