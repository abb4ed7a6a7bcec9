//! How large a kernel's indices can get, in terms of its parameters.

use terrace_dialects::func::Func;
use terrace_dialects::simt::{Launch, bounded_indices};
use terrace_dialects::tir::{For, Index};
use terrace_ir::{Atom, Body, Expr, Map, Monomial, Value, recurse};

/// A longer bound would cost the host more than narrow indices save.
const MAX_SIZE: usize = 2000;

/// Bounds on magnitudes. Each is at least 1 and has no negative coefficient, so that it also covers
/// every partial sum and product.
struct Bounds<'a> {
    parameters: &'a [Value],
    of_value: Map<Value, Expr>,
    /// Covers every expression so far.
    overall: Expr,
}

/// A bound on each step of each index that is made of bounded indices alone, if one can be stated.
pub(super) fn reach(kernel: &Body) -> Option<Expr> {
    let (bounded, parameters) = (bounded_indices(kernel), Func::of(kernel)?.parameters(kernel));
    let mut bounds = Bounds { parameters, of_value: Map::default(), overall: 1.into() };
    for op in kernel.pre_order(kernel.root()) {
        let mut largest = Expr::from(1);
        for expr in kernel.indices(op) {
            if expr.vars().iter().all(|value| bounded.contains(value)) {
                largest = cover(&largest, &bounds.of(&expr)?);
            } else {
                // The printer may still compute the bounded terms first.
                expr.extents().into_iter().try_for_each(|name| bounds.of(&Expr::extent(name)).map(drop))?;
            }
        }
        if let Some(launch) = kernel.cast::<Launch>(op) {
            for (&id, count) in kernel.arguments(launch.body(kernel)).iter().zip(launch.extents(kernel)) {
                let bound = bounds.of(&count)?;
                bounds.of_value.insert(id, bound);
            }
        } else if let Some(each) = kernel.cast::<For>(op) {
            bounds.of_value.insert(each.variable(kernel), largest);
        } else if let Some(index) = kernel.cast::<Index>(op) {
            bounds.of_value.insert(index.result(kernel), largest);
        }
    }
    // Each is passed in 32 bits, however it is used.
    for &parameter in parameters.iter().filter(|&&parameter| bounded.contains(&parameter)) {
        if kernel.is_used(parameter) {
            bounds.of(&parameter.into())?;
        }
    }
    Some(bounds.overall)
}

/// The least polynomial whose coefficients are no less than those of either.
fn cover(a: &Expr, b: &Expr) -> Expr {
    let mut terms: Map<Monomial, i64> = a.terms().iter().cloned().collect();
    for (monomial, coefficient) in b.terms() {
        let kept = terms.entry(monomial.clone()).or_default();
        *kept = (*kept).max(*coefficient);
    }
    Expr::from_terms(terms, a.constant_term().max(b.constant_term()))
}

fn is_natural(expr: &Expr) -> bool {
    let is_natural_atom = |atom: &Atom| match atom {
        Atom::Extent(_) => true,
        Atom::Var(_) => false,
        _ => atom.operands().is_some_and(|(a, b)| is_natural(a) && is_natural(b)),
    };
    expr.constant_term() >= 0
        && expr
            .terms()
            .iter()
            .all(|(atoms, coefficient)| *coefficient > 0 && atoms.iter().all(is_natural_atom))
}

fn magnitude(expr: &Expr) -> Expr {
    if is_natural(expr) { expr.clone() } else { expr.maximum(-expr) }
}

impl Bounds<'_> {
    fn of(&mut self, expr: &Expr) -> Option<Expr> {
        let mut sum = Expr::from(expr.constant_term().checked_abs()?);
        for (atoms, coefficient) in expr.terms() {
            let mut product = Expr::from(coefficient.checked_abs()?);
            for atom in atoms {
                product = product.checked_mul(&recurse(|| self.of_atom(atom))?)?;
            }
            sum = sum.checked_add(&product).filter(|sum| sum.size(MAX_SIZE) < MAX_SIZE)?;
        }
        self.overall = cover(&self.overall, &sum);
        Some(if sum.is(0) { 1.into() } else { sum })
    }

    fn is_known_to_host(&self, expr: &Expr) -> bool {
        expr.vars().iter().all(|value| self.parameters.contains(value))
    }

    fn of_atom(&mut self, atom: &Atom) -> Option<Expr> {
        let whole = Expr::from(atom.clone());
        let operands = match atom.operands() {
            Some((a, b)) => Some((self.of(a)?, b, self.of(b)?)),
            None => None,
        };
        if self.is_known_to_host(&whole) {
            return Some(magnitude(&whole).maximum(1));
        }
        let Some((first, divisor, second)) = operands else {
            return self.of_value.get(&whole.as_var()?).cloned();
        };
        Some(match atom {
            Atom::FloorDiv(..) if self.is_known_to_host(divisor) => {
                first.floor_div(magnitude(divisor).maximum(1)).checked_add(&1.into())?
            }
            Atom::FloorDiv(..) => first,
            Atom::Mod(..) if divisor.as_constant().is_some_and(|divisor| divisor != 0) => second,
            // By 0, the remainder is the dividend.
            Atom::Mod(..) if self.is_known_to_host(divisor) => {
                second.maximum(first.checked_mul(&(Expr::from(1) - magnitude(divisor).minimum(1)))?)
            }
            _ => cover(&first, &second),
        })
    }
}
