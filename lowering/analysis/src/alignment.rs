//! Proving that a vector access is aligned. Storage on the device starts on a multiple of 16 bytes.

use crate::{Facts, origin, resolve};
use terrace_dialects::Shaped;
use terrace_ir::{Atom, Body, Cond, Expr, Value};

/// The position of an element in the storage behind its buffer.
pub fn position_in_storage(ir: &Body, buffer: Value, indices: &[Expr]) -> Expr {
    origin(ir, buffer)
        + resolve(ir, &Shaped::of(ir.ty(buffer)).expect("verified to be a buffer").position(indices))
}

/// The greatest power of two up to `limit` that is known to divide the expression.
pub fn known_factor(expr: &Expr, limit: i64, facts: &Facts) -> i64 {
    let of_number = |number: i64| limit.min(1 << number.trailing_zeros().min(limit.ilog2()));
    let of_term = |(atoms, coefficient): &(terrace_ir::Monomial, i64)| {
        atoms
            .iter()
            .fold(of_number(*coefficient), |factor, atom| factor * of_atom(atom, limit / factor, facts))
    };
    expr.terms().iter().map(of_term).fold(of_number(expr.constant_term()), i64::min)
}

fn of_atom(atom: &Atom, limit: i64, facts: &Facts) -> i64 {
    match atom {
        _ if limit == 1 => 1,
        Atom::Mod(a, b) | Atom::Min(a, b) | Atom::Max(a, b) => {
            known_factor(a, limit, facts).min(known_factor(b, limit, facts))
        }
        // A schedule may have specialised the launch on a row length.
        Atom::Extent(_) => {
            let divides =
                |&factor: &i64| facts.proves(&Cond::equal(Expr::from(atom.clone()).modulo(factor), 0));
            (1..=limit.ilog2()).map(|power| 1 << power).take_while(divides).last().unwrap_or(1)
        }
        _ => 1,
    }
}
