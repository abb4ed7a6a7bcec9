//! The search for the depths that streams need.

use crate::code::Mode;
use crate::{Arguments, Interpreter};
use terrace_ir::{Body, Loc, Name, Result};

/// The depth of a stream, or of each in an array.
#[derive(Clone, Debug)]
pub struct StreamDepth {
    /// As in `%pixels`.
    pub name: String,
    /// Its declaration.
    pub loc: Loc,
    /// What the program gives it.
    pub declared: usize,
    /// What it needed.
    pub needed: usize,
}

/// Depths with which a function runs on these arguments without deadlock, whatever it declares.
///
/// Every stream starts at depth 1. Whenever stages wait in a cycle, the shallowest full stream on
/// that cycle gains a place. Where the stages stall does not depend on how they take turns, so
/// neither does the result.
pub fn stream_depths(module: &Body, entry: Name, arguments: &Arguments) -> Result<Vec<StreamDepth>> {
    let interpreter = Interpreter::with_mode(module, entry, Mode { sizes_streams: true, ..Mode::default() })?;
    Ok(interpreter.start(arguments)?.machine.streams.depths())
}
