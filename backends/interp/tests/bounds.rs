//! How bounds arise from `math`, and pass through what follows them.

use crate::{Subject, array};
use terrace_interp::Values;

/// A function that applies `body` to `%s`, the sum of each row, and gives its `%r`.
fn after_a_sum(body: &str, ty: &str, index: &str) -> Subject {
    Subject::new(&format!(
        "func.func @f(%a: !te.tensor<[n, k], f32>) -> !te.tensor<[n], {ty}> {{
          %half = arith.constant 0.5 : f32
          %sums = te.compute \"sums\" [%i : n] sum [%j : k] : f32 {{
            %x = te.read %a[%i, {index}]
            te.yield %x
          }}
          %y = te.compute \"y\" [%i : n] : {ty} {{
            %s = te.read %sums[%i]
            {body}
            te.yield %r
          }}
          return %y : !te.tensor<[n], {ty}>
        }}"
    ))
}

const BRANCH: &str = "%c = arith.cmpf ogt, %s, %half : f32
    %r = tir.if %c -> (f32) {
      tir.yield %s
    } else {
      %t = arith.negf %s : f32
      tir.yield %t
    }";

const CONSUMERS: &[(&str, &str)] = &[
    ("%r = arith.mulf %s, %s : f32", "f32"),
    (
        "%tie = arith.constant 0.000244140625 : f32\n%t = arith.addf %s, %tie : f32\n%r = arith.truncf %t : f32 to f16",
        "f16",
    ),
    ("%r = arith.maximumf %s, %half : f32", "f32"),
    ("%r = arith.remf %s, %half : f32", "f32"),
    ("%t = arith.subf %s, %half : f32\n%r = arith.divf %half, %t : f32", "f32"),
    ("%t = arith.subf %s, %half : f32\n%r = math.sqrt %t : f32", "f32"),
    ("%t = arith.subf %s, %half : f32\n%r = math.copysign %half, %t : f32", "f32"),
    ("%t = arith.subf %s, %half : f32\n%r = math.absf %t : f32", "f32"),
    ("%r = math.round %s : f32", "f32"),
    ("%r = math.exp %s : f32", "f32"),
    ("%r = math.sin %s : f32", "f32"),
    ("%r = math.tan %s : f32", "f32"),
    ("%r = arith.cmpf oeq, %s, %half : f32", "i1"),
    ("%r = arith.bitcast %s : f32 to i32", "i32"),
    (
        "%t = arith.addf %s, %half : f32\n%u = arith.fptosi %t : f32 to i32\n%r = arith.muli %u, %u : i32",
        "i32",
    ),
    ("%t = arith.addf %s, %half : f32\n%r = arith.fptosi %t : f32 to i100", "i100"),
    (
        "%c = arith.cmpf ogt, %s, %half : f32\n%t = arith.negf %s : f32\n%r = arith.select %c, %s, %t : f32",
        "f32",
    ),
    (BRANCH, "f32"),
    (
        "%c = arith.cmpf ogt, %s, %half : f32\n%at = arith.index_castui %c : i1 to index\n%r = te.read %a[%i, %at]",
        "f32",
    ),
];

#[test]
fn what_follows_a_regrouped_sum_passes_even_at_a_threshold() {
    for (body, ty) in CONSUMERS {
        let (forward, backward) = (after_a_sum(body, ty, "%j"), after_a_sum(body, ty, "k - 1 - %j"));
        let mut inputs = forward.random(&[("n", 400), ("k", 30)], 7, Values::Uniform);
        // In half of the rows, the order of adding decides on which side of 0.5 the sum falls.
        for row in inputs.parameters[0].as_mut_slice::<f32>().unwrap().chunks_mut(30).step_by(2) {
            row[0] = (0.5 - row[1..].iter().copied().map(f64::from).sum::<f64>()) as f32;
        }
        let (reference, found) = (forward.reference(&inputs), backward.run(&inputs));
        assert_ne!(found.results, forward.run(&inputs).results, "the order shows in {body}");
        let agreement = reference.compare(&found).unwrap_or_else(|fault| panic!("{fault}\nin {body}"));
        assert!(agreement.unbounded <= 200, "{agreement} in {body}");
        let halved = after_a_sum(body, ty, "%j floordiv 2").run(&inputs);
        assert!(*ty == "i1" || reference.compare(&halved).is_err(), "a wrong sum passes in {body}");
    }
}

