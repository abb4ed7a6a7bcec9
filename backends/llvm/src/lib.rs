//! The LLVM back end. It takes a module that the target's whole pipeline has lowered, and
//! translates each `rt.entry` and the functions that those call.

#![cfg(feature = "llvm")]

mod emit;
mod errata;
mod loader;
mod machine;

use inkwell::context::Context;
use inkwell::targets::FileType;
use loader::Loaded;
use machine::Machine;
use terrace_dialects::rt;
use terrace_ir::{Body, Loc, Map, Name, Result, Symbol, error};
use terrace_runtime::ffi::{EntryFn, entry_symbol};
use terrace_runtime::{Entry, native};
use terrace_target::Cpu;

/// What [`compile`] makes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Artefact {
    /// Optimised LLVM IR, as text.
    Source,
    Assembly,
    /// A position-independent ELF object, which calls the C runtime and libm.
    Object,
}

/// Compiles a lowered module for a CPU.
pub fn compile(module: &Body, cpu: &Cpu, artefact: Artefact) -> Result<Vec<u8>> {
    let usual = Machine::new(cpu, None)?;
    if artefact == Artefact::Source || !cpu.has("avx512vl") {
        return compile_with(&usual, module, artefact);
    }
    let code = compile_with(&usual, module, artefact)?;
    let is_suspect = match artefact {
        Artefact::Object => errata::may_hold_move_mask(&code),
        _ => errata::may_name_move_mask(&code),
    };
    if is_suspect { compile_with(&Machine::new(cpu, Some("avx512vl"))?, module, artefact) } else { Ok(code) }
}

fn compile_with(machine: &Machine, module: &Body, artefact: Artefact) -> Result<Vec<u8>> {
    let context = Context::create();
    let translated = emit::translate(&context, machine, module)?;
    machine.optimise(&translated)?;
    match artefact {
        Artefact::Source => Ok(translated.print_to_string().to_bytes().to_vec()),
        Artefact::Assembly => machine.generate(&translated, FileType::Assembly),
        Artefact::Object => machine.generate(&translated, FileType::Object),
    }
}

/// A module's entry points, compiled and loaded into this process.
pub struct Jit {
    code: Loaded,
    /// For each entry point, which arguments it writes.
    written: Map<Name, Vec<bool>>,
}

impl Jit {
    /// Compiles a lowered module for a CPU whose code this machine can run.
    pub fn new(module: &Body, cpu: &Cpu) -> Result<Jit> {
        cpu.check_runs_on_host().map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))?;
        let code = Loaded::new(&compile(module, cpu, Artefact::Object)?, &native::symbols())
            .map_err(load_failure)?;
        let written =
            rt::entries(module).map(|(ir, entry)| (entry.sym_name(ir), entry.written(ir))).collect();
        Ok(Jit { code, written })
    }

    /// The entry point of a public function.
    pub fn entry(&self, function: &str) -> Result<Entry<'_>> {
        let symbol = Name::from(entry_symbol(function));
        let written = self.written.get(&symbol);
        let written = written
            .ok_or_else(|| error!(Loc::UNKNOWN, "there is no public function {}", Symbol(function.into())))?;
        let address = self.code.address(&symbol).map_err(load_failure)?;
        // SAFETY: the address is that of an `rt.entry`, which has this signature, checks its
        // arguments, fails through this process's runtime, and stays loaded while `self` lives.
        Ok(unsafe {
            Entry::new(
                std::mem::transmute::<*const std::ffi::c_void, EntryFn>(address),
                native::terrace_last_error,
                written,
            )
        })
    }
}

fn load_failure(reason: String) -> terrace_ir::Diagnostic {
    error!(Loc::UNKNOWN, "cannot load the compiled code: {reason}")
}
