//! Trying candidates, in a process that may crash. Each request is the text of a schedule. The first
//! that is right becomes the one to beat.

use crate::command::Flags;
use crate::program::Program;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;
use terrace_ir::Diagnostic;
use terrace_run_driver::{
    Arguments, Choice, Coverage, Executable, Failure, Options, Reference, Signature, Subprocess, Values,
    bench_for, compile, link_libraries,
};

const ROUND_TIME: Duration = Duration::from_millis(25);
/// A candidate must gain this much in most of these rounds, so that noise seldom wins.
const MIN_GAIN: f64 = 1.02;
const ROUNDS: usize = 7;
const MAX_LOST_ROUNDS: usize = 1;

struct Trials {
    program: Program,
    inputs: Arguments,
    reference: Reference,
    seen: HashSet<String>,
    best: Option<Box<dyn Executable>>,
}

pub(crate) fn serve(flags: &Flags, path: &Path) -> Result<(), Failure> {
    let program = Program::load(flags, path)?;
    link_libraries(&flags.link)?;
    let (module, entry) = (&program.module, program.entry);
    let inputs = Signature::of(module, entry)?.random_arguments(
        module,
        &program.extents,
        flags.seed,
        Values::Uniform,
    )?;
    let options = Options { schedule: flags.schedule, ..Options::new(program.target.clone()) };
    let reference =
        terrace_run_driver::promised_reference(module, entry, &options, &inputs, Coverage::Sample)?;
    let mut trials = Trials { program, inputs, reference, seen: HashSet::new(), best: None };
    for request in Subprocess::requests() {
        Subprocess::answer(
            trials.run(request.as_str().unwrap_or_default()).unwrap_or_else(|setback| setback),
        );
    }
    Ok(())
}

fn setback(kind: &str, faults: &[Diagnostic]) -> Value {
    json!({"outcome": kind, "reason": faults.first().map(|fault| fault.message().to_string())})
}

impl Trials {
    fn run(&mut self, schedule: &str) -> Result<Value, Value> {
        let refused = |faults: Vec<Diagnostic>| setback("refused", &faults);
        let failed = |fault: Diagnostic| setback("failed", &[fault]);
        let (program, module) = (&self.program, self.program.with(schedule).map_err(refused)?);
        if !self.seen.insert(program.fingerprint(&module).map_err(refused)?) {
            return Err(setback("repeated", &[]));
        }
        let options = Options {
            schedule: Choice::Named(program.schedule_name()),
            ..Options::new(program.target.clone())
        };
        let candidate = compile(&module, program.entry, &options).map_err(refused)?.executable;
        let mut arguments = self.inputs.try_clone().map_err(failed)?;
        candidate.run(&mut arguments).map_err(failed)?;
        self.reference.compare(&arguments).map_err(|fault| setback("wrong", &[fault]))?;

        let is_gpu = program.target.kind().is_gpu();
        let mut time = |executable: &dyn Executable| {
            let timing = bench_for(executable, &mut arguments, ROUND_TIME, 1).map_err(failed)?;
            Ok::<_, Value>(if is_gpu { timing.device.kernel_seconds } else { timing.median.as_secs_f64() })
        };
        let (mut rounds, mut lost) = (Vec::new(), 0);
        while rounds.len() < ROUNDS && lost <= MAX_LOST_ROUNDS {
            let (seconds, rival) = (time(&*candidate)?, self.best.as_deref().map(&mut time).transpose()?);
            lost += usize::from(rival.is_some_and(|rival| rival <= seconds * MIN_GAIN));
            rounds.push((rival.map_or(1.0, |rival| rival / seconds), seconds));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let ((gain, seconds), is_better) = (rounds[rounds.len() / 2], lost <= MAX_LOST_ROUNDS);
        self.best = if is_better { Some(candidate) } else { self.best.take() };
        Ok(json!({"outcome": if is_better { "faster" } else { "slower" }, "gain": gain, "seconds": seconds}))
    }
}
