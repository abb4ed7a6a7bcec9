//! Tests that every back end must pass.

mod numbers;
mod ops;
mod packed;

use terrace_ir::Body;
use terrace_passes::low;
use terrace_rewrite::PassManager;
use terrace_runtime::Argument;
use terrace_target::{Arch, Cpu, Kind, Target};

type Compiled = Box<dyn Fn(Vec<Argument<'_>>)>;

fn parse(text: &str) -> Body {
    let module = terrace_parser::parse_text("test.mlir", text).unwrap();
    terrace_ir::verify(&module).unwrap();
    module
}

/// Compiles `@f` with its loops and vectors as they are written, so that no clean-up hides the op under test.
fn compile(text: &str, target: &Target) -> Compiled {
    let mut module = parse(text);
    PassManager::new(Some(target)).run(&low::for_host_emitter(), &mut module).unwrap();
    #[cfg(feature = "llvm")]
    if target.kind() == Kind::Llvm {
        let jit = terrace_llvm::Jit::new(&module, target.cpu()).unwrap();
        return Box::new(move |arguments| jit.entry("f").unwrap().call(arguments).unwrap());
    }
    let loaded = terrace_cfamily::Loaded::new(&module, target).unwrap();
    Box::new(move |arguments| loaded.entry("f").unwrap().call(arguments).unwrap())
}

/// Each back end, on the host and on the barest CPU of its kind, which
/// on x86 lacks multiply-adds and f16 conversions. C is slow to compile, so that waits for the long form.
fn targets() -> Vec<Target> {
    let bare = if Cpu::host().arch == Arch::X86_64 { "x86-64" } else { "aarch64" };
    let has_llvm = cfg!(feature = "llvm");
    let all = [
        (has_llvm, Kind::Llvm.name().into()),
        (has_llvm, format!("llvm:{bare}")),
        (true, Kind::C.name().into()),
        (is_full(), format!("c:{bare}")),
    ];
    all.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, name)| name.parse().unwrap()).collect()
}

/// Whether the long form of each test is asked for.
fn is_full() -> bool {
    std::env::var_os("TERRACE_FULL").is_some()
}
