//! `--check-each`: interprets every function after each pass and each step of a schedule.

use super::flags::Flags;
use terrace_dialects::func::Func;
use terrace_dialects::rt::Entry;
use terrace_interp::{Arguments, Coverage, Extents, Interpreter, Port, Reference, Signature};
use terrace_ir::{
    Body, Diagnostic, Loc, Name, PrintOptions, Result, Set, Severity, Symbol, error, print, verify,
};
use terrace_rewrite::{Instrument, Step};
use terrace_rules::{APPLY_SCHEDULE, requantized, schedules};
use terrace_schedule::changes_results;

/// For the extents that `--dim` leaves out. They differ, so that a mix-up shows, and no tile divides them.
const DEFAULT_EXTENTS: [i64; 4] = [7, 5, 11, 3];
/// The interpreter's steps past which a function is too large to check: a few seconds.
const MAX_STEPS: u64 = 500_000_000;
/// A schedule may compute elements many times over, but a pass that makes a loop endless is caught.
const MAX_STEPS_AFTER: u64 = 16 * MAX_STEPS;

pub(super) struct CheckEach<'a> {
    flags: &'a Flags,
    /// `None` before the first pass.
    functions: Option<Vec<Watched>>,
    /// Whether arguments have been bound, by code that the interpreter does not run.
    has_entry: bool,
    /// What is not being checked, and why.
    pub remarks: Vec<Diagnostic>,
}

struct Watched {
    name: Name,
    loc: Loc,
    is_public: bool,
    /// Whether it faults on the seeded inputs or runs too long, which no pass is expected to change.
    is_hopeless: bool,
    /// `None` while the interpreter cannot run it.
    baseline: Option<Baseline>,
}

/// What a function gave when it could first be run.
struct Baseline {
    signature: Signature,
    arguments: Arguments,
    reference: Reference,
}

fn functions(module: &Body) -> impl Iterator<Item = (&Body, Func)> {
    let all = module.nested_bodies().filter_map(|(_, ir)| Some((ir, Func::of(ir)?)));
    all.filter(|(ir, function)| function.entry(ir).is_some())
}

/// Whether a module has a function with this extent.
pub(super) fn has_extent(module: &Body, extent: Name) -> bool {
    let bound =
        functions(module).flat_map(|(ir, function)| terrace_dialects::func::extent_bindings(ir, function));
    bound.into_iter().any(|binding| binding.name == extent)
}

impl Baseline {
    fn new(module: &Body, name: Name, flags: &Flags) -> Result<Baseline> {
        let interpreter = Interpreter::new(module, name)?.with_step_limit(MAX_STEPS);
        let signature = interpreter.signature().clone();
        let given = |name| flags.dim.iter().rfind(|&&(other, _)| other == name).map(|&(_, value)| value);
        let defaults = signature.extent_names().into_iter().zip(DEFAULT_EXTENTS.into_iter().cycle());
        let extents: Extents =
            defaults.map(|(name, default)| (name, given(name).unwrap_or(default))).collect();
        let arguments = signature.random_arguments(module, &extents, flags.seed, flags.random.into())?;
        interpreter.run(&mut arguments.try_clone()?)?;
        Ok(Baseline {
            reference: Reference::new(module, name, &arguments, Coverage::All)?,
            signature,
            arguments,
        })
    }

    /// Fails if the function can no longer be given the same inputs.
    fn interpreter(&self, module: &Body) -> Result<Interpreter> {
        let interpreter = Interpreter::new(module, self.signature.name)?.with_step_limit(MAX_STEPS_AFTER);
        let types =
            |ports: &[Port]| ports.iter().map(|port| (port.shape.clone(), port.boundary)).collect::<Vec<_>>();
        let (old, new) = (&self.signature, interpreter.signature());
        let is_same = [(&old.parameters, &new.parameters), (&old.results, &new.results)]
            .into_iter()
            .all(|(old, new)| types(old) == types(new));
        if is_same {
            Ok(interpreter)
        } else {
            Err(error!(new.loc, "its parameters or results have other types"))
        }
    }

    /// An error at `loc` that blames `culprit`, if the function now gives something else.
    fn compare(&self, interpreter: &Interpreter, culprit: &str, loc: Loc) -> Result<()> {
        let (mut arguments, name) = (self.arguments.try_clone()?, Symbol(self.signature.name));
        let (effect, fault) =
            match interpreter.run(&mut arguments).map(|()| self.reference.compare(&arguments)) {
                Ok(Ok(_)) => return Ok(()),
                Ok(Err(mismatch)) => (format!("changes a result of {name}"), mismatch),
                Err(fault) => (format!("makes {name} fail"), fault),
            };
        let mut blame = error!(loc, "{culprit} {effect}: {}", fault.message()).or_at(fault.loc());
        if blame.loc() != fault.loc() {
            blame = blame.with_note(fault.loc(), "it shows here");
        }
        let extents =
            arguments.extents.iter().map(|(name, value)| (Loc::UNKNOWN, format!("{name} is {value}")));
        Err(fault
            .notes()
            .iter()
            .cloned()
            .chain(extents)
            .fold(blame, |blame, (loc, note)| blame.with_note(loc, note)))
    }
}

