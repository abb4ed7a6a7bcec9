//! Running C in this process. The code calls this process's runtime through pointers, so the runtime
//! is not compiled again for each program.

use super::{C, interface};
use crate::gpu;
use crate::print::Unit;
use itertools::Itertools;
use std::ffi::c_void;
use std::ptr::NonNull;
use terrace_cc::{Build, Library};
use terrace_dialects::rt;
use terrace_ir::{Body, Loc, Map, Name, Result, Symbol, error};
use terrace_runtime::ffi::{EntryFn, entry_symbol};
use terrace_runtime::{Entry, device, native};
use terrace_target::Target;

/// A module's entry points, compiled by the system's C compiler and loaded into this process.
pub struct Loaded {
    /// They point into the library, and so are dropped first.
    kernels: Option<device::Program>,
    library: Library,
    /// For each entry point, its name in C and which arguments it writes.
    entries: Map<Name, (String, Vec<bool>)>,
}

impl Loaded {
    /// Compiles a lowered module for a CPU whose code this machine can run.
    pub fn new(module: &Body, target: &Target) -> Result<Loaded> {
        let cpu = target.cpu();
        cpu.check_runs_on_host().map_err(|reason| error!(Loc::UNKNOWN, "{reason}"))?;
        let (flavour, mut entries) = (C::new(target), Map::default());
        let mut unit = Unit::new(&flavour, module)?;
        for (position, (ir, entry)) in rt::entries(module).enumerate() {
            let name = format!("terrace_entry{position}");
            unit.add_entry(ir, entry, &name, None)?;
            entries.insert(entry.sym_name(ir), (name, entry.written(ir)));
        }
        // These turn each declaration of a function into the definition of a pointer to it.
        let runtime = [&native::symbols()[..], &device::symbols()].concat();
        let pointers = runtime.iter().map(|(name, _)| format!("#define {name} (*{name}_pointer)\n")).join("");
        let (interface, kernels) = (interface(), gpu::embedded(module, target, "")?);
        let build = Build::new(cpu)?
            .file("program.c", format!("{pointers}{interface}{kernels}\n{}", unit.finish()))?;
        // SAFETY: the printer writes no initialiser or finaliser.
        let library = unsafe { build.load()? };
        for (name, address) in runtime {
            // SAFETY: a symbol of this name is a pointer to that function, and nothing has run yet.
            unsafe {
                if let Ok(pointer) = library.get::<*mut *const c_void>(format!("{name}_pointer")) {
                    pointer.write(address);
                }
            }
        }
        Ok(Loaded { kernels: None, library, entries })
    }

    /// Builds the module's kernels for the open device, if it has any. A failure is the runtime's message.
    pub fn build_kernels(&mut self) -> terrace_runtime::Result<()> {
        // SAFETY: a symbol of this name is a program, which lasts as long as the library.
        unsafe {
            let symbol = self.library.get::<*mut c_void>(gpu::PROGRAM).ok();
            if let Some(program) =
                symbol.and_then(|symbol| NonNull::new(*symbol)).filter(|_| self.kernels.is_none())
            {
                self.kernels = Some(device::Program::build(program)?);
            }
        }
        Ok(())
    }

    /// The entry point of a public function.
    pub fn entry(&self, function: &str) -> Result<Entry<'_>> {
        let missing = || error!(Loc::UNKNOWN, "there is no public function {}", Symbol(function.into()));
        let (name, written) = self.entries.get(&Name::from(entry_symbol(function))).ok_or_else(missing)?;
        // SAFETY: the symbol is an `rt.entry`, which has this signature, checks its arguments, fails
        // through this process's runtime, and stays loaded while `self` lives.
        unsafe {
            let function = self.library.get::<EntryFn>(name);
            let function =
                function.map_err(|reason| error!(Loc::UNKNOWN, "cannot load the compiled code: {reason}"))?;
            Ok(Entry::new(*function, native::terrace_last_error, written))
        }
    }
}
