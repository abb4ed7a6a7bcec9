//! Passes that work at every level of the IR.

mod canonicalize;
mod cse;
mod inline;
mod overlaps;
mod reconcile;
mod symbol_dce;

pub use canonicalize::CANONICALIZE;
pub use cse::{CSE, eliminate_common_subexpressions};
pub use inline::INLINE;
pub(crate) use inline::inline_call;
pub use overlaps::CHECK_OVERLAPS;
pub use reconcile::RECONCILE_CASTS;
pub use symbol_dce::SYMBOL_DCE;
