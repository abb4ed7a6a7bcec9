//! One case: making it, and every check that it must pass.

use crate::dice::Dice;
use crate::moves::play;
use crate::program::{ENTRY, Program, generate};
use crate::tally::{self, Tally};
use itertools::Itertools;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use terrace_dialects::simt::{Barrier, Launch, ShuffleXor};
use terrace_dialects::tir::For;
use terrace_ir::{Body, Diagnostic, Loc, PrintOptions, Severity, Source, error, print};
use terrace_passes::pipeline;
use terrace_rewrite::{PassManager, Pipeline};
use terrace_rules::{requantized, schedule_pipeline, schedules};
use terrace_run_driver::{
    Agreement, Arguments, Choice, Coverage, Executable, Interpreter, Options, Reference, Signature, Values,
    compile, parse_checked,
};
use terrace_schedule::Schedule;
use terrace_target::{Kind, Target};

const SCHEDULE: &str = "random";

type Outcome<T> = Result<T, Vec<Diagnostic>>;

/// What is told to whoever watches a case, ahead of anything that may crash.
pub(crate) enum Progress<'a> {
    /// What is about to be done.
    Stage(&'a str),
    /// The program with its schedule so far, and the flags that give `terrace-run` its inputs.
    Text(&'a str, &'a str),
}

pub(crate) struct Case<'a> {
    pub target: &'a Target,
    /// Whether to stop once the lowered program has been interpreted, and for a GPU emitted.
    pub is_dry: bool,
    pub dice: Dice,
    pub tally: &'a mut Tally,
    pub watcher: &'a mut dyn FnMut(Progress<'_>),
}

/// The inputs of a case, and what they must give.
struct Oracle {
    arguments: Arguments,
    reference: Reference,
}

impl Oracle {
    fn judge(&self, executable: &dyn Executable) -> terrace_ir::Result<Agreement> {
        let mut arguments = self.arguments.try_clone()?;
        executable.run(&mut arguments)?;
        self.reference.compare(&arguments)
    }

    fn interpret(&self, module: &Body) -> Outcome<Agreement> {
        Interpreter::new(module, ENTRY.into()).and_then(|code| self.judge(&code)).map_err(|fault| vec![fault])
    }
}

/// Whether a schedule is refused only for asking what a GPU or a chip does not have.
fn is_past_device(faults: &[Diagnostic]) -> bool {
    const REASONS: [&str; 5] = [
        "a constant size for the on-chip temporary",
        "bytes of shared memory",
        "a constant shape for the shared buffer",
        "they may take different paths",
        "there is no bound on their number",
    ];
    let mut errors = faults.iter().filter(|fault| fault.severity() == Severity::Error);
    errors.all(|fault| REASONS.iter().any(|reason| fault.message().contains(reason)))
}

fn parse(text: &str) -> Outcome<Body> {
    parse_checked(Source::new("case", text), Default::default())
}

fn function(module: &mut Body) -> &mut Body {
    let mut bodies = module.nested_bodies_mut().map(|(_, body)| body);
    bodies.find(|body| body.symbol_name(body.root()) == Some(ENTRY.into())).expect("the program defines it")
}

fn text_of(body: &Body) -> String {
    print(body, PrintOptions::default())
}

/// The text of a function without the names of its values, which a schedule's text may change.
fn structure(module: &mut Body) -> String {
    let mut ir = function(module).clone();
    for op in ir.walk(ir.root()) {
        let arguments = ir.blocks_of(op).flat_map(|block| ir.arguments(block));
        for value in arguments.chain(ir.results(op)).copied().collect_vec() {
            ir.set_value_name(value, None);
        }
    }
    text_of(&ir)
}

