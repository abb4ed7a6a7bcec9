//! Fixed-point ops on integers that are no wider than their ranges call for.

use super::floats;
use super::lower::{Recipe, recipe};
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{self, *};
use terrace_dialects::hls::fixed::{Cast, Cmp};
use terrace_dialects::hls::{Format, Overflow, Rounding};
use terrace_ir::{Body, Builder, Int, Op, Type, TypedOp, Value};

/// The least and the greatest of some integers.
#[derive(Clone)]
struct Range(Int, Int);

impl Range {
    fn around(all: &[Int]) -> Range {
        Range(all.iter().min().expect("not empty").clone(), all.iter().max().expect("not empty").clone())
    }

    fn with(&self, other: &Range) -> Range {
        Range((&self.0).min(&other.0).clone(), (&self.1).max(&other.1).clone())
    }

    fn map(&self, rising: impl Fn(&Int) -> Int) -> Range {
        Range(rising(&self.0), rising(&self.1))
    }

    fn is_signed(&self) -> bool {
        self.0.is_negative()
    }

    /// The width of the smallest type that holds them and that machines are good at.
    fn width(&self) -> u32 {
        let bits = |int: &Int| if int.is_negative() { (!&*int.to_big()).bits() } else { int.to_big().bits() };
        machine_width(bits(&self.0).max(bits(&self.1)) as u32 + u32::from(self.is_signed()))
    }
}

pub(super) fn machine_width(bits: u32) -> u32 {
    if bits <= 64 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(64) }
}

/// An exact number: an integer over 2 to the power of `fraction`. The value is signed if the range is.
#[derive(Clone)]
pub(super) struct Exact {
    value: Value,
    range: Range,
    fraction: i64,
}

impl Exact {
    pub(crate) fn read(value: Value, format: Format) -> Exact {
        let (least, greatest) = format.range();
        Exact { value, range: Range(least, greatest), fraction: format.fraction }
    }

    fn at(&self, b: &mut Builder<'_>, width: u32) -> Value {
        b.resize_as(self.value, width, self.range.is_signed())
    }

    /// Applies an op whose low bits depend only on the low bits of its operands.
    fn apply<T: TypedOp>(
        &self,
        b: &mut Builder<'_>,
        other: &Exact,
        exact: fn(&Int, &Int) -> Int,
        fraction: i64,
    ) -> Exact {
        let (Range(p, q), Range(r, s)) = (&self.range, &other.range);
        let range = Range::around(&[exact(p, r), exact(p, s), exact(q, r), exact(q, s)]);
        let [x, y] = [self, other].map(|operand| operand.at(b, range.width()));
        Exact { value: b.binary::<T>(x, y), range, fraction }
    }

    /// The number with this many bits after the point, floored.
    fn rescaled(&self, b: &mut Builder<'_>, fraction: i64) -> Exact {
        let distance = (fraction - self.fraction).unsigned_abs() as u32;
        if distance == 0 {
            return self.clone();
        }
        if fraction > self.fraction {
            let range = self.range.map(|end| end << distance);
            let x = self.at(b, range.width());
            return Exact { value: b.binary::<ShLI>(x, i64::from(distance)), range, fraction };
        }
        let (x, amount) = (self.at(b, self.range.width()), i64::from(distance.min(self.range.width())));
        let value =
            if self.range.is_signed() { b.binary::<ShRSI>(x, amount) } else { b.binary::<ShRUI>(x, amount) };
        Exact { value, range: self.range.map(|end| end >> distance), fraction }
    }

    fn aligned(&self, b: &mut Builder<'_>, other: &Exact) -> [Exact; 2] {
        [self, other].map(|operand| operand.rescaled(b, self.fraction.max(other.fraction)))
    }

    /// Both integers over one fraction and in one type, and the range of that.
    fn comparable(&self, b: &mut Builder<'_>, other: &Exact) -> ([Value; 2], Range) {
        let both = self.aligned(b, other);
        let range = both[0].range.with(&both[1].range);
        (both.map(|operand| operand.at(b, range.width())), range)
    }

    fn constant(b: &mut Builder<'_>, int: Int, fraction: i64) -> Exact {
        let range = Range(int.clone(), int.clone());
        Exact { value: arith::int(b, int, Type::int(range.width())), range, fraction }
    }

    fn extreme(&self, b: &mut Builder<'_>, other: &Exact, is_least: bool) -> Exact {
        let ([x, y], range) = self.comparable(b, other);
        let value = match (is_least, range.is_signed()) {
            (true, true) => b.binary::<MinSI>(x, y),
            (true, false) => b.binary::<MinUI>(x, y),
            (false, true) => b.binary::<MaxSI>(x, y),
            (false, false) => b.binary::<MaxUI>(x, y),
        };
        Exact { value, range, fraction: self.fraction.max(other.fraction) }
    }

    /// The quotient, floored at this fraction.
    fn quotient(&self, b: &mut Builder<'_>, divisor: &Exact, fraction: i64) -> Exact {
        let [x, y] = Exact { fraction: self.fraction - fraction, ..self.clone() }.aligned(b, divisor);
        let range = if y.range.is_signed() {
            x.range.with(&Range(-&x.range.1, -&x.range.0))
        } else {
            x.range.clone()
        };
        let common = range.with(&y.range);
        let [x, y] = [x, y].map(|operand| operand.at(b, common.width()));
        let value = if common.is_signed() { b.binary::<FloorDivSI>(x, y) } else { b.binary::<DivUI>(x, y) };
        Exact { value, range, fraction }
    }

