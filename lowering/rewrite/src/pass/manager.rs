//! Running a pipeline.

use super::{Anchor, PassContext, Pipeline, Step};
use crate::bodies::{functions, map_bodies};
use crate::trace;
use terrace_ir::{Body, Diagnostic, Diagnostics, Loc, Result, Severity, recurse, verify};
use terrace_target::Target;

/// Watches a pipeline run. Both hooks see the whole module, and an error stops the pipeline.
pub trait Instrument {
    /// Called before each step.
    fn before(&mut self, _step: &Step, _module: &Body) -> Result<()> {
        Ok(())
    }

    /// Called after each step that succeeded, once its result has been verified.
    fn after(&mut self, _step: &Step, _module: &Body) -> Result<()> {
        Ok(())
    }
}

/// Runs pipelines. Neither the IR nor the diagnostics depend on the order of threads.
pub struct PassManager<'a> {
    target: Option<&'a Target>,
    verify_each: bool,
    instruments: Vec<&'a mut dyn Instrument>,
}

impl<'a> PassManager<'a> {
    /// A manager that verifies the module after each step.
    pub fn new(target: Option<&'a Target>) -> PassManager<'a> {
        PassManager { target, verify_each: true, instruments: Vec::new() }
    }

    /// Turns verification after each step on or off.
    #[must_use]
    pub fn verify_each(self, verify_each: bool) -> PassManager<'a> {
        PassManager { verify_each, ..self }
    }

    /// Adds an instrument. Those added later stand closer to the pass: they are called later
    /// before it, and earlier after it.
    #[must_use]
    pub fn instrument(mut self, instrument: &'a mut dyn Instrument) -> PassManager<'a> {
        self.instruments.push(instrument);
        self
    }

    /// Runs a pipeline on a verified module, and returns the warnings and remarks. On failure it
    /// returns those with the errors of the step that failed, and the module must not be used.
    pub fn run(&mut self, pipeline: &Pipeline, module: &mut Body) -> Result<Vec<Diagnostic>, Diagnostics> {
        let mut reported = Vec::new();
        for step in pipeline.steps() {
            match self.run_step(step, module) {
                Ok(diagnostics) => reported.extend(diagnostics),
                Err(diagnostics) => return Err([reported, diagnostics].concat().into()),
            }
        }
        Ok(reported)
    }

    fn run_step(&mut self, step: &Step, module: &mut Body) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        self.instruments.iter_mut().try_for_each(|each| each.before(step, module)).map_err(|e| vec![e])?;
        trace::line(format_args!("// -----// Patterns of {step} //----- //"));
        let mut diagnostics = Run { step, target: self.target }.everywhere(module);
        diagnostics.sort_by(|a, b| (a.loc(), a.message()).cmp(&(b.loc(), b.message())));
        diagnostics.dedup();
        if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
            return Err(diagnostics);
        }
        if self.verify_each
            && let Err(faults) = verify(module)
        {
            let blame =
                format!("the IR was valid before the pass `{}`, so this is a bug in it", step.pass.name);
            diagnostics.extend(faults.into_iter().map(|fault| fault.with_note(Loc::UNKNOWN, &blame)));
            return Err(diagnostics);
        }
        match self.instruments.iter_mut().rev().try_for_each(|each| each.after(step, module)) {
            Ok(()) => Ok(diagnostics),
            Err(error) => Err([diagnostics, vec![error]].concat()),
        }
    }
}

struct Run<'a> {
    step: &'a Step,
    target: Option<&'a Target>,
}

impl Run<'_> {
    fn everywhere(&self, module: &mut Body) -> Vec<Diagnostic> {
        let mut bodies = vec![module];
        for op in &self.step.path {
            let nested = bodies.into_iter().flat_map(|body| body.nested_bodies_mut()).map(|(_, body)| body);
            bodies = nested.filter(|body| op.is_none_or(|op| op == body.name(body.root()))).collect();
        }
        match self.step.pass.anchor {
            Anchor::Module => map_bodies(bodies, |body| self.on(body)),
            Anchor::Function => map_bodies(bodies.into_iter().flat_map(functions).collect(), |f| self.on(f)),
            Anchor::Any => map_bodies(bodies, |body| self.inside_out(body)),
        }
        .concat()
    }

    fn inside_out(&self, body: &mut Body) -> Vec<Diagnostic> {
        let nested = body.nested_bodies_mut().map(|(_, nested)| nested).collect();
        let mut diagnostics = map_bodies(nested, |nested| recurse(|| self.inside_out(nested))).concat();
        diagnostics.extend(self.on(body));
        diagnostics
    }

    fn on(&self, body: &mut Body) -> Vec<Diagnostic> {
        let context = PassContext { step: self.step, target: self.target, emitted: Default::default() };
        let outcome = (self.step.pass.run)(body, &context);
        let mut diagnostics = context.emitted.into_inner().expect("pushing does not panic");
        diagnostics.extend(outcome.err());
        diagnostics
    }
}
