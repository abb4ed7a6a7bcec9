//! The dialect, through the library and through its opt tool.

use custom_dialect::CX_TO_ARITH;
use std::process::Command;
use terrace::passes::{CANONICALIZE, INLINE};
use terrace::rewrite::{PassManager, Pipeline};
use terrace::schedule::{Schedule, Tail};
use terrace::{Array, Body, PrintOptions};

const ROTATE: &str = include_str!("../rotate.mlir");

fn after(text: &str, pipeline: Pipeline) -> Body {
    let mut module = terrace::parse("test.mlir", text).unwrap();
    PassManager::new(None).run(&pipeline, &mut module).unwrap();
    module
}

fn print(module: &Body) -> String {
    terrace::print(module, PrintOptions::default())
}

fn rotate(module: &Body, points: &[f32]) -> Vec<f32> {
    let points = Array::from_slice(&[points.len() / 2, 2], points).unwrap();
    terrace::interpret(module, "rotate", vec![points]).unwrap()[0].as_slice().unwrap().to_vec()
}

#[test]
fn results_are_the_same_before_and_after_lowering() {
    let original = after(ROTATE, Pipeline::new());
    assert_eq!(rotate(&original, &[1.0, 2.0, -3.0, 0.5]), [3.0, 1.0, 8.75, -3.0]);

    let inexact: Vec<_> = (1..200).chain([0]).map(|at| (at as f32).sin() * 7.0).collect();
    let bits = |module: &Body| rotate(module, &inexact).into_iter().map(f32::to_bits).collect::<Vec<_>>();
    let folded = Pipeline::new().then(&INLINE).then(&CANONICALIZE);
    for first in [Pipeline::new(), folded] {
        let lowered = after(ROTATE, first.then(&CX_TO_ARITH));
        assert!(!print(&lowered).contains("cx."));
        assert_eq!(bits(&lowered), bits(&original));
    }
}

#[test]
fn both_forms_of_the_text_read_back() {
    let module = after(ROTATE, Pipeline::new());
    for generic in [false, true] {
        let options = PrintOptions { generic, ..PrintOptions::default() };
        let text = terrace::print(&module, options);
        assert_eq!(terrace::print(&after(&text, Pipeline::new()), options), text);
    }
}

#[test]
fn constants_fold_and_patterns_apply() {
    let text = "func.func @f(%z: !cx.complex<f64>) -> (!cx.complex<f64>, !cx.complex<f64>) {
        %i = cx.constant (0.0 : f64, 1.0 : f64)
        %square = cx.mul %i, %i
        %once = cx.conj %z
        %twice = cx.conj %once
        %re = cx.re %twice
        %im = cx.im %z
        %same = cx.create %re, %im : f64
        return %square, %same : !cx.complex<f64>, !cx.complex<f64>
    }";
    let text = print(&after(text, Pipeline::new().then(&CANONICALIZE)));
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    assert_eq!(lines[2], "%square = cx.constant (-1.000000e+00 : f64, 0.000000e+00 : f64)");
    assert!(lines[3].starts_with("return %square, %z :"), "{text}");
}

fn cx_opt(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_cx-opt")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_tool_offers_the_pass() {
    assert!(cx_opt(&["--help"]).contains("--cx-to-arith"));
    let lowered = cx_opt(&["rotate.mlir", "--cx-to-arith"]);
    assert!(lowered.contains("@step(%z_0: f32, %z_1: f32) -> (f32, f32)"), "{lowered}");
}

#[test]
fn bad_programs_are_refused_at_their_line() {
    cx_opt(&["tests/errors.mlir", "--split-input-file", "--verify-diagnostics", "--cx-to-arith"]);
}

#[test]
fn the_intrinsic_replaces_whole_tiles() {
    let text = include_str!("../norms.mlir");
    let scheduled = after(text, Pipeline::parse("builtin.module(schedule)").unwrap());
    assert!(print(&scheduled).contains("vector<4xf32>"));

    let mut from_rust = after(text, Pipeline::new());
    let (_, function) = from_rust.nested_bodies_mut().next().unwrap();
    let mut schedule = Schedule::new(function, "by_fours".into(), None);
    let i = schedule.find_loop("i").unwrap();
    let lanes = schedule.split_into(i, &[4.into()], Tail::Peel).unwrap()[1];
    schedule.tensorize(lanes, "cx_norm_4").unwrap();
    assert!(print(schedule.ir()).contains("vector<4xf32>"));

    let parts: Vec<_> = (0..14).map(|at| (at as f32).sin()).collect();
    let expected: Vec<_> = parts.chunks(2).map(|z| z[0] * z[0] + z[1] * z[1]).collect();
    let points = Array::from_slice(&[7, 2], &parts).unwrap();
    let norms = Array::from_slice(&[7], &[0f32; 7]).unwrap();
    let results = terrace::interpret(&scheduled, "norms", vec![points, norms]).unwrap();
    assert_eq!(results[0].as_slice::<f32>().unwrap(), expected);
}
