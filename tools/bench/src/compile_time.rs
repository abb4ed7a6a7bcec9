//! How long Terrace itself takes.

use crate::timing::median;
use std::fmt::Write;
use std::time::{Duration, Instant};
use terrace_ir::Source;
use terrace_opt_driver::{Failure, load, parse_checked};
use terrace_run_driver::{Choice, Options, compile, entry_function, schedule};
use terrace_target::{Kind, Target};

const RUNS: usize = 5;
const GRAPH_STAGES: usize = 500;

pub(crate) fn measure() -> Result<(), Failure> {
    let entries = std::fs::read_dir("examples")
        .map_err(|reason| Failure::refused(format!("cannot list examples: {reason}")))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    paths.sort();
    let target = Target::new(Kind::Llvm);
    for path in paths {
        report(&format!("{}, text to machine code", path.display()), || {
            let module = load(&path)?;
            compile(&module, entry_function(&module, None)?, &Options::new(target.clone()))?;
            Ok(())
        })?;
    }
    for rows in ["128", "n"] {
        let text = long_graph(rows);
        report_runs(
            1,
            &format!("a graph of {GRAPH_STAGES} stages on {rows} rows, text to machine code"),
            || {
                let module = parse_checked(Source::new("long graph", &text), Default::default())?;
                compile(&module, entry_function(&module, None)?, &Options::new(target.clone()))?;
                Ok(())
            },
        )?;
    }
    let (text, steps) = long_schedule();
    let module = parse_checked(Source::new("long schedule", text), Default::default())?;
    report(&format!("a schedule of {steps} steps"), || {
        Ok(schedule(&mut module.clone(), &target, Choice::Default).map(drop)?)
    })
}

pub(crate) fn report(what: &str, run: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
    report_runs(RUNS, what, run)
}

fn report_runs(runs: usize, what: &str, run: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
    let timed = |_| {
        let started = Instant::now();
        run().map(|()| started.elapsed())
    };
    let times: Vec<Duration> = (0..runs).map(timed).collect::<Result<_, _>>()?;
    println!("{:>8.1} ms  {what}", 1e3 * median(times).as_secs_f64());
    Ok(())
}

/// Layers of five stages: a product, a bias, an activation, a sum of each row, and a residual norm.
fn long_graph(rows: &str) -> String {
    const LAYER: &str = r#"
        %p# = te.compute "p#" [%i : ROWS, %j : 256] sum [%k : 256] : f32 {
          %a = te.read %x#[%i, %k]
          %b = te.read %w[%k, %j]
          %term = arith.mulf %a, %b : f32
          te.yield %term
        }
        %b# = te.compute "b#" [%i : ROWS, %j : 256] : f32 {
          %a = te.read %p#[%i, %j]
          %b = te.read %bias[%j]
          %sum = arith.addf %a, %b : f32
          te.yield %sum
        }
        %t# = te.compute "t#" [%i : ROWS, %j : 256] : f32 {
          %a = te.read %b#[%i, %j]
          %tanh = math.tanh %a : f32
          te.yield %tanh
        }
        %s# = te.compute "s#" [%i : ROWS] sum [%k : 256] : f32 {
          %a = te.read %t#[%i, %k]
          %square = arith.mulf %a, %a : f32
          te.yield %square
        }
        %NEXT = te.compute "n#" [%i : ROWS, %j : 256] : f32 {
          %a = te.read %t#[%i, %j]
          %total = te.read %s#[%i]
          %earlier = te.read %x#[%i, %j]
          %share = arith.divf %a, %total : f32
          %sum = arith.addf %share, %earlier : f32
          te.yield %sum
        }"#;
    let (count, ty) = (GRAPH_STAGES / 5, "!te.tensor<[ROWS, 256], f32>");
    let layer = |at: usize| LAYER.replace('#', &at.to_string()).replace("NEXT", &format!("x{}", at + 1));
    let layers: String = (0..count).map(layer).collect();
    let weights = "%w: !te.tensor<[256, 256], f32>, %bias: !te.tensor<[256], f32>";
    format!("func.func @graph(%x0: {ty}, {weights}) -> {ty} {{{layers}\nreturn %x{count} : {ty}\n}}")
        .replace("ROWS", rows)
}

/// A chain of products with symbolic extents, each tiled, cached, vectorized and made parallel, and
/// the number of steps that rewrite it; steps that only find things are not counted.
fn long_schedule() -> (String, usize) {
    const STAGES: usize = 10;
    let (mut stages, mut steps) = (String::new(), String::new());
    for stage in 0..STAGES {
        _ = write!(
            stages,
            "%t{next} = te.compute \"p{stage}\" [%i : n, %j : n] sum [%k : n] : f32 {{
               %a = te.read %t{stage}[%i, %k]
               %b = te.read %t0[%k, %j]
               %p = arith.mulf %a, %b : f32
               te.yield %p
             }}\n",
            next = stage + 1
        );
        let template = "%p# = sched.block \"p#\"
            %back# = sched.cache_write %p#
            %i#, %j#, %k# = sched.loops %p#
            %io#, %jo#, %ii#, %ji# = sched.tile %i#, %j# by [4, 16]
            %ko#, %ki# = sched.split %k# by [64]
            sched.reorder %ko#, %ki#, %ii#, %ji#
            sched.reverse_compute_at %back#, %jo#
            %panel# = sched.cache_read %p#, \"t0\" at %ko#
            %init# = sched.decompose_reduction %p#
            sched.unroll %ii#
            sched.vectorize %ji#
            sched.parallel %io#\n";
        steps += &template.replace('#', &stage.to_string());
    }
    let count =
        steps.lines().filter(|line| !line.contains("sched.block") && !line.contains("sched.loops")).count();
    let ty = "!te.tensor<[n, n], f32>";
    let function = format!("func.func @chain(%t0: {ty}) -> {ty} {{\n{stages}return %t{STAGES} : {ty}\n}}\n");
    (format!("{function}sched.sequence @long for @chain {{\n{steps}}}\n"), count)
}
