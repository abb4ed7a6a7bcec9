//! Tasks: strands of execution that share memory and take turns.
//!
//! A task runs until an instruction says that it must wait. That instruction changes nothing, and is
//! tried again once every other task has had a turn. When all wait and none gets further, they never will.

use super::claims::Claims;
use super::{Activation, Frame, Machine};
use crate::code::{Label, Site};
use itertools::Itertools;
use std::collections::VecDeque;
use std::mem::swap;
use terrace_ir::{Diagnostic, Result};

/// What making a task counts for, in steps.
const SPAWN_STEPS: u64 = 100;
const MAX_WAITS_SHOWN: usize = 16;

#[derive(Clone, Copy, Default)]
struct Identity {
    /// Counts up with each task that is made. The entry's is 0.
    number: u64,
    parent: Option<u64>,
}

struct Task<'p> {
    identity: Identity,
    frames: Vec<Frame>,
    stack: Vec<Activation<'p>>,
    claims: Claims<'p>,
    waits_at: Option<&'p Site>,
}

/// Changes whenever a task gets further.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Progress {
    steps: u64,
    depth: usize,
    next: usize,
}

#[derive(Default)]
pub(crate) struct Tasks<'p> {
    running: Identity,
    /// In the order of their turns.
    suspended: VecDeque<Task<'p>>,
    made: u64,
    /// How many turns in a row got no further.
    idle_turns: usize,
    /// Where the running task was when its turn began.
    resumed_at: Progress,
}

impl Tasks<'_> {
    /// The number of the task that is running.
    pub(crate) fn running(&self) -> u64 {
        self.running.number
    }

    /// The number that the next task will get.
    pub(crate) fn next_number(&self) -> u64 {
        self.made + 1
    }

    /// Whether a task that the running one made has yet to end.
    pub(crate) fn has_children(&self) -> bool {
        self.suspended.iter().any(|task| task.identity.parent == Some(self.running.number))
    }

    #[cold]
    fn deadlock(&self) -> Diagnostic {
        let waits = self.suspended.iter().sorted_by_key(|task| task.identity.number).filter_map(|task| {
            let (site, top) = (task.waits_at?, task.stack.last()?);
            Some(site.fault(&site.text, &task.frames[top.frame]))
        });
        let mut waits = waits.unique_by(Diagnostic::loc).take(MAX_WAITS_SHOWN);
        let first = waits.next().expect("a task without children waits at a site").prefixed("deadlock");
        waits.fold(first, |fault, other| fault.with_note(other.loc(), other.message()))
    }
}

impl<'p> Machine<'p> {
    fn progress(&self) -> Progress {
        Progress {
            steps: self.steps,
            depth: self.stack.len(),
            next: self.stack.last().map_or(0, |top| top.next),
        }
    }

    pub(super) fn spawn(&mut self, entry: Label) {
        let own = &self.frames[self.stack.last().expect("the parent is under way").frame];
        let (tasks, frame) = (&mut self.tasks, Frame { storages: Vec::new(), ..own.clone() });
        (tasks.made, self.steps) = (tasks.made + 1, self.steps + SPAWN_STEPS);
        tasks.suspended.push_back(Task {
            identity: Identity { number: tasks.made, parent: Some(tasks.running.number) },
            frames: vec![frame],
            stack: vec![Activation { frame: 0, next: entry as usize, call: None }],
            claims: Claims::default(),
            waits_at: None,
        });
    }

    /// Ends the turn of the running task, which has to wait.
    pub(super) fn suspend(&mut self, site: Option<&'p Site>) -> Result<()> {
        let is_idle = self.progress() == self.tasks.resumed_at;
        self.tasks.idle_turns = if is_idle { self.tasks.idle_turns + 1 } else { 0 };
        let identity = self.tasks.running;
        let mut own = Task {
            identity,
            frames: Vec::new(),
            stack: Vec::new(),
            claims: Claims::default(),
            waits_at: site,
        };
        self.exchange(&mut own);
        self.tasks.suspended.push_back(own);
        if self.tasks.idle_turns >= self.tasks.suspended.len() {
            self.streams.resolve_stall().unwrap_or_else(|| Err(self.tasks.deadlock()))?;
            self.tasks.idle_turns = 0;
        }
        self.next_turn();
        Ok(())
    }

    pub(super) fn exit(&mut self) {
        self.memory.release(self.frames.drain(..).flat_map(|frame| frame.storages));
        self.tasks.idle_turns = 0;
        self.next_turn();
    }

    fn next_turn(&mut self) {
        let mut next = self.tasks.suspended.pop_front().expect("the entry's task never exits");
        self.exchange(&mut next);
        self.tasks.resumed_at = self.progress();
    }

    fn exchange(&mut self, task: &mut Task<'p>) {
        swap(&mut self.tasks.running, &mut task.identity);
        swap(&mut self.frames, &mut task.frames);
        swap(&mut self.stack, &mut task.stack);
        swap(&mut self.claims, &mut task.claims);
    }
}
