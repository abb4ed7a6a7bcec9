//! The opt tool: IR in, passes, IR out.

mod check_each;
mod expectations;
mod flags;
mod graph;
mod instruments;
mod reference;

use crate::command_line::program_name;
use crate::input::parse_part;
use crate::reproducer::{Progress, Reproducer};
use crate::{Failure, read_source, report, run_command, write_output};
use check_each::{CheckEach, has_extent};
use flags::Flags;
use instruments::{IrDump, Timing};
use std::ops::Range;
use std::process::ExitCode;
use terrace_ir::{Diagnostic, Loc, Name, Severity, Source, error, print};
use terrace_parser::ParseOptions;
use terrace_rewrite::{PassManager, Pipeline, trace_patterns};

const SPLIT_MARKER: &str = "// -----";

/// The whole `main` of an opt tool. It offers every op and pass that the program links.
pub fn opt_main() -> ExitCode {
    run_command(|| {
        let (flags, pipeline) = Flags::read()?;
        if flags.print_reference {
            return write_output(flags.output.as_deref(), reference::markdown(&program_name()).as_bytes());
        }
        if flags.mlir_disable_threading {
            let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
            one_thread.build_global().map_err(|e| error!(Loc::UNKNOWN, "cannot disable threading: {e}"))?;
        }
        if flags.dump_pass_pipeline {
            instruments::log(&format!("{pipeline}\n"));
        }
        let mut tool = Tool {
            flags: &flags,
            pipeline,
            timing: Timing::default(),
            unknown_extents: flags.dim.clone(),
            misuse: None,
        };
        let outcome = tool.run();
        if flags.mlir_timing {
            instruments::log(&tool.timing.table());
        }
        outcome
    })
}

struct Tool<'a> {
    flags: &'a Flags,
    pipeline: Pipeline,
    timing: Timing,
    /// The values of `--dim` that no function has had a use for so far.
    unknown_extents: Vec<(Name, i64)>,
    /// A mistake on the command line that only the input could show.
    misuse: Option<Diagnostic>,
}

impl Tool<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        let flags = self.flags;
        let source = self.timing.measure("read", || read_source(&flags.file))?;
        let (mut outputs, mut reported) = (Vec::new(), Vec::new());
        let (text, whole) = (source.text(), 0..source.text().len());
        for part in if flags.split_input_file { split(&text) } else { vec![whole] } {
            let (output, diagnostics) =
                self.transform(source, part.clone()).unwrap_or_else(|errors| (String::new(), errors));
            outputs.push(output);
            reported.extend(if flags.verify_diagnostics {
                expectations::check(source, part, &diagnostics)
            } else {
                diagnostics
            });
        }
        if reported.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
            return Err(self.misuse.take().map_or(reported.into(), Failure::Usage));
        }
        if let Some((name, _)) = self.unknown_extents.first() {
            return Err(Failure::usage(format!("--dim names `{name}`, which is no extent of any function")));
        }
        report(&reported);
        let output = outputs.into_iter().reduce(|all, next| all + SPLIT_MARKER + "\n" + &next);
        self.timing
            .measure("write", || write_output(flags.output.as_deref(), output.unwrap_or_default().as_bytes()))
    }

    /// The printed result, with warnings and remarks.
    fn transform(
        &mut self,
        source: Source,
        part: Range<usize>,
    ) -> Result<(String, Vec<Diagnostic>), Vec<Diagnostic>> {
        let flags = self.flags;
        let options = ParseOptions { allow_unregistered: flags.allow_unregistered_dialect };
        let parse = || parse_part(source, part.clone(), options);
        let mut module = self.timing.measure("parse and check", parse)?;
        self.unknown_extents.retain(|&(name, _)| !has_extent(&module, name));
        // It is no mistake if the pipeline succeeds, since an earlier pass may add the schedule.
        let unknown = flags.apply_schedule.and_then(|choice| choice.check(&module).err());
        let (mut checker, mut dump) = (CheckEach::new(flags), IrDump::new(flags));
        let passes = |progress: &mut Progress| {
            // The interpreter takes only verified IR.
            let manager =
                PassManager::new(flags.target.as_ref()).verify_each(flags.verify_each || flags.check_each);
            let manager = if flags.check_each { manager.instrument(&mut checker) } else { manager };
            manager
                .instrument(&mut dump)
                .instrument(&mut self.timing)
                .instrument(progress)
                .run(&self.pipeline, &mut module)
        };
        let reproducer = Reproducer {
            pipeline: &self.pipeline,
            target: flags.target.as_ref(),
            tool: &(program_name()
                + if options.allow_unregistered { " --allow-unregistered-dialect" } else { "" }),
            path: flags.mlir_pass_pipeline_crash_reproducer.as_deref(),
        };
        let run = || reproducer.run(passes, || parse().ok());
        let outcome = if flags.trace_patterns { trace_patterns(instruments::log, run) } else { run() };
        if outcome.is_err() && unknown.is_some() {
            self.misuse = unknown;
        }
        let after_remarks = |diagnostics| [checker.remarks.clone(), diagnostics].concat();
        let diagnostics = outcome.map(after_remarks).map_err(after_remarks)?;
        if flags.print_graph {
            return Ok((graph::graphviz(&module).map_err(|fault| vec![fault])?, diagnostics));
        }
        let text = self.timing.measure("print", || print(&module, flags.print_options()));
        if !flags.split_input_file {
            // The process is about to end, which frees it faster.
            std::mem::forget(module);
        }
        Ok((text, diagnostics))
    }
}

/// The parts between markers.
fn split(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim() == SPLIT_MARKER {
            parts.push(start..end);
            start = end + line.len();
        }
        end += line.len();
    }
    parts.push(start..end);
    parts
}
