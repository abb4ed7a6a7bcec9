//! Every integer op of `arith` and `math`.

use super::exact::{FLOATS, power, read, saturate, signed};
use super::{Program, check_each, is_listed, trials};
use crate::is_full;
use num_bigint::BigInt;
use num_integer::Integer;

type Binary = fn(&BigInt, &BigInt, u32) -> BigInt;

fn amount(y: &BigInt, width: u32) -> u32 {
    u32::try_from(super::unsigned(y, width)).map_or(width, |amount| amount.min(width))
}

fn unless_zero(y: &BigInt, instead: &BigInt, divide: impl FnOnce() -> BigInt) -> BigInt {
    if *y == BigInt::ZERO { instead.clone() } else { divide() }
}

/// Those whose names end in `si` get signed operands.
const BINARY: [(&str, Binary); 13] = [
    ("addi", |x, y, _| x + y),
    ("subi", |x, y, _| x - y),
    ("muli", |x, y, _| x * y),
    ("andi", |x, y, _| x & y),
    ("ori", |x, y, _| x | y),
    ("xori", |x, y, _| x ^ y),
    ("shli", |x, y, width| x << amount(y, width)),
    ("shrsi shrui", |x, y, width| x >> amount(y, width)),
    ("maxsi maxui", |x, y, _| x.max(y).clone()),
    ("minsi minui", |x, y, _| x.min(y).clone()),
    ("divsi divui", |x, y, _| unless_zero(y, y, || x / y)),
    ("remsi remui", |x, y, _| unless_zero(y, x, || x % y)),
    ("ceildivsi ceildivui", |x, y, _| unless_zero(y, y, || -(-x).div_floor(y))),
];

fn arithmetic(program: &mut Program, width: u32) {
    let ty = format!("i{width}");
    let floor: (&str, Binary) = ("floordivsi", |x, y, _| unless_zero(y, y, || x.div_floor(y)));
    for (names, oracle) in BINARY.into_iter().chain([floor]) {
        for name in names.split(' ') {
            let read = move |x: &BigInt| read(x, width, name.ends_with("si"));
            program.case(format!("$ = arith.{name} %x, %y : {ty}"), &ty, move |x| {
                oracle(&read(&x[0]), &read(&x[1]), width)
            });
            let constants = match &name[..2] {
                "sh" => vec![width / 3, 64.min(width), width - 1],
                "mu" | "di" => vec![10.min(width)],
                _ => Vec::new(),
            };
            for y in constants {
                let code = format!("$y = arith.constant {y} : {ty}\n$ = arith.{name} %x, $y : {ty}");
                program.case(code, &ty, move |x| oracle(&read(&x[0]), &read(&y.into()), width));
            }
        }
    }
    for name in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
        program.case(format!("$ = arith.cmpi {name}, %x, %y : {ty}"), "i1", move |x| {
            let [x, y] = [&x[0], &x[1]].map(|x| read(x, width, name.starts_with('s')));
            let holds = [
                ("eq", x == y),
                ("ne", x != y),
                ("lt", x < y),
                ("le", x <= y),
                ("gt", x > y),
                ("ge", x >= y),
            ];
            holds.iter().any(|&(ending, holds)| holds && name.ends_with(ending)).into()
        });
    }
    for (name, is_signed) in [("mulsi", true), ("mului", false)] {
        program.case(format!("$low, $ = arith.{name}_extended %x, %y : {ty}"), &ty, move |x| {
            (read(&x[0], width, is_signed) * read(&x[1], width, is_signed)) >> width
        });
    }
    program.case(format!("$sum, $ = arith.addui_extended %x, %y : {ty}, i1"), "i1", move |x| {
        (&x[0] + &x[1]) >> width
    });
    let unary = |name: &str| format!("$ = math.{name} %x : {ty}");
    program.case(unary("absi"), format!("u{ty}"), move |x| signed(&x[0], width).magnitude().clone().into());
    program.case(unary("ctpop"), &ty, |x| x[0].magnitude().count_ones().into());
    program.case(unary("ctlz"), &ty, move |x| (u64::from(width) - x[0].bits()).into());
    program.case(unary("cttz"), &ty, move |x| x[0].trailing_zeros().unwrap_or(width.into()).into());
    let pattern: BigInt = power(width) / 11;
    let code = format!("$c = arith.constant {pattern} : {ty}\n$ = arith.subi $c, %x : {ty}");
    program.case(code, &ty, move |x| &pattern - &x[0]);
}

fn conversions(program: &mut Program, width: u32) {
    let ty = format!("i{width}");
    for (letter, is_signed) in [('s', true), ('u', false)] {
        for wider in [width + 1, width + 200].into_iter().filter(|&wider| wider <= 4096) {
            let code = format!("$ = arith.ext{letter}i %x : {ty} to i{wider}");
            program.case(code, format!("i{wider}"), move |x| read(&x[0], width, is_signed));
        }
        let cast = if is_signed { "index_cast" } else { "index_castui" };
        let code = format!("$i = arith.{cast} %x : {ty} to index\n$ = arith.{cast} $i : index to {ty}");
        program.case(code, &ty, move |x| read(&x[0], width.min(64), is_signed));
        for (at, float @ super::exact::Float { name, .. }) in FLOATS.into_iter().enumerate() {
            let code = format!("$ = arith.{letter}itofp %x : {ty} to {name}");
            program.case(code, name, move |x| float.nearest(&read(&x[0], width, is_signed), 0));
            program.case(format!("$ = arith.fpto{letter}i %{name} : {name} to {ty}"), &ty, move |x| {
                let value = float.value(&x[2 + at]);
                saturate(value.0 / value.1, width, is_signed)
            });
        }
    }
    for narrower in [width / 2, width - 1].into_iter().filter(|&narrower| narrower > 0) {
        program.case(format!("$ = arith.trunci %x : {ty} to i{narrower}"), format!("i{narrower}"), |x| {
            x[0].clone()
        });
    }
}

fn check(width: u32) {
    let [f16, bf16, f32, f64] = FLOATS.map(|float| (float.name, float.name.to_string()));
    let mut program =
        Program::new([("x", format!("i{width}")), ("y", format!("ui{width}")), f16, bf16, f32, f64]);
    arithmetic(&mut program, width);
    conversions(&mut program, width);
    program.check(
        &trials([width; 2], |rng| FLOATS.map(|float| float.random(0, width.min(1024).into(), rng)).into()),
        width == 7,
    );
}

#[test]
fn every_integer_op_agrees_with_big_integers() {
    let all = [1, 7, 63, 64, 65, 128, 255, 256, 257, 512, 1025, 4096];
    let widths = if is_full() { &all[..] } else { &[7, 1025] };
    check_each(&Vec::from_iter(widths.iter().copied().filter(|width| is_listed("WIDTHS", width))), check);
}
