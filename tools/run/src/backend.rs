//! From a verified module to something that runs, for every target.

use crate::hardware::Simulated;
use crate::native::{Native, locate};
use crate::{Choice, for_device_at_hand, schedule};
use std::time::{Duration, Instant};
use terrace_cfamily::Loaded;
use terrace_dialects::func::{Func, reached_symbols};
use terrace_dialects::sched::Sequence;
use terrace_interp::{Arguments, Interpreter, Signature};
use terrace_ir::{Attr, Body, Diagnostic, Loc, Name, Result, Set, Symbols, VISIBILITY};
use terrace_opt_driver::run_passes;
use terrace_passes::general::SYMBOL_DCE;
use terrace_passes::pipeline;
use terrace_rewrite::{PassManager, Pipeline};
use terrace_target::{Kind, Target};

/// The target for the CPU at hand that this build has.
pub const DEFAULT_TARGET: &str = if cfg!(feature = "llvm") { "llvm" } else { "c" };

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

    /// Whether what runs the program reports an access that is out of range.
    pub fn checks_accesses(&self) -> bool {
        self.bounds_checks || self.target.kind() == Kind::Interp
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
    let target = for_device_at_hand(&options.target, None).map_err(|fault| vec![fault])?;
    let (options, started) = (&Options { target, ..options.clone() }, Instant::now());
    let signature = Signature::of(module, entry).map_err(|fault| vec![fault])?;
    let mut module = reached_from(module, entry, options.schedule)?;
    let mut diagnostics = schedule(&mut module, &options.target, options.schedule)?;
    if options.target.kind() != Kind::Interp {
        diagnostics.extend(lower(&mut module, options)?);
        terrace_interp::check_externs(&module).map_err(|fault| vec![fault])?;
    }
    let executable =
        build(module, &signature, &options.target, &mut diagnostics).map_err(|fault| vec![fault])?;
    Ok(Compiled { executable, diagnostics, time: started.elapsed() })
}

/// A copy without what the entry never reaches, which must not get the program refused. A schedule that was
/// asked for by name stays.
pub(crate) fn reached_from(module: &Body, entry: Name, choice: Choice) -> Result<Body, Vec<Diagnostic>> {
    let reached = reached_symbols(&Symbols::new(module), vec![entry]);
    let (mut copy, mut scheduled) = (module.clone(), Set::default());
    for (op, ir) in module.nested_bodies() {
        let Some(sequence) = ir.cast::<Sequence>(ir.root()) else { continue };
        let function = sequence.function(ir).0;
        if reached.contains_key(&function) || choice == Choice::Named(sequence.sym_name(ir)) {
            scheduled.insert(function);
        } else {
            copy.erase(op);
        }
    }
    // Only a public function survives lowering and gets an entry point. One with a schedule stays as it is,
    // since steps such as `sched.port` refuse a private one.
    for (_, ir) in copy.nested_bodies_mut() {
        let Some(name) = Func::of(ir).map(|function| function.sym_name(ir)) else { continue };
        if name == entry || !scheduled.contains(&name) {
            ir.set_attr(ir.root(), VISIBILITY, (name != entry).then(|| Attr::string("private")));
        }
    }
    PassManager::new(None).verify_each(false).run(&Pipeline::new().then(&SYMBOL_DCE), &mut copy)?;
    Ok(copy)
}

/// Takes a scheduled module to what the target's emitter accepts, and returns the warnings.
pub(crate) fn lower(module: &mut Body, options: &Options) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let passes = if options.bounds_checks { pipeline::lower_with_bounds_checks } else { pipeline::lower };
    let target = &options.target;
    let warnings = run_passes(&passes(target), module, Some(target), false)?;
    // Emitters trust their input, and one check at the end is enough for that.
    let blame = |fault: Diagnostic| {
        fault.with_note(Loc::UNKNOWN, "the program was valid, so this is a bug in a pass")
    };
    terrace_ir::verify(module).map_err(|faults| faults.into_iter().map(blame).collect::<Vec<_>>())?;
    Ok(warnings)
}

fn build(
    module: Body,
    signature: &Signature,
    target: &Target,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Box<dyn Executable>> {
    match target.kind() {
        Kind::Interp => Ok(Box::new(Interpreter::new(&module, signature.name)?)),
        Kind::Hls => Ok(Box::new(Simulated::new(module, signature, warnings)?)),
        Kind::C | Kind::OpenCl | Kind::Cuda => {
            let mut code = Loaded::new(&module, target)?;
            code.build_kernels().map_err(|failure| locate(&module, &failure.0, Loc::UNKNOWN))?;
            Ok(Box::new(Native::new(code, Loaded::entry, module, signature)?))
        }
        #[cfg(feature = "llvm")]
        Kind::Llvm => {
            use terrace_llvm::Jit;
            Ok(Box::new(Native::new(Jit::new(&module, target.cpu())?, Jit::entry, module, signature)?))
        }
        #[cfg(not(feature = "llvm"))]
        Kind::Llvm => {
            terrace_ir::bail!(Loc::UNKNOWN, "this build lacks the llvm target; use --target c")
        }
    }
}