impl<'a> CheckEach<'a> {
    pub(crate) fn new(flags: &'a Flags) -> CheckEach<'a> {
        CheckEach { flags, functions: None, has_entry: false, remarks: Vec::new() }
    }

    fn start(&mut self, module: &Body) {
        let mut watch = |(ir, function): (&Body, Func)| {
            let (name, loc) = (function.sym_name(ir), ir.loc(function));
            let baseline = Baseline::new(module, name, self.flags).inspect_err(|reason| {
                self.remarks.push(warning(
                    loc,
                    format!("cannot check {} as it is written", Symbol(name)),
                    reason,
                ));
            });
            let is_hopeless = baseline.is_err() && Interpreter::new(module, name).is_ok();
            Watched {
                name,
                loc,
                is_public: ir.is_public(function.op()),
                is_hopeless,
                baseline: baseline.ok(),
            }
        };
        self.functions = Some(functions(module).map(&mut watch).collect());
        for (op, ir) in module.nested_bodies().filter(|(_, ir)| functions(ir).next().is_some()) {
            let message = format!("--check-each skips the functions inside this `{}`", module.name(op));
            self.remarks.push(Diagnostic::new(Severity::Warning, ir.loc(ir.root()), message));
        }
    }

    /// Replays the schedules that the pass is about to apply, one step at a time.
    fn check_steps(&mut self, pass: &Step, module: &Body) -> Result<()> {
        let choice = pass.option("name").unwrap_or_default().parse().unwrap_or_default();
        // The pass itself reports a schedule that is refused.
        if let Ok(Some(promised)) = requantized(module, self.flags.target.as_ref(), choice) {
            for watched in self.functions.iter_mut().flatten().filter(|watched| watched.baseline.is_some()) {
                watched.baseline = Baseline::new(&promised, watched.name, self.flags).ok();
            }
        }
        for (name, sequence) in schedules(module, self.flags.target.as_ref(), choice).unwrap_or_default() {
            let watched = self.functions.iter().flatten().find(|watched| watched.name == name);
            let own = module.nested_bodies().find(|(_, ir)| ir.symbol_name(ir.root()) == Some(name));
            let (Some(baseline), Some((stub, function))) = (watched.and_then(|w| w.baseline.as_ref()), own)
            else {
                continue;
            };
            let (mut copy, mut seen, mut count, mut verdict) = (module.clone(), Set::default(), 0, Ok(()));
            let mut check = |ir: &Body, text: &Body, op| {
                count += 1;
                let mut to_come = std::iter::successors(text.next(op), |&op| text.next(op));
                if to_come.any(|op| changes_results(text, op))
                    || !seen.insert(print(ir, PrintOptions::default()))
                {
                    return Ok(());
                }
                let schedule = Symbol(text.symbol_name(text.root()).expect("a schedule has a name"));
                let culprit = format!("`{}`, step {count} of {schedule},", text.name(op));
                *copy.nested_mut(stub).expect("the function is in the copy too") = ir.clone();
                if let Some(fault) = verify(&copy).err().and_then(|faults| faults.into_iter().next()) {
                    let blame = error!(text.loc(op), "{culprit} leaves invalid IR");
                    return Err(blame.with_note(fault.loc(), fault.message()));
                }
                // If the interpreter no longer applies, the check after the pass says so.
                baseline
                    .interpreter(&copy)
                    .map_or(Ok(()), |code| baseline.compare(&code, &culprit, text.loc(op)))
            };
            _ = terrace_schedule::replay(&mut function.clone(), &sequence, &mut |ir, text, op| {
                verdict = check(ir, text, op);
                verdict.clone()
            });
            verdict?;
        }
        Ok(())
    }
}

fn warning(loc: Loc, what: String, reason: &Diagnostic) -> Diagnostic {
    Diagnostic::new(Severity::Warning, loc, format!("--check-each {what}: {}", reason.message()))
}

impl Instrument for CheckEach<'_> {
    fn before(&mut self, step: &Step, module: &Body) -> Result<()> {
        if self.functions.is_none() {
            self.start(module);
        }
        if step.pass().name == APPLY_SCHEDULE.name { self.check_steps(step, module) } else { Ok(()) }
    }

    fn after(&mut self, step: &Step, module: &Body) -> Result<()> {
        let (culprit, all) =
            (format!("the pass `{}`", step.pass().name), self.functions.get_or_insert_default());
        if !self.has_entry && module.nested_bodies().any(|(op, _)| module.is::<Entry>(op)) {
            self.has_entry = true;
            let message = format!(
                "--check-each stops at the functions: it cannot run the entry points after {culprit}"
            );
            self.remarks.push(Diagnostic::new(Severity::Warning, Loc::UNKNOWN, message));
        }
        // A private function may go once nothing calls it.
        all.retain(|watched| {
            watched.is_public || functions(module).any(|(ir, f)| f.sym_name(ir) == watched.name)
        });
        for Watched { name, loc, baseline, .. } in all.iter_mut().filter(|watched| !watched.is_hopeless) {
            match baseline.as_ref().map(|baseline| (baseline, baseline.interpreter(module))) {
                Some((baseline, Ok(interpreter))) => {
                    baseline.compare(&interpreter, &culprit, Loc::UNKNOWN)?;
                    continue;
                }
                Some((_, Err(reason))) => {
                    self.remarks.push(warning(
                        *loc,
                        format!("stops checking {} at {culprit}", Symbol(*name)),
                        &reason,
                    ));
                }
                None => {}
            }
            *baseline = Baseline::new(module, *name, self.flags).ok();
            let message = format!("--check-each starts checking {} after {culprit}", Symbol(*name));
            self.remarks.extend(baseline.is_some().then(|| Diagnostic::new(Severity::Remark, *loc, message)));
        }
        Ok(())
    }
}
