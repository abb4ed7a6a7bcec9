//! Working on the bodies of a module in parallel, with results in a fixed order.

use rayon::prelude::*;
use terrace_ir::{Body, Result};

pub(crate) const MODULE: &str = "builtin.module";
pub(crate) const FUNCTION: &str = "func.func";

/// Whether the body is a `func.func` that is defined, not merely declared.
pub fn is_function(body: &Body) -> bool {
    body.name(body.root()).as_str() == FUNCTION && body.entry().is_some()
}

/// Runs `work` on each body, on several threads if that pays, and keeps the results in order.
pub(crate) fn map_bodies<B, T>(bodies: Vec<B>, work: impl Fn(B) -> T + Sync + Send) -> Vec<T>
where
    B: std::ops::Deref<Target = Body> + Send,
    T: Send,
{
    if Body::worth_threads(&bodies) && !crate::trace::is_on() {
        bodies.into_par_iter().map(work).collect()
    } else {
        bodies.into_iter().map(work).collect()
    }
}

/// Runs `work` on each defined function, at any depth, and returns the first one's failure.
pub fn for_each_function(module: &mut Body, work: impl Fn(&mut Body) -> Result<()> + Sync) -> Result<()> {
    map_bodies(functions(module), &work).into_iter().collect()
}

/// The defined functions at any depth; a function is its own only one.
pub(crate) fn functions(top: &mut Body) -> Vec<&mut Body> {
    let (mut found, mut pending) = (Vec::new(), vec![top]);
    while let Some(body) = pending.pop() {
        if is_function(body) {
            found.push(body);
        } else {
            let first = pending.len();
            pending.extend(body.nested_bodies_mut().map(|(_, nested)| nested));
            pending[first..].reverse();
        }
    }
    found
}
