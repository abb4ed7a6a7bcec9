//! The text of index expressions. It depends on the order in which values are defined and never
//! on their ids, so that printing what was parsed from printed text gives the same text.

use super::{Atom, Cond, Expr, Relation};
use crate::Value;
use std::fmt::{self, Write};

/// How values are written and ordered.
pub(crate) trait Spelling {
    fn rank(&self, value: Value) -> u32;
    fn write_value(&self, value: Value, out: &mut String);
}

/// Writes a value as its id, which is its slot inside an attribute.
impl Spelling for () {
    fn rank(&self, value: Value) -> u32 {
        value.index() as u32
    }

    fn write_value(&self, value: Value, out: &mut String) {
        _ = write!(out, "%{}", value.index());
    }
}

/// Terms of values come first, outermost first; then those of extents alone.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    rank: u32,
    product: String,
    coefficient: i64,
    /// A lone quotient or remainder, which needs brackets only beside a factor.
    is_division: bool,
}

fn rank_of(atom: &Atom, spelling: &dyn Spelling) -> u32 {
    let mut latest = None;
    atom.any(&mut |inner| {
        if let Atom::Var(value) = inner {
            latest = latest.max(Some(spelling.rank(*value)));
        }
        false
    });
    latest.unwrap_or(u32::MAX)
}

fn text(expr: &Expr, spelling: &dyn Spelling) -> String {
    let mut out = String::new();
    write_expr(expr, spelling, &mut out);
    out
}

fn atom_text(atom: &Atom, spelling: &dyn Spelling) -> String {
    let tight = |expr: &Expr| {
        let bare =
            expr.as_constant().is_some_and(|c| c >= 0) || expr.as_atom().is_some_and(|a| !is_division(a));
        if bare { text(expr, spelling) } else { format!("({})", text(expr, spelling)) }
    };
    match atom {
        Atom::Var(value) => {
            let mut out = String::new();
            spelling.write_value(*value, &mut out);
            out
        }
        Atom::Extent(name) => name.to_string(),
        Atom::FloorDiv(a, b) => format!("{} floordiv {}", tight(a), tight(b)),
        Atom::Mod(a, b) => format!("{} mod {}", tight(a), tight(b)),
        Atom::Min(a, b) | Atom::Max(a, b) => {
            let mut sides = [a, b].map(|side| (side.as_constant().is_some(), text(side, spelling)));
            sides.sort();
            let name = if matches!(atom, Atom::Min(..)) { "min" } else { "max" };
            format!("{name}({}, {})", sides[0].1, sides[1].1)
        }
    }
}

fn is_division(atom: &Atom) -> bool {
    matches!(atom, Atom::FloorDiv(..) | Atom::Mod(..))
}

fn sorted_terms(expr: &Expr, spelling: &dyn Spelling) -> Vec<Term> {
    let term = |atoms: &[Atom], coefficient: i64| {
        let mut factors: Vec<_> = atoms
            .iter()
            .map(|atom| {
                let text = atom_text(atom, spelling);
                let bracketed = is_division(atom) && atoms.len() > 1;
                (rank_of(atom, spelling), if bracketed { format!("({text})") } else { text })
            })
            .collect();
        factors.sort();
        let product = itertools::join(factors.iter().map(|(_, text)| text), " * ");
        let is_division = atoms.len() == 1 && is_division(&atoms[0]);
        Term { rank: factors[0].0, product, coefficient, is_division }
    };
    let mut terms: Vec<_> =
        expr.terms().iter().map(|(atoms, coefficient)| term(atoms, *coefficient)).collect();
    terms.sort();
    terms
}

fn write_sum(mut terms: Vec<Term>, constant: i64, out: &mut String) {
    // The least integer has no negation to subtract, so it is subtracted in two parts.
    while let Some(at) = terms.iter().position(|term| term.coefficient == i64::MIN) {
        terms[at].coefficient += 1;
        terms.insert(at + 1, Term { coefficient: -1, ..terms[at].clone() });
    }
    // `n - %i` reads better than `-%i + n`.
    terms.sort_by_key(|term| term.coefficient < 0);
    let constant_leads = terms.first().is_none_or(|term| term.coefficient < 0 && constant > 0);
    if constant_leads {
        _ = write!(out, "{constant}");
    }
    for (position, Term { product, coefficient, is_division, .. }) in terms.iter().enumerate() {
        let leads = position == 0 && !constant_leads;
        out.push_str(match (leads, *coefficient < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        });
        let size = coefficient.unsigned_abs();
        if *is_division && (size != 1 || (leads && *coefficient < 0)) {
            _ = write!(out, "({product})");
        } else {
            out.push_str(product);
        }
        if size != 1 {
            _ = write!(out, " * {size}");
        }
    }
    if !constant_leads && constant == i64::MIN {
        _ = write!(out, " - {} - 1", i64::MAX);
    } else if !constant_leads && constant != 0 {
        _ = write!(out, " {} {}", if constant < 0 { '-' } else { '+' }, constant.unsigned_abs());
    }
}

pub(crate) fn write_expr(expr: &Expr, spelling: &dyn Spelling, out: &mut String) {
    write_sum(sorted_terms(expr, spelling), expr.constant_term(), out);
}

fn operator_of(relation: Relation) -> &'static str {
    match relation {
        Relation::NonNegative => ">=",
        Relation::Zero => "==",
        Relation::NonZero => "!=",
    }
}

/// Writes the values on the left, the first with a positive coefficient, and the extents and the
/// constant on the right.
pub(crate) fn write_cond(cond: &Cond, spelling: &dyn Spelling, out: &mut String) {
    let mut terms = sorted_terms(&cond.expr, spelling);
    let has_no_negation =
        terms.iter().map(|term| term.coefficient).chain([cond.expr.constant_term()]).any(|it| it == i64::MIN);
    if has_no_negation {
        write_sum(terms, cond.expr.constant_term(), out);
        _ = write!(out, " {} 0", operator_of(cond.relation));
        return;
    }
    let flipped = terms.first().is_some_and(|term| term.coefficient < 0);
    let sign: i64 = if flipped { -1 } else { 1 };
    let on_left = terms.iter().filter(|term| term.rank != u32::MAX).count().max(1).min(terms.len());
    for (position, term) in terms.iter_mut().enumerate() {
        term.coefficient *= if position < on_left { sign } else { -sign };
    }
    let right = terms.split_off(on_left);
    let mut bound = cond.expr.constant_term() * -sign;
    let operator = match cond.relation {
        Relation::NonNegative if flipped && bound == i64::MAX => "<=",
        Relation::NonNegative if flipped => {
            bound += 1;
            "<"
        }
        relation => operator_of(relation),
    };
    write_sum(terms, 0, out);
    _ = write!(out, " {operator} ");
    write_sum(right, bound, out);
}

/// Values appear as their ids; [`crate::Body::show`] gives them their names.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text(self, &()))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Cond {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        write_cond(self, &(), &mut out);
        f.write_str(&out)
    }
}
