//! Passes that decide how much storage temporaries take.

mod compact;

pub use compact::COMPACT_BUFFERS;
