//! The `cx` dialect: complex numbers, with lowerings to `te` and `arith`.

mod constant;
mod intrinsic;
mod matrices;
mod ops;
mod to_arith;
mod to_te;

pub use constant::Constant;
pub use matrices::{MatMul, Power};
pub use ops::{Add, Conj, Create, Im, Mul, Norm, Re};
pub use to_arith::CX_TO_ARITH;
pub use to_te::CX_TO_TE;

use terrace::rewrite::lowering;
use terrace::{Constraint, Type, Validate, dialect_type, interface};

// With this, programs that use the dialect compile for every target.
lowering!(CX_TO_TE, CX_TO_ARITH);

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
