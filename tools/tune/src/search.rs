//! The search. It runs no candidate itself, so it outlives any of them.

use crate::command::Flags;
use crate::edits::edit;
use crate::program::{Program, text_of};
use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use serde_json::{Value, json};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::collections::{BTreeMap, HashSet};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use terrace_opt_driver::write_output;
use terrace_run_driver::{Failure, Silence, Subprocess};

const POLL_TIME: Duration = Duration::from_millis(50);
/// Without a terminal to rewrite its line on, progress is printed this often.
const REPORT_TIME: Duration = Duration::from_secs(10);
/// A candidate counts as hung after this many times what the first one took, and a few seconds.
const PATIENCE: u32 = 4;
const MIN_PATIENCE: Duration = Duration::from_secs(5);
/// After this many edits in a row that give nothing new, there is nothing left to try.
const MAX_REPEATS: usize = 2000;
/// A worker is replaced after this many candidates, since interned names and types are never freed.
const TRIALS_PER_WORKER: usize = 500;

struct Search<'a> {
    flags: &'a Flags,
    /// A copy of the program for workers.
    copy: &'a Path,
    is_interrupted: Arc<AtomicBool>,
    started: Instant,
    best: String,
    /// The time of the best schedule, and the product of its gains on the first.
    seconds: f64,
    gain: f64,
    outcomes: BTreeMap<String, usize>,
}

fn io_failure(reason: io::Error) -> Failure {
    Failure::refused(format!("cannot run the trials: {reason}"))
}

pub(crate) fn run(flags: &Flags) -> Result<(), Failure> {
    let program = Program::load(flags, &flags.file)?;
    let best = program.starting_schedule(flags.schedule, &flags.target)?;
    // A written schedule that is refused gets its diagnostic at its own line.
    terrace_run_driver::schedule(&mut program.module.clone(), &program.target, flags.schedule)?;
    let mut copy = tempfile::Builder::new().suffix(".mlir").tempfile().map_err(io_failure)?;
    copy.write_all(text_of(&program.module).as_bytes()).map_err(io_failure)?;
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, is_interrupted.clone()).map_err(io_failure)?;
    }
    let (copy, started, outcomes) = (copy.path(), Instant::now(), BTreeMap::new());
    let mut search = Search { flags, copy, is_interrupted, started, best, seconds: 0.0, gain: 1.0, outcomes };
    let output = flags.output.as_deref().filter(|&path| path != Path::new("-"));
    let save = |schedule: &str| write_output(output, text_of(&program.with(schedule)?).as_bytes());
    search.run(|schedule| if output.is_some() { save(schedule) } else { Ok(()) })?;
    search.say(&format!("done: {}", search.status()), true);
    if output.is_some() { Ok(()) } else { save(&search.best) }
}

