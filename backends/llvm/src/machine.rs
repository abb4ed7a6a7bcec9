//! LLVM's optimiser and code generator, set up for one CPU.

use inkwell::OptimizationLevel;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};
use inkwell::values::FunctionValue;
use itertools::Itertools;
use std::sync::Once;
use terrace_ir::{Diagnostic, Loc, Result, error};
use terrace_target::Cpu;

/// The schedule has tiled, unrolled and vectorised already, so this only moves small buffers into
/// registers and tidies address arithmetic. `licm` also keeps a tile in registers across a loop
/// when some other access to it has a variable index, which defeats `sroa`.
const PASSES: &str = "function(sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,\
                      loop-mssa(licm),early-cse<memssa>,dse,adce,simplifycfg)";

pub(crate) struct Machine(TargetMachine);

fn failure(reason: impl std::fmt::Display) -> Diagnostic {
    error!(Loc::UNKNOWN, "LLVM failed: {reason}")
}

impl Machine {
    /// A machine for the CPU, or for one that lacks the feature `without`.
    pub(crate) fn new(cpu: &Cpu, without: Option<&str>) -> Result<Machine> {
        static INITIALISE: Once = Once::new();
        INITIALISE.call_once(|| {
            Target::initialize_x86(&InitializationConfig::default());
            Target::initialize_aarch64(&InitializationConfig::default());
        });
        let (name, features) = match cpu.llvm_name {
            Some(name) => (name.to_string(), String::new()),
            None => {
                let [name, features] =
                    [TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features()];
                (name.to_string_lossy().into_owned(), features.to_string_lossy().into_owned())
            }
        };
        let disabled = without.map(|feature| format!("-{feature}"));
        let features = [features].into_iter().filter(|list| !list.is_empty()).chain(disabled).join(",");
        let triple = TargetTriple::create(cpu.arch.triple());
        let machine = Target::from_triple(&triple).map_err(failure)?.create_target_machine(
            &triple,
            &name,
            &features,
            OptimizationLevel::Default,
            RelocMode::PIC,
            CodeModel::Small,
        );
        let machine = machine.ok_or_else(|| failure(format!("it has no code generator for {name}")))?;
        // Labels then carry the names of the loops.
        machine.set_asm_verbosity(true);
        Ok(Machine(machine))
    }

    pub(crate) fn new_module<'ctx>(&self, context: &'ctx Context) -> Module<'ctx> {
        let module = context.create_module("terrace");
        module.set_triple(&self.0.get_triple());
        module.set_data_layout(&self.0.get_target_data().get_data_layout());
        module
    }

    /// Records the CPU on a function, so that the text compiles the same way elsewhere.
    pub(crate) fn describe(&self, context: &Context, function: FunctionValue<'_>) {
        let cpu = self.0.get_cpu();
        let attributes = [
            ("target-cpu", cpu.to_string_lossy()),
            ("target-features", self.0.get_feature_string().to_string_lossy()),
            // Several CPUs with 512-bit registers default to half of them.
            ("prefer-vector-width", "512".into()),
        ];
        for (key, value) in attributes.into_iter().filter(|(_, value)| !value.is_empty()) {
            function.add_attribute(AttributeLoc::Function, context.create_string_attribute(key, &value));
        }
    }

    pub(crate) fn optimise(&self, module: &Module<'_>) -> Result<()> {
        if let Err(reason) = module.verify() {
            panic!("the emitter made invalid LLVM IR: {}", reason.to_string_lossy());
        }
        module.run_passes(PASSES, &self.0, PassBuilderOptions::create()).map_err(failure)
    }

    pub(crate) fn generate(&self, module: &Module<'_>, file: FileType) -> Result<Vec<u8>> {
        Ok(self.0.write_to_memory_buffer(module, file).map_err(failure)?.as_slice().to_vec())
    }
}
