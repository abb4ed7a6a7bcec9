//! The file that repeats a panic in a pass.

use crate::command_line::program_name;
use crate::{replace_file, report};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use terrace_ir::{Body, Diagnostic, Diagnostics, Loc, PrintOptions, Result, error, print};
use terrace_rewrite::{Instrument, PassManager, Pipeline, Step};
use terrace_target::Target;

type Outcome = Result<Vec<Diagnostic>, Vec<Diagnostic>>;

/// A run of passes, and how to repeat it.
pub(crate) struct Reproducer<'a> {
    pub pipeline: &'a Pipeline,
    pub target: Option<&'a Target>,
    /// An opt tool that has these passes, with any flags that the input needs.
    pub tool: &'a str,
    /// Where to write. Without it, or if that fails, a new temporary file serves.
    pub path: Option<&'a Path>,
}

/// Runs a pipeline, and leaves a reproducer if a pass panics.
pub fn run_passes(
    pipeline: &Pipeline,
    module: &mut Body,
    target: Option<&Target>,
    verify_each: bool,
) -> Outcome {
    let input = module.clone();
    let reproducer = Reproducer { pipeline, target, tool: &opt_tool(), path: None };
    let passes = |progress: &mut Progress| {
        PassManager::new(target).verify_each(verify_each).instrument(progress).run(pipeline, module)
    };
    reproducer.run(passes, || Some(input))
}

/// The opt tool that goes with this program, as `cx-opt` does with `cx-run`.
fn opt_tool() -> String {
    let program = program_name();
    let family =
        ["-run", "-compile", "-tune", "-fuzz"].into_iter().find_map(|suffix| program.strip_suffix(suffix));
    family.map_or("YOUR-OPT-TOOL".into(), |family| format!("{family}-opt"))
}

/// How many steps have begun.
#[derive(Default)]
pub(crate) struct Progress(usize);

impl Instrument for Progress {
    fn before(&mut self, _: &Step, _: &Body) -> Result<()> {
        self.0 += 1;
        Ok(())
    }
}

impl Reproducer<'_> {
    /// `passes` runs the pipeline with the instrument that it is given. `input` gives the module as it was, and
    /// is called only after a panic, which then goes on.
    pub(crate) fn run(
        &self,
        passes: impl FnOnce(&mut Progress) -> Result<Vec<Diagnostic>, Diagnostics>,
        input: impl FnOnce() -> Option<Body>,
    ) -> Outcome {
        let mut progress = Progress::default();
        // What the passes held is not looked at after a panic.
        let outcome = catch_unwind(AssertUnwindSafe(|| Ok(passes(&mut progress)?)));
        outcome.unwrap_or_else(|panic| {
            if let Some((failed, before)) = self.pipeline.steps()[..progress.0].split_last() {
                let note = input().map(|input| self.write(input, before, failed));
                let bug =
                    error!(Loc::UNKNOWN, "the pass `{}` panicked, which is a bug in it", failed.pass().name);
                report(&[note.into_iter().fold(bug, |bug, note| bug.with_note(Loc::UNKNOWN, note))]);
            }
            resume_unwind(panic)
        })
    }

    /// Returns what to tell the user.
    fn write(&self, input: Body, before: &[Step], failed: &Step) -> String {
        // Passes are deterministic, so running them again costs less than a copy before each would.
        let mut module = input.clone();
        let (module, steps) =
            match PassManager::new(self.target).run(&before.iter().cloned().collect(), &mut module) {
                Ok(_) => (module, &[][..]),
                Err(_) => (input, before),
            };
        let pipeline = steps.iter().chain([failed]).cloned().collect::<Pipeline>().to_string();
        let target = self.target.map(|target| format!(" --target {target}")).unwrap_or_default();
        let flags = format!("{target} --pass-pipeline={}", shlex::try_quote(&pipeline).unwrap_or_default());
        let ir = print(&module, PrintOptions { locations: true, ..PrintOptions::default() });
        let text = format!("// RUN: {} %s{flags}\n\n{ir}", self.tool);
        let temporary = || {
            let file = tempfile::Builder::new().prefix("terrace-panic-").suffix(".mlir").tempfile().ok()?;
            Some(file.keep().ok()?.1)
        };
        let is_written = |path: &PathBuf| replace_file(path, |file| file.write_all(text.as_bytes())).is_ok();
        match self.path.map(PathBuf::from).filter(is_written).or_else(|| temporary().filter(is_written)) {
            Some(path) => {
                let path = path.to_string_lossy();
                format!(
                    "to repeat it, run: {} {}{flags}",
                    self.tool,
                    shlex::try_quote(&path).unwrap_or_default()
                )
            }
            None => "no reproducer could be written".into(),
        }
    }
}