impl Search<'_> {
    fn run(&mut self, save: impl Fn(&str) -> Result<(), Failure>) -> Result<(), Failure> {
        let (first, answer) = self.start_worker(Duration::MAX)?;
        let Some(seconds) = answer["seconds"].as_f64() else {
            let reason = answer["reason"].as_str().unwrap_or("it was interrupted");
            return Err(Failure::refused(format!("cannot time the schedule to start from: {reason}")));
        };
        self.seconds = seconds;
        save(&self.best)?;
        self.say(&format!("start: {:.3?}", Duration::from_secs_f64(seconds)), true);

        let patience = self.started.elapsed() * PATIENCE + MIN_PATIENCE;
        let (mut worker, mut random) = (Some(first), SmallRng::seed_from_u64(self.flags.seed));
        let (mut tried, mut repeats, mut reported) = (HashSet::new(), 0, Instant::now());
        while !self.is_over() && repeats < MAX_REPEATS {
            let (candidate, changes) = edit(&self.best, &mut random);
            repeats = if tried.insert(candidate.clone()) { 0 } else { repeats + 1 };
            if repeats > 0 {
                continue;
            }
            let mut own = match worker.take() {
                Some(own) => own,
                None => match self.start_worker(patience)? {
                    (own, answer) if answer["seconds"].is_number() => own,
                    _ => continue,
                },
            };
            let answer = self.ask(
                &mut own,
                &candidate,
                patience.min(self.flags.budget.saturating_sub(self.started.elapsed())),
            );
            let Some(outcome) =
                answer["outcome"].as_str().filter(|_| !self.is_over() || answer["gain"].is_number())
            else {
                break;
            };
            *self.outcomes.entry(outcome.into()).or_default() += 1;
            let is_fit = matches!(outcome, "faster" | "slower" | "refused" | "repeated");
            worker = (is_fit && tried.len() % TRIALS_PER_WORKER != 0).then_some(own);
            if let ("faster", Some(gain), Some(seconds)) =
                (outcome, answer["gain"].as_f64(), answer["seconds"].as_f64())
            {
                (self.best, self.seconds, self.gain) = (candidate, seconds, self.gain * gain);
                save(&self.best)?;
                self.say(&format!("{gain:.2}x as fast with {changes}"), true);
            } else if !is_fit {
                self.say(
                    &format!("{outcome} with {changes}: {}", answer["reason"].as_str().unwrap_or_default()),
                    true,
                );
            }
            if io::stderr().is_terminal() || reported.elapsed() >= REPORT_TIME {
                self.say(&self.status(), false);
                reported = Instant::now();
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        let unrun = ["refused", "repeated"];
        let trials: usize =
            self.outcomes.iter().filter(|(kind, _)| !unrun.contains(&kind.as_str())).map(|(_, n)| n).sum();
        self.is_interrupted.load(Ordering::Relaxed)
            || self.started.elapsed() >= self.flags.budget
            || self.flags.trials.is_some_and(|most| trials >= most)
    }

    /// A worker, and its answer on the best schedule so far.
    fn start_worker(&self, limit: Duration) -> Result<(Subprocess, Value), Failure> {
        let arguments = std::env::args_os().skip(1);
        let worker = Subprocess::start(|command| command.arg("--worker").arg(self.copy).args(arguments));
        let mut worker = worker.map_err(io_failure)?;
        let answer = self.ask(&mut worker, &self.best, limit);
        Ok((worker, answer))
    }

    /// Null if the search is interrupted first.
    fn ask(&self, worker: &mut Subprocess, schedule: &str, limit: Duration) -> Value {
        // A worker that cannot be written to has ended, which the next read shows.
        _ = worker.send(&schedule.into());
        let asked = Instant::now();
        loop {
            let answer = worker.receive(POLL_TIME);
            return match answer {
                _ if self.is_interrupted.load(Ordering::Relaxed) => Value::Null,
                Ok(answer) if answer["outcome"].is_string() => answer,
                Err(Silence::Ended(status)) => json!({"outcome": "crashed", "reason": status}),
                _ if asked.elapsed() >= limit => {
                    json!({"outcome": "hung", "reason": format!("no answer within {limit:.0?}")})
                }
                _ => continue,
            };
        }
    }

    fn status(&self) -> String {
        let counts = self.outcomes.iter().map(|(outcome, count)| format!(", {count} {outcome}")).join("");
        format!("{:.3?}, {:.2}x the start{counts}", Duration::from_secs_f64(self.seconds), self.gain)
    }

    /// On a terminal, a line that does not stay is overwritten by the next.
    fn say(&self, text: &str, stays: bool) {
        let (line, is_terminal) =
            (format!("[{:4.0} s] {text}", self.started.elapsed().as_secs_f64()), io::stderr().is_terminal());
        let (clear, end) =
            (if is_terminal { "\r\x1b[K" } else { "" }, if stays || !is_terminal { "\n" } else { "" });
        // Progress that nobody reads is no reason to stop.
        _ = write!(io::stderr(), "{clear}{line}{end}");
    }
}
