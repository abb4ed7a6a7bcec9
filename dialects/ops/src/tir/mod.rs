//! The `tir` dialect: loops over buffers. Blocks mark what a schedule may rearrange.

mod access;
mod block;
mod control;
mod external;
mod index;
mod init;
mod memory;
mod vector;
mod written;

pub use access::Access;
pub use block::{Axis, AxisKind, Block, Init};
pub(crate) use control::verify_statements;
pub use control::{Assert, Call, For, If, LoopKind, While, Yield};
pub use external::Extern;
pub use index::{Holds, Index, index_value, known_index, replace_index};
pub use init::InitPlan;
pub(crate) use memory::verify_write;
pub use memory::{
    Alloc, BufferType, Constant, Load, Prefetch, RESULT_ATTR, Scope, Store, StrideRule, View, storage_of,
};
pub use vector::{Broadcast, Extract, Gather, Pack, Ramp, Reduce, Scatter, Shuffle, VLoad, VStore};
pub use written::{is_written_within, written_parameters};
