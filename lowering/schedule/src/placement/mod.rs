//! Primitives that decide where a block is computed.

mod chain;
mod compute_at;
mod inline;
mod reverse_compute_at;
mod reverse_inline;
mod slide;