#[test]
fn an_uncertain_branch_frees_only_what_it_may_store() {
    let subject = Subject::new(
        "func.func @f(%a: !tir.buffer<[n], f32>, %y: !tir.buffer<[n], f32> {tir.result}) {
          %one = arith.constant 1.0 : f32
          tir.for %i : n {
            %x = tir.load %a[%i]
            tir.store %x, %y[%i]
            %e = math.exp %x : f32
            %above = arith.cmpf ogt, %e, %one : f32
            tir.if %above {
              tir.store %one, %y[%i]
            }
          }
          return
        }",
    );
    let inputs = subject.bind([array(&[3], &[-2f32, 1e-9, 2.0])]);
    assert_eq!(subject.judge(&inputs, &[-2f32, 1.0, 1.0]).unwrap().unbounded, 1);
    assert!(subject.judge(&inputs, &[1f32, 1.0, 1.0]).is_err());
}

#[test]
fn math_may_be_four_units_off_and_exact_functions_none() {
    let function = |op| {
        Subject::new(&format!("func.func @f(%x: f32) -> f32 {{\n%y = {op} %x : f32\nreturn %y : f32\n}}"))
    };
    let (exp, sqrt) = (function("math.exp"), function("math.sqrt"));
    for x in [-100.0f32, -3.3, 0.4, 1.0, 80.0] {
        let inputs = exp.bind([array(&[], &[x])]);
        let off_by = |ulps| f32::from_bits((f64::from(x).exp() as f32).to_bits().wrapping_add_signed(ulps));
        assert!([-4, 0, 4].iter().all(|&ulps| exp.judge(&inputs, &[off_by(ulps)]).is_ok()), "{x}");
        assert!([-6, 6].iter().all(|&ulps| exp.judge(&inputs, &[off_by(ulps)]).is_err()), "{x}");
    }
    assert!(exp.judge(&exp.bind([array(&[], &[f32::INFINITY])]), &[f32::MAX]).is_err());
    assert!(exp.judge(&exp.bind([array(&[], &[200f32])]), &[f32::INFINITY]).is_ok());
    assert!(exp.judge(&exp.bind([array(&[], &[200f32])]), &[f32::MAX]).is_err());
    assert!(exp.judge(&exp.bind([array(&[], &[1f32])]), &[f32::NAN]).is_err());
    assert!(sqrt.judge(&sqrt.bind([array(&[], &[2f32])]), &[2f32.sqrt().next_up()]).is_err());
}

#[test]
fn the_sign_of_zero_counts_unless_a_flag_frees_it() {
    let add = |flags| {
        Subject::new(&format!(
            "func.func @f(%x: f32) -> f32 {{\n%y = arith.addf %x, %x {flags} : f32\nreturn %y : f32\n}}"
        ))
    };
    let inputs = add("").bind([array(&[], &[-0f32])]);
    assert!(add("").judge(&inputs, &[0f32]).is_err());
    assert!(add("fastmath<nsz>").judge(&inputs, &[0f32]).is_ok());
}

#[test]
fn a_product_may_be_regrouped_but_not_lose_a_factor() {
    let subject = Subject::new(
        "func.func @f(%a: !te.tensor<[k], f32>) -> !te.tensor<[], f32> {
          %y = te.compute \"y\" [] product [%j : k] : f32 {
            %x = te.read %a[%j]
            te.yield %x
          }
          return %y : !te.tensor<[], f32>
        }",
    );
    let factors: Vec<f32> = (1..=200).map(|at| 1.0 + at as f32 / 1000.0).collect();
    let inputs = subject.bind([array(&[200], &factors)]);
    assert!(subject.judge(&inputs, &[factors.iter().rev().product::<f32>()]).is_ok());
    assert!(subject.judge(&inputs, &[factors[1..].iter().product::<f32>()]).is_err());

    let whole = subject.bind([array(&[3], &[3f32, -2.0, 3.0])]);
    assert_eq!(subject.judge(&whole, &[-18f32]).unwrap().exact, 1);
}
