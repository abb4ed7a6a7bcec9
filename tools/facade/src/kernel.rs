//! Compiling a function and calling it, in this process.

use crate::{Array, Body, Diagnostic, Diagnostics, Name, Result, Symbols, Target};
use std::cell::RefCell;
use terrace_interp::{Arguments, Interpreter, Signature};
use terrace_run_driver::{Compiled, DEFAULT_TARGET, Executable, Options, compile, lower_other_dialects};

/// How to compile. It does what `terrace-run` does, starting with every [`lowering!`](crate::rewrite::lowering).
///
/// ```
/// use terrace::{Array, Compiler};
///
/// let text = r#"func.func @double(%x: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
///   %y = te.compute "y" [%i : n] : f32 {
///     %element = te.read %x[%i]
///     %sum = arith.addf %element, %element : f32
///     te.yield %sum
///   }
///   return %y : !te.tensor<[n], f32>
/// }"#;
/// let module = terrace::parse("double.mlir", text)?;
/// let kernel = Compiler::new("c".parse()?).compile(&module, "double")?;
/// let outputs = kernel.call(vec![Array::from_slice(&[3], &[1.0f32, 2.0, 3.0])?])?;
/// assert_eq!(outputs[0].as_slice::<f32>(), Some(&[2.0, 4.0, 6.0][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compiler(Options);

/// For the CPU at hand: `llvm` with the cargo feature of that name, and otherwise `c`.
impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new(DEFAULT_TARGET.parse().expect("it names a target"))
    }
}

impl Compiler {
    /// Compiles for a target, with the module's first schedule for it, or else the automatic one.
    pub fn new(target: Target) -> Compiler {
        Compiler(Options::new(target))
    }

    /// Chooses the schedule: `auto`, `none`, or the name of one in the module.
    #[must_use]
    pub fn schedule(mut self, name: &str) -> Compiler {
        let Ok(choice) = name.parse();
        self.0.schedule = choice;
        self
    }

    /// Whether the code checks every access, as the interpreter does.
    #[must_use]
    pub fn bounds_checks(mut self, checks: bool) -> Compiler {
        self.0.bounds_checks = checks;
        self
    }

    /// Checks a module, and compiles one of its functions.
    pub fn compile(&self, module: &Body, function: &str) -> Result<Kernel, Diagnostics> {
        crate::verify(module)?;
        let (mut module, entry) = (module.clone(), Name::from(function));
        let mut warnings = lower_other_dialects(&mut module)?;
        let signature = Signature::of(&module, entry)?;
        let Compiled { executable, diagnostics, .. } = compile(&module, entry, &self.0)?;
        warnings.extend(diagnostics);
        let function = Symbols::new(&module).body(entry).expect("it has a signature").clone();
        let unchecked = (!self.0.checks_accesses()).then_some(function);
        Ok(Kernel { signature, executable, warnings, unchecked, checked_extents: RefCell::default() })
    }
}

/// A compiled function. It stays on the thread that compiled it, and starts threads of its own.
///
/// Each call's arrays are checked against the parameters, and an access that their shapes put out of range is
/// refused. Beyond that a program is trusted, as a C library is: it may call C functions, and an index that
/// depends on data is checked only with [`Compiler::bounds_checks`].
pub struct Kernel {
    signature: Signature,
    executable: Box<dyn Executable>,
    warnings: Vec<Diagnostic>,
    /// The function, if its code checks no access.
    unchecked: Option<Body>,
    /// The last extents for which its accesses were found to be in range.
    checked_extents: RefCell<Option<Vec<(Name, i64)>>>,
}

impl Kernel {
    /// The warnings and remarks from compiling it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Runs it once, with inputs and outputs as for [`interpret`].
    pub fn call(&self, inputs: Vec<Array>) -> Result<Vec<Array>, Diagnostics> {
        let mut call = self.bind(inputs)?;
        call.run()?;
        Ok(into_outputs(&self.signature, call.arguments))
    }

    /// Takes the inputs and makes room for the results, for a call that is to run many times.
    pub fn bind(&self, inputs: Vec<Array>) -> Result<Call<'_>, Diagnostics> {
        let arguments = bind(&self.signature, inputs)?;
        let extents: Vec<_> = arguments.extents.iter().collect();
        if let Some(function) = &self.unchecked
            && self.checked_extents.borrow().as_ref() != Some(&extents)
        {
            terrace_analysis::check_accesses_at(function, &extents)?;
            self.checked_extents.replace(Some(extents));
        }
        Ok(Call { kernel: self, arguments })
    }
}

/// A [`Kernel`] with its arrays.
pub struct Call<'a> {
    kernel: &'a Kernel,
    arguments: Arguments,
}

impl Call<'_> {
    /// The array of each parameter, to fill or replace between runs. Types and shapes must stay as they are.
    pub fn inputs_mut(&mut self) -> &mut [Array] {
        &mut self.arguments.parameters
    }

    /// Runs the kernel.
    pub fn run(&mut self) -> Result<(), Diagnostics> {
        self.kernel.signature.check(&self.arguments)?;
        Ok(self.kernel.executable.run(&mut self.arguments)?)
    }

    /// The results of the last run, then the buffer parameters that the function writes.
    pub fn outputs(&self) -> Vec<&Array> {
        self.kernel.signature.output_arrays(&self.arguments)
    }
}

/// Runs a function as it is written, in the reference interpreter, given an array for each parameter; a scalar is
/// an array of rank zero. It returns the results, then the buffer parameters that the function writes.
pub fn interpret(module: &Body, function: &str, inputs: Vec<Array>) -> Result<Vec<Array>, Diagnostics> {
    crate::verify(module)?;
    let interpreter = Interpreter::new(module, function.into())?;
    let mut arguments = bind(interpreter.signature(), inputs)?;
    interpreter.run(&mut arguments)?;
    Ok(into_outputs(interpreter.signature(), arguments))
}

fn bind(signature: &Signature, inputs: Vec<Array>) -> Result<Arguments> {
    signature.bind(inputs.into_iter().map(Some).collect(), &Default::default())
}

fn into_outputs(signature: &Signature, arguments: Arguments) -> Vec<Array> {
    let written = signature.parameters.iter().zip(arguments.parameters).filter(|(port, _)| port.is_written);
    arguments.results.into_iter().chain(written.map(|(_, array)| array)).collect()
}
