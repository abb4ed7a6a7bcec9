//! Passes that decide how much storage temporaries take.

mod compact;
mod share;

pub use compact::COMPACT_BUFFERS;
pub use share::SHARE_STORAGE;
