//! Terms as scalar values.

use super::Emitter;
use crate::dtype::DType;
use crate::operator::Operator::{self, *};
use crate::term::{Kind, Term};
use terrace_dialects::arith::{self, FloatPredicate, IntPredicate};
use terrace_dialects::{math, tir};
use terrace_ir::{Attr, Expr, Int, Loc, Result, Type, TypedOp, Value, ensure, recurse};

impl Emitter {
    /// The value of a scalar, or of the current lane of a vector.
    pub(crate) fn value(&mut self, term: &Term) -> Result<Value> {
        let (ty, loc) = (term.dtype.scalar(), term.loc);
        recurse(|| {
            Ok(match &term.kind {
                Kind::Int(value) => self.integer(*value, ty, loc),
                Kind::Float(value) => self.constant(Attr::float(*value, ty), loc),
                Kind::Index(expr) => self.of_index(expr, ty, loc),
                Kind::Lane => self.of_index(&self.lane.clone(), ty, loc),
                Kind::Value(value) => *value,
                Kind::Variable(name) => match self.variables.get(name).cloned() {
                    Some(bound) => self.value(&bound.cast(term.dtype)?)?,
                    None => {
                        ensure!(
                            !term.dtype.is_float(),
                            loc,
                            "`{name}` is declared, but nothing gives it a value"
                        );
                        self.of_index(&Expr::extent(*name), ty, loc)
                    }
                },
                Kind::Load(buffer, at) => self.load(buffer, at, loc)?,
                Kind::Cast(inner) => {
                    let value = self.value(inner)?;
                    self.convert(value, inner.dtype, term.dtype, loc)
                }
                Kind::Bitcast(inner) => {
                    let value = self.value(inner)?;
                    if self.ir.ty(value) == ty {
                        value
                    } else {
                        self.op(arith::Bitcast::op_name(), &[value], ty, loc)
                    }
                }
                Kind::Not(inner) => {
                    let operands = [self.value(inner)?, self.integer(-1, ty, loc)];
                    self.op(arith::XOrI::op_name(), &operands, ty, loc)
                }
                Kind::Binary(operator, a, b) => self.binary(term, *operator, a, b)?,
                Kind::Op(name, operands) => {
                    let operands =
                        operands.iter().map(|each| self.value(each)).collect::<Result<Vec<_>>>()?;
                    self.op(*name, &operands, ty, loc)
                }
                Kind::Choice { test, then, otherwise, is_lazy } => {
                    self.choice(test, [then, otherwise], *is_lazy, loc)?
                }
                Kind::AtLane(vector, lane) => {
                    self.in_lane((*lane).into(), |emitter| emitter.value(vector))?
                }
                Kind::Let(name, bound, body) => {
                    let bound = Term::leaf(Kind::Value(self.value(bound)?), bound.dtype, loc);
                    let outer = self.variables.insert(*name, bound);
                    let value = self.value(body)?;
                    self.variables.remove(name);
                    self.variables.extend(outer.map(|outer| (*name, outer)));
                    value
                }
                Kind::Call(call) => {
                    ensure!(call.returns, loc, "expected a value, but `{}` returns none", call.name);
                    self.call(call, Some(ty), loc)?.expect("it has a result")
                }
            })
        })
    }

    fn integer(&mut self, value: i128, ty: Type, loc: Loc) -> Value {
        let width = ty.int_width().expect("it is an integer");
        self.constant(Attr::int(Int::from(value as i64).wrap(width), ty), loc)
    }

    pub(super) fn index_value(&mut self, expr: &Expr, loc: Loc) -> Value {
        expr.as_var().unwrap_or_else(|| {
            let state = tir::Index::state(&mut self.ir, expr);
            self.add(state, loc)
        })
    }

    fn of_index(&mut self, expr: &Expr, ty: Type, loc: Loc) -> Value {
        let index = self.index_value(expr, loc);
        self.op(arith::IndexCast::op_name(), &[index], ty, loc)
    }

    fn convert(&mut self, value: Value, from: DType, to: DType, loc: Loc) -> Value {
        let name = match (from.is_float(), to.is_float()) {
            _ if from.scalar() == to.scalar() => return value,
            (is_float, _) if to.is_bool() => {
                let zero = if is_float {
                    self.constant(Attr::float(0.0, from.scalar()), loc)
                } else {
                    self.integer(0, from.scalar(), loc)
                };
                return self.compare(Ne, [value, zero], from, loc);
            }
            (true, true) if from.bits() == to.bits() => {
                let wide = self.convert(value, from, DType::F32, loc);
                return self.convert(wide, DType::F32, to, loc);
            }
            (true, true) if from.bits() < to.bits() => arith::ExtF::op_name(),
            (true, true) => arith::TruncF::op_name(),
            (true, false) if to.is_signed() => arith::FPToSI::op_name(),
            (true, false) => arith::FPToUI::op_name(),
            (false, true) if from.is_signed() => arith::SIToFP::op_name(),
            (false, true) => arith::UIToFP::op_name(),
            _ if from.bits() > to.bits() => arith::TruncI::op_name(),
            _ if from.is_signed() => arith::ExtSI::op_name(),
            _ => arith::ExtUI::op_name(),
        };
        self.op(name, &[value], to.scalar(), loc)
    }

