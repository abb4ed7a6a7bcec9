//! The instructions of dataflow regions.

use crate::code::{Reg, Slot};
use std::ops::Range;
use terrace_ir::Loc;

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
