//! Inline index expressions and conditions.

use super::Emitter;
use super::instructions::Llvm;
use inkwell::IntPredicate::*;
use inkwell::values::InstructionOpcode::{self, *};
use itertools::Itertools;
use terrace_ir::{Atom, Cond, Expr, Monomial, Relation};

/// Where arithmetic is checked: an `i1` that says whether any step so far has overflowed.
pub(super) type Overflow<'o, 'ctx> = Option<&'o mut Llvm<'ctx>>;

impl<'ctx> Emitter<'_, 'ctx> {
    pub(super) fn index(&self, expr: &Expr) -> Llvm<'ctx> {
        self.polynomial(expr, None)
    }

    /// Terms are added outermost loop first, so that each partial sum can leave the inner loops.
    pub(super) fn polynomial(&self, expr: &Expr, mut overflow: Overflow<'_, 'ctx>) -> Llvm<'ctx> {
        let mut sum = None;
        for (monomial, coefficient) in
            expr.terms().iter().sorted_by_cached_key(|(monomial, _)| self.depth(monomial))
        {
            let mut product = (*coefficient != 1).then(|| self.b.word(*coefficient));
            for atom in monomial.iter().sorted_by_cached_key(|&atom| self.atom_depth(atom)) {
                let factor = self.atom(atom, overflow.as_deref_mut());
                product = Some(
                    product
                        .map_or(factor, |product| self.step(Mul, factor, product, overflow.as_deref_mut())),
                );
            }
            let term = product.expect("a monomial has an atom");
            sum = Some(sum.map_or(term, |sum| self.step(Add, sum, term, overflow.as_deref_mut())));
        }
        match (sum, expr.constant_term()) {
            (Some(sum), 0) => sum,
            (Some(sum), constant) => self.step(Add, sum, self.b.word(constant), overflow),
            (None, constant) => self.b.word(constant),
        }
    }

    /// A sum or product.
    pub(super) fn step(
        &self,
        opcode: InstructionOpcode,
        x: Llvm<'ctx>,
        y: Llvm<'ctx>,
        overflow: Overflow<'_, 'ctx>,
    ) -> Llvm<'ctx> {
        let Some(overflow) = overflow else { return self.b.binary(opcode, x, y) };
        let pair =
            self.b.apply(if opcode == Add { "sadd.with.overflow" } else { "smul.with.overflow" }, &[x, y]);
        *overflow = self.b.binary(Or, *overflow, self.b.member(pair, 1));
        self.b.member(pair, 0)
    }

    fn depth(&self, monomial: &Monomial) -> u32 {
        monomial.iter().map(|atom| self.atom_depth(atom)).max().unwrap_or(0)
    }

    fn atom_depth(&self, atom: &Atom) -> u32 {
        let mut depth = 0;
        atom.any(&mut |inner| {
            if let Atom::Var(value) = inner {
                depth = depth.max(self.values[value].1);
            }
            false
        });
        depth
    }

    fn atom(&self, atom: &Atom, mut overflow: Overflow<'_, 'ctx>) -> Llvm<'ctx> {
        let b = &self.b;
        let mut both =
            |x, y| [x, y].map(|expr| terrace_ir::recurse(|| self.polynomial(expr, overflow.as_deref_mut())));
        match atom {
            Atom::Var(value) => self.value(*value),
            Atom::Extent(name) => self.extents[name],
            Atom::Min(x, y) => b.apply("smin", &both(x, y)),
            Atom::Max(x, y) => b.apply("smax", &both(x, y)),
            Atom::FloorDiv(x, y) => self.floor_div(both(x, y), y.as_constant()),
            Atom::Mod(x, y) => {
                let [dividend, divisor] = both(x, y);
                let quotient = self.floor_div([dividend, divisor], y.as_constant());
                b.binary(Sub, dividend, b.binary(Mul, quotient, divisor))
            }
        }
    }

    fn floor_div(&self, [x, y]: [Llvm<'ctx>; 2], constant: Option<i64>) -> Llvm<'ctx> {
        let (b, zero) = (&self.b, self.b.word(0));
        match constant {
            Some(divisor @ 1..) if divisor.count_ones() == 1 => {
                b.binary(AShr, x, b.word(divisor.ilog2().into()))
            }
            // The complement of a negative number is not negative, and flooring commutes with it.
            Some(1..) => {
                let sign = b.binary(AShr, x, b.word(63));
                b.binary(Xor, b.binary(UDiv, b.binary(Xor, x, sign), y), sign)
            }
            // Dividing by 0 or -1 equals multiplying by it, which cannot trap.
            _ => {
                let is_special = b.compare(b.binary(Add, y, b.word(1)), ULE, b.word(1));
                let divisor = b.select(is_special, b.word(1), y);
                let (quotient, remainder) = (b.binary(SDiv, x, divisor), b.binary(SRem, x, divisor));
                let is_negative = b.compare(b.binary(Xor, x, y), SLT, zero);
                let went_up = b.binary(And, is_negative, b.is_nonzero(remainder));
                let floored = b.binary(Sub, quotient, b.resize(went_up, b.word_type(), false));
                b.select(is_special, b.binary(Mul, x, y), floored)
            }
        }
    }

    /// Whether all the conditions hold.
    pub(super) fn holds(&self, conditions: &[Cond]) -> Llvm<'ctx> {
        let truths = conditions.iter().map(|condition| self.condition(condition));
        truths.reduce(|all, next| self.b.binary(And, all, next)).unwrap_or(self.b.truth(true))
    }

    /// Compares the positive terms with the negative ones, as loop analyses expect to see them.
    fn condition(&self, Cond { expr, relation }: &Cond) -> Llvm<'ctx> {
        let (negative, rest) = expr.partition(|_, coefficient| coefficient < 0);
        let (left, right, predicate) = match (relation, rest.constant_term()) {
            (Relation::NonNegative, -1) => (rest + 1, -negative, SGT),
            (Relation::NonNegative, _) => (rest, -negative, SGE),
            (Relation::Zero, _) => (rest, -negative, EQ),
            (Relation::NonZero, _) => (rest, -negative, NE),
        };
        self.b.compare(self.index(&left), predicate, self.index(&right))
    }
}
