//! `examples/matmul.mlir`, with its automatic schedule, beside OpenBLAS.

use crate::openblas::OpenBlas;
use crate::timing::in_turn;
use std::path::Path;
use std::process::Command;
use terrace_opt_driver::{Failure, load};
use terrace_run_driver::{
    Arguments, Coverage, Extents, Invocation, Options, Reference, Signature, Values, compile,
};
use terrace_target::{Cpu, Target};

const SIZES: [[usize; 3]; 2] = [[1024, 1024, 1024], [1000, 777, 1111]];

/// Both sides read their thread count once, at start-up, so each count gets a process.
pub(crate) fn for_each_thread_count() -> Result<(), Failure> {
    let blas = OpenBlas::load()?;
    let core = blas.better_core(Cpu::host()).unwrap_or(&blas.core);
    println!("f32 matmul, {}-bit vectors, beside OpenBLAS's {core} kernels\n", Cpu::host().vector_bits());
    println!(
        "{:>7}  {:<16} {:<9} {:>9} {:>8}  ratio to OpenBLAS",
        "threads", "m x k x n", "", "ms", "GFLOP/s"
    );
    let all = std::thread::available_parallelism().map_or(1, usize::from);
    for threads in [1].into_iter().chain((all > 1).then_some(all)) {
        let (mut arguments, threads) = (std::env::args_os(), threads.to_string());
        let status = Command::new(arguments.next().unwrap_or_default())
            .args(arguments)
            .args(["--threads", &threads])
            .envs([
                ("OMP_NUM_THREADS", &*threads),
                ("OPENBLAS_NUM_THREADS", &threads),
                ("OPENBLAS_CORETYPE", core),
            ])
            .status();
        if !status.is_ok_and(|status| status.success()) {
            return Err(Failure::refused(format!("the run on {threads} threads failed")));
        }
    }
    Ok(())
}

pub(crate) fn measure(targets: &[Target], threads: usize) -> Result<(), Failure> {
    let (blas, module, entry) =
        (OpenBlas::load()?, load(Path::new("examples/matmul.mlir"))?, "matmul".into());
    let signature = Signature::of(&module, entry)?;
    let compiled = targets.iter().map(|target| compile(&module, entry, &Options::new(target.clone())));
    let compiled = compiled.collect::<Result<Vec<_>, _>>()?;
    for sizes @ [m, k, n] in SIZES {
        let extents: Extents =
            ["m", "k", "n"].into_iter().zip(sizes).map(|(name, size)| (name.into(), size as i64)).collect();
        let inputs = signature.random_arguments(&module, &extents, 1, Values::Uniform)?;
        let reference = Reference::new(&module, entry, &inputs, Coverage::Sample)?;
        let mut own = (0..=targets.len()).map(|_| inputs.try_clone()).collect::<Result<Vec<_>, _>>()?;
        let (theirs, ours) = own.split_first_mut().expect("one for OpenBLAS");
        let multiply = |arguments: &mut Arguments| {
            let [a, b] = [0, 1].map(|at| arguments.parameters[at].as_slice().expect("f32"));
            blas.multiply(sizes, a, b, arguments.results[0].as_mut_slice().expect("f32"));
            Ok(())
        };
        multiply(theirs)?;
        reference.compare(theirs)?;
        let mut calls: Vec<Invocation<'_>> = vec![Box::new(|| multiply(theirs))];
        for (each, arguments) in compiled.iter().zip(ours) {
            each.executable.run(arguments)?;
            reference.compare(arguments)?;
            calls.push(each.executable.prepare(arguments)?);
        }
        let times: Vec<_> = in_turn(&mut calls)?.iter().map(|time| time.as_secs_f64()).collect();
        let names = std::iter::once("OpenBLAS".to_string()).chain(targets.iter().map(Target::to_string));
        for (name, seconds) in names.zip(&times) {
            let (shape, rate) = (format!("{m}x{k}x{n}"), 2e-9 * (m * k * n) as f64 / seconds);
            println!(
                "{threads:>7}  {shape:<16} {name:<9} {:>9.2} {rate:>8.1}  {:.2}",
                1e3 * seconds,
                times[0] / seconds
            );
        }
    }
    Ok(())
}
