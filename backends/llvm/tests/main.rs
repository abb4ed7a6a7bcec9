mod accuracy;
mod binding;
mod temporaries;

use terrace_ir::Body;
use terrace_llvm::Jit;
use terrace_rewrite::PassManager;
use terrace_target::{Arch, Cpu, Target};

fn parse(text: &str) -> Body {
    let module = terrace_parser::parse_text("test.mlir", text).unwrap();
    terrace_ir::verify(&module).unwrap();
    module
}

/// Compiles loops and vectors as they are written, so that no clean-up hides the op under test.
fn compile(text: &str, target: &Target) -> Jit {
    let mut module = parse(text);
    PassManager::new(Some(target)).run(&terrace_passes::low::for_host_emitter(), &mut module).unwrap();
    Jit::new(&module, target.cpu()).unwrap()
}

fn host() -> Target {
    "llvm".parse().unwrap()
}

/// The host, and the barest CPU of its kind, which on x86 lacks multiply-adds and f16 conversions.
fn targets() -> [Target; 2] {
    let bare = if Cpu::host().arch == Arch::X86_64 { "llvm:x86-64" } else { "llvm:aarch64" };
    [host(), bare.parse().unwrap()]
}

/// Whether the long form of each test is asked for.
fn is_full() -> bool {
    std::env::var_os("TERRACE_FULL").is_some()
}
