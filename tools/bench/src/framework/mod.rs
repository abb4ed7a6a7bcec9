//! `terrace-opt` beside `mlir-opt`, as whole processes on generated programs.

mod inputs;
mod process;

use crate::timing::median;
use process::Cost;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Error, Result, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use terrace_opt_driver::Failure;

const CLEAN_UP: &[&str] = &["--canonicalize", "--cse"];
const START_UP_RUNS: u32 = 51;
const SCALING_RUNS: u32 = 5;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The terrace-opt to time
    #[arg(long, default_value = "target/release/terrace-opt")]
    terrace_opt: PathBuf,
    /// The mlir-opt to time
    #[arg(long, default_value = "/usr/lib/llvm-22/bin/mlir-opt")]
    mlir_opt: PathBuf,
    /// Ops in each input of the comparison
    #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1000..))]
    ops: u32,
    /// Turns that each tool takes at each input of the comparison
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub(crate) fn measure(flags: &Flags) -> std::result::Result<(), Failure> {
    let tables = || {
        let folder = tempfile::tempdir()?;
        start_up(flags, folder.path())?;
        scaling(flags, folder.path())?;
        compare(flags, folder.path())
    };
    tables().map_err(|reason| Failure::refused(reason.to_string()))
}

fn start_up(flags: &Flags, folder: &Path) -> Result<()> {
    let input = generate(folder, "empty", |_| Ok(()))?;
    let commands = [&flags.terrace_opt, &flags.mlir_opt].map(|tool| discarding(tool, &input, &[]));
    let [ours, theirs] = in_turn(commands, START_UP_RUNS)?.map(|cost| milliseconds(cost.time));
    println!("Start-up on an empty file: {ours:.1} ms, and {theirs:.1} ms for `mlir-opt`.\n");
    Ok(())
}

fn scaling(flags: &Flags, folder: &Path) -> Result<()> {
    type Generator = fn(&mut dyn Write, usize) -> Result<()>;
    let axes: [(&str, usize, Generator); 4] = [
        ("ops", 50_000, inputs::ops),
        ("nesting", 200, inputs::nesting),
        ("blocks", 10_000, inputs::blocks),
        ("symbols", 20_000, inputs::symbols),
    ];
    let passes = [CLEAN_UP, &["--allow-unregistered-dialect"]].concat();
    println!("| Growing | From | Time | At ten times that | Ratio |\n|---|---|---|---|---|");
    for (axis, size, write) in axes {
        let small = generate(folder, "small", |out| write(out, size))?;
        let large = generate(folder, "large", |out| write(out, 10 * size))?;
        let commands = [small, large].map(|input| discarding(&flags.terrace_opt, &input, &passes));
        let [small, large] = in_turn(commands, SCALING_RUNS)?.map(|cost| milliseconds(cost.time));
        println!("| {axis} | {size} | {small:.0} ms | {large:.0} ms | {:.1} |", large / small);
    }
    Ok(())
}

fn compare(flags: &Flags, folder: &Path) -> Result<()> {
    println!(
        "\n| Functions × ops | Mix | Work | Ops left | Terrace | `mlir-opt` | Speed-up | Share of memory |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let total = flags.ops as usize;
    for (functions, ops) in [(total / 1000, 1000), (1, total)] {
        for mix in [inputs::SIMPLE, inputs::VARIED] {
            let input = generate(folder, "input", |out| inputs::arithmetic(out, mix, functions, ops))?;
            for (work, passes) in [("round trip", &[][..]), ("clean-up", CLEAN_UP)] {
                let [our_text, their_text] = ["ours", "theirs"].map(|name| folder.join(name));
                let commands = [(&flags.terrace_opt, &our_text), (&flags.mlir_opt, &their_text)];
                let commands = commands.map(|(tool, output)| command(tool, &input, passes, output));
                let [ours, theirs] = in_turn(commands, flags.runs)?;
                let left = same_ops(&our_text, &their_text)?;
                let show = |cost: Cost| format!("{:.2} s, {:.0} MiB", cost.time.as_secs_f64(), cost.peak_mib);
                println!(
                    "| {functions} × {ops} | {} | {work} | {left} | {} | {} | {:.1} | {:.2} |",
                    mix.name,
                    show(ours),
                    show(theirs),
                    theirs.time.div_duration_f64(ours.time),
                    ours.peak_mib / theirs.peak_mib
                );
            }
        }
    }
    Ok(())
}

fn generate(folder: &Path, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<PathBuf> {
    let path = folder.join(name).with_extension("mlir");
    let mut out = BufWriter::new(File::create(&path)?);
    write(&mut out)?;
    out.flush()?;
    Ok(path)
}

fn command(tool: &Path, input: &Path, passes: &[&str], output: &Path) -> Command {
    let mut command = Command::new(tool);
    command.arg(input).args(passes).arg("-o").arg(output);
    command
}

fn discarding(tool: &Path, input: &Path, passes: &[&str]) -> Command {
    command(tool, input, passes, Path::new("/dev/null"))
}

/// The median time and the highest peak of each command. They take turns, so that a busy spell hits both.
fn in_turn(mut commands: [Command; 2], runs: u32) -> Result<[Cost; 2]> {
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        for (command, costs) in commands.iter_mut().zip(&mut costs) {
            costs.push(process::run(command)?);
        }
    }
    Ok(costs.map(|costs| Cost {
        time: median(costs.iter().map(|cost| cost.time).collect()),
        peak_mib: costs.iter().map(|cost| cost.peak_mib).fold(0.0, f64::max),
    }))
}

fn milliseconds(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}

/// The number of `arith` ops in each of two texts, which must have as many of each name.
fn same_ops(ours: &Path, theirs: &Path) -> Result<usize> {
    let (ours, theirs) = (count_ops(ours)?, count_ops(theirs)?);
    if ours != theirs {
        return Err(Error::other(format!("terrace-opt left {ours:?}, but mlir-opt left {theirs:?}")));
    }
    Ok(ours.values().sum())
}

fn count_ops(text: &Path) -> Result<BTreeMap<String, usize>> {
    let mut counts = BTreeMap::new();
    for line in BufReader::new(File::open(text)?).lines() {
        if let Some(name) = line?.split(' ').find(|word| word.starts_with("arith.")) {
            *counts.entry(name.to_string()).or_default() += 1;
        }
    }
    Ok(counts)
}
