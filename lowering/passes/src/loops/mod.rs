//! From blocks under loops to straight vector code on flat buffers.

mod blocks;
mod edges;
mod extremes;
mod flatten;
mod fma;
mod gathers;
mod guards;
mod hoist;
mod nests;
mod reductions;
mod share;
mod short;
mod simplify;
mod storage;
mod tasks;
mod tighten;
mod transpose;
mod unroll;
mod vectorize;

pub use blocks::LOWER_BLOCKS;
pub use edges::VERSION_EDGES;
pub use flatten::FLATTEN_BUFFERS;
pub use fma::FORM_FMA;
pub use gathers::SPLIT_GATHERS;
pub use hoist::HOIST_INVARIANTS;
pub use reductions::REDUCE_LANES;
pub use share::SHARE_INDICES;
pub use short::VERSION_SHORT_LOOPS;
pub use simplify::SIMPLIFY_INDICES;
pub(crate) use storage::buffer_position;
pub use tasks::FORM_TASKS;
pub use tighten::TIGHTEN_LOOPS;
pub use unroll::UNROLL_LOOPS;
pub use vectorize::VECTORIZE_LOOPS;
