//! The compile tool.

use crate::backend::lower;
use crate::device::for_gpu_at_hand;
use crate::hardware::ProjectFlags;
use crate::{Choice, Failure, Options, export, load, schedule};
use clap::{Parser, ValueEnum};
use std::io::{ErrorKind, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terrace_cfamily::{Exported, HEADER_MARK, Output};
use terrace_dialects::func::Func;
use terrace_ir::Body;
use terrace_opt_driver::{replace_file, report, run_command, write_output};
use terrace_target::{Kind, Target};

/// Compiles the public functions of a program into source code, assembly, an object file or a library.
#[derive(Parser)]
#[command(name = "terrace-compile", version, args_override_self = true, after_help = EXAMPLES)]
struct Flags {
    /// The program, in our dialects, in upstream MLIR's or in TVMScript, or - for standard input
    file: PathBuf,

    /// What to compile for, such as llvm, c, llvm:cortex-a76, opencl:mali or cuda:sm_90
    #[arg(long, value_name = "T", default_value = "llvm")]
    target: Target,

    /// The machine to compile for: x86_64-linux-gnu or aarch64-linux-gnu [default: that of the target's CPU]
    #[arg(long)]
    triple: Option<String>,

    /// auto, none, or a schedule in the file [default: the file's first for the target, else auto]
    #[arg(long, value_name = "S")]
    schedule: Option<Choice>,

    /// What to make
    #[arg(long, value_name = "KIND", default_value = "source")]
    emit: Emit,

    /// Where to write it; an object or a library gets a C header beside it [default: standard output]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// A library with C functions that the program calls: its file, or the NAME of libNAME.so
    #[arg(long, value_name = "LIB")]
    link: Vec<String>,

    /// Check every access, as the interpreter does
    #[arg(long)]
    bounds_checks: bool,

    #[command(flatten)]
    project: ProjectFlags,

    /// For hls: write estimates of intervals, cycles and on-chip memory, and no code
    #[arg(long, conflicts_with_all = ["emit", "project"])]
    report: bool,
}

const EXAMPLES: &str = "Examples:
  terrace-compile matmul.mlir --target llvm
  terrace-compile matmul.mlir --target llvm:cortex-a76 --emit asm
  terrace-compile matmul.mlir --target llvm:x86-64-v3 --emit object -o matmul.o
  terrace-compile matmul.mlir --target c --emit library -o matmul.so
  terrace-compile matmul.mlir --target c:cortex-a76 --triple aarch64-linux-gnu --emit library -o matmul.so
  terrace-compile matmul.mlir --target cuda:sm_90 --emit asm
  terrace-compile wide_bus.mlir --target hls --project wide_bus --dim h=6,w=9
  terrace-compile matmul.mlir --target opencl:mali --triple aarch64-linux-gnu --emit library -o matmul.so";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    /// The target's source language: LLVM IR for llvm, the kernels for a GPU, and Vitis HLS C++ for hls
    Source,
    /// Assembly: PTX for cuda
    Asm,
    /// An object file
    Object,
    /// A shared library
    Library,
}

type Emitter = Box<dyn Fn(&Body, &Target) -> terrace_ir::Result<Vec<u8>>>;

enum Product {
    Text(Emitter),
    /// With a header beside it.
    Binary(Output),
}

/// The whole `main` of a compile tool.
pub fn compile_main() -> ExitCode {
    run_command(|| run(&Flags::parse()))
}

fn run(flags: &Flags) -> Result<(), Failure> {
    let target = match &flags.triple {
        Some(triple) => flags.target.for_triple(triple).map_err(Failure::usage)?,
        None => for_gpu_at_hand(&flags.target),
    };
    if flags.report {
        return crate::estimates::write(
            &flags.file,
            &target,
            flags.schedule.unwrap_or_default(),
            flags.output.as_deref(),
        );
    }
    let product = product(&target, flags.emit)?;
    if !flags.link.is_empty() && flags.emit != Emit::Library {
        return Err(Failure::usage("expected --emit library with --link, since nothing else is linked"));
    }
    let path = flags.output.as_deref().filter(|&path| path != Path::new("-"));
    if matches!(product, Product::Binary(_)) && path.is_none() && stdout().is_terminal() {
        return Err(Failure::usage("expected -o FILE, since an object file or a library is not text"));
    }
    let mut module = load(&flags.file)?;
    let is_exported = |ir: &Body| Func::of(ir).is_some() && ir.is_public(ir.root());
    if !module.nested_bodies().any(|(_, ir)| is_exported(ir)) {
        return Err(Failure::refused("expected a public function to compile, found none"));
    }
    let options =
        Options { target, schedule: flags.schedule.unwrap_or_default(), bounds_checks: flags.bounds_checks };
    options.schedule.check(&module).map_err(Failure::Usage)?;
    if flags.project.write(&module, &options)? && path.is_none() {
        return Ok(());
    }
    match product {
        Product::Text(emit) => {
            report(&schedule(&mut module, &options.target, options.schedule)?);
            report(&lower(&mut module, &options)?);
            write_output(path, &emit(&module, &options.target)?)
        }
        Product::Binary(output) => {
            let header = path.map(header_beside).transpose()?.flatten();
            let (exported, warnings) = export(module, &options, output, &flags.link)?;
            report(&warnings);
            save(&exported, path, header.as_deref())
        }
    }
}

