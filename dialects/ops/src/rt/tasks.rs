//! The stages of a dataflow region as coroutines. `tasks.c` in the runtime describes the state and
//! the plan.

use crate::constraints::BUFFER;
use crate::func::verify_substituting_call;
use crate::tir::BufferType;
use terrace::{
    Body, Name, Result, Symbol, Symbols, Type, Value, Verify, VerifySymbols, ensure, interface, keyword_enum,
    op,
};

/// Calls a function once for each task of a plan, and ends when all the calls have. They take turns:
/// one runs until it reaches an `rt.wait`. The first argument is their state.
#[op("rt.tasks", writes, format = "$callee($arguments) plan $plan")]
pub struct Tasks {
    #[attr]
    callee: Symbol,
    #[operand]
    arguments: Vec<Value>,
    /// The names of the tasks and streams, for reports.
    #[attr]
    plan: Name,
}

#[interface]
impl VerifySymbols for Tasks {
    fn verify_symbols(&self, ir: &Body, symbols: &Symbols<'_>) -> Result<()> {
        verify_substituting_call(ir, self.op(), self.callee(ir), symbols)
    }
}

#[interface]
impl Verify for Tasks {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_state(ir, self.op(), self.arguments(ir).first().copied())
    }
}

fn verify_state(ir: &Body, op: terrace::Op, state: Option<Value>) -> Result<()> {
    let is_state =
        state.and_then(|state| BufferType::of(ir.ty(state))).is_some_and(|ty| ty.element.is_index());
    ensure!(is_state, ir.loc(op), "expected a buffer of `index` as the state of the tasks");
    Ok(())
}

keyword_enum! {
    /// What a task waits for.
    pub enum Awaited {
        /// An item in a stream that is empty.
        Item = "item",
        /// Room in a stream that is full.
        Room = "room",
        /// The end of another task.
        End = "end",
    }
}

/// Lets the other tasks run until something has happened to the stream or task of this number. It
/// fails if that can never be. Meanwhile they may use the state and the `shared` buffers.
#[op("rt.wait", writes, format = "$words for $awaited of $subject {sharing $shared}")]
pub struct Wait {
    /// The state of the tasks.
    #[operand(is = BUFFER)]
    words: Value,
    #[attr]
    awaited: Awaited,
    #[operand(type = Type::index())]
    subject: Value,
    #[operand(is = BUFFER)]
    shared: Vec<Value>,
}

#[interface]
impl Verify for Wait {
    fn verify(&self, ir: &Body) -> Result<()> {
        verify_state(ir, self.op(), Some(self.words(ir)))
    }
}
