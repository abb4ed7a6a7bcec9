//! Passes that work at every level of the IR.

mod canonicalize;

pub use canonicalize::CANONICALIZE;
