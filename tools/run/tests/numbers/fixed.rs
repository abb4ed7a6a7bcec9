//! Fixed point, against exact fractions.

use super::exact::{FLOATS, Ratio, read, saturate, unsigned};
use super::{Program, check_each, is_listed, trials};
use crate::is_full;
use num_bigint::BigInt;
use rand::Rng;
use std::fmt;

#[derive(Clone, Copy)]
struct Fixed {
    is_signed: bool,
    width: u32,
    fraction: i64,
    rounds: bool,
    saturates: bool,
}

const fn fixed(is_signed: bool, width: u32, fraction: i64) -> Fixed {
    Fixed { is_signed, width, fraction, rounds: false, saturates: false }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fixed { width, fraction, .. } = self;
        let name = if self.is_signed { "fixed" } else { "ufixed" };
        let (rounding, overflow) =
            (["floor", "round"][self.rounds as usize], ["wrap", "saturate"][self.saturates as usize]);
        write!(f, "!hls.{name}<{width}, {fraction}, rounding = {rounding}, overflow = {overflow}>")
    }
}

impl Fixed {
    fn raw(self, bits: &BigInt) -> BigInt {
        read(bits, self.width, self.is_signed)
    }

    fn value(self, bits: &BigInt) -> Ratio {
        Ratio::whole(self.raw(bits)).scaled(-self.fraction)
    }

    fn fit(self, value: &Ratio) -> BigInt {
        let Ratio(over, under) = value.scaled(self.fraction);
        let raw = Ratio(over * 2 + &under * u8::from(self.rounds), under * 2).floor();
        if self.saturates { saturate(raw, self.width, self.is_signed) } else { raw }
    }
}

/// Takes the numerators of its operands over their common denominator, and that.
type Binary = fn(BigInt, BigInt, BigInt) -> Ratio;

const BINARY: [(&str, Binary); 6] = [
    ("add", |x, y, under| Ratio(x + y, under)),
    ("sub", |x, y, under| Ratio(x - y, under)),
    ("mul", |x, y, under| Ratio(x * y, &under * &under)),
    ("div", |x, y, _| if y == BigInt::ZERO { Ratio::whole(y) } else { Ratio(x * &y, &y * &y) }),
    ("min", |x, y, under| Ratio(x.min(y), under)),
    ("max", |x, y, under| Ratio(x.max(y), under)),
];

fn check([a, b, result]: [Fixed; 3]) {
    let [f16, bf16, f32, f64] = FLOATS.map(|float| (float.name, float.name.to_string()));
    let mut program =
        Program::new([("x", a.to_string()), ("y", b.to_string()), ("n", "i16".into()), f16, bf16, f32, f64]);
    let common = move |x: &[BigInt]| {
        let (x, y) = (a.value(&x[0]), b.value(&x[1]));
        (x.0 * &y.1, y.0 * &x.1, x.1 * y.1)
    };
    for (rounds, saturates) in [(false, false), (true, true), (true, false), (false, true)] {
        let to = Fixed { rounds, saturates, ..result };
        for (name, exact) in BINARY {
            program.case(format!("$ = hls.{name} %x, %y : {to}"), to, move |x| {
                let (x, y, under) = common(x);
                to.fit(&exact(x, y, under))
            });
        }
        program.case(format!("$ = hls.neg %x : {to}"), to, move |x| {
            to.fit(&Ratio::whole(-a.raw(&x[0])).scaled(-a.fraction))
        });
        program.case(format!("$ = hls.cast %y : {b} to {to}"), to, move |x| to.fit(&b.value(&x[1])));
        for (flag, integer) in [("", fixed(true, 16, 0)), ("unsigned", fixed(false, 16, 0))] {
            program.case(format!("$ = hls.cast {flag} %n : i16 to {to}"), to, move |x| {
                to.fit(&integer.value(&x[2]))
            });
        }
        for (at, float) in FLOATS.into_iter().enumerate() {
            let code = format!("$ = hls.cast %{0} : {0} to {to}", float.name);
            program.case(code, to, move |x| to.fit(&float.value(&x[3 + at])));
        }
    }
    for (at, (name, from)) in [("x", a), ("y", b)].into_iter().enumerate() {
        for float in FLOATS {
            let code = format!("$ = hls.cast %{name} : {from} to {}", float.name);
            program.case(code, float.name, move |x| float.nearest(&from.raw(&x[at]), from.fraction));
        }
        let amount = |x: &[BigInt]| u32::try_from(&x[2]).unwrap();
        program.case(format!("$ = hls.cast %{name} : {from} to i20"), "i20", move |x| {
            from.value(&x[at]).floor()
        });
        program.case(format!("$ = hls.shl %{name}, %n : {from}"), from, move |x| &x[at] << amount(x));
        program
            .case(format!("$ = hls.shr %{name}, %n : {from}"), from, move |x| from.raw(&x[at]) >> amount(x));
    }
    for (at, name) in ["eq", "ne", "lt", "le", "gt", "ge"].into_iter().enumerate() {
        program.case(format!("$ = hls.cmp {name}, %x, %y"), "i1", move |x| {
            let (x, y, _) = common(x);
            [x == y, x != y, x < y, x <= y, x > y, x >= y][at].into()
        });
    }
    program.check(
        &trials([a.width, b.width], |rng| {
            let amount = unsigned(&rng.random_range(-2..a.width.max(b.width) as i32 + 2).into(), 16);
            let (low, high) = (-result.fraction, i64::from(result.width) - result.fraction);
            [amount].into_iter().chain(FLOATS.map(|float| float.random(low, high, rng))).collect()
        }),
        false,
    );
}

#[test]
fn every_fixed_point_op_agrees_with_exact_fractions() {
    let all = [
        [fixed(true, 12, 6), fixed(false, 9, 7), fixed(true, 10, 4)],
        [fixed(false, 70, 40), fixed(true, 130, 1100), fixed(false, 65, 33)],
        [fixed(true, 1, 0), fixed(false, 1, 1), fixed(true, 1, 1)],
        [fixed(false, 8, 4), fixed(false, 8, -3), fixed(false, 16, 8)],
        [fixed(true, 32, 16), fixed(true, 32, 16), fixed(true, 32, 16)],
        [fixed(false, 32, 16), fixed(true, 20, 16), fixed(true, 24, 12)],
        [fixed(false, 64, 64), fixed(true, 64, 170), fixed(true, 5, -2)],
        [fixed(true, 4096, 2048), fixed(false, 4096, 4096), fixed(true, 4096, 1000)],
    ];
    let chosen = if is_full() { &all[..] } else { &all[..1] };
    check_each(&Vec::from_iter(chosen.iter().copied().filter(|[a, ..]| is_listed("WIDTHS", a.width))), check);
}
