//! The integer ops on limbs, all but division.

use super::limbs::{LIMB_BITS, Wide, fold, is_long, limb_type, local_array, repeat, word};
use crate::low::calculate::Calculate;
use terrace_dialects::arith::{self, IntPredicate::*, *};
use terrace_dialects::math::{CountLeadingZeros, CountOnes, CountTrailingZeros};
use terrace_dialects::tir::{Load, Store, index_value};
use terrace_ir::{Builder, Expr, Type, TypedOp, Value};

const BITS: i64 = LIMB_BITS as i64;
/// Up to this many limbs, choosing among values beats a trip through memory.
const MAX_CHOSEN: i64 = 4;
pub(super) const HALF_BITS: i64 = BITS / 2;
pub(super) const HALF_MASK: i64 = (1 << HALF_BITS) - 1;

pub(super) fn halves(b: &mut Builder<'_>, limb: Value) -> [Value; 2] {
    [b.binary::<AndI>(limb, HALF_MASK), b.binary::<ShRUI>(limb, HALF_BITS)]
}

/// The limb that starts `bits` into `low`, for fewer bits than a limb has.
pub(super) fn funnel(b: &mut Builder<'_>, low: Value, high: Value, bits: Value) -> Value {
    // Two steps, so that neither is a whole limb long.
    let (high, rest) = (b.binary::<ShLI>(high, 1), b.binary::<XOrI>(bits, BITS - 1));
    let (low, high) = (b.binary::<ShRUI>(low, bits), b.binary::<ShLI>(high, rest));
    b.binary::<OrI>(low, high)
}

/// The sum of two limbs, and its carry as an `i1`.
fn add_limbs(b: &mut Builder<'_>, x: Value, y: Value) -> (Value, Value) {
    let sum = b.binary::<AddI>(x, y);
    (sum, b.compare(sum, Ult, x))
}

/// The low and high limbs of a product.
fn multiply_limbs(b: &mut Builder<'_>, x: Value, y: Value, max_width: u32) -> (Value, Value) {
    if max_width >= 2 * LIMB_BITS {
        let [x, y] = [x, y].map(|factor| b.resize(factor, 2 * LIMB_BITS));
        let product = b.binary::<MulI>(x, y);
        let high = b.binary::<ShRUI>(product, BITS);
        return (b.resize(product, LIMB_BITS), b.resize(high, LIMB_BITS));
    }
    let ([x0, x1], [y0, y1]) = (halves(b, x), halves(b, y));
    let [lowest, first, second, highest] =
        [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| b.binary::<MulI>(x, y));
    let carry = b.binary::<ShRUI>(lowest, HALF_BITS);
    let first = b.binary::<AddI>(first, carry);
    let [middle, first_carry] = halves(b, first);
    let second = b.binary::<AddI>(second, middle);
    let second_carry = b.binary::<ShRUI>(second, HALF_BITS);
    let high = b.binary::<AddI>(highest, first_carry);
    (b.binary::<MulI>(x, y), b.binary::<AddI>(high, second_carry))
}

/// The low and high limbs of `x * y` plus two more limbs, which cannot overflow.
fn multiply_add(
    b: &mut Builder<'_>,
    [x, y]: [Value; 2],
    addends: [Value; 2],
    max_width: u32,
) -> (Value, Value) {
    addends.into_iter().fold(multiply_limbs(b, x, y, max_width), |(low, high), addend| {
        let (low, carry) = add_limbs(b, low, addend);
        let carry = b.resize(carry, LIMB_BITS);
        (low, b.binary::<AddI>(high, carry))
    })
}

/// `bits` more than the number of bits in `limbs` limbs.
fn after_limbs(b: &mut Builder<'_>, limbs: &Expr, bits: Value) -> Value {
    let skipped = index_value(b, &(limbs * BITS));
    let skipped = IndexCast::emit(b, skipped, Type::i64());
    b.binary::<AddI>(skipped, bits)
}

impl Wide {
    pub(crate) fn bitwise<T: TypedOp>(&self, other: &Wide) -> Wide {
        self.zip(other, |b, x, y| b.binary::<T>(x, y))
    }

    /// This integer, or `other` where the condition is true.
    pub(crate) fn unless(&self, condition: Value, other: &Wide) -> Wide {
        self.zip(other, move |b, x, y| b.unless(x, condition, y))
    }

