//! How long a large file of TVMScript takes to import, and how fast what is imported runs.

use crate::compile_time::report;
use crate::timing::in_turn;
use std::path::Path;
use terrace_ir::Source;
use terrace_opt_driver::{Failure, read_source};
use terrace_run_driver::{Extents, Options, Signature, Values, compile, entry_function, load};
use terrace_target::{Kind, Target};

const LINES: usize = 5000;
/// What TVM printed, with and without schedules.
const PRINTED: [&str; 4] = ["elementwise", "reductions", "products", "movements"];

pub fn measure() -> Result<(), Failure> {
    let mut printed = String::new();
    while printed.lines().count() < LINES {
        for family in PRINTED {
            printed +=
                &read_source(Path::new(&format!("lit-tests/tvmscript/Inputs/topi/{family}.py")))?.text();
        }
    }
    time_import("of topi operators as TVM prints them", printed)?;
    time_import("in one function", one_function())?;
    [1, 17, 1000].into_iter().try_for_each(compare_with_te)
}

fn time_import(what: &str, text: String) -> Result<(), Failure> {
    let (lines, size) = (text.lines().count(), text.len() >> 10);
    let source = Source::new("generated.py", text);
    report(&format!("{lines} lines ({size} KiB) {what}, text to checked IR"), || {
        Ok(terrace_tvmscript::import(source, None).map(drop)?)
    })
}

/// A chain of products of f16, each into a temporary of its own.
fn one_function() -> String {
    let mut text = String::from(
        "@T.prim_func\ndef chain(t0: T.Buffer((\"n\", \"n\"), \"float16\")):\n    n = T.int64()\n",
    );
    let stage = "    NEW = T.alloc_buffer((n, n), \"float16\")
    for i, j, k in T.grid(n, n, n):
        with T.block(\"NEW\"):
            vi, vj, vk = T.axis.remap(\"SSR\", [i, j, k])
            with T.init():
                NEW[vi, vj] = T.float16(0)
            NEW[vi, vj] = NEW[vi, vj] + OLD[vi, vk] * t0[vk, vj]\n";
    for old in 0..LINES.div_ceil(stage.lines().count()) {
        text += &stage.replace("NEW", &format!("t{}", old + 1)).replace("OLD", &format!("t{old}"));
    }
    text
}

/// The gated matmul from TVMScript beside the same from `te`, on llvm.
fn compare_with_te(rows: i64) -> Result<(), Failure> {
    let extents: Extents = [("n".into(), rows)].into_iter().collect();
    let mut rivals = Vec::new();
    for path in ["examples/gated_matmul.mlir", "examples/gated_matmul.py"] {
        let module = load(Path::new(path))?;
        let entry = entry_function(&module, None)?;
        let arguments =
            Signature::of(&module, entry)?.random_arguments(&module, &extents, 1, Values::Uniform)?;
        rivals.push((compile(&module, entry, &Options::new(Target::new(Kind::Llvm)))?.executable, arguments));
    }
    let mut calls = Vec::new();
    for (executable, arguments) in &mut rivals {
        calls.push(executable.prepare(arguments)?);
    }
    let times = in_turn(&mut calls)?;
    drop(calls);
    let (from_te, imported) =
        (&rivals[0].1.results[0], rivals[1].1.parameters.last().expect("it has an output"));
    if from_te.bytes() != imported.bytes() {
        return Err(Failure::refused("the two forms of the gated matmul give different results"));
    }
    let [te, imported] = [times[0], times[1]].map(|time| 1e3 * time.as_secs_f64());
    println!(
        "{imported:>8.2} ms  the imported gated matmul at n = {rows}: {:.2} times the {te:.2} ms from te",
        imported / te
    );
    Ok(())
}
