//! Pure ops, lane by lane.

use super::doubt::is_reduction_step;
use super::{Compiler, Lanes};
use crate::bounds::Rule;
use crate::code::{Apply, Class, FloatOp, Group, Instr, IntOp, Kernel, Slot, Track};
use std::sync::Arc;
use terrace_dialects::arith::ExtF;
use terrace_dialects::{Combiner, Shaped, math, tir};
use terrace_ir::{Datum, Evaluate, FloatKind, Op, OpName, Result, Traits, Type, TypedOp, Value, ensure};

impl Compiler<'_, '_> {
    pub(super) fn pure(&mut self, op: Op) -> Result<()> {
        let (ir, results) = (self.ir, self.ir.results(op));
        if let Some(lanes) = self.constant(op).or_else(|| self.rearranged(op)) {
            self.bind(results[0], lanes);
            return Ok(());
        }
        let evaluate = ir.interface::<dyn Evaluate>(op).ok_or_else(|| self.meaningless(op))?;
        for &value in ir.operands(op).iter().chain(results) {
            let (name, ty) = (ir.name(op), ir.ty(value));
            ensure!(
                Shaped::of(ty).is_none(),
                ir.loc(op),
                "expected scalars or vectors for `{name}`, found {ty}"
            );
        }
        let kernel: Kernel = evaluate.evaluator(ir).into();
        let operands: Vec<Lanes> = ir.operands(op).iter().map(|&operand| self.lanes(operand)).collect();
        let mut outputs = Vec::new();
        for &result in results {
            outputs.push(self.define(result)?.slots());
        }
        let is_vector = |value: &Value| ir.ty(*value).lanes().is_some();
        if !ir.has(op, Traits::ELEMENTWISE) && ir.operands(op).iter().chain(results).any(is_vector) {
            let groups = |values: &[Value], lanes: &[Lanes]| {
                let group = |(value, lanes): (&Value, &Lanes)| Group {
                    slots: lanes.to_vec(),
                    is_vector: is_vector(value),
                };
                values.iter().zip(lanes).map(group).collect()
            };
            self.opaque(Apply {
                kernel,
                operands: groups(ir.operands(op), &operands),
                results: groups(results, &outputs),
            });
            return Ok(());
        }
        let is_step = self.unit.mode.tracks_bounds && is_reduction_step(ir, op);
        let rule = self.unit.mode.tracks_bounds.then(|| Rule::of(ir, op, is_step));
        for lane in 0..outputs.first().map_or(0, Lanes::len) {
            let pick = |all: &[Lanes]| -> Vec<Slot> {
                all.iter().map(|of| *of.get(lane).unwrap_or(&of[0])).collect()
            };
            match (pick(&operands), &pick(&outputs)[..]) {
                (operands, &[result]) if ir.is::<math::Fma>(op) && rule.is_some_and(|rule| rule.is_sum()) => {
                    self.fused_sum(op, &kernel, &operands, result, is_step)
                }
                (operands, &[result]) => self.scalar_instr(ir.name(op), &kernel, rule, &operands, result),
                (operands, results) => self.opaque(Apply {
                    kernel: kernel.clone(),
                    operands: scalars(&operands),
                    results: scalars(results),
                }),
            }
        }
        Ok(())
    }

    fn constant(&mut self, op: Op) -> Option<Lanes> {
        let &[result] = self.ir.results(op) else { return None };
        let (datum, ty) = (self.ir.constant(result)?, self.ir.ty(result));
        let lanes = if ty.lanes().is_some() { datum.lanes() } else { std::slice::from_ref(&datum) };
        Some(lanes.iter().map(|lane| self.out.constant(lane, Class::of(ty.scalar()))).collect())
    }

    /// The result of an op that moves lanes about, which keeps their bounds.
    fn rearranged(&mut self, op: Op) -> Option<Lanes> {
        let ir = self.ir;
        let ty = ir.ty(*ir.results(op).first()?);
        let all = |this: &Self| -> Lanes {
            ir.operands(op).iter().flat_map(|&operand| this.lanes(operand)).collect()
        };
        if ir.is::<tir::Broadcast>(op) {
            Some(Lanes::from_elem(all(self)[0], ty.lanes()?))
        } else if ir.is::<tir::Pack>(op) {
            Some(all(self))
        } else if let Some(extract) = ir.cast::<tir::Extract>(op) {
            Some(Lanes::from_elem(all(self)[extract.lane(ir) as usize], 1))
        } else if let Some(shuffle) = ir.cast::<tir::Shuffle>(op) {
            let all = all(self);
            Some(shuffle.lanes(ir).into_iter().map(|lane| all[lane as usize]).collect())
        } else {
            let combiner = ir.cast::<tir::Reduce>(op)?.combiner(ir);
            let total = all(self).into_iter().reduce(|a, b| self.combine(combiner, ty, a, b))?;
            Some(Lanes::from_elem(total, 1))
        }
    }