impl Case<'_> {
    fn stage(&mut self, what: &str) {
        (self.watcher)(Progress::Stage(what));
    }

    fn passes(&self, pipeline: &Pipeline, module: &Body) -> Outcome<Body> {
        let mut module = module.clone();
        PassManager::new(Some(self.target)).run(pipeline, &mut module)?;
        Ok(module)
    }

    pub(crate) fn run(&mut self) -> Outcome<()> {
        self.stage("reading the program");
        let is_automatic = self.dice.percent(if self.target.gpu().is_some() { 35 } else { 15 });
        let is_large = is_automatic && self.dice.percent(35);
        let (program, module, seed, flags) = self.program(is_large)?;

        self.stage("interpreting the program");
        let oracle = Signature::of(&module, ENTRY.into()).and_then(|signature| {
            let extents = program.extents.iter().copied().collect();
            let arguments = signature.random_arguments(&module, &extents, seed, Values::Exact)?;
            Ok(Oracle {
                reference: Reference::new(&module, ENTRY.into(), &arguments, Coverage::All)?,
                arguments,
            })
        });
        let mut oracle = oracle.map_err(|fault| vec![fault])?;

        self.stage("scheduling");
        let mut scheduled = self.passes(&pipeline::to_blocks(), &module)?;
        let (sequence, played) = self.schedule(&mut scheduled, &program, &flags, is_automatic)?;

        self.stage("replaying the schedule from its text");
        let both = parse(&format!("{}\n{sequence}", program.text))?;
        let mut replayed = self.passes(&schedule_pipeline(Choice::Default), &both)?;
        if played {
            let [read, taken] = [&mut replayed, &mut scheduled].map(structure);
            if let Some((read, taken)) = read.lines().zip(taken.lines()).find(|(read, taken)| read != taken) {
                let [read, taken] = [read, taken].map(str::trim);
                return Err(vec![error!(
                    Loc::UNKNOWN,
                    "its text gives `{read}` where its steps gave `{taken}`"
                )]);
            }
        }

        self.stage("interpreting the scheduled program");
        if let Some(promised) = requantized(&both, Some(self.target), Choice::Default)? {
            let reference = Reference::new(&promised, ENTRY.into(), &oracle.arguments, Coverage::All);
            oracle.reference = reference.map_err(|fault| vec![fault])?;
        }
        let mut agreement = oracle.interpret(&replayed)?;

        self.stage("reading the scheduled program back");
        let printed = text_of(&replayed);
        if text_of(&parse(&printed)?) != printed {
            return Err(vec![error!(
                Loc::UNKNOWN,
                "the scheduled program prints differently once it is read back"
            )]);
        }

        // No CPU can run a loop that is bound to a GPU's threads.
        let is_bound = |ir: &Body| ir.all::<For>(ir.root()).iter().any(|each| each.kind(ir).is_bound());
        if self.target.gpu().is_some() || !replayed.nested_bodies().any(|(_, ir)| is_bound(ir)) {
            match self.run_on_target(&replayed, &oracle) {
                Err(faults) if (played || self.target.kind() == Kind::Hls) && is_past_device(&faults) => {}
                outcome => agreement = outcome?,
            }
        }
        let Agreement { exact, bounded, unbounded, .. } = agreement;
        for (key, count) in [(tally::EXACT, exact), (tally::BOUNDED, bounded), (tally::UNBOUNDED, unbounded)]
        {
            self.tally.add(key, count as u64);
        }
        Ok(())
    }

    /// A program that is accepted, with the seed of its inputs and the flags that give them.
    fn program(&mut self, is_large: bool) -> Outcome<(Program, Body, u64, String)> {
        let (seed, start) = (self.dice.below(1000) as u64, self.dice.clone());
        let mut attempt = |may_speculate: bool| {
            self.dice = start.clone();
            let program = generate(&mut self.dice, may_speculate, is_large);
            let extents =
                program.extents.iter().map(|(name, value)| format!(" --dim {name}={value}")).join("");
            let flags = format!("--seed {seed} --random exact{extents}");
            (self.watcher)(Progress::Text(&program.text, &flags));
            (parse(&program.text), program, flags)
        };
        let (module, program, flags) = match attempt(true) {
            (Err(_), Program { is_speculative: true, .. }, _) => attempt(false),
            first => first,
        };
        Ok((program, module?, seed, flags))
    }

    /// The text of a schedule, and whether it has been applied to the module.
    fn schedule(
        &mut self,
        module: &mut Body,
        program: &Program,
        flags: &str,
        is_automatic: bool,
    ) -> Outcome<(String, bool)> {
        let mut announce = |sequence: &Body| {
            let text = text_of(sequence);
            (self.watcher)(Progress::Text(&format!("{}\n{text}", program.text), flags));
            text
        };
        if is_automatic {
            self.tally.add(tally::AUTOMATIC, 1);
            let automatic =
                schedules(module, Some(self.target), Choice::Auto).map_err(|fault| vec![fault])?;
            return Ok((announce(&automatic[0].1), false));
        }
        let mut schedule = Schedule::new(function(module), SCHEDULE.into(), None);
        // The step that panics is the last of the text, and belongs in the reproducer.
        let steps =
            AssertUnwindSafe(|| play(&mut schedule, &mut self.dice, self.tally, program, self.target));
        let outcome = catch_unwind(steps);
        let text = announce(schedule.text());
        outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(|fault| vec![fault])?;
        schedule.finish_and_split();
        Ok((text, true))
    }

    fn run_on_target(&mut self, scheduled: &Body, oracle: &Oracle) -> Outcome<Agreement> {
        // The interpreter sees stray accesses that compiled code may get away with.
        self.stage("lowering");
        let mut lowered = self.passes(&pipeline::lower_for_interpreter(self.target), scheduled)?;
        let ir = function(&mut lowered);
        for (key, count) in [
            (tally::LAUNCHES, ir.all::<Launch>(ir.root()).len()),
            (tally::BARRIERS, ir.all::<Barrier>(ir.root()).len()),
            (tally::SHUFFLES, ir.all::<ShuffleXor>(ir.root()).len()),
        ] {
            self.tally.add(key, count as u64);
        }
        self.stage("interpreting the lowered program");
        let mut agreement = oracle.interpret(&lowered)?;
        let options = Options { schedule: Choice::None, ..Options::new(self.target.clone()) };
        if self.is_dry && self.target.kind().is_gpu() {
            self.stage("emitting");
            terrace_run_driver::whole_source(scheduled.clone(), &options)?;
        } else if self.target.kind() != Kind::Interp && !self.is_dry {
            self.stage("compiling");
            let compiled = compile(scheduled, ENTRY.into(), &options)?;
            self.stage("running the compiled program");
            agreement = oracle.judge(&*compiled.executable).map_err(|fault| vec![fault])?;
        }
        self.tally.add(tally::ON_TARGET, 1);
        Ok(agreement)
    }
}
