//! The C target: source for GCC and Clang, and what they make of it.

mod flavour;
mod loaded;
mod shortcuts;

pub use loaded::Loaded;

use crate::print::Unit;
use crate::text::{comment, string_literal};
use flavour::C;
use terrace_cc::{Build, Output};
use terrace_dialects::rt;
use terrace_ir::{Body, Result, Symbol, ensure};
use terrace_runtime::native;
use terrace_target::Cpu;

const INTERFACE: &str = include_str!("interface.h");

/// A lowered module as one C file, which ends with the runtime.
pub fn source(module: &Body, cpu: &Cpu) -> Result<String> {
    let flavour = C::new(cpu);
    let mut unit = Unit::new(&flavour, module)?;
    for (ir, entry) in rt::entries(module) {
        let symbol = entry.sym_name(ir);
        if symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            unit.add_entry(ir, entry, &symbol, None)?;
            continue;
        }
        ensure!(
            !symbol.contains(|letter: char| letter.is_control() || "\"\\@".contains(letter)),
            ir.loc(entry),
            "expected a name that an assembler can export, without a control character, `\"`, `\\` or `@`, \
             found {}",
            Symbol(symbol)
        );
        let name = unit.names.claim(&format!("{symbol}_entry"));
        unit.add_entry(ir, entry, &name, Some(format!("TERRACE_SYMBOL({})", string_literal(&symbol))))?;
    }
    let title = comment(
        "Made by Terrace, for GCC 12 or Clang 15 and later. Compile it with these flags and link -lm:",
    );
    let (flags, code, runtime) = (comment(&terrace_cc::flags(cpu).join(" ")), unit.finish(), native::SOURCE);
    Ok(format!("{title}\n{flags}\n{INTERFACE}\n{code}\n#ifndef TERRACE_NO_RUNTIME\n{runtime}#endif\n"))
}

/// Compiles a lowered module with the system's C compiler.
pub fn compile(module: &Body, cpu: &'static Cpu, output: Output) -> Result<Vec<u8>> {
    let source = source(module, cpu)?;
    Build::new(cpu)?.file("program.c", source)?.finish(output)
}
