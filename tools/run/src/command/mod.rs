//! The run tool.

mod depths;
mod flags;
pub(crate) mod inputs;
mod outcome;
mod summary;

use crate::device::list_devices;
use crate::{
    Compiled, Failure, Options, bench, compile, entry_function, for_device_at_hand, load_entry,
    promised_reference,
};
use flags::Flags;
use itertools::Itertools;
use outcome::Outcome;
use std::io::BufWriter;
use std::path::PathBuf;
use std::process::ExitCode;
use summary::Output;
use terrace_analysis::check_accesses_at;
use terrace_interp::{Coverage, Signature};
use terrace_ir::Symbols;
use terrace_opt_driver::{Draft, read_flags, report, run_command, write_output};
use terrace_runtime::{linked, npy};

/// The whole `main` of a run tool. It runs every op that the program links.
pub fn run_main() -> ExitCode {
    run_command(|| run(&read_flags(flags::EXAMPLES)))
}

fn run(flags: &Flags) -> Result<(), Failure> {
    let Some(file) = &flags.file else { return write_output(None, list_devices(&flags.target)?.as_bytes()) };
    if flags.device.is_some() && !flags.target.kind().is_gpu() {
        return Err(Failure::usage(format!(
            "expected --target opencl or cuda with --device, found {}",
            flags.target
        )));
    }
    let module = load_entry(file, flags.entry.as_deref())?;
    let entry = entry_function(&module, flags.entry.as_deref())?;
    let signature = Signature::of(&module, entry)?;
    check_output_files(&flags.output, &signature)?;
    let mut arguments = inputs::arguments(flags, &module, &signature)?;

    link_libraries(&flags.link)?;
    if flags.stream_depths {
        let found = depths::find(&module, entry, flags.schedule.unwrap_or_default(), &arguments)?;
        return write_output(None, depths::describe(&found, flags.json).as_bytes());
    }
    let target = for_device_at_hand(&flags.target, flags.device.as_deref())?;
    let schedule = flags.schedule.unwrap_or_default();
    schedule.check(&module).map_err(Failure::Usage)?;
    let options = Options { target, schedule, bounds_checks: flags.bounds_checks };
    let Compiled { executable, diagnostics, time } = compile(&module, entry, &options)?;
    report(&diagnostics);

    // The interpreter goes first: it reports faults that compiled code would crash on.
    let reference = flags
        .check
        .then(|| promised_reference(&module, entry, &options, &arguments, Coverage::Sample))
        .transpose()?;
    if !options.checks_accesses() {
        // Compiled code checks nothing, but known extents expose most mistakes in shapes.
        let function = Symbols::new(&module).body(entry).expect("it has a signature");
        check_accesses_at(function, &arguments.extents.iter().collect_vec())?;
    }
    let spare = flags.bench.then(|| arguments.try_clone()).transpose()?;
    executable.run(&mut arguments)?;
    let agreement = reference.map(|reference| reference.compare(&arguments)).transpose()?;
    let timing = spare.map(|mut spare| bench(&*executable, &mut spare)).transpose()?;

    let arrays = signature.output_arrays(&arguments);
    let outputs: Vec<_> =
        signature.outputs().zip(arrays).map(|(port, array)| Output { port, array }).collect();
    save(&flags.output, &outputs)?;
    let outcome =
        Outcome { flags, signature: &signature, arguments: &arguments, outputs, agreement, timing, time };
    write_output(None, if flags.json { outcome.json() } else { outcome.text() }.as_bytes())
}

/// Loads the libraries of `--link`.
pub fn link_libraries(libraries: &[String]) -> Result<(), Failure> {
    // SAFETY: the user has asked for these libraries' code to run.
    libraries
        .iter()
        .try_for_each(|it| unsafe { linked::link(it) }.map_err(|reason| Failure::refused(reason.0)))
}

fn check_output_files(paths: &[PathBuf], signature: &Signature) -> Result<(), Failure> {
    let (expected, found) = (signature.outputs().count(), paths.len());
    if found > expected {
        let name = signature.name;
        return Err(Failure::usage(format!(
            "too many --output files for @{name}: expected at most {expected}, found {found}"
        )));
    }
    if paths.iter().any(|path| path.as_os_str() == "-") {
        return Err(Failure::usage("expected the name of a file for --output, found -"));
    }
    // A device such as /dev/null may take several.
    match paths.iter().duplicates().find(|path| !path.exists() || path.is_file()) {
        Some(path) => Err(Failure::usage(format!("--output names {} twice", path.display()))),
        None => Ok(()),
    }
}

/// Writes every file before it puts any in place, so that one failure leaves all as they were.
fn save(paths: &[PathBuf], outputs: &[Output<'_>]) -> Result<(), Failure> {
    let write = |(path, output): (&PathBuf, &Output<'_>)| {
        Draft::new(path, |file| npy::write(output.array, BufWriter::new(file)))
    };
    let drafts: Vec<_> = paths.iter().zip(outputs).map(write).try_collect()?;
    drafts.into_iter().try_for_each(Draft::put_in_place)
}
