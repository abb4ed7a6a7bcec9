//! A launch that is under way: which thread is running, and who waits for whom.

use super::races::{Races, Thread, Touch};
use super::tasks::Tasks;
use super::{Frame, Memory, Storage};
use crate::bounds::Spread;
use crate::code::{Access, Exchange, Meeting, Origin, Simt, Site};
use terrace_ir::{Datum, Result};

const WARP: usize = 32;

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
    offers: [Option<(Datum, Option<Spread>)>; 2],
}

pub struct Grid<'p> {
    races: Races<'p>,
    position: [i64; 3],
    /// The task that is the block's first thread.
    first_task: u64,
    /// Storage from this serial number on is a thread's own.
    first_private: u64,
    seats: Vec<Seat>,
    block: Party<'p>,
    warps: Vec<Party<'p>>,
}

/// Runs one step of a launch, or says where it has to wait.
pub fn step<'p>(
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
        }
        (Simt::Arrive(meeting), Some(grid)) => grid.arrive(meeting, grid.thread(tasks.running()), frame)?,
        (Simt::Leave(meeting), Some(grid)) => {
            let has_left = grid.leave(meeting, grid.thread(tasks.running()), frame)?;
            return Ok((!has_left).then_some(&meeting.site));
        }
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
        }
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
        if let Some(Exchange { offered, .. }) = meeting.exchange {
            let spread = frame.spreads.get(offered.reg as usize).copied();
            seat.offers[round as usize % 2] = Some((frame.get(offered), spread));
        }
        Ok(())
    }

    /// False if some have yet to arrive.
    fn leave(&mut self, meeting: &Meeting, thread: usize, frame: &mut Frame) -> Result<bool> {
        let round = self.seats[thread].round;
        if self.party(meeting, thread).0.rounds == round {
            return Ok(false);
        }
        let Some(Exchange { taken, mask, .. }) = meeting.exchange else { return Ok(true) };
        let partner = thread ^ mask;
        let Some((datum, spread)) =
            self.seats.get(partner).and_then(|seat| seat.offers[round as usize % 2].as_ref())
        else {
            let count = self.seats.len();
            let message = format!("this shuffle takes from thread {partner}, but the block has {count}");
            return Err(meeting.site.fault(&message, frame));
        };
        frame.set(taken, datum);
        if let Some(spread) = spread {
            frame.spreads[taken.reg as usize] = *spread;
        }
        Ok(true)
    }

    /// Records an access by a task, and fails if it races with an earlier one.
    pub fn touch(
        &mut self,
        task: u64,
        storage: &Storage,
        position: usize,
        access: &'p Access,
        frame: &Frame,
        is_write: bool,
    ) -> Result<()> {
        if storage.origin == Origin::Given || storage.serial >= self.first_private {
            return Ok(());
        }
        let thread = Thread { block: self.position.map(|at| at as u32), number: self.thread(task) as u32 };
        let touch = Touch { thread, barriers: self.block.rounds, is_write, access };
        self.races.record(storage.serial, position, touch, frame)
    }
}
