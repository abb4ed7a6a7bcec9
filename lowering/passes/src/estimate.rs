//! Estimates for hardware, and the warnings that follow from them.

use crate::buffers::COMPACT_BUFFERS;
use crate::general::CANONICALIZE;
use crate::hardware::MOVE_INTO_STAGES;
use crate::loops::{LOWER_BLOCKS, SIMPLIFY_INDICES};
use itertools::Itertools;
use terrace_analysis::{Estimate, LoopEstimate, estimate, is_top};
use terrace_dialects::func::Func;
use terrace_dialects::tir::For;
use terrace_ir::{Body, Diagnostic, Name, Result, Severity, Symbols};
use terrace_rewrite::{PassContext, PassManager, Pipeline, pass};

pass! {
    /// Warns at each loop that asks for a lower interval than its dependences and ports allow.
    pub static CHECK_INTERVALS = Module("check-intervals", check_intervals);
}

fn check_intervals(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let asks = |ir: &Body| ir.all::<For>(ir.root()).iter().any(|each| each.interval(ir).is_some());
    if module.nested_bodies().any(|(_, ir)| asks(ir)) {
        // The same passes report their own faults when they run on the module itself.
        interval_warnings(&estimates(module).unwrap_or_default()).into_iter().for_each(|it| context.emit(it));
    }
    Ok(())
}

/// The estimate for each function of a scheduled module that becomes hardware: each public one, or
/// the device's part if it has one. Loops keep their ids.
pub fn estimates(module: &Body) -> Result<Vec<(Name, Estimate)>, Vec<Diagnostic>> {
    let mut module = module.clone();
    let to_loops = Pipeline::new()
        .then(&LOWER_BLOCKS)
        .then(&MOVE_INTO_STAGES)
        .then(&CANONICALIZE)
        .then(&SIMPLIFY_INDICES)
        .then(&COMPACT_BUFFERS);
    PassManager::new(None).run(&to_loops, &mut module)?;
    let symbols = Symbols::new(&module);
    let designs = module.nested_bodies().filter(|(_, ir)| is_top(ir, &symbols));
    Ok(designs.filter_map(|(_, ir)| Some((Func::of(ir)?.sym_name(ir), estimate(ir, &symbols)))).collect())
}

/// A warning for each loop that cannot have the interval that it asks for.
pub fn interval_warnings(estimates: &[(Name, Estimate)]) -> Vec<Diagnostic> {
    let warning = |each: &LoopEstimate| {
        let (name, asked, limit) = (&each.name, each.asked?, each.limit.as_ref()?);
        let message = match each.interval {
            Some(lowest) if lowest <= asked => return None,
            Some(lowest) => format!(
                "{name} asks for an interval of {asked}, but the estimate is {lowest}: {}",
                limit.cause
            ),
            None => format!("{name} may not be pipelined: {}", limit.cause),
        };
        Some(Diagnostic::new(Severity::Warning, each.loc, message).with_note(limit.loc, "this limits it"))
    };
    let loops = estimates.iter().flat_map(|(_, estimate)| &estimate.loops);
    loops.unique_by(|each| (each.function, each.op.op())).filter_map(warning).collect()
}
