use crate::{assert_is, line, parse};
use std::sync::atomic::{AtomicUsize, Ordering};
use terrace_dialects::arith::{self, AddI, MulI, ShLI};
use terrace_ir::{Body, Op, Result};
use terrace_rewrite::{Patterns, Rewriter, canonicalization, for_each_function, rewrite_greedily};

fn rewrite(module: &mut Body, patterns: &Patterns<'_>) -> Result<()> {
    for_each_function(module, |function| rewrite_greedily(function, patterns))
}

fn sum_to_product(op: AddI, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = Some(op.lhs(rw)).filter(|&x| x == op.rhs(rw))?;
    let ty = rw.ty(x);
    let two = arith::int(rw, 2i64, ty);
    let product = MulI::emit(rw, x, two);
    rw.replace_op(op, &[product]);
    Some(())
}

fn product_to_shift(op: MulI, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = arith::is_int(rw, op.rhs(rw), 2).then_some(op.lhs(rw))?;
    let ty = rw.ty(x);
    let one = arith::int(rw, 1i64, ty);
    let shifted = ShLI::emit(rw, x, one);
    rw.replace_op(op, &[shifted]);
    Some(())
}

fn shift_to_sum(op: ShLI, rw: &mut Rewriter<'_>) -> Option<()> {
    let x = arith::is_int(rw, op.rhs(rw), 1).then_some(op.lhs(rw))?;
    let sum = AddI::emit(rw, x, x);
    rw.replace_op(op, &[sum]);
    Some(())
}

canonicalization!(sum_to_product, product_to_shift);

const DOUBLE: &str = "func.func @f(%x: i32) -> i32 {
    %y = arith.addi %x, %x : i32
    return %y : i32
}";

#[test]
fn declared_patterns_apply_to_what_others_made() {
    let mut module = parse(DOUBLE);
    rewrite(&mut module, Patterns::canonical()).unwrap();
    assert_is(
        &module,
        "func.func @f(%x: i32) -> i32 {
            %0 = arith.constant 1 : i32
            %y = arith.shli %x, %0 : i32
            return %y : i32
        }",
    );
}

#[test]
fn patterns_that_undo_each_other_are_named_at_the_op() {
    let patterns = Patterns::new().with_canonical().with(shift_to_sum);
    let error = rewrite(&mut parse(DOUBLE), &patterns).unwrap_err();
    let blame = "does not converge: `product_to_shift`, `shift_to_sum`, `sum_to_product` kept firing";
    assert!(error.message().ends_with(blame), "{error}");
    assert_eq!(line(error.loc()), 2);
}

#[test]
fn visits_stay_linear_when_every_op_in_a_loop_changes() {
    const LENGTH: usize = 2000;
    let chain = (1..=LENGTH).map(|at| format!("%v{at} = arith.addi %v{0}, %v{0} : i32\n", at - 1));
    let mut module = parse(&format!(
        "func.func @f(%v0: i32, %out: !tir.buffer<[4], i32>) {{
            tir.for %i : 4 {{\n{}tir.store %v{LENGTH}, %out[%i]\n}}
            return
        }}",
        chain.collect::<String>()
    ));
    let (visits, loop_visits) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let count = |op: Op, rw: &mut Rewriter<'_>| {
        if rw.regions(op).is_empty() { &visits } else { &loop_visits }.fetch_add(1, Ordering::Relaxed);
        None
    };
    rewrite(&mut module, &Patterns::new().with(sum_to_product).with(count)).unwrap();
    assert_eq!(crate::text(&module).matches("arith.muli").count(), LENGTH);
    assert!(visits.into_inner() <= 3 * LENGTH);
    assert!(loop_visits.into_inner() <= 3);
}

#[test]
fn constants_are_pooled_on_each_side_of_a_seal() {
    let program = |top: &str, outside: &str, start: &str, inside: &str| {
        format!(
            "func.func @f(%out: !tir.buffer<[4], i32>) {{
                {top}
                tir.for %i : 4 {{
                    {outside}
                    tir.store %a, %out[%i]
                    tir.block \"b\" [%j = %i] {{
                        {start}
                        tir.for %k : 2 {{
                            {inside}
                            tir.store %b, %out[%j]
                        }}
                    }}
                }}
                return
            }}"
        )
    };
    let [a, b] = ["%a", "%b"].map(|name| format!("{name} = arith.constant 7 : i32"));
    let mut module = parse(&program("", &a, "", &b));
    rewrite(&mut module, &Patterns::new()).unwrap();
    assert_is(&module, &program(&a, "", &b, ""));
}
