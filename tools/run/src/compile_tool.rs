//! The compile tool.

use crate::backend::lower;
use crate::{Choice, Failure, Options, schedule};
use clap::{Parser, ValueEnum};
use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terrace_dialects::func::Func;
use terrace_ir::Body;
use terrace_opt_driver::{load, report, run_command, write_output};
use terrace_target::Target;

/// Compiles the public functions of a program into source code, assembly, an object file or a library.
#[derive(Parser)]
#[command(name = "terrace-compile", version, args_override_self = true, after_help = EXAMPLES)]
struct Flags {
    /// The program, or - for standard input
    file: PathBuf,

    /// What to compile for, such as llvm, c or llvm:cortex-a76
    #[arg(long, value_name = "T", default_value = "llvm")]
    target: Target,

    /// auto, none, or a schedule in the file [default: the file's first for the target, else auto]
    #[arg(long, value_name = "S")]
    schedule: Option<Choice>,

    /// What to make
    #[arg(long, value_name = "KIND", default_value = "source")]
    emit: Emit,

    /// Where to write it [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Check every access, as the interpreter does
    #[arg(long)]
    bounds_checks: bool,
}

const EXAMPLES: &str = "Examples:
  terrace-compile matmul.mlir --target llvm
  terrace-compile matmul.mlir --target llvm:cortex-a76 --emit asm
  terrace-compile matmul.mlir --target llvm:x86-64-v3 --emit object -o matmul.o
  terrace-compile matmul.mlir --target c --emit library -o matmul.so";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    /// The target's source language: LLVM IR for llvm
    Source,
    /// Assembly
    Asm,
    /// An object file
    Object,
    /// A shared library
    Library,
}

type Emitter = Box<dyn Fn(&Body) -> terrace_ir::Result<Vec<u8>>>;

/// The whole `main` of a compile tool.
pub fn compile_main() -> ExitCode {
    run_command(|| run(&Flags::parse()))
}

fn run(flags: &Flags) -> Result<(), Failure> {
    let emit = emitter(&flags.target, flags.emit)?;
    let is_printed = flags.output.as_deref().is_none_or(|path| path == Path::new("-"));
    if matches!(flags.emit, Emit::Object | Emit::Library) && is_printed && stdout().is_terminal() {
        return Err(Failure::usage("expected -o FILE, since an object file or a library is not text"));
    }
    let mut module = load(&flags.file)?;
    let is_exported = |ir: &Body| Func::of(ir).is_some() && ir.is_public(ir.root());
    if !module.nested_bodies().any(|(_, ir)| is_exported(ir)) {
        return Err(Failure::refused("expected a public function to compile, found none"));
    }
    let (target, bounds_checks) = (flags.target.clone(), flags.bounds_checks);
    let options = Options { target, schedule: flags.schedule.unwrap_or_default(), bounds_checks };
    report(&schedule(&mut module, &options.target, options.schedule)?);
    report(&lower(&mut module, &options)?);
    write_output(flags.output.as_deref(), &emit(&module)?)
}

fn emitter(target: &Target, emit: Emit) -> Result<Emitter, Failure> {
    match target.kind() {
        #[cfg(feature = "llvm")]
        terrace_target::Kind::Llvm => {
            let artefact = match emit {
                Emit::Source => terrace_llvm::Artefact::Source,
                Emit::Asm => terrace_llvm::Artefact::Assembly,
                Emit::Object => terrace_llvm::Artefact::Object,
                Emit::Library => {
                    return Err(Failure::usage("the llvm target has no library; use --target c"));
                }
            };
            let cpu = target.cpu();
            Ok(Box::new(move |module| terrace_llvm::compile(module, cpu, artefact)))
        }
        terrace_target::Kind::C => {
            let cpu = target.cpu();
            let output = match emit {
                Emit::Source => {
                    return Ok(Box::new(|module| Ok(terrace_cfamily::source(module, cpu)?.into())));
                }
                Emit::Asm => terrace_cfamily::Output::Assembly,
                Emit::Object => terrace_cfamily::Output::Object,
                Emit::Library => terrace_cfamily::Output::Library,
            };
            Ok(Box::new(move |module| terrace_cfamily::compile(module, cpu, output)))
        }
        terrace_target::Kind::Interp => {
            let emit = emit.to_possible_value().expect("no kind is hidden");
            Err(Failure::usage(format!("the interp target has no {}; use --target llvm", emit.get_name())))
        }
        #[cfg(not(feature = "llvm"))]
        kind => Err(Failure::usage(format!("this build lacks the {} target; use --target c", kind.name()))),
    }
}
