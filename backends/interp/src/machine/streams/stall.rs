//! Why no stage can go on. Compiled code reports the same, from `tasks.c` in the runtime.

use super::{Awaited, Id, Streams};
use terrace_ir::{Diagnostic, Loc, Map, Result, error};

/// A task, what it waits for and where, and the task that could provide that.
#[derive(Clone, Copy)]
struct Link {
    task: Id,
    awaited: Awaited,
    loc: Loc,
    other: Option<Id>,
}

impl Streams<'_> {
    /// Follows the waits from the first task to their cause, and either deepens a stream or reports it.
    /// `None` if the cause is not in a dataflow region.
    #[cold]
    pub(crate) fn resolve_stall(&mut self) -> Option<Result<()>> {
        let mut task = self.first_running(*self.regions.keys().next()?)?;
        let (mut path, mut seen) = (Vec::new(), Map::default());
        while !seen.contains_key(&task) {
            let link = self.link(task)?;
            seen.insert(task, path.len());
            path.push(link);
            match link.other.filter(|&(number, position)| !self.regions[&number].ended[position]) {
                Some(other) => task = other,
                None => return Some(Err(self.forsaken(link))),
            }
        }
        let cycle = &path[seen[&task]..];
        if let Some(stream) = self.is_sizing.then(|| self.shallowest_full(cycle)).flatten() {
            *self.depth(stream) += 1;
            return Some(Ok(()));
        }
        let fault = error!(self.regions[&task.0].plan.loc, "deadlock: these stages wait in a cycle");
        Some(Err(cycle.iter().fold(fault, |fault, &link| fault.with_note(link.loc, self.describe(link)))))
    }

    fn first_running(&self, number: u64) -> Option<Id> {
        Some((number, self.regions[&number].ended.iter().position(|&ended| !ended)?))
    }

    fn link(&self, task: Id) -> Option<Link> {
        let (awaited, loc) = self.regions[&task.0].waits[task.1]?;
        let line = |(number, position): Id| Some(&self.regions.get(&number)?.plan.lines[position]);
        let other = match awaited {
            Awaited::Item(stream) => line(stream)?.writer.map(|task| (stream.0, task)),
            Awaited::Room(stream) => line(stream)?.reader.map(|task| (stream.0, task)),
            Awaited::End(other) => Some(other),
            Awaited::OwnStages(number) => {
                Some(self.regions.contains_key(&number).then(|| self.first_running(number))??)
            }
        };
        Some(Link { task, awaited, loc, other })
    }

    fn shallowest_full(&self, cycle: &[Link]) -> Option<Id> {
        let full = |awaited: Awaited| if let Awaited::Room(stream) = awaited { Some(stream) } else { None };
        let mut streams: Vec<Id> = cycle.iter().filter_map(|link| full(link.awaited)).collect();
        // The cycle passes through just one of a stage's own stages, and another may be the cause.
        if streams.is_empty() && cycle.iter().any(|link| matches!(link.awaited, Awaited::OwnStages(_))) {
            let waits = self.regions.values().flat_map(|region| region.waits.iter().zip(&region.ended));
            streams.extend(waits.filter(|(_, ended)| !**ended).filter_map(|(wait, _)| full((*wait)?.0)));
        }
        streams.into_iter().min_by_key(|&stream| self.held(stream))
    }

    fn held(&self, (number, position): Id) -> usize {
        self.regions[&number].queues[position].items.len()
    }

    fn task_name(&self, (number, position): Id) -> &str {
        &self.regions[&number].plan.tasks[position]
    }

    fn stream_name(&self, (number, position): Id) -> &str {
        &self.regions[&number].plan.lines[position].name
    }

    fn describe(&self, link: Link) -> String {
        let what = match link.awaited {
            Awaited::Item(stream) => format!("write {}, which is empty", self.stream_name(stream)),
            Awaited::Room(stream) => {
                format!("read {}, which is full at depth {}", self.stream_name(stream), self.held(stream))
            }
            Awaited::End(_) | Awaited::OwnStages(_) => "end".into(),
        };
        let other = self.task_name(link.other.expect("a cycle goes on"));
        format!("{} waits for {other} to {what}", self.task_name(link.task))
    }

    /// The task waits on a stream whose other end has ended, or is missing.
    fn forsaken(&self, Link { task, awaited, loc, other }: Link) -> Diagnostic {
        let (stream, what, verb, doing) = match awaited {
            Awaited::Item(stream) => (stream, "an item of", "writes", "writing"),
            Awaited::Room(stream) => (stream, "room in", "reads", "reading"),
            _ => unreachable!("a task that is waited for has not ended"),
        };
        // An empty stream has had as many writes as reads.
        let count = self.regions[&stream.0].queues[stream.1].read;
        let reason = match other {
            Some(other) => format!("{} has ended after {doing} {count}", self.task_name(other)),
            None => format!("no stage {verb} it"),
        };
        error!(loc, "{} waits for {what} {}, but {reason}", self.task_name(task), self.stream_name(stream))
    }
}
