//! The `cx` dialect: complex numbers, with a lowering to `arith`.

mod constant;
mod intrinsic;
mod lower;
mod ops;

pub use constant::Constant;
pub use lower::CX_TO_ARITH;
pub use ops::{Add, Conj, Create, Im, Mul, Re};

use terrace::{Constraint, Type, Validate, dialect_type, interface};

/// A complex number: `!cx.complex<f32>`. At run time it is two lanes, the real part first.
#[dialect_type("cx.complex")]
pub struct Complex {
    /// The type of each part.
    pub part: Type,
}

#[interface]
impl Validate for Complex {
    fn validate(&self) -> Result<(), String> {
        let part = self.part;
        part.float_kind().map(drop).ok_or_else(|| format!("expected a float for the parts, found {part}"))
    }
}

const COMPLEX: Constraint = Constraint { description: "a !cx.complex", accepts: Complex::is };
