//! Which schedule each function gets.

use itertools::Itertools;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Mutex;
use terrace_dialects::func::Func;
use terrace_dialects::sched::Sequence;
use terrace_ir::{Body, Diagnostic, Loc, Map, Name, Op, Place, Result, Symbol, Symbols, bail, ensure};
use terrace_passes::pipeline::to_blocks;
use terrace_rewrite::{PassContext, PassManager, Pipeline, for_each_function, lowerings, pass};
use terrace_schedule::{Schedule, add_functions, changes_results, replay};
use terrace_target::{Kind, Target};

/// Which schedule a program gets.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Choice {
    /// For each function, the file's first schedule for the target, else the automatic one.
    #[default]
    Default,
    /// The automatic one.
    Auto,
    /// None at all.
    None,
    /// The `sched.sequence` of this name. Other functions get their default.
    Named(Name),
}

impl Choice {
    /// Refuses the name of a schedule that the module lacks.
    pub fn check(self, module: &Body) -> Result<()> {
        let Choice::Named(name) = self else { return Ok(()) };
        named(module, name).map(drop)
    }
}

impl FromStr for Choice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Choice, Infallible> {
        Ok(match text {
            "default" => Choice::Default,
            "auto" => Choice::Auto,
            "none" => Choice::None,
            name => Choice::Named(name.strip_prefix('@').unwrap_or(name).into()),
        })
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Choice::Default => f.write_str("default"),
            Choice::Auto => f.write_str("auto"),
            Choice::None => f.write_str("none"),
            Choice::Named(name) => write!(f, "@{name}"),
        }
    }
}

/// From any program in our dialects to scheduled blocks.
pub fn schedule_pipeline(choice: Choice) -> Pipeline {
    to_blocks().then(APPLY_SCHEDULE.with("name", choice))
}

pass! {
    /// Applies a schedule to each function in `tir`, and removes the module's schedules.
    pub static APPLY_SCHEDULE = Module("schedule", apply_schedule) {
        /// `auto`, `none`, the name of a schedule in the module, or `default`.
        "name": Choice = "default",
    }
}

/// How one function is scheduled.
enum Plan {
    Written(Box<Body>),
    Automatic(Target),
}

fn apply_schedule(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let plans = plans(module, context.target().ok(), context.option("name"))?;
    sequences(module).map(|(op, ..)| op).collect_vec().into_iter().for_each(|op| module.erase(op));
    let split_off = Mutex::new(Map::default());
    for_each_function(module, |function| {
        match function.symbol_name(function.root()).and_then(|name| plans.get(&name)) {
            Some(Plan::Written(sequence)) => {
                let functions = replay(function, sequence, &mut |_, _, _| Ok(()))?;
                split_off
                    .lock()
                    .expect("no holder panics")
                    .insert(function.symbol_name(function.root()), functions);
                Ok(())
            }
            Some(Plan::Automatic(target)) => {
                automatic(function, target, "auto".into())
                    .1
                    .into_iter()
                    .for_each(|remark| context.emit(remark));
                Ok(())
            }
            None => Ok(()),
        }
    })?;
    let mut split_off = split_off.into_inner().expect("no holder panics");
    for op in module.nested_bodies().map(|(op, _)| op).collect_vec() {
        if let Some(functions) = split_off.remove(&module.symbol_name(op)) {
            add_functions(module, op, functions);
        }
    }
    Ok(())
}

/// The program whose results a choice promises, if it differs from the one that was written: with the
/// steps that change results on purpose, and no others.
pub fn requantized(
    module: &Body,
    target: Option<&Target>,
    choice: Choice,
) -> Result<Option<Body>, Vec<Diagnostic>> {
    let mut wanted = Map::default();
    for (name, plan) in plans(module, target, choice).map_err(|fault| vec![fault])? {
        let Plan::Written(mut text) = plan else { continue };
        let steps = text.entry().map(|block| text.ops(block).collect_vec()).unwrap_or_default();
        if let Some(last) = steps.iter().rposition(|&op| changes_results(&text, op)) {
            steps[last + 1..].iter().rev().for_each(|&op| text.erase(op));
            wanted.insert(name, text);
        }
    }
    if wanted.is_empty() {
        return Ok(None);
    }
    let mut module = module.clone();
    PassManager::new(target).run(&to_blocks(), &mut module)?;
    let replayed = for_each_function(&mut module, |function| {
        let text = function.symbol_name(function.root()).and_then(|name| wanted.get(&name));
        text.map_or(Ok(()), |text| replay(function, text, &mut |_, _, _| Ok(())).map(drop))
    });
    replayed.map(|()| Some(module)).map_err(|fault| vec![fault])
}

