//! Inputs built to exhaust the stack, the memory or the clock are refused, naming the limit.

use crate::{GENERIC, accept, read};
use terrace_ir::{print, verify};

const HUGE: usize = 100_000;

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let errors = read(text).err().expect("the text is refused");
    assert!(errors[0].message().contains(reason), "{errors:#?}");
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

fn with_attribute(attribute: &str) -> String {
    format!("\"user.op\"() {{a = {attribute}}} : () -> ()")
}

#[test]
fn nested_brackets() {
    let shapes = [
        ("[", "", "]"),
        ("(", "", ") -> ()"),
        ("tuple<", "", ">"),
        ("memref<1x", "f32", ">"),
        ("!te.tensor<[], ", "f32", ">"),
        ("#user.a<", "", ">"),
        ("loc(fused<", "1", ">[])"),
    ];
    for (open, inner, close) in shapes {
        assert_refused(&with_attribute(&nest(open, inner, close, HUGE)), "the limit of 256");
        assert_refused(&format!("#a = {}", open.repeat(HUGE)), "the limit of 256");
    }
    assert_refused(&format!("tir.index {}", nest("(", "1", ")", HUGE)), "the limit of 256");
    assert_refused(&format!("tir.index {}n", "- ".repeat(HUGE)), "the limit of 256");
    assert_refused(&with_attribute(&nest("{a = ", "1", "}", 1000)), "the limit of 256");
    accept(&with_attribute(&nest("[", "", "]", 200)));
    accept(&with_attribute(&nest("tuple<", "", ">", 200)));
}

#[test]
fn nested_regions() {
    for (open, close) in
        [("\"user.op\"() ({\n", "}) : () -> ()\n"), ("module {\n", "}\n"), ("tir.if {\n", "}\n")]
    {
        assert_refused(&nest(open, "", close, HUGE), "the limit of 2048");
        assert_refused(&open.repeat(HUGE), "the limit of 2048");
        let deep = accept(&nest(open, "", close, 2000));
        assert_eq!(verify(&deep), Ok(()));
        assert_eq!(print(&accept(&print(&deep, GENERIC)), GENERIC), print(&deep, GENERIC));
    }
}

#[test]
fn expanding_aliases() {
    let chain = |first: &str, next: fn(usize) -> String, count| {
        (0..count).map(next).fold(format!("{first}\n"), |text, line| text + &line + "\n")
    };
    let too_long = "expand past the limit of 1048576 bytes";
    assert_refused(&chain("#a0 = 1", |i| format!("#a{} = [#a{i}, #a{i}]", i + 1), 200), too_long);
    assert_refused(&chain("!a0 = i1", |i| format!("!a{} = tuple<!a{i}, !a{i}>", i + 1), 200), too_long);
    assert_refused(&chain("#a0 = 1", |i| format!("#a{} = #user.a<#a{i}, #a{i}>", i + 1), 200), too_long);
    assert_refused(
        &chain("#a0 = loc(\"a\")", |i| format!("#a{} = loc(fused[#a{i}, #a{i}])", i + 1), 200),
        too_long,
    );
    assert_refused(&chain("#a0 = 1", |i| format!("#a{} = [#a{i}]", i + 1), HUGE), "the limit of 256");
    assert_refused(&chain("!a0 = i1", |i| format!("!a{} = tuple<!a{i}>", i + 1), HUGE), "the limit of 256");
    let doubled = chain("#a0 = 1", |i| format!("#a{} = [#a{i}, #a{i}]", i + 1), 15);
    assert_refused(
        &(doubled + &"\"user.op\"() {a = #a15} : () -> ()\n".repeat(10_000)),
        "bytes for this file",
    );
    accept(&chain("#a0 = 1", |i| format!("#a{} = #a{i}", i + 1), 1000));
    accept(&chain("!a0 = i1", |i| format!("!a{} = !a{i}", i + 1), 1000));
}

#[test]
fn growing_index_expressions() {
    let chain = |operator: &str| {
        (0..HUGE).fold("tir.index n".to_string(), |text, i| text + &format!(" {operator} n{i}"))
    };
    for operator in ["+", "*", "floordiv", "mod", "ceildiv"] {
        assert_refused(&chain(operator), "the limit of 512 factors");
    }
}

#[test]
fn huge_literals() {
    assert_refused(
        &with_attribute(&format!("{} : i16777215", "9".repeat(10 * HUGE))),
        "the limit of 131072 bits",
    );
    let elements = vec!["1"; 1000].join(", ");
    assert_refused(
        &with_attribute(&format!("dense<[{elements}]> : tensor<1000xi16777215>")),
        "the limit of 1073741824",
    );
    accept(&with_attribute("dense<0> : tensor<4294967296x4294967296x4294967296xi8>"));
}

#[test]
fn floods_of_errors() {
    let lines = [
        "%x = tir.alloc : tensor<4]\n",
        "%x = arith.constant (\n",
        "#a = #b\n",
        "func.func @f(%a) {\n}\n",
        "^b:\n",
    ];
    for line in lines {
        let errors = read(&line.repeat(HUGE)).err().expect("the text is refused");
        assert_eq!(errors.len(), 100, "{line}");
        assert!(errors[99].to_string().ends_with("more errors follow, past the limit of 100"));
    }
}
