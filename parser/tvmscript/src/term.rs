//! TVM's typed expressions. A term makes no ops until a statement uses it, since that use decides
//! whether it is a value, an index or a guard, and whether it runs at all.

use crate::buffer::{Buffer, Pointer};
use crate::dtype::DType;
use crate::limits::{MAX_DEPTH, MAX_TERM_SIZE};
use crate::operator::Operator;
use std::ops::Deref;
use std::rc::Rc;
use terrace_dialects::external::Convention;
use terrace_ir::{Expr, Loc, Name, OpName, Result, Type, Value, ensure};

#[derive(Clone)]
pub(crate) struct Term(Rc<Node>);

pub(crate) struct Node {
    pub kind: Kind,
    pub dtype: DType,
    pub loc: Loc,
    pub holds: Contents,
    pub size: usize,
    depth: usize,
}

pub(crate) enum Kind {
    Int(i128),
    Float(f64),
    /// A loop's variable, a block's, or a size.
    Index(Expr),
    /// Something already computed.
    Value(Value),
    /// A declared variable. Unless something binds it, it is an extent.
    Variable(Name),
    /// The position in a vector.
    Lane,
    Load(Rc<Buffer>, Vec<Term>),
    /// To the term's type. It also repeats a scalar in every lane.
    Cast(Term),
    Bitcast(Term),
    Not(Term),
    /// The operands have one type, but for their lanes.
    Binary(Operator, Term, Term),
    /// An op on the values of these terms.
    Op(OpName, Vec<Term>),
    /// A lazy choice evaluates only the side that it takes.
    Choice {
        test: Term,
        then: Term,
        otherwise: Term,
        is_lazy: bool,
    },
    AtLane(Term, i64),
    Let(Name, Term, Term),
    Call(Call),
}

pub(crate) struct Call {
    pub callee: Callee,
    pub name: Name,
    pub arguments: Vec<Passed>,
    pub returns: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    External(Convention),
    /// A function of the file, with the types of its parameters.
    Function(&'static [Type]),
}

pub(crate) enum Passed {
    Scalar(Term),
    Memory(Pointer),
}

/// What a term holds at any depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    /// A load or a call, which is not safe to run early or late.
    pub effect: bool,
    pub call: bool,
    /// A load at a subscript that depends on data.
    pub indirection: bool,
    /// A comparison of integers, which could be what keeps a subscript in range.
    pub bounds_test: bool,
    /// Anything but arithmetic on indices and constants.
    pub data: bool,
}

