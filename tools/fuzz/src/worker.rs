//! Cases run in a process of their own, so that a crash or a hang loses nothing. The worker reads
//! a case's number from a line, and answers with lines of JSON.

use crate::case::{Case, Progress};
use crate::dice::Dice;
use crate::tally::Tally;
use itertools::Itertools;
use serde_json::{Value, json};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use terrace_ir::Severity;
use terrace_run_driver::{Silence, Subprocess};
use terrace_target::Target;

/// A worker is replaced after this many cases, since interned names and types are never freed.
const CASES_PER_WORKER: usize = 2000;

/// The worker's side: runs cases until its input ends.
pub(crate) fn serve(seed: u64, target: &Target, is_dry: bool) {
    panic::set_hook(Box::new(|panic| {
        Subprocess::answer(json!({"fault": panic.to_string().replace('\n', " ")}))
    }));
    for number in Subprocess::requests().map_while(|request| request.as_u64()) {
        let mut tally = Tally::default();
        let watcher = &mut |progress: Progress<'_>| match progress {
            Progress::Stage(stage) => Subprocess::answer(json!({"stage": stage})),
            Progress::Text(text, flags) => Subprocess::answer(json!({"text": text, "flags": flags})),
        };
        let mut case = Case { target, is_dry, dice: Dice::new(seed, number), tally: &mut tally, watcher };
        if let Ok(Err(faults)) = panic::catch_unwind(AssertUnwindSafe(|| case.run())) {
            Subprocess::answer(
                json!({"fault": faults.iter().filter(|fault| fault.severity() == Severity::Error).take(3).map(|fault| fault.message()).join("; ")}),
            );
        }
        Subprocess::answer(json!({"tally": tally.0}));
    }
}

/// What became of a case.
#[derive(Default)]
pub(crate) struct Report {
    /// The last thing that it began.
    pub stage: String,
    /// The program and its schedule.
    pub text: String,
    /// The flags that give `terrace-run` the same inputs.
    pub flags: String,
    pub fault: Option<String>,
    pub tally: Tally,
}

pub(crate) struct Worker {
    process: Subprocess,
    cases_left: usize,
}

impl Worker {
    pub(crate) fn start(seed: u64, target: &Target, is_dry: bool) -> io::Result<Worker> {
        let process = Subprocess::start(|command| {
            command
                .args(["--worker", "--seed", &seed.to_string(), "--target", &target.to_string()])
                .args(is_dry.then_some("--dry-run"))
                // Cases are small: more threads would only wait for one another.
                .env("RAYON_NUM_THREADS", "1")
                .envs([("OMP_NUM_THREADS", "3"), ("OMP_WAIT_POLICY", "passive")].into_iter().filter(is_unset))
        })?;
        Ok(Worker { process, cases_left: CASES_PER_WORKER })
    }

    /// Whether it may take another case. After a fault its memory cannot be trusted.
    pub(crate) fn is_fit(&self) -> bool {
        self.cases_left > 0
    }

    pub(crate) fn run(&mut self, number: u64, limit: Duration) -> io::Result<Report> {
        self.process.send(&number.into())?;
        let (mut report, started) =
            (Report { stage: "starting".into(), ..Report::default() }, Instant::now());
        let ending = loop {
            match self.process.receive(limit.saturating_sub(started.elapsed())) {
                Ok(message) if report.absorb(&message) => break None,
                Ok(_) => {}
                Err(Silence::Late) => break Some(format!("no answer within {limit:?}")),
                Err(Silence::Ended(status)) => break Some(format!("crashed with {status}")),
            }
        };
        report.fault = report.fault.or(ending);
        self.cases_left = if report.fault.is_some() { 0 } else { self.cases_left - 1 };
        Ok(report)
    }
}

fn is_unset((name, _): &(&str, &str)) -> bool {
    std::env::var_os(name).is_none()
}

impl Report {
    /// Takes in a message, and returns whether it is the case's last.
    fn absorb(&mut self, message: &Value) -> bool {
        for (key, field) in [("stage", &mut self.stage), ("text", &mut self.text), ("flags", &mut self.flags)]
        {
            message[key].as_str().into_iter().for_each(|text| *field = text.into());
        }
        self.fault = self.fault.take().or(message["fault"].as_str().map(String::from));
        let counts = message["tally"].as_object();
        counts
            .into_iter()
            .flatten()
            .for_each(|(key, count)| self.tally.add(key, count.as_u64().unwrap_or(0)));
        counts.is_some()
    }
}
