//! What each value of a vector loop's body is across the lanes.

use super::Mask;
use terrace_dialects::arith::{
    self, AddI, AndI, CmpI, FloorDivSI, IndexCast, IntPredicate, MaxSI, MinSI, MulI, SubI,
};
use terrace_dialects::constraints::SCALAR;
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Broadcast, For, Holds, Ramp, index_value};
use terrace_ir::{
    Atom, Body, Builder, Cond, Datum, Expr, Map, Mapping, Op, Relation, Result, Type, Value, bail, ensure,
};

/// A value that differs between lanes.
#[derive(Clone)]
pub(super) enum Varying {
    /// An index, as [`Lanes::expr`] gives it. It becomes a vector only where one is needed.
    Index(Expr),
    /// A vector.
    Vector(Value),
    /// A buffer of each lane's own, as one buffer with a further, last axis for the lane.
    Private(Value),
}

pub(super) struct Lanes {
    pub(super) count: usize,
    /// In rewritten expressions, the loop's variable stands for the lane, counted from 0.
    pub(super) lane: Value,
    /// The copies of the values that all lanes share.
    pub(super) uniform: Mapping,
    pub(super) varying: Map<Value, Varying>,
}

impl Lanes {
    pub(super) fn new(ir: &Body, each: For, count: usize) -> Lanes {
        let lane = each.variable(ir);
        let varying = Map::from_iter([(lane, Varying::Index(each.lower(ir) + lane))]);
        Lanes { count, lane, uniform: Mapping::default(), varying }
    }

    /// Records the vector that stands for a value, which takes its name.
    pub(super) fn define(&mut self, ir: &mut Body, scalar: Value, vector: Value) {
        if ir.value_name(vector).is_none() {
            ir.set_value_name(vector, ir.value_name(scalar));
        }
        self.varying.insert(scalar, Varying::Vector(vector));
    }

    pub(super) fn define_all(&mut self, ir: &mut Body, scalar: Op, vector: Op) {
        for position in 0..ir.results(scalar).len() {
            self.define(ir, ir.results(scalar)[position], ir.results(vector)[position]);
        }
    }

    /// The vector of a scalar type.
    pub(super) fn widen(&self, builder: &Builder<'_>, ty: Type) -> Result<Type> {
        ensure!((SCALAR.accepts)(ty), builder.loc, "a value of type {ty} cannot be one lane of a vector");
        Ok(Type::vector(self.count, ty))
    }

    /// An expression over the lane, copies of shared values, and originals that are now vectors.
    pub(super) fn expr(&self, original: &Expr) -> Expr {
        original.substitute(|value| match self.varying.get(&value) {
            Some(Varying::Index(expr)) => Some(expr.clone()),
            Some(_) => None,
            None => Some(self.uniform.value(value).into()),
        })
    }

    pub(super) fn conditions(&self, originals: &[Cond]) -> Vec<Cond> {
        originals.iter().map(|cond| cond.map(|expr| self.expr(expr))).collect()
    }

    fn atom_varies(&self, atom: &Atom) -> bool {
        atom.any(&mut |atom| matches!(atom, Atom::Var(value) if self.varying.contains_key(value)))
    }

    /// Whether a rewritten expression differs between lanes.
    pub(super) fn varies(&self, expr: &Expr) -> bool {
        expr.any_atom(&mut |atom| atom.operands().is_none() && self.atom_varies(atom))
    }

    /// `(stride, first)`, if a rewritten expression is `first + lane * stride`.
    pub(super) fn as_ramp(&self, expr: &Expr) -> Option<(Expr, Expr)> {
        expr.linear_in(self.lane).filter(|(stride, first)| !self.varies(stride) && !self.varies(first))
    }

    /// The vector that holds an original value in each lane.
    pub(super) fn vector(&self, builder: &mut Builder<'_>, original: Value) -> Result<Value> {
        let ty = self.widen(builder, builder.ty(original))?;
        match self.varying.get(&original) {
            None => Ok(Broadcast::emit(builder, self.uniform.value(original), ty)),
            Some(Varying::Vector(vector)) => Ok(*vector),
            Some(Varying::Index(expr)) => self.index_vector(builder, expr),
            Some(Varying::Private(_)) => {
                bail!(builder.loc, "each lane has its own {}", builder.show(&original))
            }
        }
    }

