use std::ffi::c_void;
use std::sync::atomic::{AtomicU32, Ordering};

use terrace_runtime::ffi::{Any, DLDataType, DLTensor};
use terrace_runtime::native::{self, terrace_alloc, terrace_fail, terrace_free, terrace_parallel_for};
use terrace_runtime::{Argument, Array, DType, Entry};

/// Adds its first argument to each `i64` of its second.
unsafe extern "C" fn add(_: *mut c_void, values: *const Any, count: i32, _: *mut Any) -> i32 {
    // SAFETY: the test passes an integer and a one-dimensional tensor.
    unsafe {
        let values = std::slice::from_raw_parts(values, count as usize);
        let tensor = &*(values[1].payload as *const DLTensor);
        if tensor.dtype != DLDataType::from(DType::I64) {
            let (found, kind) = (i64::from(tensor.dtype.packed()), i64::from(values[0].type_index));
            return terrace_fail(c"TypeError".as_ptr(), c"%t, %k, %d%%".as_ptr(), found, kind, -5i64);
        }
        let elements = std::slice::from_raw_parts_mut(tensor.data.cast::<i64>(), *tensor.shape as usize);
        elements.iter_mut().for_each(|element| *element += values[0].payload as i64);
    }
    0
}

#[test]
fn a_prepared_call_repeats_and_a_failure_gives_its_message() {
    // SAFETY: `add` writes only to its second argument and fails through this process's runtime.
    let entry = unsafe { Entry::new(add, native::terrace_last_error, &[false, true]) };
    let step = Array::from_slice(&[], &[-3i8]).unwrap();
    let mut totals = Array::from_slice(&[2], &[10i64, 20]).unwrap();
    let mut call = entry.prepare([Argument::scalar(&step), Argument::Output(&mut totals)]).unwrap();
    (0..2).for_each(|_| call.run().unwrap());
    assert_eq!(totals.as_slice::<i64>().unwrap(), [4, 14]);

    let mut wrong = Array::zeros(DType::BF16, &[2]).unwrap();
    let error = entry.call([Argument::Float(1.0), Argument::Output(&mut wrong)]).unwrap_err();
    assert_eq!(error.0, "bfloat16, a float, -5%");
    assert!(entry.call([Argument::Int(1), Argument::Input(&totals)]).unwrap_err().0.contains("read-only"));
}

#[test]
fn freed_temporaries_are_reused_and_exhaustion_is_an_error() {
    for bytes in [0, 100, 3 << 20, 100 << 20] {
        let first = terrace_alloc(bytes);
        assert!(!first.is_null() && first.addr().is_multiple_of(64));
        // SAFETY: each block is freed once.
        unsafe {
            terrace_free(first);
            let second = terrace_alloc(bytes);
            assert_eq!(first, second);
            terrace_free(second);
        }
    }
    assert!(terrace_alloc(i64::MAX).is_null());
    assert!(native::last_error().contains("out of memory"));
}

/// Counts visits to the iterations -3..98, and fails from 90 on.
unsafe extern "C" fn visit(begin: i64, end: i64, captures: *mut c_void) -> i32 {
    // SAFETY: the test passes its counters as the captures.
    let visits = unsafe { &*captures.cast::<[AtomicU32; 101]>() };
    for i in begin..end {
        if i >= 90 {
            // SAFETY: one directive, one value.
            return unsafe { terrace_fail(c"ValueError".as_ptr(), c"failed at %d".as_ptr(), i) };
        }
        visits[(i + 3) as usize].fetch_add(1, Ordering::Relaxed);
    }
    0
}

#[test]
fn parallel_loops_cover_their_range_once_and_report_the_first_failure() {
    for (end, status) in [(-9, 0), (-2, 0), (88, 0), (98, -1)] {
        let visits = [const { AtomicU32::new(0) }; 101];
        // SAFETY: `visit` gets the counters that it expects.
        let found = unsafe { terrace_parallel_for(-3, end, visit, visits.as_ptr().cast_mut().cast()) };
        assert_eq!(found, status);
        for (i, count) in (-3..).zip(&visits) {
            assert_eq!(count.load(Ordering::Relaxed), u32::from(i < end.min(90)), "iteration {i}");
        }
    }
    assert_eq!(native::last_error(), "failed at 90");
}
