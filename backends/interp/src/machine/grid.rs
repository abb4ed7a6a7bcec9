//! A launch that is under way: which thread is running, and who waits for whom.

use super::order::{Moment, Order};
use super::races::{Races, Thread, Touch};
use super::tasks::Tasks;
use super::{Frame, Memory, Storage};
use crate::bounds::Spread;
use crate::code::{Access, Agent, Exchange, Meeting, Origin, Simt, Site, Take};
use terrace_dialects::simt;
use terrace_ir::{Datum, Result};

const WARP: usize = simt::WARP as usize;

/// The threads of a block or of a warp, as they come together.
#[derive(Clone, Default)]
struct Party<'p> {
    /// How often all have met.
    rounds: u64,
    /// Where some are waiting, and how many.
    waiting: Option<(&'p Meeting, usize)>,
}

#[derive(Clone, Default)]
struct Seat {
    /// The round that the thread arrived for last.
    round: u64,
    /// By the parity of the round, since a thread may offer again before its partner has taken.
    offers: [Vec<(Datum, Option<Spread>)>; 2],
    /// The thread's own storages that its products have touched, and when they last did.
    busy: Vec<(u64, Moment)>,
}

pub(crate) struct Grid<'p> {
    races: Races<'p>,
    position: [i64; 3],
    /// The task that is the block's first thread.
    first_task: u64,
    /// Storage from this serial number on is a thread's own.
    first_private: u64,
    seats: Vec<Seat>,
    block: Party<'p>,
    warps: Vec<Party<'p>>,
    order: Order,
    /// The work in the background that accesses are now part of.
    background: Option<Moment>,
}

/// Runs one step of a launch, or says where it has to wait.
pub(crate) fn step<'p>(
    step: &'p Simt,
    grid: &mut Option<Box<Grid<'p>>>,
    tasks: &Tasks<'_>,
    memory: &Memory,
    frame: &mut Frame,
) -> Result<Option<&'p Site>> {
    match (step, grid.as_deref_mut()) {
        (Simt::OpenGrid { threads }, _) => *grid = Some(Box::new(Grid::new(*threads, memory.next_serial()))),
        (Simt::CloseGrid, _) => *grid = None,
        (Simt::EnterBlock { position }, Some(grid)) => {
            grid.position = position.map(|reg| frame.words[reg as usize] as i64);
            (grid.first_task, grid.first_private) = (tasks.next_number(), memory.next_serial());
            grid.races.enter_block();
            grid.order = Order::new(grid.seats.len());
            grid.seats.iter_mut().for_each(|seat| seat.busy.clear());
        }
        (Simt::Arrive(meeting), Some(grid)) => grid.arrive(meeting, grid.thread(tasks.running()), frame)?,
        (Simt::Leave(meeting), Some(grid)) => {
            let has_left = grid.leave(meeting, grid.thread(tasks.running()), frame)?;
            return Ok((!has_left).then_some(&meeting.site));
        }
        (&Simt::Place { storage, offset, element_bytes }, Some(grid)) => {
            let serial = memory.storages[frame.words[storage as usize] as usize].serial;
            grid.races.place(serial, offset, element_bytes);
        }
        (_, Some(grid)) => return grid.in_background(step, grid.thread(tasks.running()), frame),
        (_, None) => unreachable!("verified to be inside a launch"),
    }
    Ok(None)
}

