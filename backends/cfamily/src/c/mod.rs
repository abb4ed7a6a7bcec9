//! The C target: source for GCC and Clang, and what they make of it.

mod export;
pub(crate) mod flavour;
mod loaded;
mod plain;
mod shortcuts;

pub use export::{Exported, export};
pub use loaded::Loaded;
pub use plain::HEADER_MARK;

use crate::gpu;
use crate::print::Unit;
use crate::text::{comment, string_literal};
use flavour::C;
use terrace_cc::{Build, Output};
use terrace_dialects::{rt, tir};
use terrace_ir::{Body, Result, Symbol, ensure};
use terrace_runtime::{device, native};
use terrace_target::Target;

/// What starts every source file. The C library's features must be chosen before any header.
fn interface() -> String {
    let features = "#ifndef _DEFAULT_SOURCE\n#define _DEFAULT_SOURCE\n#endif\n";
    [features, native::ABI, include_str!("interface.h")].concat()
}

/// The calls of C functions in a lowered module.
pub(crate) fn external_calls(module: &Body) -> impl Iterator<Item = (&Body, tir::Extern)> {
    module.nested_bodies().flat_map(|(_, ir)| ir.all(ir.root()).into_iter().map(move |call| (ir, call)))
}

fn calls_packed(module: &Body) -> bool {
    module.nested_bodies().any(|(_, ir)| !ir.all::<rt::Packed>(ir.root()).is_empty())
}

/// As much of the runtime as the module needs.
fn runtime(module: &Body) -> String {
    let has_tasks = module.nested_bodies().any(|(_, ir)| !ir.all::<rt::Tasks>(ir.root()).is_empty());
    let tasks = if has_tasks { native::TASKS_SOURCE } else { "" };
    let packed = if calls_packed(module) { native::PACKED_SOURCE } else { "" };
    [native::SOURCE, tasks, packed, gpu::kernels(module).next().map_or("", |_| device::SOURCE)].concat()
}

fn check_exportable(ir: &Body, entry: rt::Entry) -> Result<()> {
    let symbol = entry.sym_name(ir);
    ensure!(
        !symbol.contains(|letter: char| letter.is_control() || "\"\\@".contains(letter)),
        ir.loc(entry),
        "expected a name that an assembler can export, without a control character, `\"`, `\\` or `@`, found {}",
        Symbol(symbol)
    );
    Ok(())
}

/// A lowered module as one C file, which holds any kernels as text and ends with the runtime.
pub fn source(module: &Body, target: &Target) -> Result<String> {
    let (flavour, cpu) = (C::new(target), target.cpu());
    let mut unit = Unit::new(&flavour, module)?;
    for (ir, entry) in rt::entries(module) {
        let symbol = entry.sym_name(ir);
        if symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            unit.add_entry(ir, entry, &symbol, None)?;
            continue;
        }
        check_exportable(ir, entry)?;
        let name = unit.names.claim(&format!("{symbol}_entry"));
        unit.add_entry(ir, entry, &name, Some(format!("TERRACE_SYMBOL({})", string_literal(&symbol))))?;
    }
    let title = comment(
        "Made by Terrace, for GCC 12 or Clang 15 and later. Compile it with these flags and link -lm:",
    );
    let (flags, code, runtime) = (comment(&terrace_cc::flags(cpu).join(" ")), unit.finish(), runtime(module));
    let interface = interface() + &gpu::embedded(module, target, "static ")?;
    Ok(format!("{title}\n{flags}\n{interface}\n{code}\n#ifndef TERRACE_NO_RUNTIME\n{runtime}#endif\n"))
}

/// Compiles a lowered module with the system's C compiler.
pub fn compile(module: &Body, target: &Target, output: Output) -> Result<Vec<u8>> {
    let source = source(module, target)?;
    Build::new(target.cpu())?.file("program.c", source)?.finish(output)
}
