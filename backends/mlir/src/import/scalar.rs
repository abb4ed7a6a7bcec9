//! `arith`, `math` and `index`. The first two are ours as well, so most ops only change hands.

use super::importer::{Importer, Mode, Step, Stop};
use super::known::Known;
use crate::upstream::Op;
use terrace_dialects::arith::{self, FastMath, FloatPredicate, IntPredicate};
use terrace_dialects::{math, tir};
use terrace_ir::syntax::Parameter;
use terrace_ir::{Cond, Dict, Name, OpName, OpState, Relation, Type, Value, ensure};

/// The `arith` op that each op of the `index` dialect is.
const INDEX_OPS: [(&str, &str); 23] = [
    ("add", "addi"),
    ("and", "andi"),
    ("casts", "index_cast"),
    ("castu", "index_castui"),
    ("ceildivs", "ceildivsi"),
    ("ceildivu", "ceildivui"),
    ("cmp", "cmpi"),
    ("divs", "divsi"),
    ("divu", "divui"),
    ("floordivs", "floordivsi"),
    ("maxs", "maxsi"),
    ("maxu", "maxui"),
    ("mins", "minsi"),
    ("minu", "minui"),
    ("mul", "muli"),
    ("or", "ori"),
    ("rems", "remsi"),
    ("remu", "remui"),
    ("shl", "shli"),
    ("shrs", "shrsi"),
    ("shru", "shrui"),
    ("sub", "subi"),
    ("xor", "xori"),
];

/// The words of an attribute such as `#arith.fastmath<nnan,ninf>` or `#index<cmp_predicate slt>`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(['<', '>', ',', ' '])
}

/// The attributes that we share. Those that promise the absence of overflow or of a remainder only
/// make poison of what we define.
fn attributes(op: Op<'_>, name: OpName) -> Dict {
    let flags = op.optional_attr("fastmath").filter(|_| name.declares("fastmath")).and_then(|attr| {
        let flags: FastMath = words(&attr.text().to_uppercase()).filter_map(FastMath::from_name).collect();
        (!flags.is_empty()).then(|| flags.to_attr())
    });
    let predicate = match op.name() {
        "arith.cmpi" | "arith.cmpf" => Some(op.attr("predicate").integer().to_attr()),
        "index.cmp" => {
            let text = op.attr("pred").text();
            IntPredicate::ALL
                .iter()
                .find(|it| words(&text).any(|word| word == it.as_str()))
                .map(Parameter::to_attr)
        }
        _ => None,
    };
    Dict::default().with("fastmath", flags).with("predicate", predicate)
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn add_op(
        &mut self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        attrs: Dict,
    ) -> Vec<Value> {
        let state = OpState {
            operands: operands.into(),
            results: results.into(),
            attrs,
            ..OpState::new(OpName::new(name))
        };
        let op = self.builder().add(state);
        self.ir.results(op).to_vec()
    }

    pub(super) fn scalar(&mut self, op: Op<'m>) -> Step<Vec<Known>> {
        if ["index.constant", "index.bool.constant"].contains(&op.name()) {
            return Ok(vec![self.constant(op, "value")?]);
        }
        let renamed =
            op.name().strip_prefix("index.").and_then(|own| INDEX_OPS.iter().find(|it| it.0 == own));
        let name = renamed.map_or_else(|| op.name().to_string(), |(_, name)| format!("arith.{name}"));
        let (operands, results) = (op.operands(), op.results());
        if operands.iter().chain(&results).any(|value| value.is_tensor() || value.is_memref()) {
            return self.refuse(op);
        }
        let types = results.iter().map(|&result| self.number_type(result)).collect::<Step<Vec<_>>>()?;
        let Some(name) = OpName::registered(&name) else { return self.expansion(op, &types) };
        let rounding = op.optional_attr("roundingmode").filter(|_| op.name() == "arith.truncf");
        ensure!(
            rounding.is_none_or(|mode| mode.integer() == 0),
            self.loc,
            "cannot import a rounding mode other than `to_nearest_even`"
        );
        let attrs = attributes(op, name);
        if let Some(known) = self.fold(name.as_str(), &self.all_known(&operands), types[0], attrs) {
            return Ok(vec![known]);
        }
        let operands: Vec<_> = operands.into_iter().map(|operand| self.value(operand)).collect();
        Ok(self.add_op(name.as_str(), &operands, &types, attrs).into_iter().map(Known::Value).collect())
    }

    /// The `math` ops that we have only in terms of others.
    fn expansion(&mut self, op: Op<'m>, types: &[Type]) -> Step<Vec<Known>> {
        let x: Vec<_> = op.operands().into_iter().map(|operand| self.value(operand)).collect();
        let b = &mut self.builder();
        let values = match op.name() {
            "math.sincos" => vec![math::Sin::emit(b, x[0]), math::Cos::emit(b, x[0])],
            "math.clampf" => {
                let capped = arith::MinimumF::emit(b, x[0], x[2]);
                vec![arith::MaximumF::emit(b, capped, x[1])]
            }
            "math.fpowi" => vec![match arith::splat(b, x[1]).and_then(|power| power.int().to_i64()) {
                Some(2) => arith::MulF::emit(b, x[0], x[0]),
                _ if types[0].scalar().bit_width() == Some(16) => {
                    // A half cannot hold every odd exponent.
                    let wide = types[0].with_scalar(Type::f32());
                    let (base, exponent) =
                        (arith::ExtF::emit(b, x[0], wide), arith::SIToFP::emit(b, x[1], wide));
                    let power = math::PowF::emit(b, base, exponent);
                    arith::TruncF::emit(b, power, types[0])
                }
                _ => {
                    let exponent = arith::SIToFP::emit(b, x[1], types[0]);
                    math::PowF::emit(b, x[0], exponent)
                }
            }],
            "math.isnormal" => {
                let (ty, size, is_finite) =
                    (b.ty(x[0]), math::AbsF::emit(b, x[0]), math::IsFinite::emit(b, x[0]));
                let kind = ty.scalar().float_kind().expect("it takes a float");
                let infinity = kind.encode(f64::INFINITY);
                let least = arith::constant(b, &terrace_ir::Datum::Float(1 << infinity.trailing_zeros()), ty);
                let is_large = arith::CmpF::emit(b, FloatPredicate::Oge, size, least);
                vec![arith::AndI::emit(b, is_large, is_finite)]
            }
            _ => return self.refuse(op),
        };
        Ok(values.into_iter().map(Known::Value).collect())
    }

    /// An assertion that extents are equal makes them so.
    pub(super) fn assert(&mut self, op: Op<'m>) -> Step<()> {
        let mut holds = self.known(op.operand(0)).clone();
        if let (Known::Holds(conds), true) = (&mut holds, self.current == self.entry) {
            let is_equation = |cond: &Cond| cond.relation == Relation::Zero && cond.expr.vars().is_empty();
            conds.retain(|cond| !(is_equation(cond) && self.extents.unify(&cond.expr, &0.into())));
        }
        self.assert_that(holds, op.attr("msg").name().expect("it is a string"))
    }

    pub(super) fn assert_that(&mut self, holds: Known, message: Name) -> Step<()> {
        if holds == Known::truth(true) {
            return Ok(());
        } else if self.mode == Mode::Stages && self.current != self.entry {
            return Err(Stop::NeedsLoops);
        }
        let condition = self.emit(&holds);
        tir::Assert::build(&mut self.builder(), condition, message);
        Ok(())
    }
}