    /// The raw integer of this format that the number rounds and overflows to.
    pub(crate) fn fit(&self, b: &mut Builder<'_>, format: Format) -> Value {
        let mut x = self.clone();
        if format.rounding == Rounding::Round && x.fraction > format.fraction {
            let fraction = format.deciding_fraction();
            let half = Exact::constant(b, 1i64.into(), fraction);
            x = x.rescaled(b, fraction).apply::<AddI>(b, &half, |x, y| x + y, fraction);
        }
        x = x.rescaled(b, format.fraction);
        if format.overflow == Overflow::Saturate {
            let (least, greatest) = format.range();
            for (is_passed, end, is_least) in
                [(x.range.0 < least, least, false), (x.range.1 > greatest, greatest, true)]
            {
                if is_passed {
                    let end = Exact::constant(b, end, format.fraction);
                    x = x.extreme(b, &end, is_least);
                }
            }
        }
        x.at(b, format.width)
    }

    /// Adds or subtracts. Where no bit is dropped and the result wraps, only its own bits are computed.
    fn sum<T: TypedOp>(
        &self,
        b: &mut Builder<'_>,
        other: &Exact,
        exact: fn(&Int, &Int) -> Int,
        result: Format,
    ) -> Value {
        if result.overflow == Overflow::Wrap && self.fraction.max(other.fraction) <= result.fraction {
            let [x, y] = [self, other].map(|operand| operand.fit(b, result));
            return b.binary::<T>(x, y);
        }
        let [x, y] = self.aligned(b, other);
        x.apply::<T>(b, &y, exact, x.fraction).fit(b, result)
    }
}

/// An unsigned shift amount of any type, as one for an integer of this width.
pub(super) fn shift_amount(b: &mut Builder<'_>, amount: Value, width: u32) -> Value {
    let amount = if b.ty(amount).is_index() { IndexCast::emit(b, amount, Type::i64()) } else { amount };
    let clamped = if b.width(amount) > width { b.binary::<MinUI>(amount, i64::from(width)) } else { amount };
    b.resize(clamped, width)
}

pub(super) fn plan(ir: &Body, op: Op) -> Option<Recipe> {
    if let Some(cast) = ir.cast::<Cast>(op) {
        let ty = ir.ty(cast.result(ir));
        return match cast.formats(ir) {
            [Some(from), Some(to)] => recipe(move |b, x| Exact::read(x[0], from).fit(b, to)),
            [Some(from), None] => recipe(move |b, x| floats::to_float(b, x[0], from, ty)),
            [None, to] => to.and_then(|to| recipe(move |b, x| floats::from_float(b, x[0], to))),
        };
    }
    let format = |values: &[Value], at: usize| Format::of(ir.ty(*values.get(at)?));
    let (lhs, rhs, name) = (format(ir.operands(op), 0)?, format(ir.operands(op), 1), ir.name(op).as_str());
    if let Some((comparison, rhs)) = ir.cast::<Cmp>(op).zip(rhs) {
        let predicate = comparison.predicate(ir);
        return recipe(move |b, x| {
            let ([x, y], range) = Exact::read(x[0], lhs).comparable(b, &Exact::read(x[1], rhs));
            b.compare(x, predicate.of_integers(range.is_signed()), y)
        });
    }
    let result = format(ir.results(op), 0)?;
    let binary: fn(&mut Builder<'_>, &Exact, &Exact, Format) -> Value = match name {
        "hls.add" => |b, x, y, result| x.sum::<AddI>(b, y, |x, y| x + y, result),
        "hls.sub" => |b, x, y, result| x.sum::<SubI>(b, y, |x, y| x - y, result),
        "hls.mul" => {
            |b, x, y, result| x.apply::<MulI>(b, y, |x, y| x * y, x.fraction + y.fraction).fit(b, result)
        }
        "hls.div" => |b, x, y, result| x.quotient(b, y, result.deciding_fraction()).fit(b, result),
        "hls.min" => |b, x, y, result| x.extreme(b, y, true).fit(b, result),
        "hls.max" => |b, x, y, result| x.extreme(b, y, false).fit(b, result),
        "hls.neg" => {
            return recipe(move |b, x| {
                let zero = Exact::constant(b, 0i64.into(), lhs.fraction);
                zero.sum::<SubI>(b, &Exact::read(x[0], lhs), |x, y| x - y, result)
            });
        }
        "hls.shl" | "hls.shr" => {
            return recipe(move |b, x| {
                let amount = shift_amount(b, x[1], lhs.width);
                match (name, lhs.is_signed) {
                    ("hls.shl", _) => b.binary::<ShLI>(x[0], amount),
                    (_, true) => b.binary::<ShRSI>(x[0], amount),
                    (_, false) => b.binary::<ShRUI>(x[0], amount),
                }
            });
        }
        _ => return None,
    };
    let rhs = rhs?;
    recipe(move |b, x| binary(b, &Exact::read(x[0], lhs), &Exact::read(x[1], rhs), result))
}
