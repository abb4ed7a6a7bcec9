//! Comparisons and choices.

use super::Speller;
use crate::term::Term;
use crate::types::CType;
use terrace_dialects::arith::{FloatPredicate, IntPredicate};

/// Each operator, the name of its helper function, and its opposite on integers.
const RELATIONS: [(&str, &str, &str); 6] = [
    ("==", "equal", "!="),
    ("!=", "unequal", "=="),
    ("<", "less", ">="),
    ("<=", "at_most", ">"),
    (">", "greater", "<="),
    (">=", "at_least", "<"),
];

impl Speller<'_> {
    /// One of C's comparisons, on operands of one type.
    pub(crate) fn relate(&mut self, x: &Term, operator: &str, y: &Term) -> Term {
        let &(_, stem, opposite) = RELATIONS.iter().find(|each| each.0 == operator).expect("a comparison");
        let ty = x.ty.truth();
        // GCC compares vectors that exceed a register lane by lane.
        if self.exceeds_register(x.ty) {
            let operands = [x.clone(), y.clone()];
            return self
                .by_pieces(stem, &operands, ty, |spell, x| spell.relate(&x[0], operator, &x[1]))
                .exact(1);
        }
        let truth = self.operate(x, operator, y).typed(ty).exact(1);
        if x.ty.is_vector() || (x.ty.is_real() && !matches!(operator, "==" | "!=")) {
            return truth;
        }
        truth.with_negation(self.operate(x, opposite, y).typed(ty).exact(1))
    }

    pub(crate) fn compare_integers(&mut self, predicate: IntPredicate, x: &Term, y: &Term) -> Term {
        let [x, y] = match predicate {
            IntPredicate::Eq | IntPredicate::Ne => self.unify(x, y),
            _ => [x, y].map(|each| self.signed_as(each, !predicate.is_unsigned())),
        };
        let operator = operator_of(predicate);
        self.relate(&x, operator, &y)
    }

    pub(crate) fn compare_floats(&mut self, predicate: FloatPredicate, x: &Term, y: &Term) -> Term {
        use FloatPredicate::*;
        let operands = [x.clone(), y.clone()];
        let either = |spell: &mut Self, stem, tests: [(usize, &str, usize); 2]| {
            let truth = spell.call_helper(stem, &operands, x.ty.truth(), |spell, x| {
                let [first, second] = tests.map(|(a, operator, b)| spell.relate(&x[a], operator, &x[b]));
                format!("return {};", spell.bitwise(&first, "|", &second))
            });
            truth.exact(1)
        };
        let truth = match predicate {
            False | True => return self.literal(&(predicate == True).into(), x.ty.truth(), 1),
            Oeq => self.relate(x, "==", y),
            Une => self.relate(x, "!=", y),
            Ogt | Ule => self.relate(x, ">", y),
            Oge | Ult => self.relate(x, ">=", y),
            Olt | Uge => self.relate(x, "<", y),
            Ole | Ugt => self.relate(x, "<=", y),
            One | Ueq => either(self, "less_or_greater", [(0, "<", 1), (0, ">", 1)]),
            Uno | Ord => either(self, "unordered", [(0, "!=", 0), (1, "!=", 1)]),
        };
        match predicate {
            Ule | Ult | Uge | Ugt | Ueq | Ord if truth.ty == CType::BOOL => truth.not(),
            Ule | Ult | Uge | Ugt | Ueq | Ord => truth.prefixed("~"),
            _ => truth,
        }
    }

    pub(crate) fn select(&mut self, condition: &Term, x: &Term, y: &Term) -> Term {
        let [x, y] = self.unify(x, y);
        if condition.ty == CType::BOOL {
            return self.choose(condition, &x, &y);
        }
        let operands = [self.mask(condition, x.ty.bits()), x.clone(), y];
        let chosen = self.call_helper("select", &operands, x.ty, |spell, parameters| {
            let mask = &parameters[0];
            let [then, otherwise] = [1, 2].map(|at| spell.reinterpret(&parameters[at], mask.ty));
            let merged = mask.infix("&", &then).infix("|", &mask.prefixed("~").infix("&", &otherwise));
            format!("return {};", spell.reinterpret(&merged, x.ty))
        });
        chosen.like(&x)
    }
}

pub(super) fn operator_of(predicate: IntPredicate) -> &'static str {
    ["==", "!=", "<", "<=", ">", ">=", "<", "<=", ">", ">="][predicate as usize]
}
