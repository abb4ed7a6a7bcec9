//! Heap buffers, and failures while they are live.

use crate::{compile, host};
use terrace_runtime::{Argument, Array, DType};

#[test]
fn impossible_sizes_fail_the_call() {
    let jit = compile(
        r#"func.func @f(%n: index {te.extent = "n"}) {
             %square = tir.alloc : !tir.buffer<[n * n], f32>
             return
           }"#,
        &host(),
    );
    let call = |n| jit.entry("f").unwrap().call([Argument::Int(n)]);
    call(0).unwrap();
    assert!(call(1 << 30).unwrap_err().0.starts_with("out of memory"));
    for n in [1 << 31, 1 << 32] {
        assert!(call(n).unwrap_err().0.starts_with("test.mlir:2:"), "{n}");
    }
}

/// The runtime hands a freed block out again, so a leak shows as contents that do not come back.
#[test]
fn a_failure_in_a_thread_or_callee_reaches_the_caller_and_frees_its_buffers() {
    let jit = compile(
        r#"func.func private @check(%i: index, %limit: index) {
             %fine = arith.cmpi slt, %i, %limit : index
             tir.assert %fine, "100% sure"
             return
           }
           func.func @f(%limit: index, %previous: !tir.buffer<[n], index>) {
             %outer = tir.alloc : !tir.buffer<[1000 * n], index>
             tir.for %i : n {
               %old = tir.load %outer[%i]
               tir.store %old, %previous[%i]
               tir.store %limit, %outer[%i]
             }
             tir.for parallel %i : n assume_independent {
               %inner = tir.alloc : !tir.buffer<[n], index>
               tir.call @check(%i, %limit)
             }
             return
           }"#,
        &host(),
    );
    let mut previous = Array::zeros(DType::I64, &[8]).unwrap();
    let mut call =
        |limit| jit.entry("f").unwrap().call([Argument::Int(limit), Argument::Output(&mut previous)]);
    let message = call(7).unwrap_err().0;
    assert!(
        message.starts_with("test.mlir:3:") && message.ends_with("assertion failed: 100% sure"),
        "{message}"
    );
    call(8).unwrap();
    assert_eq!(previous.as_slice::<i64>().unwrap(), [7; 8]);
}
