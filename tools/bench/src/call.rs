//! What it costs C to call a tiny kernel in an exported library.

use terrace_cc::{Build, Output};
use terrace_ir::Source;
use terrace_opt_driver::{Failure, parse_checked};
use terrace_run_driver::{Options, export};
use terrace_target::{Cpu, Kind, Target};

const BUDGET_NANOSECONDS: f64 = 200.0;

const KERNEL: &str = r#"
func.func @add(%a: !te.tensor<[n], f32>, %b: !te.tensor<[n], f32>) -> !te.tensor<[n], f32> {
  %c = te.compute "sum" [%i : n] : f32 {
    %x = te.read %a[%i]
    %y = te.read %b[%i]
    %z = arith.addf %x, %y : f32
    te.yield %z
  }
  return %c : !te.tensor<[n], f32>
}"#;

pub(crate) fn measure() -> Result<(), Failure> {
    println!(
        "A call from C of an exported kernel that adds 8 floats; the budget is {BUDGET_NANOSECONDS} ns."
    );
    println!("{:<8}{:<10}{:>8}", "target", "entry", "ns");
    let mut slowest: f64 = 0.0;
    for kind in [Kind::Llvm, Kind::C].into_iter().filter(|&kind| kind == Kind::C || cfg!(feature = "llvm")) {
        let module = parse_checked(Source::new("add.mlir", KERNEL), Default::default())?;
        let (exported, _) = export(module, &Options::new(Target::new(kind)), Output::Library, &[])?;
        let caller = [terrace_runtime::native::ABI, &exported.header, include_str!("call.c")].concat();
        let build = Build::new(Cpu::host())?.file("caller.c", caller.replace("#pragma once", ""))?;
        // SAFETY: the caller has no initialiser, and the library's finaliser only frees memory.
        let loaded = unsafe { build.file("libadd.so", exported.binary)?.load()? };
        for entry in ["plain", "tvm_ffi"] {
            // SAFETY: call.c defines both functions with this signature.
            let time = unsafe { loaded.get::<extern "C" fn() -> f64>(format!("time_{entry}")) };
            let time = time.map_err(|reason| Failure::refused(reason.to_string()))?();
            if time < 0.0 {
                return Err(Failure::refused(format!(
                    "the {entry} entry on {} gave a wrong sum",
                    kind.name()
                )));
            }
            println!("{:<8}{entry:<10}{time:>8.1}", kind.name());
            slowest = slowest.max(time);
        }
    }
    if slowest < BUDGET_NANOSECONDS { Ok(()) } else { Err(Failure::refused("a call is over its budget")) }
}
