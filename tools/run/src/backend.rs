//! From a verified module to something that runs, for every target.

use crate::{Choice, schedule};
use std::time::{Duration, Instant};
use terrace_interp::{Arguments, Interpreter, Signature};
use terrace_ir::{Body, Diagnostic, Loc, Name, Result, VISIBILITY, error};
use terrace_target::{Kind, Target};

/// One call, which can be made many times.
pub type Invocation<'a> = Box<dyn FnMut() -> Result<()> + 'a>;

/// A function that a back end has made ready to run.
pub trait Executable {
    /// Does all that need not be repeated for each call, such as packing the arguments. Making
    /// the call fills the results, and updates the buffers that the function writes.
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>>;

    /// Calls the function once.
    fn run(&self, arguments: &mut Arguments) -> Result<()> {
        self.prepare(arguments)?()
    }
}

impl Executable for Interpreter {
    fn prepare<'a>(&'a self, arguments: &'a mut Arguments) -> Result<Invocation<'a>> {
        Ok(Box::new(move || Interpreter::run(self, arguments)))
    }
}

/// How to compile.
#[derive(Clone, Debug)]
pub struct Options {
    /// What runs the program.
    pub target: Target,
    /// The schedule to apply first.
    pub schedule: Choice,
    /// Whether host code checks every access. The interpreter always does.
    pub bounds_checks: bool,
}

impl Options {
    /// The default schedule, and no bounds checks.
    pub fn new(target: Target) -> Options {
        Options { target, schedule: Choice::Default, bounds_checks: false }
    }
}

/// What [`compile`] makes.
pub struct Compiled {
    /// The function, ready to run.
    pub executable: Box<dyn Executable>,
    /// The warnings and remarks of its passes.
    pub diagnostics: Vec<Diagnostic>,
    /// How long scheduling, lowering and code generation took.
    pub time: Duration,
}

/// Schedules and compiles one function of a verified module, which is left as it is.
pub fn compile(module: &Body, entry: Name, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let started = Instant::now();
    let signature = Signature::of(module, entry).map_err(|fault| vec![fault])?;
    let mut module = module.clone();
    make_public(&mut module, entry);
    let diagnostics = schedule(&mut module, &options.target, options.schedule)?;
    let executable = build(module, &signature, options)?;
    Ok(Compiled { executable, diagnostics, time: started.elapsed() })
}

/// Hands a scheduled module to the target's back end, which lowers it as far as it needs.
fn build(
    module: Body,
    signature: &Signature,
    options: &Options,
) -> Result<Box<dyn Executable>, Vec<Diagnostic>> {
    match options.target.kind() {
        Kind::Interp => Ok(Box::new(Interpreter::new(&module, signature.name).map_err(|fault| vec![fault])?)),
        kind => Err(vec![error!(
            Loc::UNKNOWN,
            "this build lacks the {} target; use --target interp",
            kind.name()
        )]),
    }
}

/// Only a public function survives lowering and gets an entry point.
fn make_public(module: &mut Body, entry: Name) {
    for (_, function) in module.nested_bodies_mut() {
        let root = function.root();
        if function.symbol_name(root) == Some(entry) {
            function.set_attrs(root, function.attrs(root).with(VISIBILITY, None));
        }
    }
}
