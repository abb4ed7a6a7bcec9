//! The inputs that fuzzing has found, and a short seeded run of its edits.

mod damaged;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;
use terrace_hostile::{compile, edit, pipeline, text, tvmscript};

type Check = fn(&[u8]);

fn hold(check: Check, input: &[u8]) {
    assert!(catch_unwind(|| check(input)).is_ok(), "for:\n{}", String::from_utf8_lossy(input));
}

/// The name of each file starts with that of its check.
#[test]
fn what_was_found_stays_fixed() {
    let checks: [(&str, Check); 4] =
        [("text-", text), ("tvmscript-", tvmscript), ("pipeline-", pipeline), ("compile-", compile)];
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("found")).unwrap().map(Result::unwrap)
    {
        let name = file.file_name().into_string().unwrap();
        let (_, check) = checks.iter().find(|(prefix, _)| name.starts_with(prefix)).unwrap();
        hold(*check, &fs::read(file.path()).unwrap());
    }
}

#[test]
fn edited_examples() {
    let matmul = include_str!("../../../examples/matmul.mlir");
    let runs: [(Check, &str); 4] = [
        (text, include_str!("../../../examples/wide_bus.mlir")),
        (tvmscript, include_str!("../../../examples/gated_matmul.py")),
        (pipeline, "builtin.module(inline{max-ops=7}, func.func(canonicalize,cse), any(cse))"),
        (compile, &matmul[matmul.find("func.func").unwrap()..]),
    ];
    for (check, original) in runs {
        (0..60).filter_map(|seed| edit(original.as_bytes(), seed)).for_each(|it| hold(check, it.as_bytes()));
    }
}
