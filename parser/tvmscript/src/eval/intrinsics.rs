//! The functions of `T` that compute a number.

use super::{Arguments, operators, vectors};
use crate::dtype::{DType, Number};
use crate::object::{Item, Object};
use crate::operator::Operator::{self, *};
use crate::term::{Kind, Term};
use terrace_dialects::math;
use terrace_ir::{Loc, OpName, Result, TypedOp, bail, ensure};

/// The op on floats that TVM and C call by this name, and how many operands it takes.
pub(super) fn float_function(name: &str) -> Option<(OpName, usize)> {
    macro_rules! table {
        ($($count:literal: $($names:pat => $op:ident),*;)*) => {
            match name { $($($names => Some((math::$op::op_name(), $count)),)*)* _ => None }
        };
    }
    table! {
        1: "fabs" | "abs" => AbsF, "ceil" => Ceil, "floor" => Floor, "trunc" => Trunc, "round" => Round,
           "nearbyint" | "rint" => RoundEven, "sqrt" => Sqrt, "rsqrt" => Rsqrt, "cbrt" => Cbrt,
           "exp" => Exp, "exp2" => Exp2, "expm1" => ExpM1, "log" => Log, "log2" => Log2, "log10" => Log10,
           "log1p" => Log1p, "sin" => Sin, "cos" => Cos, "tan" => Tan, "asin" => Asin, "acos" => Acos,
           "atan" => Atan, "sinh" => Sinh, "cosh" => Cosh, "tanh" => Tanh, "asinh" => Asinh,
           "acosh" => Acosh, "atanh" => Atanh, "erf" => Erf, "erfc" => Erfc;
        2: "atan2" => Atan2, "copysign" => CopySign, "pow" => PowF;
        3: "fma" => Fma;
    }
}

pub(super) fn call(name: &str, mut arguments: Arguments, rounds_to_even: bool) -> Result<Term> {
    let loc = arguments.loc;
    if matches!(name, "Cast" | "cast" | "reinterpret") {
        return convert(name, arguments);
    }
    if matches!(name, "min_value" | "max_value" | "infinity") {
        return extreme(name, &arguments.exactly(["dtype"])?[0], loc);
    }
    // Until 2023 each call stated its result type, which its operands decide.
    if !name.starts_with("vector") {
        arguments.keyword("dtype");
    }
    if vectors::FUNCTIONS.contains(&name) {
        return vectors::call(name, arguments);
    }
    if let Some(operator) = Operator::of_function(name) {
        return fold(operator, arguments);
    }
    let op = |name: OpName, operands: Vec<Term>, dtype| Term::new(Kind::Op(name, operands), dtype, loc);
    match name {
        "if_then_else" | "Select" => {
            let [test, then, otherwise] = arguments.exactly(["condition", "true_value", "false_value"])?;
            operators::choice(&test, &then, &otherwise, name == "if_then_else", loc)
        }
        "likely" | "ignore_loop_partition" | "tvm_thread_invariant" => arguments.exactly(["x"])?[0].term(),
        "Not" => operators::not(&arguments.exactly(["x"])?[0], loc)?.at(loc).term(),
        "bitwise_not" | "BitwiseNot" => {
            operators::inverted(&arguments.exactly(["x"])?[0], loc)?.at(loc).term()
        }
        "ceildiv" => {
            let [a, b] = arguments.exactly(["a", "b"])?;
            let (a, b) = (a.integer()?, b.integer()?);
            a.binary(Add, &b, loc)?.with(Sub, 1)?.binary(FloorDiv, &b, loc)
        }
        "popcount" | "clz" => {
            let x = arguments.exactly(["x"])?[0].integer()?;
            let (name, dtype) = match name {
                "clz" => (math::CountLeadingZeros::op_name(), DType::I32),
                _ => (math::CountOnes::op_name(), x.dtype),
            };
            op(name, vec![x.clone()], x.dtype)?.cast(dtype)
        }
        "isnan" | "isinf" | "isfinite" => {
            let test = match name {
                "isnan" => math::IsNaN::op_name(),
                "isinf" => math::IsInf::op_name(),
                _ => math::IsFinite::op_name(),
            };
            op(test, floats(&arguments.exactly(["x"])?)?, DType::BOOL)
        }
        "sigmoid" => {
            let x = floats(&arguments.exactly(["x"])?)?.remove(0);
            let (dtype, negative) = (x.dtype, operators::negative(&Object::Term(x).at(loc), loc)?);
            let (one, power) = (
                Term::number(1, dtype, loc),
                op(math::Exp::op_name(), vec![negative.at(loc).term()?], dtype)?,
            );
            one.binary(Div, &one.binary(Add, &power, loc)?, loc)
        }
        "exp10" => {
            let x = floats(&arguments.exactly(["x"])?)?.remove(0);
            Term::number(10, x.dtype, loc).binary(Pow, &x, loc)
        }
        "hypot" => hypotenuse(&floats(&arguments.exactly(["x", "y"])?)?, loc),
        "ldexp" => {
            let [x, exponent] = arguments.exactly(["x1", "x2"])?;
            let x = floats(&[x])?.remove(0);
            let power = op(math::Exp2::op_name(), vec![exponent.term_of(x.dtype)?], x.dtype)?;
            x.binary(Mul, &power, loc)
        }
        "q_multiply_shift" => {
            let [x, y, q, s] = arguments.exactly(["x", "y", "q", "s"])?;
            let s = wide(&s)?;
            let right = wide(&q)?.binary(Sub, &s.with(Min, 0)?, loc)?;
            multiply_fixed(&x, &y, &s.with(Max, 0)?, &right, loc)
        }
        "q_multiply_shift_per_axis" => {
            let [x, y, left, right, q, shifts_left, _] =
                arguments.exactly(["x", "y", "ls", "rs", "q", "is_lshift_required", "is_rshift_required"])?;
            let shifts_left = shifts_left.term()?.cast(DType::BOOL)?;
            let left = shifts_left.choice(&wide(&left)?, &Term::number(0, DType::I64, loc), false, loc)?;
            multiply_fixed(&x, &y, &left, &wide(&q)?.binary(Add, &wide(&right)?, loc)?, loc)
        }
        _ => {
            let known = float_function(if name == "round" && rounds_to_even { "nearbyint" } else { name });
            let Some((function, count)) = known else { bail!(loc, "cannot import `T.{name}`") };
            let (callee, items) = (arguments.callee, arguments.all()?);
            ensure!(
                items.len() == count,
                loc,
                "expected {count} arguments for `{callee}`, found {}",
                items.len()
            );
            match (name, items[0].term()?) {
                ("abs" | "fabs", x) if x.dtype.is_signed() => {
                    op(math::AbsI::op_name(), vec![x.clone()], x.dtype)
                }
                ("abs" | "fabs" | "ceil" | "floor" | "trunc" | "round" | "nearbyint", x)
                    if !x.dtype.is_float() =>
                {
                    Ok(x)
                }
                _ => floats(&items).and_then(|all| op(function, all.clone(), all[0].dtype)),
            }
        }
    }
}

