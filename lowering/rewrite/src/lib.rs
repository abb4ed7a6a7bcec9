//! The machinery that changes IR: passes and their manager, patterns and the greedy driver, and
//! dialect conversion. Other crates add passes and patterns with one declaration each.

mod bodies;
mod conversion;
mod pass;
mod pattern;
mod trace;

pub use bodies::{for_each_function, is_function};
pub use conversion::{Conversion, ConversionRewriter, Legality, TypeConverter, reconcile_casts};
pub use pass::{Anchor, Instrument, Pass, PassContext, PassManager, PassOption, Pipeline, Step, lowerings};
pub use pattern::{Materialize, Patterns, Rewriter, Root, is_removable, rewrite_greedily};
pub use trace::{Decline, trace_patterns};

/// What the declaration macros expand to. Not for direct use.
#[doc(hidden)]
pub mod __private {
    pub use crate::pass::{Lowering, check_option};
    pub use crate::pattern::Canonicalization;
    pub use inventory;
}
