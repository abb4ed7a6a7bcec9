//! The fuzz tool.

use crate::tally::{self, Tally};
use crate::worker::{Report, Worker, serve};
use clap::Parser;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use terrace_opt_driver::{Failure, read_flags, run_command, write_output};
use terrace_run_driver::DEFAULT_TARGET;
use terrace_target::{Kind, Target};

const EXAMPLES: &[&str] = &[
    "--seed 1 --count 500",
    "--seed 7 --count 20000 --jobs 8 --min-applied 100",
    "--target cuda --dry-run",
    "--seed 7 --first 1234 --count 1 --keep --target interp",
];

/// Compares random programs, under random and automatic schedules, with the interpreter.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Flags {
    /// Chooses the cases
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// How many cases to run
    #[arg(long, value_name = "N", default_value = "1000")]
    count: u64,

    /// The number of the first case; a case depends only on the seed and its number
    #[arg(long, value_name = "N", default_value = "0")]
    first: u64,

    /// What runs the programs
    #[arg(long, value_name = "T", default_value = DEFAULT_TARGET)]
    target: Target,

    /// Interpret what is lowered for the target, and emit a GPU's source, without a device
    #[arg(long)]
    dry_run: bool,

    /// How many cases run at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,

    /// Fail if any primitive is applied fewer times than this
    #[arg(long, value_name = "N", default_value = "0")]
    min_applied: u64,

    /// The seconds after which a case counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    timeout: u64,

    /// The folder for reproducers
    #[arg(short, value_name = "FOLDER", default_value = ".")]
    output: PathBuf,

    /// Write a file for every case, not only for those that fail
    #[arg(long)]
    keep: bool,

    #[arg(long, hide = true)]
    worker: bool,
}

const FAILED: &str = "failed";

/// The whole `main` of a fuzz tool.
pub fn fuzz_main() -> ExitCode {
    let flags: Flags = read_flags(EXAMPLES);
    if flags.worker {
        serve(flags.seed, &flags.target, flags.dry_run);
        return ExitCode::SUCCESS;
    }
    run_command(|| fuzz(&flags))
}

fn fuzz(flags: &Flags) -> Result<(), Failure> {
    let (taken, mut total) = (AtomicU64::new(0), Tally::default());
    let jobs = flags.jobs.get().min(flags.count.try_into().unwrap_or(usize::MAX));
    std::thread::scope(|scope| {
        for job in (0..jobs).map(|_| scope.spawn(|| job(flags, &taken))).collect::<Vec<_>>() {
            job.join()
                .expect("a job does not panic")?
                .0
                .iter()
                .for_each(|(key, &count)| total.add(key, count));
        }
        Ok::<_, Failure>(())
    })?;
    let (count, target, failed) = (flags.count, &flags.target, total.get(FAILED));
    let [automatic, on_target, exact, bounded, unbounded] =
        [tally::AUTOMATIC, tally::ON_TARGET, tally::EXACT, tally::BOUNDED, tally::UNBOUNDED]
            .map(|key| total.get(key));
    let [launches, barriers, shuffles] =
        [tally::LAUNCHES, tally::BARRIERS, tally::SHUFFLES].map(|key| total.get(key));
    let (others, kernels) = match target.gpu() {
        Some(_) => (
            "that it cannot fit",
            format!("kernels: {launches} launches, {barriers} barriers, {shuffles} shuffles\n"),
        ),
        None if target.kind() == Kind::Hls => ("that no chip can run", String::new()),
        None => ("with bound loops", String::new()),
    };
    let manner = if flags.dry_run { "as lowered for" } else { "on" };
    let summary = format!(
        "{}\n{count} cases, {automatic} with the automatic schedule: {on_target} agree {manner} {target}, \
         {} {others} agree in the interpreter, {failed} failed\n{kernels}\
         elements: {exact} bit for bit, {bounded} within their error bounds, {unbounded} with no bound to check\n",
        total.table(),
        count.saturating_sub(on_target + failed),
    );
    let (written, rare) = (write_output(None, summary.as_bytes()), total.rarely_applied(flags.min_applied));
    match failed {
        0 if rare.is_empty() => written,
        0 => Err(Failure::refused(format!(
            "applied fewer than {} times: {}",
            flags.min_applied,
            rare.join(", ")
        ))),
        _ => Err(Failure::refused(format!("{failed} of {count} cases failed"))),
    }
}

/// Runs cases until none is left.
fn job(flags: &Flags, taken: &AtomicU64) -> Result<Tally, Failure> {
    let (mut total, mut worker) = (Tally::default(), None);
    let trouble = |reason| Failure::refused(format!("cannot run a worker: {reason}"));
    while let Some(position) = Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < flags.count) {
        let number = flags.first.wrapping_add(position);
        let fit = worker.take().filter(Worker::is_fit);
        let fit = worker.insert(
            fit.map_or_else(|| Worker::start(flags.seed, &flags.target, flags.dry_run), Ok)
                .map_err(trouble)?,
        );
        let report = fit.run(number, Duration::from_secs(flags.timeout)).map_err(trouble)?;
        report.tally.0.iter().for_each(|(key, &count)| total.add(key, count));
        total.add(FAILED, report.fault.is_some().into());
        if report.fault.is_some() || flags.keep {
            write_reproducer(flags, number, &report)?;
        }
    }
    Ok(total)
}

fn write_reproducer(flags: &Flags, number: u64, report: &Report) -> Result<(), Failure> {
    let Report { stage, text, flags: inputs, fault, .. } = report;
    let (seed, target) = (flags.seed, &flags.target);
    let path = flags.output.join(format!("fuzz-{seed}-{number}.mlir"));
    let verdict = fault.as_ref().map_or("passed".into(), |fault| format!("failed while {stage}: {fault}"));
    let contents = format!(
        "// terrace-fuzz --seed {seed} --first {number} --count 1 --target {target}\n\
         // {}\n\
         // RUN: terrace-opt %s --target {target} --lower --check-each {inputs} -o /dev/null\n\
         // RUN: terrace-run %s --target {target} --check {inputs}\n\n{text}",
        verdict.replace('\n', " "),
    );
    std::fs::create_dir_all(&flags.output)
        .map_err(|reason| Failure::refused(format!("cannot make {}: {reason}", flags.output.display())))?;
    write_output(Some(&path), contents.as_bytes())?;
    if fault.is_some() {
        // The exit code tells of the failure even if nobody reads this.
        _ = writeln!(std::io::stderr(), "{}: {verdict}", path.display());
    }
    Ok(())
}
