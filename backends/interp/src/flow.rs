//! The instructions of dataflow regions, and the search for the depths that streams need.

use crate::code::{Mode, Reg, Slot};
use crate::{Arguments, Interpreter};
use std::ops::Range;
use terrace_ir::{Body, Loc, Name, Result};

/// The `hls.stream` of one stream or an array of them.
pub(crate) struct Declaration {
    pub name: String,
    pub loc: Loc,
    pub depth: usize,
    /// The register that gets its handle.
    pub slot: Slot,
    /// The position of its first line.
    pub first: usize,
}

/// One stream, with the positions of the tasks at its ends.
pub(crate) struct Line {
    pub name: String,
    pub declaration: usize,
    pub writer: Option<usize>,
    pub reader: Option<usize>,
}

pub(crate) struct Plan {
    pub loc: Loc,
    /// Their names, in the order in which they are made.
    pub tasks: Vec<String>,
    pub lines: Vec<Line>,
    pub declarations: Vec<Declaration>,
}

/// One stream of an array.
pub(crate) struct Member {
    pub stream: Slot,
    /// The index and the extent of each axis.
    pub axes: Vec<(Reg, i64)>,
    pub name: String,
    pub loc: Loc,
}

/// The steps of a dataflow region, whose number is in the register `region`.
#[rustfmt::skip]
pub(crate) enum Flow {
    /// Makes the streams. The tasks are made next.
    Open { region: Reg, plan: Plan },
    /// Waits until these tasks have ended.
    Await { region: Reg, tasks: Range<usize>, loc: Loc },
    /// The last step of a task.
    End { region: Reg },
    /// Waits until all tasks have ended, and checks that the streams are empty.
    Close { region: Reg },
    Pick { from: Member, to: Slot },
    Read { from: Member, to: Slot },
    Write { from: Slot, to: Member },
}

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