impl<'p> Grid<'p> {
    fn new(threads: [usize; 3], first_shared: u64) -> Grid<'p> {
        let count: usize = threads.iter().product();
        Grid {
            races: Races::new(threads, first_shared),
            position: [0; 3],
            first_task: 0,
            first_private: first_shared,
            seats: vec![Seat::default(); count],
            block: Party::default(),
            warps: vec![Party::default(); count.div_ceil(WARP)],
            order: Order::new(count),
            background: None,
        }
    }

    fn in_background(&mut self, step: &'p Simt, thread: usize, frame: &Frame) -> Result<Option<&'p Site>> {
        let order = &mut self.order;
        match *step {
            Simt::ActAs(Agent::Thread) => self.background = None,
            Simt::ActAs(Agent::Queue(queue)) => self.background = Some(order.now_in(thread, queue)),
            Simt::ActAs(Agent::Signal(ref signal)) => self.background = Some(order.now_for(signal, frame)?),
            Simt::Commit(queue) => order.commit(thread, queue),
            Simt::Wait { queue, spared } => order.wait(thread, queue, spared),
            Simt::SetSignal { ref signal, arrivals } => order.set_signal(signal, arrivals, frame)?,
            Simt::Count { ref signal, arrivals, bytes } => {
                order.count(thread, signal, arrivals, bytes, frame)?
            }
            Simt::Await { ref signal, parity, ref site } => {
                let has_passed = order.pass(thread, signal, frame.words[parity as usize], frame)?;
                return Ok((!has_passed).then_some(site));
            }
            _ => unreachable!("the other steps are the grid's own"),
        }
        Ok(None)
    }

    fn thread(&self, task: u64) -> usize {
        (task - self.first_task) as usize
    }

    /// Those whom a thread meets, and their number.
    fn party(&mut self, meeting: &Meeting, thread: usize) -> (&mut Party<'p>, usize) {
        let count = self.seats.len();
        match meeting.exchange {
            Some(_) => (&mut self.warps[thread / WARP], WARP.min(count - thread / WARP * WARP)),
            None => (&mut self.block, count),
        }
    }

    fn arrive(&mut self, meeting: &'p Meeting, thread: usize, frame: &Frame) -> Result<()> {
        let (party, size) = self.party(meeting, thread);
        let (place, arrived) = party.waiting.unwrap_or((meeting, 0));
        if !std::ptr::eq(place, meeting) {
            let fault = meeting.site.fault("threads diverge: one is here while others wait elsewhere", frame);
            return Err(fault.with_note(place.site.loc, "the others wait here"));
        }
        let round = party.rounds;
        party.waiting = (arrived + 1 < size).then_some((meeting, arrived + 1));
        party.rounds += u64::from(party.waiting.is_none());
        let seat = &mut self.seats[thread];
        seat.round = round;
        match &meeting.exchange {
            Some(Exchange { offered, .. }) => {
                let offers = offered
                    .iter()
                    .map(|&slot| (frame.get(slot), frame.spreads.get(slot.reg as usize).copied()));
                seat.offers[round as usize % 2] = offers.collect();
            }
            None => self.order.reach_barrier(thread, round),
        }
        Ok(())
    }

    /// False if some have yet to arrive.
    fn leave(&mut self, meeting: &Meeting, thread: usize, frame: &mut Frame) -> Result<bool> {
        let round = self.seats[thread].round;
        if self.party(meeting, thread).0.rounds == round {
            return Ok(false);
        }
        let Some(Exchange { taken, .. }) = &meeting.exchange else {
            self.order.leave_barrier(thread, round);
            return Ok(true);
        };
        for &Take { to, lane, which } in taken {
            let partner = thread / WARP * WARP + frame.words[lane as usize] as usize;
            let Some((datum, spread)) =
                self.seats.get(partner).and_then(|seat| seat.offers[round as usize % 2].get(which))
            else {
                let count = self.seats.len();
                let message = format!("this shuffle takes from thread {partner}, but the block has {count}");
                return Err(meeting.site.fault(&message, frame));
            };
            frame.set(to, datum);
            if let Some(spread) = spread {
                frame.spreads[to.reg as usize] = *spread;
            }
        }
        Ok(true)
    }

    /// Records an access by a task, and fails if it races with an earlier one.
    pub(crate) fn touch(
        &mut self,
        task: u64,
        storage: &Storage,
        position: usize,
        access: &'p Access,
        frame: &Frame,
        is_write: bool,
    ) -> Result<()> {
        let number = self.thread(task);
        if storage.origin == Origin::Given {
            return Ok(());
        } else if storage.serial >= self.first_private {
            return self.touch_own(number, storage.serial, access, frame);
        }
        let thread = Thread { block: self.position.map(|at| at as u32), number: number as u32 };
        let (moment, barriers) =
            (self.background.unwrap_or_else(|| self.order.now(number)), self.block.rounds);
        let touch =
            Touch { thread, barriers, moment, is_background: self.background.is_some(), is_write, access };
        self.races.record(storage.serial, position, touch, &self.order, frame)
    }

    /// Only a thread's own products can race with it for its own storage.
    fn touch_own(&mut self, thread: usize, serial: u64, access: &Access, frame: &Frame) -> Result<()> {
        let busy = &mut self.seats[thread].busy;
        match (busy.iter_mut().find(|(own, _)| *own == serial), self.background) {
            (Some((_, last)), Some(moment)) => *last = moment,
            (None, Some(moment)) => busy.push((serial, moment)),
            (Some((_, last)), None) if !self.order.has_seen(thread, *last) => {
                let message = format!(
                    "race: a product that nothing has waited for may still write {}",
                    access.site.text
                );
                return Err(access.site.fault(&message, frame));
            }
            _ => {}
        }
        Ok(())
    }
}
