//! Long division, as in Knuth's algorithm D. A digit is half a limb, so that every step fits one.

use super::arithmetic::{HALF_BITS, HALF_MASK, funnel, halves};
use super::limbs::{LIMB_BITS, Wide, fold, limb_type, local_array, repeat, word};
use crate::low::calculate::{Calculate, Operand};
use terrace_dialects::arith::{IntPredicate::*, *};
use terrace_dialects::tir::{If, Load, Store, While, Yield};
use terrace_ir::{Builder, Cond, Expr, Type, Value};

/// An array with one digit in each element.
#[derive(Clone, Copy)]
struct Digits(Value);

impl Digits {
    fn of(b: &mut Builder<'_>, name: &str, x: &Wide) -> Digits {
        let digits = Digits(local_array(b, name, 2 * x.count(), limb_type()));
        repeat(b, x.count(), |b, at| {
            let limb = x.limb(b, at);
            let [low, high] = halves(b, limb);
            digits.set(b, at * 2, low);
            digits.set(b, at * 2 + 1, high);
        });
        digits
    }

    fn get(self, b: &mut Builder<'_>, at: Expr) -> Value {
        Load::at(b, self.0, &[at])
    }

    fn set(self, b: &mut Builder<'_>, at: Expr, digit: Value) {
        Store::build(b, digit, self.0, &[at]);
    }

    fn add(self, b: &mut Builder<'_>, at: Expr, addend: impl Operand) {
        let before = self.get(b, at.clone());
        let after = b.binary::<AddI>(before, addend);
        self.set(b, at, after);
    }

    /// The limb that this digit and the next make.
    fn pair(self, b: &mut Builder<'_>, at: Expr) -> Value {
        let (high, low) = (self.get(b, &at + 1), self.get(b, at));
        let high = b.binary::<ShLI>(high, HALF_BITS);
        b.binary::<OrI>(high, low)
    }

    fn joined(self, width: u32) -> Wide {
        Wide::lazy(width, 2, move |b, at| self.pair(b, at * 2))
    }
}

struct Division {
    /// The dividend, less what the digits so far account for.
    rest: Digits,
    /// Its top digit has its top bit set, so a guess from that digit is at most 2 too high.
    divisor: Digits,
    /// The divisor's count of digits.
    length: Expr,
    quotient: Digits,
}

impl Division {
    fn find_digit(&self, b: &mut Builder<'_>, place: &Expr) {
        let (top, zero) = (place + &self.length, word(b, 0i64));
        let (leading, first) = (self.rest.pair(b, &top - 1), self.divisor.get(b, &self.length - 1));
        let guess = b.binary::<DivUI>(leading, first);
        let guess = b.binary::<MinUI>(guess, HALF_MASK);
        self.quotient.set(b, place.clone(), guess);
        let borrow = fold(b, &self.length, zero, |b, at, borrow| {
            let (digit, before) = (self.divisor.get(b, at.clone()), self.rest.get(b, place + at));
            let product = b.binary::<MulI>(digit, guess);
            let owed = b.binary::<AddI>(product, borrow);
            let [low, high] = halves(b, owed);
            let difference = b.binary::<SubI>(before, low);
            let after = b.binary::<AndI>(difference, HALF_MASK);
            self.rest.set(b, place + at, after);
            let went_below = b.binary::<ShRUI>(difference, i64::from(LIMB_BITS) - 1);
            b.binary::<AddI>(high, went_below)
        });
        let owed = b.binary::<SubI>(zero, borrow);
        self.rest.add(b, top.clone(), owed);

        let (test, body) = (b.new_block(&[]), b.new_block(&[]));
        While::build(b, test, body);
        let inside = &mut b.inside(test);
        let highest = self.rest.get(inside, top.clone());
        let was_too_high = inside.compare(highest, Slt, 0);
        Yield::build(inside, &[was_too_high]);
        let b = &mut b.inside(body);
        self.quotient.add(b, place.clone(), -1);
        let carry = fold(b, &self.length, zero, |b, at, carry| {
            let (digit, before) = (self.divisor.get(b, at.clone()), self.rest.get(b, place + at));
            let sum = b.binary::<AddI>(before, digit);
            let sum = b.binary::<AddI>(sum, carry);
            let [after, carry] = halves(b, sum);
            self.rest.set(b, place + at, after);
            carry
        });
        self.rest.add(b, top, carry);
    }
}

fn divide_unsigned(b: &mut Builder<'_>, x: &Wide, y: &Wide) -> [Wide; 2] {
    let (width, x, y) = (x.width, x.filled(false), y.filled(false));
    let (places, zeros) = (2 * x.count(), y.leading_zeros(b));
    let (unused, scale) = (b.binary::<DivUI>(zeros, HALF_BITS), b.binary::<AndI>(zeros, HALF_BITS - 1));
    let (unused, longer) = (IndexCast::emit(b, unused, Type::index()), x.width + LIMB_BITS);
    let (rest, divisor) = (raised(b, &x, longer, scale), raised(b, &y, y.width, scale));
    let division = Division {
        rest: Digits::of(b, "rest", &rest),
        divisor: Digits::of(b, "divisor", &divisor),
        length: Expr::from(places) - unused,
        quotient: Digits::of(b, "quotient", &Wide::constant(width, &0i64.into())),
    };
    // Without a step, dividing by 0 gives 0 and leaves the dividend.
    let body = If::guarded(b, &[Cond::ge(&division.length, 1)]).then(b);
    repeat(&mut b.inside(body), Expr::from(unused) + 1, |b, step| {
        division.find_digit(b, &(Expr::from(unused) - step));
    });
    let rest = division.rest.joined(longer);
    [
        division.quotient.joined(width),
        Wide::lazy(width, 2 * rest.reads, move |b, at| {
            let (low, high) = (rest.limb(b, at), rest.limb(b, at + 1));
            funnel(b, low, high, scale)
        }),
    ]
}

/// `x << bits` in this width, for fewer bits than a limb has.
fn raised(b: &mut Builder<'_>, x: &Wide, width: u32, bits: Value) -> Wide {
    let (x, rest) = (x.endless(b, false), b.binary::<XOrI>(bits, i64::from(LIMB_BITS) - 1));
    Wide::lazy(width, 2 * x.reads, move |b, at| {
        let (high, low) = (x.limb(b, at), x.limb(b, at - 1));
        let low = b.binary::<ShRUI>(low, 1);
        let (high, low) = (b.binary::<ShLI>(high, bits), b.binary::<ShRUI>(low, rest));
        b.binary::<OrI>(high, low)
    })
}

/// The quotient, truncated, and the remainder.
pub(super) fn divide(b: &mut Builder<'_>, x: &Wide, y: &Wide, is_signed: bool) -> [Wide; 2] {
    if !is_signed {
        return divide_unsigned(b, x, y);
    }
    let (x_sign, y_sign) = (x.sign(b), y.sign(b));
    let (x, y, sign) = (x.with_sign(b, x_sign), y.with_sign(b, y_sign), b.binary::<XOrI>(x_sign, y_sign));
    let [quotient, remainder] = divide_unsigned(b, &x, &y);
    [quotient.with_sign(b, sign), remainder.with_sign(b, x_sign)]
}
