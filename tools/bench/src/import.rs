//! How long a large file of TVMScript or linalg takes to import, and how fast what is imported runs.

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

pub(crate) fn measure() -> Result<(), Failure> {
    let mut printed = String::new();
    while printed.lines().count() < LINES {
        for family in PRINTED {
            printed +=
                &read_source(Path::new(&format!("lit-tests/tvmscript/Inputs/topi/{family}.py")))?.text();
        }
    }
    time_import("of topi operators as TVM prints them", printed)?;
    time_import("in one function", one_function())?;
    time_linalg_import()?;
    [1, 17, 1000].into_iter().try_for_each(compare_with_te)
}

fn time_import(what: &str, text: String) -> Result<(), Failure> {
    let (lines, size) = (text.lines().count(), text.len() >> 10);
    let source = Source::new("generated.py", text);
    report(&format!("{lines} lines ({size} KiB) {what}, text to checked IR"), || {
        Ok(terrace_tvmscript::import(source, None).map(drop)?)
    })
}

/// A chain of products of dynamic size, each with an epilogue. The time includes starting `terrace-translate`.
fn time_linalg_import() -> Result<(), Failure> {
    let stage = "  %zerosNEW = linalg.fill ins(%zero : f32) outs(%tOLD : !m) -> !m
  %productNEW = linalg.matmul ins(%tOLD, %w : !m, !m) outs(%zerosNEW : !m) -> !m
  %tNEW = linalg.generic {indexing_maps = [#each, #each], iterator_types = [\"parallel\", \"parallel\"]}
      ins(%productNEW : !m) outs(%tOLD : !m) {
  ^bb0(%new: f32, %old: f32):
    %greater = arith.maximumf %new, %old : f32
    linalg.yield %greater : f32
  } -> !m\n";
    let count = LINES.div_ceil(stage.lines().count());
    let numbered = |old: usize| stage.replace("NEW", &(old + 1).to_string()).replace("OLD", &old.to_string());
    let stages: String = (0..count).map(numbered).collect();
    let text = format!(
        "!m = tensor<?x?xf32>\n#each = affine_map<(i, j) -> (i, j)>\nfunc.func @chain(%t0: !m, %w: !m) -> !m {{\n  \
         %zero = arith.constant 0.0 : f32\n{stages}  return %t{count} : !m\n}}\n"
    );
    let file = tempfile::NamedTempFile::new().and_then(|file| std::fs::write(&file, &text).map(|()| file));
    let file = file.map_err(|reason| Failure::refused(format!("cannot write a temporary file: {reason}")))?;
    let (lines, size) = (text.lines().count(), text.len() >> 10);
    report(&format!("{lines} lines ({size} KiB) of linalg, file to checked IR"), || {
        load(file.path()).map(drop)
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

/// The gated matmul from TVMScript and from linalg beside the same from `te`, on llvm.
fn compare_with_te(rows: i64) -> Result<(), Failure> {
    let forms = [("gated_matmul.mlir", "n"), ("gated_matmul.py", "n"), ("linalg/gated_matmul.mlir", "x_0")];
    let mut rivals = Vec::new();
    for (path, extent) in forms {
        let extents: Extents = [(extent.into(), rows)].into_iter().collect();
        let module = load(&Path::new("examples").join(path))?;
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
    for (at, (path, _)) in forms.into_iter().enumerate().skip(1) {
        let arguments = &rivals[at].1;
        let output = arguments.results.first().or(arguments.parameters.last()).expect("it has an output");
        if output.bytes() != rivals[0].1.results[0].bytes() {
            return Err(Failure::refused(format!("{path} and its te form give different results")));
        }
        let [te, imported] = [times[0], times[at]].map(|time| 1e3 * time.as_secs_f64());
        println!(
            "{imported:>8.2} ms  {path} at n = {rows}: {:.2} times the {te:.2} ms from te",
            imported / te
        );
    }
    Ok(())
}