    /// Applies an evaluator whose results have a bound only if its operands are certain.
    fn opaque(&mut self, apply: Apply) {
        let slots =
            |groups: &[Group]| groups.iter().flat_map(|group| group.slots.clone()).collect::<Vec<_>>();
        let (operands, results) = (slots(&apply.operands), slots(&apply.results));
        self.out.push(Instr::Apply(Box::new(apply)));
        self.blur_results(operands, &results);
    }

    /// A multiply-add in a sum, which is bounded as a product and an addition.
    fn fused_sum(&mut self, op: Op, kernel: &Kernel, operands: &[Slot], result: Slot, is_step: bool) {
        let ir = self.ir;
        self.scalar_instr(ir.name(op), kernel, None, operands, result);
        let product = self.multiply(ir.ty(ir.results(op)[0]).scalar(), operands[0], operands[1]);
        let (rule, operands) = (Rule::of(ir, op, is_step), vec![product, operands[2]]);
        let kernel = Combiner::Sum.evaluator(ir.ty(ir.results(op)[0])).into();
        self.out.push(Instr::Track(Box::new(Track { rule, kernel, operands, result })));
    }

    pub(super) fn combiner_instr(
        &mut self,
        combiner: Combiner,
        ty: Type,
        operands: [Slot; 2],
        is_step: bool,
    ) -> Slot {
        let (name, result) = (combiner.op_name(ty).expect("verified to suit"), self.out.slot(Class::of(ty)));
        let rule = self.unit.mode.tracks_bounds.then(|| Rule::named(name, is_step));
        self.scalar_instr(name, &combiner.evaluator(ty).into(), rule, &operands, result);
        result
    }

    /// Rounds a float to another format. Any other scalar has the type already.
    pub(super) fn convert(&mut self, from: Slot, ty: Type) -> Slot {
        let (Class::Float(source), Some(target)) = (from.class, ty.float_kind()) else { return from };
        if source == target {
            return from;
        }
        let kernel: Kernel = Arc::new(move |x| Datum::Float(target.encode(source.decode(x[0].bits()))));
        let (name, result) = (ExtF::op_name(), self.out.slot(Class::Float(target)));
        let rule = self.unit.mode.tracks_bounds.then(|| Rule::named(name, false));
        self.scalar_instr(name, &kernel, rule, &[from], result);
        result
    }

    fn scalar_instr(
        &mut self,
        name: OpName,
        kernel: &Kernel,
        rule: Option<Rule>,
        operands: &[Slot],
        result: Slot,
    ) {
        self.out.push(short_cut(name, operands, result).unwrap_or_else(|| {
            let (operands, results) = (scalars(operands), scalars(&[result]));
            Instr::Apply(Box::new(Apply { kernel: kernel.clone(), operands, results }))
        }));
        if let Some(rule) = rule {
            let track = Track { rule, kernel: kernel.clone(), operands: operands.to_vec(), result };
            self.out.push(Instr::Track(Box::new(track)));
        }
    }
}

fn scalars(slots: &[Slot]) -> Vec<Group> {
    slots.iter().map(|&slot| Group { slots: vec![slot], is_vector: false }).collect()
}

/// An instruction that does what the op's evaluator does, only faster.
fn short_cut(name: OpName, operands: &[Slot], result: Slot) -> Option<Instr> {
    let (to, reg) = (result.reg, |at: usize| operands[at].reg);
    let int = |op| match result.class {
        Class::Int(width) => Some(Instr::Int { op, width, to, a: reg(0), b: reg(1) }),
        _ => None,
    };
    let float = |op| match result.class {
        Class::Float(FloatKind::F32) => Some(Instr::F32 { op, to, a: reg(0), b: reg(1) }),
        Class::Float(FloatKind::F64) => Some(Instr::F64 { op, to, a: reg(0), b: reg(1) }),
        _ => None,
    };
    match (name.as_str(), operands.first()?.class, result.class) {
        (_, _, Class::Boxed) => None,
        ("arith.addi", ..) => int(IntOp::Add),
        ("arith.subi", ..) => int(IntOp::Sub),
        ("arith.muli", ..) => int(IntOp::Mul),
        ("arith.andi", ..) => int(IntOp::And),
        ("arith.ori", ..) => int(IntOp::Or),
        ("arith.xori", ..) => int(IntOp::Xor),
        ("arith.addf", ..) => float(FloatOp::Add),
        ("arith.subf", ..) => float(FloatOp::Sub),
        ("arith.mulf", ..) => float(FloatOp::Mul),
        ("arith.divf", ..) => float(FloatOp::Div),
        ("arith.select", ..) => Some(Instr::Select { to, condition: reg(0), a: reg(1), b: reg(2) }),
        ("math.fma", _, Class::Float(kind)) => Some(Instr::Fma { kind, to, a: reg(0), b: reg(1), c: reg(2) }),
        ("arith.extf" | "arith.truncf", Class::Float(source), Class::Float(target)) => {
            Some(Instr::Convert { source, target, to, from: reg(0) })
        }
        _ => None,
    }
}