    fn compare(&mut self, operator: Operator, [a, b]: [Value; 2], dtype: DType, loc: Loc) -> Value {
        use {FloatPredicate as F, IntPredicate as I};
        let (float, signed, unsigned) = match operator {
            Lt => (F::Olt, I::Slt, I::Ult),
            Le => (F::Ole, I::Sle, I::Ule),
            Gt => (F::Ogt, I::Sgt, I::Ugt),
            Ge => (F::Oge, I::Sge, I::Uge),
            Eq => (F::Oeq, I::Eq, I::Eq),
            _ => (F::Une, I::Ne, I::Ne),
        };
        let state = match dtype.is_float() {
            true => arith::CmpF::state(&mut self.ir, float, a, b),
            false => {
                arith::CmpI::state(&mut self.ir, if dtype.is_signed() { signed } else { unsigned }, a, b)
            }
        };
        self.add(state, loc)
    }

    fn binary(&mut self, term: &Term, operator: Operator, a: &Term, b: &Term) -> Result<Value> {
        let (dtype, loc) = (a.dtype, term.loc);
        if let Some(conditions) = self.conditions(term, true)? {
            let state = tir::Holds::state(&mut self.ir, &conditions);
            return Ok(self.add(state, loc));
        }
        // In `i < n and A[i] > 0`, the left side is what makes the right safe.
        if matches!(operator, And | Or)
            && b.holds.effect
            && (a.holds.bounds_test || b.holds.indirection || b.holds.call)
        {
            let settled = Term::number((operator == Or).into(), DType::BOOL, loc);
            return self.choice(a, if operator == And { [b, &settled] } else { [&settled, b] }, true, loc);
        }
        let operands = [self.value(a)?, self.value(b)?];
        Ok(self.arithmetic(operator, operands, dtype, loc))
    }

    fn arithmetic(&mut self, operator: Operator, [a, b]: [Value; 2], dtype: DType, loc: Loc) -> Value {
        use arith::*;
        let by_type = |float, signed, unsigned| match () {
            _ if dtype.is_float() => float,
            _ if dtype.is_signed() => signed,
            _ => unsigned,
        };
        let name = match operator {
            Lt | Le | Gt | Ge | Eq | Ne => return self.compare(operator, [a, b], dtype, loc),
            FloorDiv if dtype.is_float() => {
                let quotient = self.arithmetic(Div, [a, b], dtype, loc);
                return self.op(math::Floor::op_name(), &[quotient], dtype.scalar(), loc);
            }
            FloorMod if dtype.is_float() || dtype.is_signed() => {
                let quotient = self.arithmetic(FloorDiv, [a, b], dtype, loc);
                let multiple = self.arithmetic(Mul, [quotient, b], dtype, loc);
                return self.arithmetic(Sub, [a, multiple], dtype, loc);
            }
            Add => by_type(AddF::op_name(), AddI::op_name(), AddI::op_name()),
            Sub => by_type(SubF::op_name(), SubI::op_name(), SubI::op_name()),
            Mul => by_type(MulF::op_name(), MulI::op_name(), MulI::op_name()),
            Div | TruncDiv => by_type(DivF::op_name(), DivSI::op_name(), DivUI::op_name()),
            FloorDiv => by_type(DivF::op_name(), FloorDivSI::op_name(), DivUI::op_name()),
            FloorMod | TruncMod => by_type(RemF::op_name(), RemSI::op_name(), RemUI::op_name()),
            Min => by_type(MinimumF::op_name(), MinSI::op_name(), MinUI::op_name()),
            Max => by_type(MaximumF::op_name(), MaxSI::op_name(), MaxUI::op_name()),
            Pow => math::PowF::op_name(),
            ShiftLeft => ShLI::op_name(),
            ShiftRight if dtype.is_signed() => ShRSI::op_name(),
            ShiftRight => ShRUI::op_name(),
            BitAnd | And => AndI::op_name(),
            BitOr | Or => OrI::op_name(),
            BitXor => XOrI::op_name(),
        };
        self.op(name, &[a, b], dtype.scalar(), loc)
    }
}
