//! Every integer op against num-bigint, at widths on both sides of each change of representation.

use crate::Subject;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use proptest::prelude::*;
use std::fmt::Write;
use terrace_interp::Interpreter;
use terrace_ir::{Datum, Int};

const WIDTHS: [u32; 14] = [1, 7, 8, 32, 63, 64, 65, 128, 255, 256, 257, 512, 1025, 4096];

/// Two operands, each read as signed and as unsigned.
struct Operands {
    width: u32,
    a: BigInt,
    b: BigInt,
    ua: BigInt,
    ub: BigInt,
}

impl Operands {
    fn divided(&self, by_zero: &BigInt, divide: impl Fn() -> BigInt) -> BigInt {
        if self.b.is_zero() { by_zero.clone() } else { divide() }
    }

    fn quotient(&self, divide: impl Fn() -> BigInt) -> BigInt {
        self.divided(&BigInt::ZERO, divide)
    }

    fn shift(&self) -> u32 {
        self.ub.to_u32().unwrap_or(u32::MAX).min(self.width)
    }
}

type Model = fn(&Operands) -> BigInt;

const OPS: &[(&str, Model)] = &[
    ("arith.addi %a, %b", |x| &x.a + &x.b),
    ("arith.subi %a, %b", |x| &x.a - &x.b),
    ("arith.muli %a, %b", |x| &x.a * &x.b),
    ("arith.divsi %a, %b", |x| x.quotient(|| &x.a / &x.b)),
    ("arith.divui %a, %b", |x| x.quotient(|| &x.ua / &x.ub)),
    ("arith.floordivsi %a, %b", |x| x.quotient(|| x.a.div_floor(&x.b))),
    ("arith.ceildivsi %a, %b", |x| x.quotient(|| x.a.div_ceil(&x.b))),
    ("arith.ceildivui %a, %b", |x| x.quotient(|| x.ua.div_ceil(&x.ub))),
    ("arith.remsi %a, %b", |x| x.divided(&x.a, || &x.a % &x.b)),
    ("arith.remui %a, %b", |x| x.divided(&x.a, || &x.ua % &x.ub)),
    ("arith.shli %a, %b", |x| &x.a << x.shift()),
    ("arith.shrsi %a, %b", |x| &x.a >> x.shift()),
    ("arith.shrui %a, %b", |x| &x.ua >> x.shift()),
    ("arith.andi %a, %b", |x| &x.ua & &x.ub),
    ("arith.ori %a, %b", |x| &x.ua | &x.ub),
    ("arith.xori %a, %b", |x| &x.ua ^ &x.ub),
    ("arith.maxsi %a, %b", |x| (&x.a).max(&x.b).clone()),
    ("arith.minsi %a, %b", |x| (&x.a).min(&x.b).clone()),
    ("arith.maxui %a, %b", |x| (&x.ua).max(&x.ub).clone()),
    ("arith.minui %a, %b", |x| (&x.ua).min(&x.ub).clone()),
    ("math.absi %a", |x| x.a.abs()),
    ("math.ctlz %a", |x| (0..x.width).rev().take_while(|&bit| !x.ua.bit(bit.into())).count().into()),
    ("math.cttz %a", |x| (0..x.width).take_while(|&bit| !x.ua.bit(bit.into())).count().into()),
    ("math.ctpop %a", |x| (0..x.width).filter(|&bit| x.ua.bit(bit.into())).count().into()),
];

const PREDICATES: &[(&str, Model)] = &[
    ("eq", |x| (x.a == x.b).into()),
    ("ne", |x| (x.a != x.b).into()),
    ("slt", |x| (x.a < x.b).into()),
    ("sle", |x| (x.a <= x.b).into()),
    ("sgt", |x| (x.a > x.b).into()),
    ("sge", |x| (x.a >= x.b).into()),
    ("ult", |x| (x.ua < x.ub).into()),
    ("ule", |x| (x.ua <= x.ub).into()),
    ("ugt", |x| (x.ua > x.ub).into()),
    ("uge", |x| (x.ua >= x.ub).into()),
];

/// Each op at this width, with its result's type and its model.
fn cases(width: u32) -> Vec<(String, String, Model)> {
    let ty = format!("i{width}");
    let mut cases: Vec<_> =
        OPS.iter().map(|&(op, model)| (format!("{op} : {ty}"), ty.clone(), model)).collect();
    let compare =
        |&(predicate, model)| (format!("arith.cmpi {predicate}, %a, %b : {ty}"), "i1".into(), model);
    cases.extend(PREDICATES.iter().map(compare));
    let mut cast =
        |op: &str, to: String, model: Model| cases.push((format!("arith.{op} %a : {ty} to {to}"), to, model));
    cast("index_cast", "index".into(), |x| x.a.clone());
    cast("index_castui", "index".into(), |x| x.ua.clone());
    for other in WIDTHS {
        if other > width {
            cast("extsi", format!("i{other}"), |x| x.a.clone());
            cast("extui", format!("i{other}"), |x| x.ua.clone());
        } else if other < width {
            cast("trunci", format!("i{other}"), |x| x.a.clone());
        }
    }
    cases
}

fn unsigned(value: &BigInt, width: u32) -> BigInt {
    value.mod_floor(&(BigInt::one() << width))
}

fn signed(value: &BigInt, width: u32) -> BigInt {
    let half = BigInt::one() << (width - 1);
    unsigned(&(value + &half), width) - half
}

/// Random bits of any length, and numbers next to 0, to the width and to the least value.
fn operand(width: u32) -> impl Strategy<Value = BigInt> {
    let bytes = proptest::collection::vec(any::<u8>(), 1..=width.div_ceil(8) as usize);
    prop_oneof![
        bytes.prop_map(|bytes| BigInt::from_signed_bytes_le(&bytes)),
        (-2i32..=2).prop_map(BigInt::from),
        (0..=width + 1).prop_map(BigInt::from),
        (-1i32..=1).prop_map(move |step| (BigInt::one() << (width - 1)) + step),
    ]
}

#[test]
fn every_op_matches_big_integers() {
    for width in WIDTHS {
        let cases = cases(width);
        let types = itertools::join(cases.iter().map(|case| &case.1), ", ");
        let mut text = format!("func.func @f(%a: i{width}, %b: i{width}) -> ({types}) {{\n");
        cases.iter().enumerate().for_each(|(at, case)| writeln!(text, "%r{at} = {}", case.0).unwrap());
        let results = itertools::join((0..cases.len()).map(|at| format!("%r{at}")), ", ");
        let subject = Subject::new(&format!("{text}return {results} : {types}\n}}"));
        let interpreter = Interpreter::new(&subject.module, "f".into()).unwrap();

        proptest!(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() }, |(a in operand(width), b in operand(width))| {
            let inputs = subject.signature.parameters.iter().zip([&a, &b]).map(|(port, value)| {
                let mut array = port.zeros(&[]).unwrap();
                port.set(&mut array, 0, &Datum::Int(Int::from(value.clone())));
                array
            });
            let mut arguments = subject.bind(inputs);
            interpreter.run(&mut arguments).unwrap();
            let (ua, ub) = (unsigned(&a, width), unsigned(&b, width));
            let operands = Operands { width, a: signed(&a, width), b: signed(&b, width), ua, ub };
            for (((op, _, model), port), array) in cases.iter().zip(&subject.signature.results).zip(&arguments.results) {
                let expected = signed(&model(&operands), port.number.int_width().unwrap());
                prop_assert_eq!(port.get(array, 0), Datum::Int(expected.into()), "{}", op);
            }
        });
    }
}
