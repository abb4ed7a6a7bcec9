//! The last passes before an emitter. They do the work that every target shares, so that an
//! emitter translates op by op.

mod bind_arguments;
mod bounds_checks;
pub(crate) mod calculate;
pub(crate) mod expand_arith;
mod expand_half;
mod expand_math;
mod guard_undefined;
mod lower_externs;
mod split_vectors;

pub use bind_arguments::BIND_ARGUMENTS;
pub use bounds_checks::BOUNDS_CHECKS;
pub use expand_arith::EXPAND_ARITH;
pub use expand_half::EXPAND_HALF;
pub use expand_math::EXPAND_MATH;
pub use guard_undefined::GUARD_UNDEFINED;
pub use lower_externs::LOWER_EXTERNS;
pub use split_vectors::SPLIT_VECTORS;

use crate::numbers::EXPAND_WIDE_INTEGERS;
use terrace_rewrite::Pipeline;

/// Takes loops and vectors to what a host emitter accepts. Each pass may make ops that only the
/// later ones remove: entry points and packed calls convert halves, wide conversions pass through f64,
/// halves compute in f32, and rounded divisions become plain ones.
pub fn for_host_emitter() -> Pipeline {
    Pipeline::new()
        .then(&EXPAND_WIDE_INTEGERS)
        .then(&BIND_ARGUMENTS)
        .then(&LOWER_EXTERNS)
        .then(&EXPAND_ARITH)
        .then(&EXPAND_HALF)
        .then(&EXPAND_MATH)
        .then(&GUARD_UNDEFINED)
}
