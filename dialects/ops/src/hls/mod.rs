//! The `hls` dialect: what hardware needs beyond `tir`.

pub mod bits;
mod constant;
mod dataflow;
mod directives;
pub mod fixed;
mod format;
mod ip;
mod port;
pub mod record;
mod stream;

pub use constant::{Constant, raw_type};
pub use dataflow::{Dataflow, Handover, MAX_TASKS, Stage};
pub use directives::{Memory, MemoryKind, Partition, PartitionKind, Resource, is_directive};
pub use format::{FixedType, Format, Overflow, Rounding, UFixedType};
pub use ip::Ip;
pub(crate) use port::verify_interface;
pub use port::{PORT_ATTR, Port, Protocol};
pub use stream::{Pick, Read, Stream, StreamType, Transfer, Write, stream_of};