    fn zip(&self, other: &Wide, combine: impl Fn(&mut Builder<'_>, Value, Value) -> Value + 'static) -> Wide {
        let (x, y) = (self.clone(), other.clone());
        Wide::lazy(self.width, self.reads + other.reads, move |b, at| {
            let (x, y) = (x.limb(b, at), y.limb(b, at));
            combine(b, x, y)
        })
    }

    pub(crate) fn add(&self, b: &mut Builder<'_>, other: &Wide) -> Wide {
        let none = word(b, 0i64);
        Wide::scan(b, self.width, none, |b, at, carry| {
            let (x, y) = (self.limb(b, at), other.limb(b, at));
            let (sum, first) = add_limbs(b, x, y);
            let (sum, second) = add_limbs(b, sum, carry);
            let either = b.binary::<OrI>(first, second);
            (sum, b.resize(either, LIMB_BITS))
        })
    }

    pub(crate) fn subtract(&self, b: &mut Builder<'_>, other: &Wide) -> Wide {
        let none = word(b, 0i64);
        Wide::scan(b, self.width, none, |b, at, borrow| {
            let (x, y) = (self.limb(b, at), other.limb(b, at));
            let difference = b.binary::<SubI>(x, y);
            let (first, second) = (b.compare(x, Ult, y), b.compare(difference, Ult, borrow));
            let either = b.binary::<OrI>(first, second);
            (b.binary::<SubI>(difference, borrow), b.resize(either, LIMB_BITS))
        })
    }

    /// Negates it if `sign` is a limb of ones, and not if it is zero.
    pub(crate) fn with_sign(&self, b: &mut Builder<'_>, sign: Value) -> Wide {
        let one = b.binary::<AndI>(sign, 1);
        Wide::scan(b, self.width, one, |b, at, carry| {
            let limb = self.limb(b, at);
            let flipped = b.binary::<XOrI>(limb, sign);
            let (sum, carry) = add_limbs(b, flipped, carry);
            (sum, b.resize(carry, LIMB_BITS))
        })
    }

    pub(crate) fn magnitude(&self, b: &mut Builder<'_>) -> Wide {
        let sign = self.sign(b);
        self.with_sign(b, sign)
    }

    /// Long multiplication, with a row for each limb of the shorter factor.
    pub(crate) fn multiply(&self, b: &mut Builder<'_>, other: &Wide, max_width: u32) -> Wide {
        let (x, y) = if self.significant <= other.significant { (self, other) } else { (other, self) };
        let (count, zero) = (self.count(), word(b, 0i64));
        if !is_long(self.width) {
            let mut product = vec![zero; count as usize];
            for row in 0..x.significant {
                let mut carry = zero;
                for (column, sum) in (0..).zip(&mut product[row as usize..]) {
                    let factors = [x.limb(b, row), y.limb(b, column)];
                    (*sum, carry) = multiply_add(b, factors, [*sum, carry], max_width);
                }
            }
            return Wide::from_limbs(self.width, product);
        }
        let (y, product) = (y.in_memory(b), local_array(b, "product", count, limb_type()));
        Wide::constant(self.width, &0i64.into()).write(b, product, &[]);
        repeat(b, x.significant, |b, row| {
            let factor = x.limb(b, row);
            fold(b, Expr::from(count) - row, zero, |b, column, carry| {
                let at = [row + column];
                let (factors, sum) = ([factor, y.limb(b, column)], Load::at(b, product, &at));
                let (low, high) = multiply_add(b, factors, [sum, carry], max_width);
                Store::build(b, low, product, &at);
                high
            });
        });
        Wide::stored(self.width, product, Vec::new())
    }

    /// The highest pair of limbs that differ decides.
    pub(crate) fn compare(&self, b: &mut Builder<'_>, predicate: IntPredicate, other: &Wide) -> Value {
        let step = |b: &mut Builder<'_>, predicate, limbs: [Value; 2], below: Value| {
            let (differ, holds) =
                (b.compare(limbs[0], Ne, limbs[1]), b.compare(limbs[0], predicate, limbs[1]));
            b.unless(below, differ, holds)
        };
        let unsigned = match predicate {
            Slt => Ult,
            Sle => Ule,
            Sgt => Ugt,
            Sge => Uge,
            other => other,
        };
        let top = self.count() - 1;
        let if_equal = arith::int(b, i64::from(predicate.accepts(std::cmp::Ordering::Equal)), Type::bool());
        let below = fold(b, top, if_equal, |b, at, below| {
            let limbs = [self, other].map(|x| x.limb(b, at));
            step(b, unsigned, limbs, below)
        });
        // Copying the sign keeps the unsigned order too.
        let limbs = [self, other].map(|x| x.filled(true).limb(b, top));
        step(b, predicate, limbs, below)
    }

