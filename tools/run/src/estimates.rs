//! `--report`: the estimates for a hardware design, as a table.

use crate::{Choice, Failure, load, schedule};
use itertools::Itertools;
use std::path::Path;
use terrace_analysis::{Estimate, LoopEstimate};
use terrace_ir::{Expr, Name, Symbol};
use terrace_opt_driver::{report, write_output};
use terrace_passes::estimate::{estimates, interval_warnings};
use terrace_target::{Kind, Target};

pub(crate) fn write(
    file: &Path,
    target: &Target,
    choice: Choice,
    output: Option<&Path>,
) -> Result<(), Failure> {
    if target.kind() != Kind::Hls {
        return Err(Failure::usage(format!("expected --target hls with --report, found {target}")));
    }
    let mut module = load(file)?;
    choice.check(&module).map_err(Failure::Usage)?;
    report(&schedule(&mut module, target, choice)?);
    let designs = estimates(&module)?;
    if designs.is_empty() {
        return Err(Failure::refused("expected a public function to estimate, found none"));
    }
    report(&interval_warnings(&designs));
    let text = designs.iter().map(|(name, estimate)| describe(*name, estimate)).join("\n");
    write_output(output, text.as_bytes())
}

fn count(count: &Option<Expr>) -> String {
    count.as_ref().map_or("unknown".into(), Expr::to_string)
}

fn row(each: &LoopEstimate) -> [String; 6] {
    let number = |number: Option<i64>| number.map_or("-".into(), |number| number.to_string());
    [
        format!("{}{}", "  ".repeat(each.depth), each.name),
        count(&each.trips),
        number(each.asked),
        if each.is_unrolled { "unrolled".into() } else { number(each.interval) },
        each.loc.to_string().rsplit('/').next().unwrap_or_default().into(),
        each.limit.as_ref().map(|limit| limit.cause.clone()).unwrap_or_default(),
    ]
}

fn describe(name: Name, estimate: &Estimate) -> String {
    let header = ["loop", "trips", "asked", "lowest interval", "at", "limited by"].map(String::from);
    let rows = std::iter::once(header).chain(estimate.loops.iter().map(row)).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &[String; 6]| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).join("  ");
        format!("  {}\n", cells.trim_end())
    };
    format!(
        "estimates for {}, which has not been synthesised\n{}  cycles: {}\n  on-chip memory bits: {}\n",
        Symbol(name),
        rows.iter().map(line).join(""),
        count(&estimate.cycles),
        count(&estimate.memory_bits)
    )
}
