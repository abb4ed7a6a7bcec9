//! What an opt tool can show of a run: the IR between passes, and where the time went.

use super::flags::Flags;
use std::io::Write;
use std::time::{Duration, Instant};
use terrace_ir::{Body, Result, print};
use terrace_rewrite::{Instrument, Step};

/// Writes to standard error, which may be closed.
pub(super) fn log(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

pub(super) struct IrDump<'a>(pub &'a Flags);

impl IrDump<'_> {
    fn dump(&self, when: &str, step: &Step, module: &Body) {
        log(&format!(
            "// -----// IR Dump {when} {step} //----- //\n{}\n",
            print(module, self.0.print_options())
        ));
    }
}

impl Instrument for IrDump<'_> {
    fn before(&mut self, step: &Step, module: &Body) -> Result<()> {
        if self.0.mlir_print_ir_before_all {
            self.dump("Before", step, module);
        }
        Ok(())
    }

    fn after(&mut self, step: &Step, module: &Body) -> Result<()> {
        if self.0.mlir_print_ir_after_all {
            self.dump("After", step, module);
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
    pub fn measure<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();
        self.rows.push((name.to_owned(), started.elapsed()));
        outcome
    }

    pub fn table(&self) -> String {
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
