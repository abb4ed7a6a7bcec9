//! A short way to write the arithmetic that expansions are made of, for scalars and vectors alike.

use terrace_dialects::arith::{
    self, Bitcast, CmpF, CmpI, ExtF, ExtSI, ExtUI, FloatPredicate, IntPredicate, Select, TruncF, TruncI,
};
use terrace_ir::{Body, Builder, Int, Op, OpState, Type, TypedOp, Value};

/// Replaces each op for which `expand`, building before it, gives a value. New ops are not visited.
pub(crate) fn expand_each(ir: &mut Body, mut expand: impl FnMut(&mut Builder<'_>, Op) -> Option<Value>) {
    for op in ir.walk(ir.root()).into_iter().skip(1) {
        if ir.results(op).len() == 1
            && let Some(value) = expand(&mut Builder::before(ir, op), op)
        {
            ir.replace_op(op, &[value]);
        }
    }
}

/// A value, or a number that takes the type of the value beside it.
pub(crate) trait Operand {
    fn into_value(self, b: &mut Builder<'_>, ty: Type) -> Value;
}

impl Operand for Value {
    fn into_value(self, _: &mut Builder<'_>, _: Type) -> Value {
        self
    }
}

impl Operand for i64 {
    fn into_value(self, b: &mut Builder<'_>, ty: Type) -> Value {
        arith::int(b, self, ty)
    }
}

impl Operand for Int {
    fn into_value(self, b: &mut Builder<'_>, ty: Type) -> Value {
        arith::int(b, self, ty)
    }
}

impl Operand for f64 {
    fn into_value(self, b: &mut Builder<'_>, ty: Type) -> Value {
        arith::float(b, self, ty)
    }
}

pub(crate) trait Calculate {
    /// The op `T` on these operands, with the shape of the first and this scalar as its result.
    fn make<T: TypedOp>(&mut self, operands: &[Value], scalar: Type) -> Value;
    fn operand_like(&mut self, x: Value, y: impl Operand) -> Value;
    fn scalar_type(&self, x: Value) -> Type;
    fn compare(&mut self, x: Value, predicate: IntPredicate, y: impl Operand) -> Value;
    fn compare_floats(&mut self, x: Value, predicate: FloatPredicate, y: impl Operand) -> Value;
    /// `x`, or `replacement` where the condition is true.
    fn unless(&mut self, x: Value, condition: Value, replacement: impl Operand) -> Value;

    fn width(&self, x: Value) -> u32 {
        self.scalar_type(x).bit_width().expect("a number")
    }

    fn unary<T: TypedOp>(&mut self, x: Value) -> Value {
        self.make::<T>(&[x], self.scalar_type(x))
    }

    fn binary<T: TypedOp>(&mut self, x: Value, y: impl Operand) -> Value {
        let y = self.operand_like(x, y);
        self.make::<T>(&[x, y], self.scalar_type(x))
    }

    fn not(&mut self, truth: Value) -> Value {
        self.binary::<arith::XOrI>(truth, -1)
    }

    /// The bits of a float, as an integer.
    fn bits(&mut self, x: Value) -> Value {
        self.make::<Bitcast>(&[x], Type::int(self.width(x)))
    }

    /// Truncates a sized integer, or extends it with zeros.
    fn resize(&mut self, x: Value, width: u32) -> Value {
        match self.width(x).cmp(&width) {
            std::cmp::Ordering::Less => self.make::<ExtUI>(&[x], Type::int(width)),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.make::<TruncI>(&[x], Type::int(width)),
        }
    }

    /// Truncates a sized integer, or extends it with its sign or with zeros.
    fn resize_as(&mut self, x: Value, width: u32, is_signed: bool) -> Value {
        if is_signed && self.width(x) < width {
            self.make::<ExtSI>(&[x], Type::int(width))
        } else {
            self.resize(x, width)
        }
    }

    /// Widens or rounds a float, unless it already has the width of `scalar`.
    fn reformat(&mut self, x: Value, scalar: Type) -> Value {
        match Some(self.width(x)).cmp(&scalar.bit_width()) {
            std::cmp::Ordering::Less => self.make::<ExtF>(&[x], scalar),
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.make::<TruncF>(&[x], scalar),
        }
    }
}

impl Calculate for Builder<'_> {
    fn make<T: TypedOp>(&mut self, operands: &[Value], scalar: Type) -> Value {
        let mut state = OpState::new(T::op_name());
        state.operands.extend_from_slice(operands);
        state.results.push(self.ty(operands[0]).with_scalar(scalar));
        let op = self.add(state);
        self.results(op)[0]
    }

    fn operand_like(&mut self, x: Value, y: impl Operand) -> Value {
        let ty = self.ty(x);
        y.into_value(self, ty)
    }

    fn scalar_type(&self, x: Value) -> Type {
        self.ty(x).scalar()
    }

    fn compare(&mut self, x: Value, predicate: IntPredicate, y: impl Operand) -> Value {
        let y = self.operand_like(x, y);
        CmpI::emit(self, predicate, x, y)
    }

    fn compare_floats(&mut self, x: Value, predicate: FloatPredicate, y: impl Operand) -> Value {
        let y = self.operand_like(x, y);
        CmpF::emit(self, predicate, x, y)
    }

    fn unless(&mut self, x: Value, condition: Value, replacement: impl Operand) -> Value {
        let replacement = self.operand_like(x, replacement);
        Select::emit(self, condition, replacement, x)
    }
}

/// The same op as `op` on other operands, with this scalar in its result.
pub(super) fn redo(b: &mut Builder<'_>, op: Op, operands: &[Value], scalar: Type) -> Value {
    let mut state = b.state(op);
    state.operands = operands.into();
    state.results[0] = state.results[0].with_scalar(scalar);
    let copy = b.add(state);
    b.results(copy)[0]
}
