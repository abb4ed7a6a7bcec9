//! Running schedules: those that are written, and those that Rust code makes step by step.

use crate::step::{Handles, drop_unproved_claims};
use terrace::{Body, Builder, Name, Op, Place, Result, Symbol, Value};
use terrace_dialects::func::Func;
use terrace_dialects::sched::Sequence;
use terrace_dialects::tir;

/// Sees the function after each step, which is an op of the schedule. An error ends the schedule.
pub type Observer<'a> = dyn FnMut(&Body, &Body, Op) -> Result<()> + 'a;

/// Applies a `sched.sequence` to a function in `tir`. If a step is refused, the function is left
/// as it was before that step. Returns the functions that it split off, for [`add_functions`](crate::add_functions).
pub fn replay(function: &mut Body, sequence: &Body, observer: &mut Observer<'_>) -> Result<Vec<Body>> {
    let mut handles = Handles::default();
    for op in sequence.entry().into_iter().flat_map(|steps| sequence.ops(steps)) {
        handles.apply(function, sequence, op)?;
        observer(function, sequence, op)?;
    }
    drop_unproved_claims(function);
    Ok(handles.design.split(function))
}

/// Stands for a block in a [`Schedule`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BlockHandle(pub(crate) Value);

/// Stands for a loop in a [`Schedule`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LoopHandle(pub(crate) Value);

/// Schedules a function from Rust, and records each step that succeeds as a `sched` op.
pub struct Schedule<'a> {
    ir: &'a mut Body,
    text: Body,
    handles: Handles,
}

impl<'a> Schedule<'a> {
    /// Starts an empty schedule for a function in `tir`.
    pub fn new(function: &'a mut Body, name: Name, target: Option<Name>) -> Schedule<'a> {
        let symbol = Symbol(Func::of(function).expect("only functions are scheduled").sym_name(function));
        let mut text = Body::new();
        let steps = text.new_block(&[]);
        let state = Sequence::state(&mut text, name, symbol, steps);
        let root = text.create_root(state, function.loc(function.root()));
        text.cast::<Sequence>(root).expect("just made").set_target(&mut text, target);
        Schedule { ir: function, text, handles: Handles::default() }
    }

    /// The function as it is now.
    pub fn ir(&self) -> &Body {
        self.ir
    }

    /// The `sched.sequence` of the steps taken so far.
    pub fn text(&self) -> &Body {
        &self.text
    }

    /// The `sched.sequence` of the steps taken. The function stays whole, whatever they placed or outlined.
    pub fn finish(self) -> Body {
        drop_unproved_claims(self.ir);
        self.text
    }

    /// As [`finish`](Self::finish), but splits off the functions that steps placed or outlined, and
    /// returns them too, for [`add_functions`](crate::add_functions).
    pub fn finish_and_split(self) -> (Body, Vec<Body>) {
        drop_unproved_claims(self.ir);
        (self.text, self.handles.design.split(self.ir))
    }

    /// The block that a handle stands for, unless a step consumed it.
    pub fn block_of(&self, handle: BlockHandle) -> Option<tir::Block> {
        self.ir.cast(self.handles.get(handle.0)?)
    }

    /// The loop that a handle stands for, unless a step consumed it.
    pub fn loop_of(&self, handle: LoopHandle) -> Option<tir::For> {
        self.ir.cast(self.handles.get(handle.0)?)
    }

    /// Names the loops that the latest step made, as naming their handles in a schedule's text does.
    pub fn name_loops<const N: usize>(&mut self, loops: [LoopHandle; N], names: [&str; N]) {
        for (handle, name) in loops.into_iter().zip(names.map(Name::from)) {
            self.text.set_value_name(handle.0, name);
            if let Some(each) = self.loop_of(handle) {
                self.ir.set_value_name(each.variable(self.ir), name);
            }
        }
    }

    /// Takes all the steps of `steps`, or none if one is refused.
    pub fn attempt<T>(&mut self, steps: impl FnOnce(&mut Schedule<'_>) -> Result<T>) -> Result<T> {
        let (text, handles) = (&mut self.text, &mut self.handles);
        let last = text.entry().and_then(|block| text.last_op(block));
        self.ir.transaction(|ir| {
            let mut inner = Schedule { ir, text: std::mem::take(text), handles: handles.clone() };
            let outcome = steps(&mut inner);
            *text = inner.text;
            if outcome.is_ok() {
                *handles = inner.handles;
            } else {
                while let Some(op) =
                    text.entry().and_then(|block| text.last_op(block)).filter(|&op| Some(op) != last)
                {
                    text.erase(op);
                }
            }
            outcome
        })
    }

    /// Applies the op that `build` makes, and returns its handles. This is how a primitive of
    /// another crate is taken from Rust.
    pub fn run<T: Into<Op>>(&mut self, build: impl FnOnce(&mut Builder<'_>) -> T) -> Result<Vec<Value>> {
        let (steps, loc) =
            (self.text.entry().expect("a schedule has a block"), self.text.loc(self.text.root()));
        let op = build(&mut Builder::new(&mut self.text, Place::End(steps), loc)).into();
        self.handles.apply(self.ir, &self.text, op).inspect_err(|_| self.text.erase(op))?;
        let results = self.text.results(op).to_vec();
        for (position, &handle) in results.iter().enumerate() {
            let target = self.handles.get(handle).expect("just made");
            let variable =
                self.ir.cast::<tir::For>(target).and_then(|each| self.ir.value_name(each.variable(self.ir)));
            let name = variable.or_else(|| Some(self.ir.cast::<tir::Block>(target)?.name(self.ir)));
            // Neighbours of one name would print as a group.
            let repeats = position > 0 && self.text.value_name(results[position - 1]) == name;
            self.text.set_value_name(
                handle,
                name.map(|name| if repeats { format!("{name}_{position}").into() } else { name }),
            );
        }
        Ok(results)
    }

    pub(crate) fn run_for_block<T: Into<Op>>(
        &mut self,
        build: impl FnOnce(&mut Builder<'_>) -> T,
    ) -> Result<BlockHandle> {
        Ok(BlockHandle(self.run(build)?[0]))
    }

    pub(crate) fn run_for_loops<T: Into<Op>>(
        &mut self,
        build: impl FnOnce(&mut Builder<'_>) -> T,
    ) -> Result<Vec<LoopHandle>> {
        Ok(self.run(build)?.into_iter().map(LoopHandle).collect())
    }
}

impl From<BlockHandle> for Value {
    fn from(handle: BlockHandle) -> Value {
        handle.0
    }
}

impl From<LoopHandle> for Value {
    fn from(handle: LoopHandle) -> Value {
        handle.0
    }
}

pub(crate) fn values(handles: &[impl Into<Value> + Copy]) -> Vec<Value> {
    handles.iter().map(|&handle| handle.into()).collect()
}
