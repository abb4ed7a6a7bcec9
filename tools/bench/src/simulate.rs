//! Hardware designs on `llvm`, beside their Vitis C++ under `g++ -O2` with the vendor's headers.

use crate::timing::in_turn;
use std::path::Path;
use std::process::Command;
use terrace_ir::Name;
use terrace_opt_driver::{Failure, Random, load};
use terrace_run_driver::{
    Choice, Coverage, Extents, Options, Reference, Signature, compile, entry_function, schedule,
};
use terrace_target::{Kind, Target};

const RIVAL: &str = "g++ -O2";
const DESIGNS: [(&str, &[(&str, i64)]); 2] =
    [("examples/wide_bus.mlir", &[("h", 64), ("w", 64)]), ("examples/cordic.mlir", &[("n", 100_000)])];

pub(crate) fn measure() -> Result<(), Failure> {
    if std::env::var("CXX").is_ok_and(|chosen| chosen == RIVAL) {
        return DESIGNS.into_iter().try_for_each(|(path, extents)| compare(path, extents));
    }
    let again =
        std::env::current_exe().and_then(|own| Command::new(own).arg("simulate").env("CXX", RIVAL).status());
    match again.map_err(|reason| Failure::refused(format!("cannot run the benchmark: {reason}")))? {
        status if status.success() => Ok(()),
        status => Err(Failure::refused(format!("the benchmark failed ({status})"))),
    }
}

/// A size in KiB from this process's status.
fn memory(field: &str) -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok())
}

/// Makes a call, and says by how much the resident memory rose at its peak.
fn peak_growth(call: impl FnOnce() -> terrace_ir::Result<()>) -> Result<String, Failure> {
    // This makes the kernel forget the peak so far.
    let before = std::fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| memory("VmRSS:"));
    call()?;
    Ok(before
        .zip(memory("VmHWM:"))
        .map_or("unknown".into(), |(before, peak)| format!("{} KiB", (peak - before).max(0))))
}

fn compare(path: &str, sizes: &[(&str, i64)]) -> Result<(), Failure> {
    let module = load(Path::new(path))?;
    let entry = entry_function(&module, None)?;
    let extents: Extents = sizes.iter().map(|&(name, size)| (Name::from(name), size)).collect();
    let inputs =
        Signature::of(&module, entry)?.random_arguments(&module, &extents, 0, Random::default().into())?;
    let (reference, mut rivals) = (Reference::new(&module, entry, &inputs, Coverage::Sample)?, Vec::new());
    // Both simulate the design. The schedule for a CPU would be another program, with whole temporaries.
    let mut design = module.clone();
    schedule(&mut design, &Target::new(Kind::Hls), Choice::Default)?;
    for kind in [Kind::Llvm, Kind::Hls] {
        let options = Options { schedule: Choice::None, ..Options::new(Target::new(kind)) };
        let executable = compile(&design, entry, &options)?.executable;
        let mut arguments = inputs.try_clone()?;
        let growth = peak_growth(|| executable.run(&mut arguments))?;
        reference.compare(&arguments)?;
        rivals.push((executable, arguments, growth));
    }
    let calls = rivals.iter_mut().map(|(executable, arguments, _)| executable.prepare(arguments));
    let times = in_turn(&mut calls.collect::<terrace_ir::Result<Vec<_>>>()?)?;
    println!(
        "{path} at {sizes:?}: llvm {:.2?}, peak memory +{}; {RIVAL} {:.2?}, peak memory +{}; ratio {:.1}",
        times[0],
        rivals[0].2,
        times[1],
        rivals[1].2,
        times[1].div_duration_f64(times[0])
    );
    Ok(())
}
