//! The ops on complex numbers. An evaluator serves both the interpreter and constant folding.

use crate::{COMPLEX, Complex};
use terrace::rewrite::{Decline, Rewriter, canonicalization};
use terrace::{Body, Constraint, Datum, Evaluate, Evaluator, FloatKind, Fold, Folded, Value, interface, op};

const PART: Constraint =
    Constraint { description: "a scalar float", accepts: |ty| ty.float_kind().is_some() };

/// Joins a real and an imaginary part.
#[op("cx.create", pure, format = "$re, $im : type($re)")]
pub struct Create {
    #[operand(is = PART)]
    re: Value,
    #[operand(type = re)]
    im: Value,
    #[result(type = Complex { part: re }.into())]
    result: Value,
}

#[interface]
impl Evaluate for Create {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|parts| parts.iter().cloned().collect())
    }
}

/// The real part.
#[op("cx.re", pure, format = "$z")]
pub struct Re {
    #[operand(is = COMPLEX)]
    z: Value,
    #[result(type = Complex::of(z)?.part)]
    result: Value,
}

#[interface]
impl Evaluate for Re {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|operands| operands[0].lanes()[0].clone())
    }
}

#[interface]
impl Fold for Re {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        Some(Folded::Value(ir.defined_by::<Create>(self.z(ir))?.re(ir)))
    }
}

/// The imaginary part.
#[op("cx.im", pure, format = "$z")]
pub struct Im {
    #[operand(is = COMPLEX)]
    z: Value,
    #[result(type = Complex::of(z)?.part)]
    result: Value,
}

#[interface]
impl Evaluate for Im {
    fn evaluator(&self, _: &Body) -> Evaluator {
        Box::new(|operands| operands[0].lanes()[1].clone())
    }
}

#[interface]
impl Fold for Im {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        Some(Folded::Value(ir.defined_by::<Create>(self.z(ir))?.im(ir)))
    }
}

/// Flips the sign of the imaginary part.
#[op("cx.conj", pure, format = "$z")]
pub struct Conj {
    #[operand(is = COMPLEX)]
    z: Value,
    #[result(type = z)]
    result: Value,
}

#[interface]
impl Evaluate for Conj {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let sign = format_of(ir, self.z(ir)).sign_bit();
        Box::new(move |operands| {
            let parts = operands[0].lanes();
            Datum::from_iter([parts[0].clone(), Datum::Float(parts[1].bits() ^ sign)])
        })
    }
}

#[interface]
impl Fold for Conj {
    fn fold(&self, ir: &Body) -> Option<Folded> {
        Some(Folded::Value(ir.defined_by::<Conj>(self.z(ir))?.z(ir)))
    }
}

/// Adds.
#[op("cx.add", pure, commutative, format = "$lhs, $rhs")]
pub struct Add {
    #[operand(is = COMPLEX)]
    lhs: Value,
    #[operand(type = lhs)]
    rhs: Value,
    #[result(type = lhs)]
    result: Value,
}

#[interface]
impl Evaluate for Add {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        binary(format_of(ir, self.lhs(ir)), |[a, b], [c, d]| [a + c, b + d])
    }
}

/// Multiplies. Each of the four products is rounded before it is added.
#[op("cx.mul", pure, commutative, format = "$lhs, $rhs")]
pub struct Mul {
    #[operand(is = COMPLEX)]
    lhs: Value,
    #[operand(type = lhs)]
    rhs: Value,
    #[result(type = lhs)]
    result: Value,
}

#[interface]
impl Evaluate for Mul {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let format = format_of(ir, self.lhs(ir));
        let times = move |x: f64, y: f64| format.decode(format.encode(x * y));
        binary(format, move |[a, b], [c, d]| [times(a, c) - times(b, d), times(a, d) + times(b, c)])
    }
}

/// The squared length.
#[op("cx.norm", pure, format = "$z")]
pub struct Norm {
    #[operand(is = COMPLEX)]
    z: Value,
    #[result(type = Complex::of(z)?.part)]
    result: Value,
}

#[interface]
impl Evaluate for Norm {
    fn evaluator(&self, ir: &Body) -> Evaluator {
        let format = format_of(ir, self.z(ir));
        let square = move |part: &Datum| format.decode(format.encode(format.decode(part.bits()).powi(2)));
        Box::new(move |operands| Datum::Float(format.encode(operands[0].lanes().iter().map(square).sum())))
    }
}

canonicalization!(rejoin_parts);

/// `create(re(z), im(z))` is `z`.
fn rejoin_parts(op: Create, rw: &mut Rewriter<'_>) -> Option<()> {
    let z = rw.defined_by::<Re>(op.re(rw)).or_decline("the first part is no `cx.re`")?.z(rw);
    let im = rw.defined_by::<Im>(op.im(rw)).or_decline("the second part is no `cx.im`")?;
    (im.z(rw) == z).or_decline("the parts are of different numbers")?;
    rw.replace_op(op, &[z]);
    Some(())
}

fn format_of(ir: &Body, z: Value) -> FloatKind {
    Complex::of(ir.ty(z)).and_then(|complex| complex.part.float_kind()).expect("the op is verified")
}

/// Computes in `f64`, and rounds each part of the result to `format`.
fn binary(
    format: FloatKind,
    compute: impl Fn([f64; 2], [f64; 2]) -> [f64; 2] + Send + Sync + 'static,
) -> Evaluator {
    let parts = move |z: &Datum| [0, 1].map(|lane| format.decode(z.lanes()[lane].bits()));
    Box::new(move |operands| {
        let exact = compute(parts(&operands[0]), parts(&operands[1]));
        exact.into_iter().map(|part| Datum::Float(format.encode(part))).collect()
    })
}
