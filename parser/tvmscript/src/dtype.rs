//! TVM's element types.

use crate::limits::MAX_LANES;
use std::fmt;
use terrace_ir::{FloatKind, Sign, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Number {
    Bool,
    Int(u32),
    UInt(u32),
    Float(FloatKind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct DType {
    pub number: Number,
    pub lanes: i64,
}

impl DType {
    pub(crate) const BOOL: DType = DType::of(Number::Bool);
    pub(crate) const I32: DType = DType::of(Number::Int(32));
    pub(crate) const I64: DType = DType::of(Number::Int(64));
    pub(crate) const F32: DType = DType::of(Number::Float(FloatKind::F32));

    pub(crate) const fn of(number: Number) -> DType {
        DType { number, lanes: 1 }
    }

    /// Reads a name such as `float32x4`. Integers of less than a byte, which TVM packs, have no type here.
    pub(crate) fn named(name: &str) -> Option<DType> {
        let (scalar, lanes) = name.split_once('x').unwrap_or((name, "1"));
        let (family, bits) =
            scalar.split_at(scalar.find(|c: char| c.is_ascii_digit()).unwrap_or(scalar.len()));
        let number = match (family, if bits.is_empty() { 32 } else { bits.parse().ok()? }) {
            ("bool" | "boolean", 8 | 32) | ("uint", 1) => Number::Bool,
            ("int" | "i", bits @ (8 | 16 | 32 | 64)) => Number::Int(bits),
            ("uint" | "u", bits @ (8 | 16 | 32 | 64)) => Number::UInt(bits),
            ("float" | "f", 16) => Number::Float(FloatKind::F16),
            ("float" | "f", 32) => Number::Float(FloatKind::F32),
            ("float" | "f", 64) => Number::Float(FloatKind::F64),
            ("bfloat" | "bf", 16) => Number::Float(FloatKind::BF16),
            _ => return None,
        };
        let lanes = lanes.parse().ok().filter(|lanes| (1..=MAX_LANES).contains(lanes))?;
        (scalar.len() > 1).then_some(DType { number, lanes })
    }

    /// The type of the elements of a buffer, or of a scalar.
    pub(crate) fn of_type(ty: Type) -> Option<DType> {
        Some(DType::of(match (ty.float_kind(), ty.int_width()) {
            (Some(kind), _) => Number::Float(kind),
            (_, Some(1)) => Number::Bool,
            (_, width) if ty.is_unsigned() => Number::UInt(width?),
            (_, width) => Number::Int(width?),
        }))
    }

    pub(crate) fn with_lanes(self, lanes: i64) -> DType {
        DType { lanes, ..self }
    }

    pub(crate) fn bits(self) -> u32 {
        match self.number {
            Number::Bool => 1,
            Number::Int(bits) | Number::UInt(bits) => bits,
            Number::Float(kind) => kind.width(),
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.number, Number::Float(_))
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self.number, Number::Int(_))
    }

    pub(crate) fn is_bool(self) -> bool {
        self.number == Number::Bool
    }

    /// Whether TVM takes it that its arithmetic never overflows, as we do for indices.
    pub(crate) fn is_index(self) -> bool {
        matches!(self.number, Number::Int(32 | 64))
    }

    /// The type of one lane as a value.
    pub(crate) fn scalar(self) -> Type {
        if let Number::Float(kind) = self.number { Type::float(kind) } else { Type::int(self.bits()) }
    }

    /// The type of one lane in a buffer.
    pub(crate) fn element(self) -> Type {
        match self.number {
            Number::UInt(width) => Type::new(TypeKind::Int { width, sign: Sign::Unsigned }),
            _ => self.scalar(),
        }
    }

    /// The least and the greatest value of an integer type.
    pub(crate) fn range(self) -> (i128, i128) {
        let count = 1i128 << self.bits();
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    pub(crate) fn wrap(self, value: i128) -> i128 {
        let least = self.range().0;
        value.wrapping_sub(least).rem_euclid(1 << self.bits()) + least
    }

    /// The type in which TVM combines two numbers.
    pub(crate) fn common(self, other: DType) -> DType {
        let rank = |dtype: &DType| (dtype.is_float(), dtype.bits(), !dtype.is_signed());
        let are_two_halves = rank(&self) == rank(&other) && self.number != other.number;
        let wider = if are_two_halves { DType::F32 } else { std::cmp::max_by_key(self, other, rank) };
        wider.with_lanes(self.lanes.max(other.lanes))
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            Number::Bool => write!(f, "bool"),
            Number::Int(bits) => write!(f, "int{bits}"),
            Number::UInt(bits) => write!(f, "uint{bits}"),
            Number::Float(FloatKind::BF16) => write!(f, "bfloat16"),
            Number::Float(kind) => write!(f, "float{}", kind.width()),
        }?;
        if self.lanes > 1 { write!(f, "x{}", self.lanes) } else { Ok(()) }
    }
}
