//! Integers of any width in C's few types. Arithmetic that wraps is done in unsigned types, and a
//! value is brought to a sign only when an op depends on one.

use super::Speller;
use crate::term::Term;
use crate::types::{CType, container};
use terrace_ir::{Int, Type};

/// The unsigned type in which arithmetic on `x` wraps. A scalar narrower than `int` would be
/// promoted to a signed type, where it could overflow.
fn wrapping_type(x: &Term) -> CType {
    x.ty.int(container(x.width).max(if x.ty.is_vector() { 8 } else { 32 }), false)
}

fn is_mask(x: &Term) -> bool {
    x.ty.is_vector() && x.width == 1
}

impl Speller<'_> {
    /// `x` in its wrapping type, where only its own bits count.
    pub(super) fn bits(&mut self, x: &Term) -> Term {
        let ty = wrapping_type(x);
        match &x.constant {
            Some(constant) => self.literal(constant, ty, x.width),
            None => self.convert(x, ty).low_bits(x.width),
        }
    }

    /// The signed or the unsigned value of `x`, in the smallest type that holds it.
    pub(crate) fn signed_as(&mut self, x: &Term, is_signed: bool) -> Term {
        let (width, ty) = (x.width, x.ty.int(container(x.width), is_signed));
        if let Some(constant) = &x.constant {
            return self.literal(constant, ty, width);
        }
        let value = if width == ty.bits() || (x.is_exact && x.ty.is_signed() == is_signed) {
            self.convert(x, ty)
        } else if is_signed {
            let bits = self.bits(x);
            let spare = self.int(i64::from(bits.ty.bits() - width), bits.ty.with_sign(true));
            let raised = self.operate(&bits, "<<", &spare);
            let raised = self.convert(&raised, spare.ty);
            self.operate(&raised, ">>", &spare).typed(ty)
        } else {
            let (bits, ones) = (self.convert(x, ty), self.int(Int::range(width, false).1, ty));
            self.operate(&bits, "&", &ones)
        };
        value.exact(width)
    }

    /// A vector of `i1` as a mask for lanes of this size.
    pub(super) fn mask(&mut self, x: &Term, bits: u32) -> Term {
        let ty = x.ty.int(bits, true);
        if let Some(constant) = &x.constant {
            return self.literal(constant, ty, 1);
        }
        let x = if x.is_exact && x.ty.is_signed() { x.clone() } else { self.signed_as(x, true) };
        self.convert(&x, ty).exact(1)
    }

    /// Makes one bit a `bool` or a mask, as every op expects. Other values stay as they are.
    pub(crate) fn settle(&mut self, x: Term) -> Term {
        if x.width != 1 || x.ty == CType::BOOL || x.ty.is_vendor() {
            return x;
        }
        if x.ty.is_vector() {
            return self.mask(&x, x.ty.bits());
        }
        if let Some(constant) = &x.constant {
            return self.literal(constant, CType::BOOL, 1);
        }
        let x = if x.is_exact { x } else { self.signed_as(&x, false) };
        let zero = self.int(0i64, x.ty);
        self.relate(&x, "!=", &zero)
    }

    /// `x` in the type of [`CType::of`].
    pub(crate) fn canonical(&mut self, x: &Term) -> Term {
        if x.ty.is_int() { self.signed_as(x, true) } else { x.clone() }
    }

    /// Two values of one IR type, exact and in one C type.
    pub(super) fn unify(&mut self, x: &Term, y: &Term) -> [Term; 2] {
        let ty = if x.constant.is_some() { y.ty } else { x.ty };
        [x, y].map(|each| match ty.is_int() {
            true if is_mask(each) => self.mask(each, ty.bits()),
            true => self.signed_as(each, ty.is_signed()),
            false if each.ty != ty && ty.is_vendor() => self.as_vendor(each, ty),
            false => each.clone(),
        })
    }

    /// Truncates or extends `x` to the integers of `to`.
    pub(super) fn resize(&mut self, x: &Term, to: Type, is_signed: bool) -> Term {
        let width = to.scalar().int_width().expect("an integer");
        let ty = x.ty.int(container(width), is_signed);
        if let Some(constant) = &x.constant {
            let value =
                if is_signed { constant.int().wrap(x.width) } else { constant.int().unsigned(x.width) };
            return self.literal(&value.wrap(width).into(), ty, width);
        }
        if width <= x.width {
            return if width == x.width { x.clone() } else { self.convert(x, ty).low_bits(width) };
        }
        let value = if is_mask(x) {
            let (mask, one) = (self.mask(x, ty.bits()), self.int(1i64, ty.with_sign(true)));
            if is_signed { mask } else { self.operate(&mask, "&", &one) }
        } else if x.ty == CType::BOOL && !is_signed {
            self.convert(x, ty.with_sign(true))
        } else {
            let value = self.signed_as(x, is_signed);
            self.convert(&value, ty)
        };
        value.exact(width)
    }

    /// `+`, `-` or `*`.
    pub(super) fn wrapping(&mut self, x: &Term, operator: &str, y: &Term) -> Term {
        if let Some(step) =
            y.constant.as_ref().map(|y| y.int()).filter(|y| y.is_negative() && operator == "+")
        {
            let (x, ty) = (self.bits(x), wrapping_type(y));
            let step = self.literal(&(-step).wrap(y.width).into(), ty, y.width);
            return self.operate(&x, "-", &step).low_bits(y.width);
        }
        let (x, y) = (self.bits(x), self.bits(y));
        self.operate(&x, operator, &y).low_bits(x.width)
    }

    /// An operator whose result is exact when its operands are: `/`, `%` or `>>`, all guarded.
    pub(super) fn by_sign(&mut self, x: &Term, operator: &str, y: &Term, is_signed: bool) -> Term {
        let (x, y) = (self.signed_as(x, is_signed), self.signed_as(y, is_signed));
        self.operate(&x, operator, &y)
    }

    pub(super) fn shift_left(&mut self, x: &Term, amount: &Term) -> Term {
        let (x, amount) = (self.bits(x), self.signed_as(amount, false));
        self.operate(&x, "<<", &amount).low_bits(x.width)
    }

    /// `&`, `|` or `^`.
    pub(super) fn bitwise(&mut self, x: &Term, operator: &str, y: &Term) -> Term {
        let [x, y] = self.unify(x, y);
        let inverts = operator == "^" && y.constant.as_ref().is_some_and(|y| y.int().to_i64() == Some(-1));
        match (x.ty == CType::BOOL, operator) {
            (true, "&") => x.and(&y),
            (true, "|") => x.or(&y),
            (true, _) if inverts => x.not(),
            (true, _) => self.relate(&x, "!=", &y),
            (false, _) if inverts && x.ty.is_signed() => self.fully_typed(&x).prefixed("~"),
            (false, _) => self.operate(&x, operator, &y),
        }
    }
}