/// Where the header of an output goes. A device such as /dev/null gets none.
fn header_beside(output: &Path) -> Result<Option<PathBuf>, Failure> {
    let header = output.with_extension("h");
    if output.exists() && !output.is_file() {
        return Ok(None);
    }
    if header == output {
        return Err(Failure::usage("expected an output that does not end in .h, which its header will"));
    }
    if std::fs::read(&header).is_ok_and(|text| !text.starts_with(HEADER_MARK.as_bytes())) {
        let header = header.display();
        return Err(Failure::refused(format!(
            "{header} was not made by Terrace; move it, or give -o another name"
        )));
    }
    Ok(Some(header))
}

/// The header is put in place last, so that a failure to write either leaves both as they were.
fn save(exported: &Exported, path: Option<&Path>, header: Option<&Path>) -> Result<(), Failure> {
    let Some(header) = header else { return write_output(path, &exported.binary) };
    let mut binary = Ok(());
    let written = replace_file(header, |file| {
        file.write_all(exported.header.as_bytes())?;
        binary = write_output(path, &exported.binary);
        if binary.is_ok() { Ok(()) } else { Err(ErrorKind::Interrupted.into()) }
    });
    binary.and(written)
}

fn product(target: &Target, emit: Emit) -> Result<Product, Failure> {
    Ok(match (target.kind(), emit) {
        (Kind::Interp, _) => {
            let emit = emit.to_possible_value().expect("no kind is hidden");
            return Err(Failure::usage(format!(
                "the interp target has no {}; use --target llvm",
                emit.get_name()
            )));
        }
        #[cfg(not(feature = "llvm"))]
        (Kind::Llvm, _) => return Err(Failure::usage("this build lacks the llvm target; use --target c")),
        (Kind::Hls, Emit::Source) => Product::Text(Box::new(|module, _| {
            let design = terrace_cfamily::hls::Design::of(module)?;
            report(design.warnings());
            Ok(design.source().into())
        })),
        (Kind::Hls, _) => {
            return Err(Failure::usage(
                "the hls target has only source; --project DIR prepares it for synthesis",
            ));
        }
        (Kind::OpenCl, Emit::Asm) => {
            return Err(Failure::usage("the opencl target has no asm, since each driver builds the source"));
        }
        (_, Emit::Object) => Product::Binary(Output::Object),
        (_, Emit::Library) => Product::Binary(Output::Library),
        #[cfg(feature = "llvm")]
        (Kind::Llvm, _) => {
            use terrace_llvm::Artefact;
            let artefact = if emit == Emit::Source { Artefact::Source } else { Artefact::Assembly };
            Product::Text(Box::new(move |module, target| {
                terrace_llvm::compile(module, target.cpu(), artefact)
            }))
        }
        (Kind::C, Emit::Source) => {
            Product::Text(Box::new(|module, target| Ok(terrace_cfamily::source(module, target)?.into())))
        }
        (Kind::C, Emit::Asm) => Product::Text(Box::new(|module, target| {
            terrace_cfamily::compile(module, target, Output::Assembly)
        })),
        (Kind::OpenCl | Kind::Cuda, Emit::Source) => Product::Text(Box::new(|module, target| {
            Ok(terrace_cfamily::kernel_source(module, target)?.into())
        })),
        (Kind::Cuda, Emit::Asm) => {
            Product::Text(Box::new(|module, target| Ok(terrace_cfamily::ptx(module, target)?.into())))
        }
    })
}
