//! What a block's threads know to be over, beyond what its barriers tell: vector clocks for signals and
//! for work in the background. A block that has none of those keeps every clock empty.

use super::Frame;
use crate::code::Signal;
use terrace_dialects::simt::Queue;
use terrace_ir::{Map, Result};

/// A thread, one of its two queues, or a signal, and how many of its periods had ended.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    agent: usize,
    period: u32,
}

/// For each agent, how many of its periods are known to have ended.
#[derive(Clone, Default)]
struct Clock(Vec<u32>);

impl Clock {
    fn get(&self, agent: usize) -> u32 {
        self.0.get(agent).copied().unwrap_or(0)
    }

    fn raise(&mut self, agent: usize, periods: u32) {
        self.0.resize(self.0.len().max(agent + 1), 0);
        self.0[agent] = self.0[agent].max(periods);
    }

    fn join(&mut self, other: &Clock) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, &theirs)| *own = (*own).max(theirs));
    }
}

struct Phases {
    agent: usize,
    ended: u32,
    arrivals: i64,
    missing_arrivals: i64,
    missing_bytes: i64,
    /// What those who have arrived knew, and what that was when the last phase ended.
    gathered: Clock,
    released: Clock,
}

pub(crate) struct Order {
    clocks: Vec<Clock>,
    /// The batches of each thread's queues.
    batches: Vec<[u32; 2]>,
    /// By storage and position.
    signals: Map<(u64, usize), Phases>,
    /// What those who came to barriers knew, by the parity of the round.
    at_barrier: [Clock; 2],
}

impl Signal {
    fn key(&self, frame: &Frame) -> Result<(u64, usize)> {
        let position = self.0.position(&frame.words).ok_or_else(|| self.0.out_of_range(frame))?;
        Ok((frame.words[self.0.window.storage as usize], position))
    }
}

impl Order {
    pub(crate) fn new(threads: usize) -> Order {
        let (signals, at_barrier) = Default::default();
        Order { clocks: vec![Clock::default(); threads], batches: vec![[0; 2]; threads], signals, at_barrier }
    }

    pub(crate) fn has_seen(&self, thread: usize, moment: Moment) -> bool {
        self.clocks[thread].get(moment.agent) > moment.period
    }

    pub(crate) fn now(&self, thread: usize) -> Moment {
        Moment { agent: thread, period: self.clocks[thread].get(thread) }
    }

    pub(crate) fn now_in(&self, thread: usize, queue: Queue) -> Moment {
        let agent = (1 + queue as usize) * self.clocks.len() + thread;
        Moment { agent, period: self.batches[thread][queue as usize] }
    }

    pub(crate) fn now_for(&mut self, signal: &Signal, frame: &Frame) -> Result<Moment> {
        phases(&mut self.signals, signal, frame).map(|it| Moment { agent: it.agent, period: it.ended })
    }

    pub(crate) fn commit(&mut self, thread: usize, queue: Queue) {
        self.batches[thread][queue as usize] += 1;
    }

    pub(crate) fn wait(&mut self, thread: usize, queue: Queue, spared: u32) {
        let Moment { agent, period } = self.now_in(thread, queue);
        self.clocks[thread].raise(agent, period.saturating_sub(spared));
    }

    pub(crate) fn reach_barrier(&mut self, thread: usize, round: u64) {
        self.at_barrier[round as usize % 2].join(&self.clocks[thread]);
    }

    pub(crate) fn leave_barrier(&mut self, thread: usize, round: u64) {
        self.clocks[thread].join(&self.at_barrier[round as usize % 2]);
    }

    pub(crate) fn set_signal(&mut self, signal: &Signal, arrivals: i64, frame: &Frame) -> Result<()> {
        let (agent, (gathered, released)) = (3 * self.clocks.len() + self.signals.len(), Default::default());
        let fresh = Phases {
            agent,
            ended: 0,
            arrivals,
            missing_arrivals: arrivals,
            missing_bytes: 0,
            gathered,
            released,
        };
        match self.signals.insert(signal.key(frame)?, fresh) {
            Some(_) => {
                Err(signal.0.site.fault(&format!("{} is a signal already", signal.0.site.text), frame))
            }
            None => Ok(()),
        }
    }

    /// Counts arrivals, and bytes that are expected or, if negative, have come.
    pub(crate) fn count(
        &mut self,
        thread: usize,
        signal: &Signal,
        arrivals: i64,
        bytes: i64,
        frame: &Frame,
    ) -> Result<()> {
        let (phases, own) = (phases(&mut self.signals, signal, frame)?, &mut self.clocks[thread]);
        if arrivals > 0 {
            own.raise(thread, own.get(thread) + 1);
            phases.gathered.join(own);
        }
        (phases.missing_arrivals, phases.missing_bytes) =
            (phases.missing_arrivals - arrivals, phases.missing_bytes + bytes);
        if phases.missing_arrivals < 0 {
            return Err(signal
                .0
                .site
                .fault(&format!("{} has more arrivals than a phase takes", signal.0.site.text), frame));
        }
        if (phases.missing_arrivals, phases.missing_bytes) == (0, 0) {
            (phases.ended, phases.missing_arrivals) = (phases.ended + 1, phases.arrivals);
            phases.gathered.raise(phases.agent, phases.ended);
            phases.released.clone_from(&phases.gathered);
        }
        Ok(())
    }

    /// False while the signal is in a phase of this parity.
    pub(crate) fn pass(
        &mut self,
        thread: usize,
        signal: &Signal,
        parity: u64,
        frame: &Frame,
    ) -> Result<bool> {
        let phases = phases(&mut self.signals, signal, frame)?;
        let has_ended = u64::from(phases.ended % 2) != parity % 2;
        if has_ended {
            self.clocks[thread].join(&phases.released);
        }
        Ok(has_ended)
    }
}

fn phases<'a>(
    signals: &'a mut Map<(u64, usize), Phases>,
    signal: &Signal,
    frame: &Frame,
) -> Result<&'a mut Phases> {
    let unset =
        || signal.0.site.fault(&format!("{} is no signal: nothing has set it", signal.0.site.text), frame);
    signals.get_mut(&signal.key(frame)?).ok_or_else(unset)
}
