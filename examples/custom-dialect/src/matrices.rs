//! The ops on complex matrices. Such a matrix is a tensor whose last axis holds the two parts.

use terrace::dialects::te::TensorType;
use terrace::{Body, Constraint, Expr, Fold, Folded, Result, Type, Value, Verify, ensure, interface, op};

const MATRIX: Constraint = Constraint {
    description: "a !te.tensor<[rows, columns, 2]> of floats",
    accepts: |ty| sides(ty).is_some(),
};

/// The rows and the columns of a complex matrix.
fn sides(ty: Type) -> Option<[Expr; 2]> {
    let TensorType { shape, element } = TensorType::of(ty)?;
    let [rows, columns, parts] = shape.try_into().ok()?;
    (parts == 2.into() && element.float_kind().is_some()).then_some([rows, columns])
}

/// Multiplies a square matrix by itself: `cx.power %a to 3`.
#[op("cx.power", pure, format = "$base to $exponent")]
pub struct Power {
    #[operand(is = MATRIX)]
    base: Value,
    /// How many factors there are.
    #[attr]
    exponent: i64,
    #[result(type = base)]
    result: Value,
}

#[interface]
impl Verify for Power {
    fn verify(&self, ir: &Body) -> Result<()> {
        let ([rows, columns], exponent) =
            (sides(ir.ty(self.base(ir))).expect("it is a matrix"), self.exponent(ir));
        ensure!(rows == columns, ir.loc(*self), "expected a square matrix, found {rows} by {columns}");
        ensure!(exponent >= 1, ir.loc(*self), "expected an exponent of at least 1, found {exponent}");
        Ok(())
    }
}

#[interface]
impl Fold for Power {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        (self.exponent(ir) == 1).then(|| Folded::Value(self.base(ir)))
    }
}

/// Multiplies two matrices.
#[op("cx.matmul", pure, format = "$lhs, $rhs")]
pub struct MatMul {
    #[operand(is = MATRIX)]
    lhs: Value,
    #[operand(is = MATRIX)]
    rhs: Value,
    #[result(type = product_type(lhs, rhs)?)]
    result: Value,
}

fn product_type(lhs: Type, rhs: Type) -> Option<Type> {
    let ([rows, _], [_, columns]) = (sides(lhs)?, sides(rhs)?);
    Some(TensorType { shape: vec![rows, columns, 2.into()], ..TensorType::of(lhs)? }.into())
}

#[interface]
impl Verify for MatMul {
    fn verify(&self, ir: &Body) -> Result<()> {
        let [lhs, rhs] =
            [self.lhs(ir), self.rhs(ir)].map(|it| TensorType::of(ir.ty(it)).expect("it is a matrix"));
        let (columns, rows) = (&lhs.shape[1], &rhs.shape[0]);
        ensure!(columns == rows, ir.loc(*self), "expected {columns} rows on the right, found {rows}");
        let (expected, found) = (lhs.element, rhs.element);
        ensure!(expected == found, ir.loc(*self), "expected parts of {expected} on the right, found {found}");
        Ok(())
    }
}
