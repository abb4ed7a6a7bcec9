//! Which functions become hardware.

use terrace_dialects::func::{Func, reached_symbols};
use terrace_ir::{Body, Symbols};

/// Marks a private function that is hardware, and may have ports. Its callers are then software.
pub const TOP_ATTR: &str = "hls.top";

fn is_marked_top(ir: &Body) -> bool {
    ir.attr(ir.root(), TOP_ATTR).is_some()
}

/// Whether a function may be the outside of a design.
pub fn may_have_ports(ir: &Body) -> bool {
    ir.is_public(ir.root()) || is_marked_top(ir)
}

/// Whether a function is the outside of a design: it is marked so, or is public and calls none that is.
pub fn is_top(ir: &Body, symbols: &Symbols<'_>) -> bool {
    let reaches_marked = || {
        reached_symbols(symbols, Vec::from_iter(ir.referenced_symbols(ir.root())))
            .into_values()
            .any(is_marked_top)
    };
    Func::of(ir).is_some() && (is_marked_top(ir) || (ir.is_public(ir.root()) && !reaches_marked()))
}