    /// `self`, unless it stands in this relation to `other`.
    pub(crate) fn extreme(&self, b: &mut Builder<'_>, loses: IntPredicate, other: &Wide) -> Wide {
        self.unless(self.compare(b, loses, other), other)
    }

    pub(crate) fn count_ones(&self, b: &mut Builder<'_>) -> Value {
        let (x, none) = (self.filled(false), word(b, 0i64));
        fold(b, x.significant, none, |b, at, total| {
            let limb = x.limb(b, at);
            let ones = b.unary::<CountOnes>(limb);
            b.binary::<AddI>(total, ones)
        })
    }

    pub(crate) fn leading_zeros(&self, b: &mut Builder<'_>) -> Value {
        let x = self.filled(false);
        let all = word(b, i64::from(x.width));
        let zeros = fold(b, x.count(), all, |b, at, found| {
            let limb = x.limb(b, at);
            let (has_one, zeros) = (b.compare(limb, Ne, 0), b.unary::<CountLeadingZeros>(limb));
            let zeros = after_limbs(b, &(Expr::from(x.count() - 1) - at), zeros);
            b.unless(found, has_one, zeros)
        });
        b.binary::<SubI>(zeros, i64::from(x.width - self.width))
    }

    pub(crate) fn trailing_zeros(&self, b: &mut Builder<'_>) -> Value {
        let (x, all) = (self.filled(false), word(b, i64::from(self.width)));
        fold(b, x.count(), all, |b, step, found| {
            let at = Expr::from(x.count() - 1) - step;
            let limb = x.limb(b, &at);
            let (has_one, zeros) = (b.compare(limb, Ne, 0), b.unary::<CountTrailingZeros>(limb));
            let zeros = after_limbs(b, &at, zeros);
            b.unless(found, has_one, zeros)
        })
    }

    /// How far this amount shifts: itself, read as unsigned, or the width if that is less.
    fn distance(&self, b: &mut Builder<'_>) -> Value {
        let (x, width, none) = (self.filled(false), i64::from(self.width), word(b, 0i64));
        let upper = fold(b, x.significant - 1, none, |b, at, any| {
            let limb = x.limb(b, at + 1);
            b.binary::<OrI>(any, limb)
        });
        let (lowest, is_huge) = (x.limb(b, 0), b.compare(upper, Ne, 0));
        let lowest = b.binary::<MinUI>(lowest, width);
        b.unless(lowest, is_huge, width)
    }

    /// Shifts right if `direction` is 1, and left if it is -1.
    pub(crate) fn shift(&self, b: &mut Builder<'_>, amount: &Wide, direction: i64, is_signed: bool) -> Wide {
        let Some(amount) = &amount.constant else {
            let distance = amount.distance(b);
            let start = b.binary::<MulI>(distance, direction);
            return self.bits_from(b, start, is_signed);
        };
        let width = i64::from(self.width);
        let start =
            direction * amount.unsigned(self.width).to_i64().map_or(width, |amount| amount.min(width));
        let (x, limbs, bits) = (self.endless(b, is_signed), start.div_euclid(BITS), start.rem_euclid(BITS));
        Wide::lazy(self.width, x.reads * if bits == 0 { 1 } else { 2 }, move |b, at| {
            let low = x.limb(b, at + limbs);
            if bits == 0 {
                return low;
            }
            let high = x.limb(b, at + limbs + 1);
            let (low, high) = (b.binary::<ShRUI>(low, bits), b.binary::<ShLI>(high, BITS - bits));
            b.binary::<OrI>(low, high)
        })
    }

    /// As many bits as it has, from a position that may be negative.
    fn bits_from(&self, b: &mut Builder<'_>, start: Value, is_signed: bool) -> Wide {
        let is_spilled = self.count() > MAX_CHOSEN && !is_long(self.width);
        let x = if is_spilled { self.in_memory(b) } else { self.clone() }.endless(b, is_signed);
        let (limbs, bits) =
            (b.binary::<ShRSI>(start, i64::from(BITS.ilog2())), b.binary::<AndI>(start, BITS - 1));
        let limbs = IndexCast::emit(b, limbs, Type::index());
        Wide::lazy(self.width, 2 * x.reads, move |b, at| {
            let (low, high) = (x.limb(b, at + limbs), x.limb(b, at + limbs + 1));
            funnel(b, low, high, bits)
        })
    }
}