    /// The vector of a rewritten expression's values.
    pub(super) fn index_vector(&self, builder: &mut Builder<'_>, expr: &Expr) -> Result<Value> {
        let ty = Type::vector(self.count, Type::index());
        let is_ramp = |atoms: &[Atom]| {
            let mut varying = atoms.iter().filter(|atom| self.atom_varies(atom));
            varying.next().is_none_or(|atom| *atom == Atom::Var(self.lane)) && varying.next().is_none()
        };
        let (others, ramp) = expr.partition(|atoms, _| !is_ramp(atoms));
        let (stride, first) = self.as_ramp(&ramp).expect("only such terms are left");
        let mut terms = Vec::new();
        if !ramp.is(0) || others.is(0) {
            let first = index_value(builder, &first);
            terms.push(if stride.is(0) {
                Broadcast::emit(builder, first, ty)
            } else {
                let stride = index_value(builder, &stride);
                Ramp::emit(builder, first, stride, ty)
            });
        }
        for (atoms, coefficient) in others.terms() {
            let mut factors =
                Vec::from_iter((*coefficient != 1).then(|| arith::int(builder, *coefficient, ty)));
            for atom in atoms {
                factors.push(self.atom_vector(builder, atom)?);
            }
            terms.extend(factors.into_iter().reduce(|a, b| MulI::emit(builder, a, b)));
        }
        Ok(terms.into_iter().reduce(|a, b| AddI::emit(builder, a, b)).expect("there is a term"))
    }

    fn atom_vector(&self, builder: &mut Builder<'_>, atom: &Atom) -> Result<Value> {
        let operands = match atom {
            Atom::Var(value) if *value != self.lane && self.atom_varies(atom) => {
                return self.vector(builder, *value);
            }
            _ => atom.operands().filter(|_| self.atom_varies(atom)),
        };
        let Some((a, b)) = operands else { return self.index_vector(builder, &atom.clone().into()) };
        let (a, b) = (self.index_vector(builder, a)?, self.index_vector(builder, b)?);
        Ok(match atom {
            Atom::Min(..) => MinSI::emit(builder, a, b),
            Atom::Max(..) => MaxSI::emit(builder, a, b),
            Atom::FloorDiv(..) => FloorDivSI::emit(builder, a, b),
            _ => {
                let quotient = FloorDivSI::emit(builder, a, b);
                let whole = MulI::emit(builder, quotient, b);
                SubI::emit(builder, a, whole)
            }
        })
    }

    /// The lanes of `mask` in which all the rewritten conditions hold.
    pub(super) fn mask_of(&self, builder: &mut Builder<'_>, conditions: &[Cond], mask: Mask) -> Result<Mask> {
        conditions.iter().try_fold(mask, |mask, cond| {
            let holds = self.condition_vector(builder, cond)?;
            Ok(Some(both(builder, mask, holds)))
        })
    }

    fn condition_vector(&self, builder: &mut Builder<'_>, cond: &Cond) -> Result<Value> {
        if !self.varies(&cond.expr) {
            let holds = Holds::emit(builder, std::slice::from_ref(cond));
            return Ok(Broadcast::emit(builder, holds, Type::vector(self.count, Type::bool())));
        }
        let (lhs, rhs) = match self.narrow_comparison(builder, &cond.expr) {
            Some(sides) => sides,
            None => {
                let lhs = self.index_vector(builder, &cond.expr)?;
                let ty = builder.ty(lhs);
                (lhs, arith::zero(builder, ty))
            }
        };
        let predicate = match cond.relation {
            Relation::NonNegative => IntPredicate::Sge,
            Relation::Zero => IntPredicate::Eq,
            Relation::NonZero => IntPredicate::Ne,
        };
        Ok(CmpI::emit(builder, predicate, lhs, rhs))
    }

    /// Two vectors of `i32` that compare as `expr` and 0 do, in half the registers. Clamping the
    /// shared side to just beyond the lanes' own range changes no comparison.
    fn narrow_comparison(&self, builder: &mut Builder<'_>, expr: &Expr) -> Option<(Value, Value)> {
        // A GPU tests each lane by itself, which is cheapest on the plain indices.
        if builder.enclosing::<Launch>(builder.binding_op(self.lane)?).is_some() {
            return None;
        }
        let (stride, first) = self.as_ramp(expr)?;
        let (stride, count) = (stride.as_constant()?, self.count as i64);
        let reach = stride.checked_abs()?.checked_mul(count).filter(|&reach| reach <= i32::MAX.into())?;
        let ty = Type::vector(self.count, Type::i32());
        let steps: Datum = (0..count).map(|lane| Datum::from(lane * stride)).collect();
        let steps = arith::constant(builder, &steps, ty);
        let edge = index_value(builder, &(-first).minimum(reach).maximum(-reach));
        let edge = IndexCast::emit(builder, edge, Type::i32());
        Some((steps, Broadcast::emit(builder, edge, ty)))
    }
}

/// The lanes of `mask` that are true in `truth`.
pub(super) fn both(builder: &mut Builder<'_>, mask: Mask, truth: Value) -> Value {
    mask.map_or(truth, |mask| AndI::emit(builder, mask, truth))
}
