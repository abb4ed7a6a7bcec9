//! A large pure program is checked on a sample of its output.

use crate::{Subject, array};
use terrace_interp::{Coverage, Reference, Values};

/// Each element of the product is a sum of `k` terms.
const CHAIN: &str = "func.func private @product(%a: !te.tensor<[p, k], i32>, %b: !te.tensor<[q, k], i32>)
    -> !te.tensor<[p, q], i32> {
  %c = te.compute \"c\" [%i : p, %j : q] sum [%l : k] : i32 {
    %x = te.read %a[%i, %l]
    %y = te.read %b[%j, %l]
    %z = arith.muli %x, %y : i32
    te.yield %z
  }
  return %c : !te.tensor<[p, q], i32>
}

func.func @f(%a: !te.tensor<[m, k], i32>, %b: !te.tensor<[n, k], i32>) -> !te.tensor<[m, n], i32> {
  %c = te.call @product(%a, %b) : !te.tensor<[m, n], i32>
  %d = te.compute \"d\" [%i : m, %j : n] : i32 {
    %x = te.read %c[%i, %j]
    %y = arith.addi %x, %x : i32
    te.yield %y
  }
  return %d : !te.tensor<[m, n], i32>
}";

#[test]
fn a_sample_finds_a_wrong_corner_edge_or_lane() {
    let (subject, m, n, k) = (Subject::new(CHAIN), 1000, 777, 2000);
    let rows = |count: usize| -> Vec<i32> { (0..count * k).map(|at| (at / k) as i32).collect() };
    let mut arguments = subject.bind([array(&[m, k], &rows(m)), array(&[n, k], &rows(n))]);
    let reference = Reference::new(&subject.module, "f".into(), &arguments, Coverage::Sample).unwrap();
    let mut judge = |is_wrong: fn(usize, usize) -> bool| {
        for (at, element) in arguments.results[0].as_mut_slice::<i32>().unwrap().iter_mut().enumerate() {
            *element = (2 * k * (at / n) * (at % n) + usize::from(is_wrong(at / n, at % n))) as i32;
        }
        reference.compare(&arguments)
    };
    let agreement = judge(|_, _| false).unwrap();
    assert!((1000..m * n / 10).contains(&agreement.compared()), "{agreement}");
    assert!(agreement.to_string().starts_with("a sample of "), "{agreement}");

    assert!(judge(|i, j| (i, j) == (999, 0)).unwrap_err().message().contains("at [999, 0]"));
    assert!(judge(|i, j| (1..999).contains(&i) && j == 776).is_err());
    assert!(judge(|i, j| i == 997 && j >= 400).is_err());
    assert!(judge(|i, j| (400..500).contains(&i) && j % 16 == 5).is_err());
}

#[test]
fn a_small_program_is_checked_in_full() {
    let subject = Subject::new(CHAIN);
    for (m, n) in [(0, 3), (1, 1), (2, 4), (7, 13), (64, 64)] {
        let inputs = subject.random(&[("m", m), ("n", n), ("k", 5)], 3, Values::Uniform);
        let reference = Reference::new(&subject.module, "f".into(), &inputs, Coverage::Sample).unwrap();
        assert_eq!(reference.compare(&subject.run(&inputs)).unwrap().exact, (m * n) as usize);
    }
}

#[test]
fn a_stray_read_is_reported_even_if_no_output_needs_it() {
    let subject = Subject::new(
        "func.func @f(%a: !te.tensor<[n], i32>) -> i32 {
          %b = te.compute \"b\" [%i : n] : i32 {
            %x = te.read %a[%i * 2]
            te.yield %x
          }
          %first = te.read %b[0]
          return %first : i32
        }",
    );
    let inputs = subject.bind([array(&[2], &[1, 2])]);
    let fault = Reference::new(&subject.module, "f".into(), &inputs, Coverage::Sample).err().unwrap();
    assert!(fault.message().contains("is out of range"), "{fault}");
}
