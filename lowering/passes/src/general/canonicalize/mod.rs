//! `--canonicalize`, and the patterns that the built-in dialects bring to it.

use terrace_rewrite::{Patterns, pass, rewrite_greedily};

pass! {
    /// Folds constants, removes dead ops, and rewrites ops to their simplest form.
    pub static CANONICALIZE = Any("canonicalize", |ir, _| rewrite_greedily(ir, Patterns::canonical()));
}
