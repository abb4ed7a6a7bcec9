//! What an opt tool can show of a run: the IR between passes, and where the time went.

use super::flags::Flags;
use similar::{Algorithm, TextDiff};
use std::io::Write;
use std::time::{Duration, Instant};
use terrace_ir::{Body, Result, print};
use terrace_rewrite::{Instrument, Step};

/// Writes to standard error, which may be closed.
pub(super) fn log(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

pub(super) struct IrDump<'a> {
    flags: &'a Flags,
    /// The text before the current pass, if what is shown after it depends on that.
    earlier: Option<String>,
}

impl<'a> IrDump<'a> {
    pub(crate) fn new(flags: &'a Flags) -> IrDump<'a> {
        IrDump { flags, earlier: None }
    }

    fn compares(&self) -> bool {
        self.flags.mlir_print_ir_after_change || self.flags.print_ir_diff
    }

    fn shows_after(&self, step: &Step) -> bool {
        let chosen = &self.flags.mlir_print_ir_after;
        self.flags.mlir_print_ir_after_all || is_among(step, chosen) || (chosen.is_empty() && self.compares())
    }
}

fn is_among(step: &Step, passes: &[String]) -> bool {
    passes.iter().any(|name| name == step.pass().name)
}

fn dump(title: &str, step: &Step, text: &str) {
    log(&format!("// -----// IR {title} {step} //----- //\n{text}\n"));
}

impl Instrument for IrDump<'_> {
    fn before(&mut self, step: &Step, module: &Body) -> Result<()> {
        let flags = self.flags;
        let text = || print(module, flags.print_options());
        if flags.mlir_print_ir_before_all || is_among(step, &flags.mlir_print_ir_before) {
            dump("Dump Before", step, &text());
        }
        self.earlier = (self.compares() && self.shows_after(step)).then(text);
        Ok(())
    }

    fn after(&mut self, step: &Step, module: &Body) -> Result<()> {
        if !self.shows_after(step) {
            return Ok(());
        }
        let text = print(module, self.flags.print_options());
        match self.earlier.take() {
            Some(earlier) if earlier == text => {}
            Some(earlier) if self.flags.print_ir_diff => {
                let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&earlier, &text);
                dump("Diff Of", step, &diff.unified_diff().to_string());
            }
            _ => dump("Dump After", step, &text),
        }
        Ok(())
    }
}

/// Wall time by step. A pass's time includes verifying its result.
#[derive(Default)]
pub(super) struct Timing {
    rows: Vec<(String, Duration)>,
    started: Option<Instant>,
}

impl Timing {
    pub(crate) fn measure<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();
        self.rows.push((name.to_owned(), started.elapsed()));
        outcome
    }

    pub(crate) fn table(&self) -> String {
        let total: Duration = self.rows.iter().map(|(_, time)| *time).sum();
        let row = |name: &str, time: Duration| {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            format!("{:10.4} {share:6.1}%  {name}\n", time.as_secs_f64())
        };
        let rows: String = self.rows.iter().map(|(name, time)| row(name, *time)).collect();
        format!("   seconds   share  step\n{rows}{}", row("total", total))
    }
}

impl Instrument for Timing {
    fn before(&mut self, _: &Step, _: &Body) -> Result<()> {
        self.started = Some(Instant::now());
        Ok(())
    }

    fn after(&mut self, step: &Step, _: &Body) -> Result<()> {
        self.rows.extend(self.started.take().map(|started| (step.to_string(), started.elapsed())));
        Ok(())
    }
}
