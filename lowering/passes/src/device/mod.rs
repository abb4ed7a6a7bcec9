//! From launches among host code to kernels, and to the host code that feeds and starts them.

mod confine;
mod failures;
mod lanes;
mod outline;
mod place;
mod reach;
mod scratch;

pub use confine::CONFINE_LAUNCHES;
pub use lanes::{SCALARIZE, SPLIT_LANES};
pub use outline::OUTLINE_KERNELS;
pub use place::PLACE_BUFFERS;

use crate::general::{CSE, SYMBOL_DCE};
use crate::loops::SHARE_INDICES;
use crate::low;
use crate::numbers::EXPAND_WIDE_INTEGERS;
use terrace_rewrite::Pipeline;

/// Takes loops, vectors and launches to what the C printer accepts for a GPU and its host.
pub fn for_gpu_emitter() -> Pipeline {
    Pipeline::new()
        // First, since it gives threads tables and temporaries.
        .then(&EXPAND_WIDE_INTEGERS)
        .then(&CONFINE_LAUNCHES)
        // While a launch still stands under the host's guards, which may prove its accesses aligned.
        .then(&SPLIT_LANES)
        .then(&OUTLINE_KERNELS)
        .then(&SYMBOL_DCE)
        .chain(low::for_host_emitter())
        .then(&low::SPLIT_VECTORS)
        .then(&CSE)
        .then(&SHARE_INDICES)
        // Last, since it bounds the indices of each kernel as they will be printed.
        .then(&PLACE_BUFFERS)
}
