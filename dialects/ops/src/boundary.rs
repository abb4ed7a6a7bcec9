//! How elements cross into and out of a program.

use crate::MAX_INT_WIDTH;
use terrace::{FloatKind, Sign, Type, TypeKind};
use terrace_runtime::{Boundary, DType};

/// The arrays that can hold a builtin element type, if any can.
pub fn boundary_of(element: Type) -> Option<Boundary> {
    Some(match *element.kind() {
        TypeKind::Index => Boundary::integer(64, terrace_runtime::Sign::Signless),
        TypeKind::Int { width: width @ 1..=MAX_INT_WIDTH, sign } => Boundary::integer(
            width,
            match sign {
                Sign::Signless => terrace_runtime::Sign::Signless,
                Sign::Signed => terrace_runtime::Sign::Signed,
                Sign::Unsigned => terrace_runtime::Sign::Unsigned,
            },
        ),
        TypeKind::Float(kind) => Boundary::exact(match kind {
            FloatKind::F16 => DType::F16,
            FloatKind::BF16 => DType::BF16,
            FloatKind::F32 => DType::F32,
            FloatKind::F64 => DType::F64,
        }),
        _ => return None,
    })
}
