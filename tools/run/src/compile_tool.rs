//! The compile tool.

use crate::device::for_gpu_at_hand;
use crate::export::{assembly, source};
use crate::project::ProjectFlags;
use crate::{Choice, DEFAULT_TARGET, Failure, Options, export, load};
use clap::{Parser, ValueEnum};
use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terrace_cfamily::{Exported, HEADER_MARK, Output};
use terrace_dialects::func::Func;
use terrace_ir::Body;
use terrace_opt_driver::{Draft, read_flags, report, run_command, write_output};
use terrace_target::{Kind, Target};

/// Compiles the public functions of a program into source code, assembly, an object file or a library.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Flags {
    /// The program, in our dialects, in upstream MLIR's or in TVMScript, or - for standard input
    file: PathBuf,

    /// What to compile for, such as llvm, c, llvm:cortex-a76, opencl:mali or cuda:sm_90
    #[arg(long, value_name = "T", default_value = DEFAULT_TARGET)]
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

const EXAMPLES: &[&str] = &[
    "matmul.mlir --target llvm",
    "matmul.mlir --target llvm:cortex-a76 --emit asm",
    "matmul.mlir --target llvm:x86-64-v3 --emit object -o matmul.o",
    "matmul.mlir --target c --emit library -o matmul.so",
    "matmul.mlir --target c:cortex-a76 --triple aarch64-linux-gnu --emit library -o matmul.so",
    "matmul.mlir --target cuda:sm_90 --emit asm",
    "wide_bus.mlir --target hls --project wide_bus --dim h=6,w=9",
    "matmul.mlir --target opencl:mali --triple aarch64-linux-gnu --emit library -o matmul.so",
];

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

/// The whole `main` of a compile tool.
pub fn compile_main() -> ExitCode {
    run_command(|| run(&read_flags(EXAMPLES)))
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
    check_emit(target.kind(), flags.emit)?;
    let binary = match flags.emit {
        Emit::Source | Emit::Asm => None,
        Emit::Object => Some(Output::Object),
        Emit::Library => Some(Output::Library),
    };
    if !flags.link.is_empty() && flags.emit != Emit::Library {
        return Err(Failure::usage("expected --emit library with --link, since nothing else is linked"));
    }
    let path = flags.output.as_deref().filter(|&path| path != Path::new("-"));
    if binary.is_some() && path.is_none() && stdout().is_terminal() {
        return Err(Failure::usage("expected -o FILE, since an object file or a library is not text"));
    }
    let module = load(&flags.file)?;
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
    if let Some(output) = binary {
        let header = path.map(header_beside).transpose()?.flatten();
        let (exported, warnings) = export(module, &options, output, &flags.link)?;
        report(&warnings);
        return save(&exported, path, header.as_deref());
    }
    let (text, warnings) =
        if flags.emit == Emit::Asm { assembly(module, &options)? } else { source(module, &options)? };
    report(&warnings);
    write_output(path, &text)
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
    let header = Draft::new(header, |file| file.write_all(exported.header.as_bytes()))?;
    write_output(path, &exported.binary)?;
    header.put_in_place()
}

fn check_emit(kind: Kind, emit: Emit) -> Result<(), Failure> {
    Err(Failure::usage(match (kind, emit) {
        (Kind::Interp, _) => {
            let emit = emit.to_possible_value().expect("no kind is hidden");
            format!("the interp target has no {}; use --target {DEFAULT_TARGET}", emit.get_name())
        }
        (Kind::Llvm, _) if cfg!(not(feature = "llvm")) => {
            "this build lacks the llvm target; use --target c".into()
        }
        (Kind::Hls, Emit::Asm | Emit::Object | Emit::Library) => {
            "the hls target has only source; --project DIR prepares it for synthesis".into()
        }
        (Kind::OpenCl, Emit::Asm) => {
            "the opencl target has no asm, since each driver builds the source".into()
        }
        _ => return Ok(()),
    }))
}