fn fold(operator: Operator, arguments: Arguments) -> Result<Term> {
    let loc = arguments.loc;
    let takes_many = matches!(operator, And | Or | Min | Max) && arguments.positional.len() > 2;
    let items = if takes_many { arguments.all()? } else { arguments.exactly(["a", "b"])?.into() };
    let step = |a: Item, b| operators::on_terms(operator, &a, b, loc).map(|term| Object::Term(term).at(loc));
    items[1..].iter().try_fold(items[0].clone(), step)?.term()
}

/// The items in the float type that they have in common.
fn floats(items: &[Item]) -> Result<Vec<Term>> {
    let types = items.iter().map(|item| Ok(item.term()?.dtype.with_lanes(1))).collect::<Result<Vec<_>>>()?;
    let common = types.into_iter().reduce(DType::common).filter(|it| it.is_float()).unwrap_or(DType::F32);
    items.iter().map(|item| item.term_of(common)).collect()
}

/// `T.cast` takes the type last, `T.Cast` takes it first, and `T.reinterpret` has done both.
fn convert(name: &str, mut arguments: Arguments) -> Result<Term> {
    let loc = arguments.loc;
    let keyword = arguments.keyword("dtype");
    arguments.positional.extend(keyword);
    let [first, second] = arguments.exactly(["value", "dtype"])?;
    let is_type_first = matches!(first.object, Object::Text(_) | Object::Path(_));
    let (value, dtype) = if is_type_first { (second, first) } else { (first, second) };
    if dtype.text().is_ok_and(|name| name == "handle") {
        // A null pointer, which only ever fills an argument that nothing reads.
        return value.constant().map(|address| Term::index(address, loc));
    }
    let dtype = dtype.dtype()?;
    if name != "reinterpret" {
        return if let Object::Float(_) = value.object {
            value.term_of(dtype)
        } else {
            value.term()?.cast(dtype)
        };
    }
    let value = value.term()?;
    let from = value.dtype;
    ensure!(
        (from.bits(), from.lanes) == (dtype.bits(), dtype.lanes),
        loc,
        "cannot reinterpret {from} as {dtype}: expected as many lanes, of the same width"
    );
    Term::new(Kind::Bitcast(value), dtype, loc)
}

fn extreme(name: &str, item: &Item, loc: Loc) -> Result<Term> {
    let dtype = item.dtype()?;
    let Number::Float(kind) = dtype.number else {
        ensure!(name != "infinity", loc, "expected a float type for `T.infinity`, found {dtype}");
        return Ok(Term::number(
            if name == "min_value" { dtype.range().0 } else { dtype.range().1 },
            dtype,
            loc,
        ));
    };
    let value = match name {
        "infinity" => f64::INFINITY,
        "max_value" => kind.greatest_finite(),
        _ => -kind.greatest_finite(),
    };
    Ok(Term::leaf(Kind::Float(value), dtype, loc))
}

/// Scaled by the longer side, so that no square overflows.
fn hypotenuse(sides: &[Term], loc: Loc) -> Result<Term> {
    let of = |name, x: &Term| Term::new(Kind::Op(name, vec![x.clone()]), x.dtype, loc);
    let (x, y) = (of(math::AbsF::op_name(), &sides[0])?, of(math::AbsF::op_name(), &sides[1])?);
    let (long, short) = (x.binary(Max, &y, loc)?, x.binary(Min, &y, loc)?);
    let one = Term::number(1, x.dtype, loc);
    let ratio = long.binary(Eq, &short, loc)?.choice(&one, &short.binary(Div, &long, loc)?, false, loc)?;
    long.binary(Mul, &of(math::Sqrt::op_name(), &ratio.binary(Mul, &ratio, loc)?.with(Add, 1)?)?, loc)
}

fn wide(item: &Item) -> Result<Term> {
    item.integer()?.cast(DType::I64)
}

/// `(x << left) * y >> right` in 64 bits, rounded half up.
fn multiply_fixed(x: &Item, y: &Item, left: &Term, right: &Term, loc: Loc) -> Result<Term> {
    let product = wide(x)?.binary(ShiftLeft, left, loc)?.binary(Mul, &wide(y)?, loc)?;
    let half = Term::index(1, loc).binary(ShiftLeft, &right.with(Sub, 1)?, loc)?;
    product.binary(Add, &half, loc)?.binary(ShiftRight, right, loc)?.cast(DType::I32)
}
