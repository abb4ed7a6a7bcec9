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

pub use access::{Access, short_even_step};
pub use block::{Axis, AxisKind, Block, Init};
pub use control::{Assert, Call, For, If, LoopKind, While, Yield, perfect_nest};
pub use external::Extern;
pub use index::{Holds, Index, index_value, known_index, replace_index};
pub use init::InitPlan;
pub(crate) use memory::verify_write;
pub use memory::{
    Alloc, BufferType, Constant, Load, Prefetch, RESULT_ATTR, Scope, Store, StrideRule, View,
    constant_length, is_result, storage_of, users_of_storage,
};
pub use vector::{Broadcast, Extract, Gather, Pack, Ramp, Reduce, Scatter, Shuffle, VLoad, VStore};
pub use written::{is_written_within, written_parameters};
