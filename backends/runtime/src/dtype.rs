//! The element types that cross a boundary, and how the IR's types map onto them.

use std::fmt;

/// An element type of NumPy and DLPack. It displays as they spell it: `float32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    BF16,
    F32,
    F64,
}

use DType::*;

impl DType {
    pub const ALL: [DType; 13] = [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64];

    /// Bytes per element.
    pub fn size(self) -> usize {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 | BF16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64)
    }

    /// The smallest integer type of at least `bits` bits, or else the 64-bit one.
    fn integer(bits: u32, signed: bool) -> DType {
        let by_size = if signed { [I8, I16, I32, I64] } else { [U8, U16, U32, U64] };
        by_size.into_iter().find(|dtype| dtype.size() * 8 >= bits as usize).unwrap_or(by_size[3])
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match self {
            Bool => return f.write_str("bool"),
            I8 | I16 | I32 | I64 => "int",
            U8 | U16 | U32 | U64 => "uint",
            F16 | F32 | F64 => "float",
            BF16 => "bfloat",
        };
        write!(f, "{family}{}", self.size() * 8)
    }
}

/// The sign that an integer type declares: `i8`, `si8` or `ui8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signless,
    Signed,
    Unsigned,
}

/// How elements of one IR type are stored in an [`Array`](crate::Array) or a DLPack tensor.
///
/// An integer narrower than its storage is read from the low bits. It is written zero-extended if it is
/// unsigned or a bool, and sign-extended otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Boundary {
    /// The type of results.
    pub dtype: DType,
    /// A second type that arguments may have: the unsigned twin, for a signless integer.
    pub alternative: Option<DType>,
    /// The extent of the extra trailing axis of little-endian limbs, for an integer above 64 bits.
    pub limbs: Option<usize>,
}

impl Boundary {
    /// Elements that cross as exactly `dtype`.
    pub fn exact(dtype: DType) -> Boundary {
        Boundary { dtype, alternative: None, limbs: None }
    }

    pub fn integer(bits: u32, sign: Sign) -> Boundary {
        match (bits, sign) {
            (1, Sign::Signless) => Boundary::exact(Bool),
            (65.., _) => Boundary { limbs: Some(bits.div_ceil(64) as usize), ..Boundary::exact(U64) },
            (_, Sign::Signless) => Boundary {
                alternative: Some(DType::integer(bits, false)),
                ..Boundary::exact(DType::integer(bits, true))
            },
            _ => Boundary::exact(DType::integer(bits, sign == Sign::Signed)),
        }
    }

    pub fn accepts(&self, dtype: DType) -> bool {
        dtype == self.dtype || Some(dtype) == self.alternative
    }

    /// Bytes per element, all limbs included.
    pub fn size(&self) -> usize {
        self.dtype.size() * self.limbs.unwrap_or(1)
    }

    /// The shape of the array that holds a tensor of these extents.
    pub fn shape(&self, extents: &[usize]) -> Vec<usize> {
        extents.iter().copied().chain(self.limbs).collect()
    }
}

/// The accepted types: `int32 or uint32`.
impl fmt::Display for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.dtype)?;
        self.alternative.map_or(Ok(()), |other| write!(f, " or {other}"))
    }
}
