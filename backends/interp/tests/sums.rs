//! The bound on a declared sum passes every legal way of adding, and fails a dropped term.

use crate::{Subject, array};
use terrace_interp::{Arguments, Values};

const TENSOR: &str =
    "func.func @f(%a: !te.tensor<[n, k], f32>, %b: !te.tensor<[k], f32>) -> !te.tensor<[n], f32> {
  %y = te.compute \"y\" [%i : n] sum [%j : k] : f32 {
    %x = te.read %a[%i, %j]
    %w = te.read %b[%j]
    %p = arith.mulf %x, %w : f32
    te.yield %p
  }
  return %y : !te.tensor<[n], f32>
}";

const BLOCKS: &str = "func.func @f(%a: !tir.buffer<[n, k], f32>, %b: !tir.buffer<[k], f32>,
    %y: !tir.buffer<[n], f32> {tir.result}) {
  %zero = arith.constant 0.0 : f32
  tir.for %column : k {
    tir.for %row : n {
      tir.block \"y\" [%i = %row] reduce [%j = %column] {
        tir.init {
          tir.store %zero, %y[%i]
        }
        %x = tir.load %a[%i, %j]
        %w = tir.load %b[%j]
        %so_far = tir.load %y[%i]
        %p = arith.mulf %x, %w : f32
        %sum = arith.addf %so_far, %p : f32
        tir.store %sum, %y[%i]
      }
    }
  }
  return
}";

type Dot = fn(&[(f32, f32)]) -> f32;

fn in_order(terms: &[(f32, f32)]) -> f32 {
    terms.iter().fold(0.0, |sum, (a, b)| sum + a * b)
}

fn fused(terms: &[(f32, f32)]) -> f32 {
    terms.iter().fold(0.0, |sum, (a, b)| a.mul_add(*b, sum))
}

fn pairwise(terms: &[(f32, f32)]) -> f32 {
    let (low, high) = terms.split_at(terms.len() / 2);
    if low.is_empty() { in_order(high) } else { pairwise(low) + pairwise(high) }
}

fn in_lanes<const LANES: usize>(terms: &[(f32, f32)]) -> f32 {
    let lane = |first| fused(&terms.iter().copied().skip(first).step_by(LANES).collect::<Vec<_>>());
    (0..LANES).map(lane).sum()
}

const LEGAL: [Dot; 7] = [
    in_order,
    fused,
    pairwise,
    in_lanes::<2>,
    in_lanes::<16>,
    |terms| terms.iter().rev().fold(0.0, |sum, (a, b)| sum + a * b),
    |terms| terms.iter().fold(0.0, |sum, &(a, b)| sum + f64::from(a) * f64::from(b)) as f32,
];

fn dots(inputs: &Arguments, dot: Dot) -> Vec<f32> {
    let [a, b] = [0, 1].map(|at| inputs.parameters[at].as_slice::<f32>().unwrap());
    a.chunks(b.len())
        .map(|row| dot(&row.iter().copied().zip(b.iter().copied()).collect::<Vec<_>>()))
        .collect()
}

fn assert_every_legal_order_passes(subject: &Subject, inputs: &Arguments) {
    let (reference, mut outputs) = (subject.reference(inputs), inputs.try_clone().unwrap());
    for dot in LEGAL {
        outputs.results[0].as_mut_slice().unwrap().copy_from_slice(&dots(inputs, dot));
        assert_eq!(reference.compare(&outputs).unwrap().unbounded, 0);
    }
}

#[test]
fn regrouped_fused_and_wider_sums_pass() {
    for subject in [TENSOR, BLOCKS].map(Subject::new) {
        for k in [1, 2, 3, 17, 600, 2048, 50_000] {
            let mut inputs = subject.random(&[("n", 200_000 / k), ("k", k)], k as u64, Values::Uniform);
            assert_every_legal_order_passes(&subject, &inputs);
            // Terms of one sign make the largest errors.
            for array in &mut inputs.parameters {
                array.as_mut_slice::<f32>().unwrap().iter_mut().for_each(|x| *x = x.abs());
            }
            assert_every_legal_order_passes(&subject, &inputs);
        }
    }
}

#[test]
fn equal_terms_whose_errors_lean_one_way_pass() {
    let subject = Subject::new(TENSOR);
    for k in [1000, 4096, 30_000] {
        let rows: Vec<f32> = (1..=40).flat_map(|row| std::iter::repeat_n(row as f32 / 70.0, k)).collect();
        assert_every_legal_order_passes(
            &subject,
            &subject.bind([array(&[40, k], &rows), array(&[k], &vec![1f32; k])]),
        );
    }
}

#[test]
fn one_dropped_term_in_one_element_fails() {
    for subject in [TENSOR, BLOCKS].map(Subject::new) {
        for k in [2, 100, 2048, 8192] {
            let mut inputs = subject.random(&[("n", 8), ("k", k)], 1, Values::Uniform);
            // The term is a quarter of an average one.
            for (array, at) in inputs.parameters.iter_mut().zip([5 * k as usize, 0]) {
                array.as_mut_slice::<f32>().unwrap()[at] = 0.25;
            }
            let mut found = dots(&inputs, in_order);
            found[5] = dots(&inputs, |terms| in_order(&terms[1..]))[5];
            let fault = subject.judge(&inputs, &found).unwrap_err();
            assert!(
                fault.message().starts_with("result 0 differs from the interpreter at [5]: expected "),
                "{fault}"
            );
            assert!(fault.message().contains(" with a bound from "), "{fault}");
            assert!(fault.message().ends_with(&format!("found {}", found[5])), "{fault}");
        }
    }
}

#[test]
fn terms_that_add_exactly_leave_no_freedom() {
    for subject in [TENSOR, BLOCKS].map(Subject::new) {
        let inputs = subject.random(&[("n", 4), ("k", 50_000)], 1, Values::Exact);
        let mut found = dots(&inputs, in_lanes::<16>);
        assert_eq!(subject.judge(&inputs, &found).unwrap().exact, 4);
        found[3] = found[3].next_up();
        assert!(subject.judge(&inputs, &found).unwrap_err().message().contains(" exactly, found "));
    }
}

#[test]
fn a_sum_that_is_not_declared_matches_bit_for_bit() {
    let ordered = BLOCKS.replace("reduce [", "ordered [").replace("tir.init {", "tir.if [%j == 0] {");
    let subject = Subject::new(&ordered);
    let inputs = subject.random(&[("n", 50), ("k", 50)], 1, Values::Uniform);
    assert_eq!(subject.judge(&inputs, &dots(&inputs, in_order)).unwrap().exact, 50);
    assert!(subject.judge(&inputs, &dots(&inputs, fused)).is_err());

    let contracted = Subject::new(&ordered.replace("%so_far, %p :", "%so_far, %p fastmath<contract> :"));
    assert_eq!(contracted.judge(&inputs, &dots(&inputs, fused)).unwrap().bounded, 50);
}

#[test]
fn an_infinite_or_nan_term_decides_the_sum() {
    let subject = Subject::new(TENSOR);
    let rows = [0.1, f32::INFINITY, 0.3, 0.1, f32::NAN, 0.3];
    let inputs = subject.bind([array(&[2, 3], &rows), array(&[3], &[0.7f32; 3])]);
    assert_eq!(subject.judge(&inputs, &[f32::INFINITY, -f32::NAN]).unwrap().exact, 2);
    assert!(subject.judge(&inputs, &[f32::MAX, f32::NAN]).is_err());
    assert!(subject.judge(&inputs, &[f32::INFINITY, 0.0]).is_err());
}
