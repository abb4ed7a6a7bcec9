//! Intrinsics that another crate declares.

use crate::{function, print};
use terrace_ir::{Builder, Diagnostic};
use terrace_schedule::{Operand, Schedule, intrinsic};

const SWAP: &str = "func.func @swap(%a: !tir.buffer<[2], i32>, %b: !tir.buffer<[2], i32>) {
  tir.for %i : 2 {
    %x = tir.load %a[%i]
    %y = tir.load %b[%i]
    tir.store %y, %a[%i]
    tir.store %x, %b[%i]
  }
  return
}";

fn swap(builder: &mut Builder<'_>, operands: &[Operand]) {
    let [x, y] = [0, 1].map(|at| operands[at].load_vector(builder, &[0], 2));
    operands[0].store_vector(builder, &[0], y);
    operands[1].store_vector(builder, &[0], x);
}

intrinsic!("swap", SWAP, swap);
intrinsic!("twice", SWAP, |builder, operands| swap(builder, &operands[..2]));
intrinsic!("twice", SWAP, swap);
intrinsic!("unparsable", "func.func @f( {", swap);
intrinsic!("symbolic", "func.func @f(%a: !tir.buffer<[n], i32>) { return }", swap);
intrinsic!("no_loop", "func.func @f(%a: !tir.buffer<[2], i32>) { return }", swap);

fn tensorize(text: &str, intrinsic: &str) -> Result<String, Diagnostic> {
    let mut ir = function(text, "swap");
    let mut schedule = Schedule::new(&mut ir, "test".into(), None);
    let i = schedule.find_loop("i")?;
    schedule.tensorize(i, intrinsic)?;
    Ok(print(schedule.ir()))
}

#[track_caller]
fn refuses(text: &str, intrinsic: &str, reason: &str) {
    let fault = tensorize(text, intrinsic).unwrap_err().to_string();
    assert!(fault.contains(reason), "{fault}");
}

#[test]
fn a_description_matches_itself() {
    let text = tensorize(SWAP, "swap").unwrap();
    assert!(!text.contains("tir.for") && text.matches("tir.vstore").count() == 2, "{text}");
}

#[test]
fn loads_and_stores_must_come_in_the_same_order() {
    let (load, store) = ("    %x = tir.load %a[%i]\n", "    tir.store %y, %a[%i]\n");
    let late = SWAP.replace(load, "").replace(store, &format!("{store}{load}"));
    refuses(&late, "swap", "%a[%i] is read on the other side of a store");
    refuses(&SWAP.replace(store, ""), "swap", "expected 2 stores, found 1");
}

#[test]
fn faulty_declarations_are_refused_when_used() {
    refuses(SWAP, "twice", "is declared twice");
    refuses(SWAP, "unparsable", "the description of \"unparsable\" is not valid");
    refuses(SWAP, "symbolic", "expected a buffer of constant shape");
    refuses(SWAP, "no_loop", "expected a perfect nest of constant loops");
}
