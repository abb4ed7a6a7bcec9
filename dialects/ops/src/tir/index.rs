//! Between inline index expressions and ordinary values.

use crate::arith;
use terrace::{Body, Builder, Cond, Expr, Fold, Folded, Type, Value, interface, op};

/// The value of an index expression: `%offset = tir.index %i * n + %j`.
#[op("tir.index", pure, format = "$expr")]
pub struct Index {
    #[index]
    expr: Expr,
    #[result(type = Type::index())]
    result: Value,
}

#[interface]
impl Fold for Index {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let expr = self.expr(ir);
        expr.as_var()
            .map(Folded::Value)
            .or(expr.as_constant().map(|constant| Folded::Constant(constant.into())))
    }
}

/// Whether all the conditions hold: `%inside = tir.holds [%i >= 1, %i < n]`.
#[op("tir.holds", pure, format = "[$conditions]")]
pub struct Holds {
    #[index]
    conditions: Vec<Cond>,
    #[result(type = Type::bool())]
    result: Value,
}

#[interface]
impl Fold for Holds {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        let truths: Vec<_> = self.conditions(ir).iter().map(Cond::as_constant).collect();
        let fails = truths.contains(&Some(false));
        (fails || !truths.contains(&None)).then(|| Folded::Constant((!fails).into()))
    }
}

/// A value that equals the expression.
pub fn index_value(builder: &mut Builder<'_>, expr: &Expr) -> Value {
    match (expr.as_var(), expr.as_constant()) {
        (Some(value), _) => value,
        (_, Some(constant)) => arith::int(builder, constant, Type::index()),
        _ => Index::emit(builder, expr),
    }
}

/// The expression that an index is, if a constant or a `tir.index` defines it.
pub fn known_index(ir: &Body, value: Value) -> Option<Expr> {
    let constant = ir.constant(value).filter(|_| ir.ty(value).is_index()).map(|datum| datum.index().into());
    constant.or_else(|| Some(ir.defined_by::<Index>(value)?.expr(ir)))
}

/// Makes every use of an index a use of `expr`, which may itself use it.
pub fn replace_index(ir: &mut Body, value: Value, expr: &Expr) {
    for user in ir.users(value) {
        let plain: Vec<_> =
            (0..).zip(ir.plain_operands(user)).filter(|(_, operand)| **operand == value).collect();
        let positions: Vec<u32> = plain.into_iter().map(|(position, _)| position).collect();
        ir.map_indices(user, |index| index.with(value, expr));
        if !positions.is_empty() {
            let computed = index_value(&mut Builder::before(ir, user), expr);
            positions
                .into_iter()
                .for_each(|position| ir.set_operand(terrace::Use { op: user, position }, computed));
        }
    }
}
