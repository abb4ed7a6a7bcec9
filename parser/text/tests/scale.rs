//! Inputs large enough to be read in batches and on several threads.

use crate::{CUSTOM, accept, read};
use terrace_ir::{print, verify};

/// A module as the printer writes it, in which `constant` gives each function's first value.
fn module(functions: usize, ops: usize, constant: impl Fn(usize) -> String) -> String {
    let function = |at| {
        let sums: String =
            (0..ops).map(|op| format!("    %{} = arith.addi %{op}, %0 : i8\n", op + 1)).collect();
        format!(
            "  func.func @f{at}() {{\n    %0 = arith.constant {} : i8\n{sums}    return\n  }}\n",
            constant(at)
        )
    };
    format!("module {{\n{}}}\n", (0..functions).map(function).collect::<String>())
}

#[test]
fn functions_keep_their_order() {
    for (functions, ops) in [(1000, 10), (1, 40_000)] {
        let text = module(functions, ops, |at| (at % 100).to_string());
        assert_eq!(print(&accept(&text), CUSTOM), text);
    }
}

#[test]
fn errors_do_not_depend_on_threads() {
    let text = module(1000, 10, |at| if at % 7 == 0 { format!("{}", 1000 + at) } else { "0".into() });
    let messages = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
        let errors = pool.install(|| read(&text)).err().expect("the text is refused");
        errors.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    let serial = messages(1);
    assert!(serial[0].ends_with("found `1000`") && serial[99].contains("found `1693`"), "{serial:#?}");
    assert_eq!(messages(4), serial);
}

#[test]
fn a_flood_of_errors_stops_the_thread_that_reads_ahead() {
    let errors = read(&module(1, 100_000, |_| "0".into()).replace("addi", "add")).err();
    assert_eq!(errors.expect("the text is refused").len(), 100);
}

#[test]
fn the_text_of_a_nest_is_linear_in_its_depth() {
    let size = |depth: usize| {
        let loops: String = (0..depth).map(|level| format!("tir.for %i{level} : 2 {{\n")).collect();
        print(&accept(&(loops + &"}\n".repeat(depth))), CUSTOM).len()
    };
    assert!(size(2000) < 12 * size(200));
}

#[test]
fn a_batch_may_end_anywhere_in_a_statement() {
    let statement = |at| {
        format!(
            "%a{at}:2,\n%b{at} =\n\"user.op\"(\n)\n{{key}} : () -> (i1,\ni1, i1)\ntir.for %i : 4\n{{\n}}\n"
        )
    };
    let body: String = (0..400).map(statement).collect();
    for shift in 0..40 {
        let text = format!(
            "module {{\n\"user.shift\"() {{a = [{}]}} : () -> ()\n{body}}}",
            "-1, 1, ".repeat(shift) + "1"
        );
        let ir = accept(&text);
        assert_eq!(ir.ops(ir.entry().expect("a module has a block")).count(), 801);
    }
}

#[test]
fn many_blocks_with_forward_references() {
    const BLOCKS: usize = 20_000;
    let block = |at| {
        format!(
            "^b{at}:\n%v{at} = arith.addi %v{0}, %v{0} : i8\n\"user.br\"()[^b{1}] : () -> ()\n",
            at + 1,
            at - 1
        )
    };
    let blocks: String = (1..BLOCKS).map(block).collect();
    let text = format!(
        "func.func @f(%v{BLOCKS}: i8) {{\n\"user.br\"()[^b{}] : () -> ()\n^b0:\nreturn\n{blocks}}}",
        BLOCKS - 1
    );
    assert_eq!(verify(&accept(&text)), Ok(()));
}