impl Deref for Term {
    type Target = Node;
    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Kind {
    fn operands(&self) -> Vec<&Term> {
        match self {
            Kind::Cast(a) | Kind::Bitcast(a) | Kind::Not(a) | Kind::AtLane(a, _) => vec![a],
            Kind::Binary(_, a, b) | Kind::Let(_, a, b) => vec![a, b],
            Kind::Load(_, all) | Kind::Op(_, all) => all.iter().collect(),
            Kind::Choice { test, then, otherwise, .. } => vec![test, then, otherwise],
            Kind::Call(call) => (call.arguments.iter())
                .map(|argument| match argument {
                    Passed::Scalar(term) => term,
                    Passed::Memory(pointer) => &pointer.offset,
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl Term {
    /// A term as it is given. It has as many lanes as its widest operand, unless it picks one.
    pub(crate) fn new(kind: Kind, mut dtype: DType, loc: Loc) -> Result<Term> {
        let (mut holds, mut size, mut depth) = (Contents::default(), 1, 1);
        for operand in kind.operands() {
            (size, depth) = (size + operand.size, depth.max(operand.depth + 1));
            holds.effect |= operand.holds.effect;
            holds.call |= operand.holds.call;
            holds.indirection |= operand.holds.indirection;
            holds.bounds_test |= operand.holds.bounds_test;
            holds.data |= operand.holds.data;
            let (own, found) = (dtype.lanes, operand.dtype.lanes);
            if found > 1 && !matches!(kind, Kind::AtLane(..)) {
                ensure!(
                    own == 1 || own == found,
                    loc,
                    "expected a scalar or {own} lanes, found {found} lanes"
                );
                dtype.lanes = found;
            }
        }
        match &kind {
            Kind::Load(..) => (holds.indirection, holds.effect, holds.data) = (holds.data, true, true),
            Kind::Call(_) => (holds.call, holds.effect, holds.data) = (true, true, true),
            Kind::Binary(operator, a, _) => holds.bounds_test |= operator.compares() && !a.dtype.is_float(),
            Kind::Value(_) => holds.data = true,
            _ => {}
        }
        holds.data |= !dtype.is_index() && !dtype.is_bool();
        ensure!(
            size <= MAX_TERM_SIZE,
            loc,
            "this expression expands past the limit of {MAX_TERM_SIZE} operations"
        );
        ensure!(depth <= MAX_DEPTH, loc, "this expression nests past the limit of {MAX_DEPTH}");
        ensure!(!holds.call || dtype.lanes == 1, loc, "cannot import a call inside a vector expression");
        Ok(Term(Rc::new(Node { kind, dtype, loc, holds, size, depth })))
    }

    pub(crate) fn leaf(kind: Kind, dtype: DType, loc: Loc) -> Term {
        Term::new(kind, dtype, loc).expect("a leaf breaks no limit")
    }

    pub(crate) fn index(expr: impl Into<Expr>, loc: Loc) -> Term {
        let expr = expr.into();
        Term::leaf(
            expr.as_constant().map_or(Kind::Index(expr), |value| Kind::Int(value.into())),
            DType::I64,
            loc,
        )
    }

    /// A whole number, of any type. An integer wraps.
    pub(crate) fn number(value: i128, dtype: DType, loc: Loc) -> Term {
        let kind = match () {
            _ if dtype.is_float() => Kind::Float(value as f64),
            _ if dtype.is_bool() => Kind::Int((value != 0).into()),
            _ => Kind::Int(dtype.wrap(value)),
        };
        Term::leaf(kind, dtype, loc)
    }

    pub(crate) fn as_int(&self) -> Option<i128> {
        if let Kind::Int(value) = self.kind { Some(value) } else { None }
    }

    /// Converts each lane.
    pub(crate) fn cast(&self, to: DType) -> Result<Term> {
        match self.kind {
            _ if self.dtype == to || self.dtype.with_lanes(1) == to => Ok(self.clone()),
            // A wide integer would be rounded twice on its way to a float.
            Kind::Int(value) if !to.is_float() || value.abs() < 1 << 53 => {
                Ok(Term::number(value, to.with_lanes(to.lanes.max(self.dtype.lanes)), self.loc))
            }
            _ => Term::new(Kind::Cast(self.clone()), to, self.loc),
        }
    }

    /// The two in the type that TVM combines them in.
    pub(crate) fn unified(&self, other: &Term) -> Result<(Term, Term)> {
        let common = self.dtype.common(other.dtype).with_lanes(1);
        Ok((self.cast(common)?, other.cast(common)?))
    }

    pub(crate) fn binary(&self, operator: Operator, other: &Term, loc: Loc) -> Result<Term> {
        let (a, b) = match operator {
            Operator::And | Operator::Or => (self.cast(DType::BOOL)?, other.cast(DType::BOOL)?),
            _ => self.unified(other)?,
        };
        let found = a.dtype;
        match operator {
            Operator::Div => ensure!(
                found.is_float(),
                loc,
                "expected floats for `/`, found {found}; write `//` or `T.truncdiv`, which say how to round"
            ),
            Operator::Pow => ensure!(found.is_float(), loc, "expected floats for a power, found {found}"),
            _ if operator.needs_integers() => {
                ensure!(!found.is_float(), loc, "expected integers for `{operator}`, found {found}");
            }
            _ => {}
        }
        let dtype = if operator.compares() { DType::BOOL } else { found };
        let constants = a.as_int().zip(b.as_int()).filter(|_| a.dtype.lanes + b.dtype.lanes == 2);
        match constants.and_then(|(a, b)| operator.on_integers(a, b)) {
            Some(value) => Ok(Term::number(dtype.wrap(value), dtype, loc)),
            None => Term::new(Kind::Binary(operator, a, b), dtype, loc),
        }
    }

    /// Combines it with a constant of its own type.
    pub(crate) fn with(&self, operator: Operator, constant: i128) -> Result<Term> {
        self.binary(operator, &Term::number(constant, self.dtype.with_lanes(1), self.loc), self.loc)
    }

    pub(crate) fn choice(&self, then: &Term, otherwise: &Term, is_lazy: bool, loc: Loc) -> Result<Term> {
        let (test, (then, otherwise)) = (self.cast(DType::BOOL)?, then.unified(otherwise)?);
        let dtype = then.dtype;
        Term::new(Kind::Choice { test, then, otherwise, is_lazy }, dtype, loc)
    }
}
