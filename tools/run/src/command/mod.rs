//! The run tool.

mod depths;
mod flags;
pub(crate) mod inputs;
mod summary;

use crate::device::{device_name, list_devices};
use crate::{
    Compiled, Failure, Options, Timing, bench, compile, entry_function, for_device_at_hand, load_entry,
};
use flags::Flags;
use itertools::Itertools;
use serde_json::json;
use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use summary::Output;
use terrace_analysis::check_accesses_at;
use terrace_interp::{Agreement, Arguments, Coverage, Reference, Signature};
use terrace_ir::Symbols;
use terrace_opt_driver::{read_flags, replace_file, report, run_command, write_output};
use terrace_runtime::device::Activity;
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
    let promised = if flags.check {
        terrace_rules::requantized(&module, Some(&options.target), schedule)?
    } else {
        None
    };
    let promised = promised.as_ref().unwrap_or(&module);
    let reference =
        flags.check.then(|| Reference::new(promised, entry, &arguments, Coverage::Sample)).transpose()?;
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
    let Some((path, later)) = paths.split_first() else { return Ok(()) };
    let mut others = Ok(());
    let first = replace_file(path, |file| {
        npy::write(outputs[0].array, BufWriter::new(file))?;
        others = save(later, &outputs[1..]);
        if others.is_ok() { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    });
    others.and(first)
}

struct Outcome<'a> {
    flags: &'a Flags,
    signature: &'a Signature,
    arguments: &'a Arguments,
    outputs: Vec<Output<'a>>,
    agreement: Option<Agreement>,
    timing: Option<Timing>,
    /// How long compiling took.
    time: Duration,
}

impl Outcome<'_> {
    fn text(&self) -> String {
        let unsaved = self.outputs.iter().skip(self.flags.output.len()).map(Output::text);
        let check = self.agreement.map(|agreement| format!("check passed: {agreement}"));
        let bench = self.timing.map(|Timing { median, fastest, runs, .. }| {
            format!(
                "bench: median {median:.3?}, fastest {fastest:.3?}, over {runs} runs; compiled in {:.3?}",
                self.time
            )
        });
        let device = self.timing.zip(device_name(&self.flags.target)).map(|(timing, name)| {
            let Activity { launches, temporaries, uploads, downloads, kernel_seconds, copy_seconds } =
                timing.device;
            let [kernels, copies] = [kernel_seconds, copy_seconds].map(Duration::from_secs_f64);
            format!(
                "device: {name}; kernels {kernels:.3?}, copies {copies:.3?}; launches {launches}, \
                 temporaries {temporaries}, uploads {uploads}, downloads {downloads}"
            )
        });
        unsaved.chain(check).chain(bench).chain(device).map(|line| line + "\n").collect()
    }

    fn json(&self) -> String {
        let extents = self.arguments.extents.iter().map(|(name, value)| (name.to_string(), value.into()));
        let mut outcome = json!({
            "entry": self.signature.name.as_str(),
            "target": self.flags.target.to_string(),
            "extents": extents.collect::<serde_json::Map<_, _>>(),
            "outputs": self.outputs.iter().map(Output::json).collect::<Vec<_>>(),
            "compile_seconds": self.time.as_secs_f64(),
        });
        if let Some(agreement @ Agreement { total, exact, bounded, unbounded }) = self.agreement {
            outcome["check"] = json!({
                "passed": true, "sampled": agreement.compared() < total,
                "total": total, "exact": exact, "bounded": bounded, "unbounded": unbounded,
            });
        }
        if let Some(Timing { median, fastest, runs, device }) = self.timing {
            outcome["bench"] = json!({"median_seconds": median.as_secs_f64(), "fastest_seconds": fastest.as_secs_f64(), "runs": runs});
            if self.flags.target.kind().is_gpu() {
                let bench = &mut outcome["bench"];
                bench["kernel_seconds"] = device.kernel_seconds.into();
                bench["copy_seconds"] = device.copy_seconds.into();
                bench["launches"] = device.launches.into();
                bench["temporaries"] = device.temporaries.into();
                bench["uploads"] = device.uploads.into();
                bench["downloads"] = device.downloads.into();
            }
        }
        if let Some(name) = device_name(&self.flags.target) {
            outcome["device"] = name.into();
        }
        format!("{outcome}\n")
    }
}
