//! Dataflow regions that are under way: the items in their streams, and who waits for whom.

mod stall;

use super::Frame;
use super::tasks::Tasks;
use crate::StreamDepth;
use crate::bounds::Spread;
use crate::flow::{Flow, Member, Plan};
use std::collections::{BTreeMap, VecDeque};
use terrace_ir::{Datum, Loc, Result, ensure, error};

/// A stream or a task: the number of its region, and its position there.
type Id = (u64, usize);

/// A handle is the number of the region above the position. No array is this large.
const POSITION_BITS: u32 = 28;
/// The handle of a pick whose index is out of range.
const STRAY: i64 = -1;

#[derive(Default)]
struct Queue {
    items: VecDeque<(Datum, Option<Spread>)>,
    read: u64,
}

#[derive(Clone, Copy)]
enum Awaited {
    Item(Id),
    Room(Id),
    End(Id),
    /// Those of the region with this number.
    OwnStages(u64),
}

struct Region<'p> {
    plan: &'p Plan,
    /// The position of the plan in [`Streams::depths`].
    depths: usize,
    first_task: u64,
    queues: Vec<Queue>,
    ended: Vec<bool>,
    running: usize,
    /// What each task waited for last, and where.
    waits: Vec<Option<(Awaited, Loc)>>,
}

#[derive(Default)]
pub(crate) struct Streams<'p> {
    /// Whether depths start at 1 and grow, rather than being as declared.
    is_sizing: bool,
    regions: BTreeMap<u64, Region<'p>>,
    opened: u64,
    /// For each plan that has run, the depth of each declaration.
    depths: Vec<(&'p Plan, Vec<usize>)>,
}

impl<'p> Streams<'p> {
    pub(crate) fn new(is_sizing: bool) -> Self {
        Streams { is_sizing, ..Streams::default() }
    }

    pub(crate) fn depths(&self) -> Vec<StreamDepth> {
        let all = self.depths.iter().flat_map(|(plan, depths)| plan.declarations.iter().zip(depths));
        all.map(|(it, &needed)| StreamDepth {
            name: it.name.clone(),
            loc: it.loc,
            declared: it.depth,
            needed,
        })
        .collect()
    }

    /// Runs one step, unless it has to wait.
    pub(crate) fn step(&mut self, step: &'p Flow, tasks: &Tasks<'_>, frame: &mut Frame) -> Result<bool> {
        let Some(wait) = self.attempt(step, tasks, frame)? else { return Ok(true) };
        let running = tasks.running();
        let mut regions = self.regions.values_mut().rev();
        let own =
            regions.find_map(|region| region.waits.get_mut(running.checked_sub(region.first_task)? as usize));
        own.into_iter().for_each(|own| *own = Some(wait));
        Ok(false)
    }

    fn attempt(
        &mut self,
        step: &'p Flow,
        tasks: &Tasks<'_>,
        frame: &mut Frame,
    ) -> Result<Option<(Awaited, Loc)>> {
        match step {
            Flow::Open { region, plan } => frame.words[*region as usize] = self.open(plan, tasks, frame),
            Flow::Await { region, tasks, loc } => {
                let number = frame.words[*region as usize];
                let running = tasks.clone().find(|&task| !self.regions[&number].ended[task]);
                return Ok(running.map(|task| (Awaited::End((number, task)), *loc)));
            }
            Flow::End { region } => {
                let region = self.region(frame.words[*region as usize]);
                region.ended[(tasks.running() - region.first_task) as usize] = true;
                region.running -= 1;
            }
            Flow::Close { region } => return self.close(frame.words[*region as usize]),
            Flow::Pick { from, to } => frame.set(*to, &from.handle(frame).unwrap_or(STRAY).into()),
            Flow::Read { from, to } => {
                let id = from.id(frame)?;
                let queue = &mut self.region(id.0).queues[id.1];
                let Some((item, spread)) = queue.items.pop_front() else {
                    return Ok(Some((Awaited::Item(id), from.loc)));
                };
                queue.read += 1;
                frame.set(*to, &item);
                spread.into_iter().for_each(|spread| frame.spreads[to.reg as usize] = spread);
            }
            Flow::Write { from, to } => {
                let id = to.id(frame)?;
                let depth = *self.depth(id);
                let items = &mut self.region(id.0).queues[id.1].items;
                if items.len() >= depth {
                    return Ok(Some((Awaited::Room(id), to.loc)));
                }
                items.push_back((frame.get(*from), frame.spreads.get(from.reg as usize).copied()));
            }
        }
        Ok(None)
    }

    fn region(&mut self, number: u64) -> &mut Region<'p> {
        self.regions.get_mut(&number).expect("a region outlives its tasks")
    }

    fn depth(&mut self, (number, position): Id) -> &mut usize {
        let region = &self.regions[&number];
        &mut self.depths[region.depths].1[region.plan.lines[position].declaration]
    }

    fn open(&mut self, plan: &'p Plan, tasks: &Tasks<'_>, frame: &mut Frame) -> u64 {
        let depths =
            self.depths.iter().position(|(known, _)| std::ptr::eq(*known, plan)).unwrap_or_else(|| {
                let depths = plan.declarations.iter().map(|it| if self.is_sizing { 1 } else { it.depth });
                self.depths.push((plan, depths.collect()));
                self.depths.len() - 1
            });
        let (number, count) = (self.opened, plan.tasks.len());
        for declaration in &plan.declarations {
            frame
                .set(declaration.slot, &((number << POSITION_BITS) as i64 + declaration.first as i64).into());
        }
        let queues = plan.lines.iter().map(|_| Queue::default()).collect();
        let (first_task, ended, waits) = (tasks.next_number(), vec![false; count], vec![None; count]);
        self.regions
            .insert(number, Region { plan, depths, first_task, queues, ended, running: count, waits });
        self.opened += 1;
        number
    }

    fn close(&mut self, number: u64) -> Result<Option<(Awaited, Loc)>> {
        let Region { plan, queues, running, .. } = &self.regions[&number];
        if *running > 0 {
            return Ok(Some((Awaited::OwnStages(number), plan.loc)));
        }
        for (line, Queue { items, read }) in plan.lines.iter().zip(queues) {
            ensure!(
                items.is_empty(),
                plan.declarations[line.declaration].loc,
                "expected {} to be empty when its stages end, found {} written and {read} read",
                line.name,
                read + items.len() as u64
            );
        }
        self.regions.remove(&number);
        Ok(None)
    }
}

impl Member {
    fn handle(&self, frame: &Frame) -> Result<i64> {
        let (first, name, mut position) = (frame.get(self.stream).index(), &self.name, 0);
        ensure!(first != STRAY, self.loc, "index out of range: a pick names no stream of {name}");
        for (axis, &(index, extent)) in self.axes.iter().enumerate() {
            let found = frame.words[index as usize] as i64;
            if !(0..extent).contains(&found) {
                return Err(error!(
                    self.loc,
                    "index out of range: found {found}, but axis {axis} of {name} has {extent} streams"
                ));
            }
            position = position * extent + found;
        }
        Ok(first + position)
    }

    fn id(&self, frame: &Frame) -> Result<Id> {
        let handle = self.handle(frame)? as u64;
        Ok((handle >> POSITION_BITS, (handle % (1 << POSITION_BITS)) as usize))
    }
}