/// The `sched.sequence` that a choice gives each function of a module in `tir`, by its name.
pub fn schedules(module: &Body, target: Option<&Target>, choice: Choice) -> Result<Vec<(Name, Body)>> {
    let (mut plans, symbols) = (plans(module, target, choice)?, Symbols::new(module));
    let mut sequence = |body: &Body| {
        let name = Func::of(body)?.sym_name(body);
        let wishes = (0..).map(|count| Name::from(format!("auto_{name}{}", "_".repeat(count))));
        let own_name = wishes.into_iter().find(|&wish| symbols.op(wish).is_none())?;
        Some(match plans.remove(&name)? {
            Plan::Written(sequence) => (name, *sequence),
            Plan::Automatic(target) => (name, automatic(&mut body.clone(), &target, own_name).0),
        })
    };
    Ok(module.nested_bodies().filter_map(|(_, body)| sequence(body)).collect())
}

/// The steps that were taken, and remarks on those that could not be.
fn automatic(function: &mut Body, target: &Target, name: Name) -> (Body, Vec<Diagnostic>) {
    let mut schedule = Schedule::new(function, name, Some(target.to_string().into()));
    let remarks = match target.gpu() {
        Some(gpu) => crate::gpu::schedule(&mut schedule, gpu, target.tensor_cores()),
        None if target.kind() == Kind::Hls => crate::hardware::schedule(&mut schedule),
        None => crate::cpu::schedule(&mut schedule, target.cpu()),
    };
    (schedule.finish(), remarks)
}

fn sequences(module: &Body) -> impl Iterator<Item = (Op, &Body, Sequence)> {
    module.nested_bodies().filter_map(|(op, body)| Some((op, body, body.cast(body.root())?)))
}

fn named(module: &Body, name: Name) -> Result<(&Body, Sequence)> {
    let Some((_, body, sequence)) = sequences(module).find(|(_, body, each)| each.sym_name(body) == name)
    else {
        let known = sequences(module).map(|(_, body, each)| format!(", {}", each.sym_name(body))).join("");
        bail!(Loc::UNKNOWN, "there is no schedule {}: expected one of auto, none{known}", Symbol(name));
    };
    Ok((body, sequence))
}

fn suits(body: &Body, sequence: Sequence, target: Option<&Target>) -> Result<bool> {
    let Some(text) = sequence.target(body) else { return Ok(true) };
    let (kind, device) =
        text.split_once(':').map_or((text.as_str(), None), |(kind, device)| (kind, Some(device)));
    let names = Kind::ALL.map(Kind::name).join(", ");
    ensure!(
        kind.parse::<Kind>().is_ok(),
        body.loc(sequence),
        "expected one of {names} as the target, found {text:?}"
    );
    Ok(target.is_some_and(|target| {
        target.kind().name() == kind && device.is_none_or(|d| target.device_name() == Some(d))
    }))
}

fn plans(module: &Body, target: Option<&Target>, choice: Choice) -> Result<Map<Name, Plan>> {
    let mut plans = Map::default();
    if let Choice::Named(name) = choice {
        let (body, sequence) = named(module, name)?;
        plans.insert(sequence.function(body).0, Plan::Written(body.clone().into()));
    }
    for (_, body, sequence) in sequences(module) {
        if suits(body, sequence, target)? && matches!(choice, Choice::Default | Choice::Named(_)) {
            plans.entry(sequence.function(body).0).or_insert_with(|| Plan::Written(body.clone().into()));
        }
    }
    ensure!(
        choice != Choice::Auto || target.is_some(),
        Loc::UNKNOWN,
        "an automatic schedule needs a target: give --target"
    );
    // The interpreter gains nothing from a schedule, so it gets the host's only on request.
    let is_wanted = |target: &&Target| {
        choice == Choice::Auto || (choice != Choice::None && target.kind() != Kind::Interp)
    };
    if let Some(target) = target.filter(is_wanted) {
        for (_, body) in module.nested_bodies().filter(|(_, body)| body.entry().is_some()) {
            if let Some(function) = Func::of(body) {
                plans.entry(function.sym_name(body)).or_insert_with(|| Plan::Automatic(target.clone()));
            }
        }
    }
    Ok(plans)
}

pass! {
    /// Adds the target's automatic schedule for each function to the module, to be edited and
    /// replayed.
    pub static PRINT_AUTO_SCHEDULE = Module("print-auto-schedule", print_auto_schedule);
}

fn print_auto_schedule(module: &mut Body, context: &PassContext<'_>) -> Result<()> {
    let (target, mut blocks) = (context.target()?, module.clone());
    let lowered = PassManager::new(Some(target)).run(&lowerings().chain(to_blocks()), &mut blocks);
    if let Err(diagnostics) = lowered {
        diagnostics.iter().for_each(|diagnostic| context.emit(diagnostic.clone()));
        return Ok(());
    }
    let Some(entry) = module.entry() else { return Ok(()) };
    for (_, sequence) in schedules(&blocks, Some(target), Choice::Auto)? {
        let op = module.adopt(sequence);
        module.insert(op, Place::End(entry));
    }
    Ok(())
}
