//! `sched.pad`.

use crate::nest::{check_guardable, guard_load, variables};
use crate::stage::{Stage, outputs, temporary};
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Body, Builder, Cond, Map, Op, Result, Use, Value, ensure, interface, op};
use terrace_analysis::{Facts, Update, updates};
use terrace_dialects::sched::block;
use terrace_dialects::tile::Widening;
use terrace_dialects::tir::{self, AxisKind, BufferType};
use terrace_dialects::{Combiner, arith};

const MAX_MULTIPLE: i64 = 1 << 20;

/// Extends each axis of a block, whose loops are not yet split, to a multiple, so that tiles of
/// that size need no guard. Its temporaries grow, its reads are guarded, and along a reduce axis
/// the added terms are the identity.
///
/// ```mlir
/// sched.pad %dense to [6, 16, 1]
/// ```
#[op("sched.pad", format = "$target to $multiples {$zeros}")]
pub struct Pad {
    #[operand(type = block())]
    target: Value,
    #[attr]
    multiples: Vec<i64>,
    /// Lets the added terms of a float sum be +0, as on tensor cores. A result of -0 may then become +0.
    #[attr(flag)]
    zeros: bool,
}

#[interface]
impl Primitive for Pad {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (block, multiples) = (step.block(self.target(step.text)), self.multiples(step.text));
        let (stage, outputs) = (Stage::of(step, block)?, outputs(step, block)?);
        let (ir, name, axes) = (&*step.ir, step.show(block), block.axes(step.ir));
        let (expected, found) = (axes.len(), multiples.len());
        ensure!(
            expected == found,
            step.loc,
            "expected {expected} multiples, one for each axis of {name}, found {found}"
        );
        if let Some(bad) = multiples.iter().find(|multiple| !(1..=MAX_MULTIPLE).contains(multiple)) {
            terrace::bail!(step.loc, "expected a multiple from 1 to {MAX_MULTIPLE}, found {bad}");
        }
        check_guardable(step, block.op())?;

        let (facts, loop_variables, mut padded) =
            (Facts::at(ir, stage.top), variables(ir, &stage.loops), Vec::new());
        for (position, (axis, multiple)) in axes.iter().zip(multiples).enumerate() {
            if facts.proves(&Cond::equal(stage.coverage.ranges[position].1.modulo(multiple), 0)) {
                continue;
            }
            let each = loop_variables
                .iter()
                .position(|variable| *variable == axis.binding)
                .map(|at| stage.loops[at]);
            let Some(each) = each.filter(|each| {
                each.lower(ir).is(0) && ir.operands(each.op()).is_empty() && block.guard(ir).is_empty()
            }) else {
                return Err(step.refuse(
                    format!(
                        "expected {} to be one whole loop; pad {name} before splitting it",
                        ir.show(&axis.variable)
                    ),
                    block,
                ));
            };
            if axis.kind == AxisKind::Spatial {
                outputs.iter().try_for_each(|output| temporary(step, output.buffer).map(drop))?;
            } else if updates(ir, block).is_none() {
                return Err(step.refuse(
                    format!("cannot pad a reduce axis of {name}: its combiner has no known identity"),
                    block,
                ));
            }
            padded.push((position, each, each.upper(ir), each.upper(ir).ceil_div(multiple) * multiple));
        }

        let ir = &mut *step.ir;
        let (depends, all_updates) = (dependence_on_axes(ir, block), updates(ir, block).unwrap_or_default());
        for (position, each, extent, grown) in padded {
            let (variable, is_real) = (axes[position].variable, Cond::lt(axes[position].variable, &extent));
            each.set_upper(ir, &grown);
            for load in ir.all::<tir::Load>(block.op()) {
                let is_output = outputs.iter().any(|output| output.buffer == load.buffer(ir));
                if !is_output && depends[&load.op()].contains(&variable) {
                    guard_load(ir, load, [is_real.clone()]);
                }
            }
            for output in &outputs {
                let Some(axis) = output.axes.iter().position(|&own| own == position) else { continue };
                let mut ty = BufferType::of_value(ir, output.buffer);
                if ty.shape[axis] != extent {
                    return Err(step.refuse(
                        format!("expected {name} to write all of {}", step.ir.show(&output.buffer)),
                        block,
                    ));
                }
                ty.shape[axis] = grown.clone();
                ir.set_type(output.buffer, ty.into());
            }
            for update in all_updates.iter().filter(|_| axes[position].kind == AxisKind::Reduce) {
                let follows = |op: Op| depends.get(&op).is_some_and(|axes| axes.contains(&variable));
                make_identity(ir, update, &is_real, follows, self.zeros(step.text));
            }
        }
        Ok(Vec::new())
    }
}

/// Makes an update's term the identity where `is_real` fails. A product of two operands that both follow
/// the axis is zeroed in its factors, so that it stays a multiply-add and the test can move to their copies.
fn make_identity(
    ir: &mut Body,
    update: &Update,
    is_real: &Cond,
    follows: impl Fn(Op) -> bool,
    takes_zeros: bool,
) {
    let at = ir.operands(update.combine).iter().position(|&operand| operand != update.load.result(ir));
    let at = Use { op: update.combine, position: at.expect("an update has a term") as u32 };
    let term = ir.operands(at.op)[at.position as usize];
    let is_product = |&op: &Op| {
        (update.combiner, Combiner::of(ir, op)) == (Combiner::Sum, Some(Combiner::Product))
            && ir.uses(term).count() == 1
            && ir.operands(op).iter().all(|&factor| ir.defining_op(factor).is_some_and(&follows))
    };
    // For floats that is -0 times +0.
    let replaced = match ir.defining_op(term).filter(is_product) {
        Some(op) => {
            let factors = [0, 1].map(|position| before_widening(ir, Use { op, position }));
            if takes_zeros && factors.iter().all(|&at| is_zero_unless(ir, at, is_real)) {
                return;
            }
            vec![(factors[0], Combiner::identity as fn(_, _) -> _), (factors[1], Combiner::start)]
        }
        None => vec![(at, Combiner::identity as _)],
    };
    for (at, datum) in replaced {
        let (real, builder) = (ir.operands(at.op)[at.position as usize], &mut Builder::before(ir, at.op));
        let ty = builder.ty(real);
        let spare = arith::constant(builder, &datum(update.combiner, ty), ty);
        let holds = tir::Holds::emit(builder, std::slice::from_ref(is_real));
        let chosen = arith::Select::emit(builder, holds, real, spare);
        ir.set_operand(at, chosen);
    }
}

/// Zero widens to zero, and a factor that is chosen before that can be copied while it is narrow.
fn before_widening(ir: &Body, at: Use) -> Use {
    let factor = ir.operands(at.op)[at.position as usize];
    let is_widened = Widening::of(ir, factor).is_some() && ir.uses(factor).count() == 1;
    ir.defining_op(factor).filter(|_| is_widened).map_or(at, |op| Use { op, position: 0 })
}

fn is_plus_zero(ir: &Body, value: Value) -> bool {
    ir.constant(value) == Some(terrace_dialects::zero_of(ir.ty(value)))
}

/// Whether an operand is a load whose own guard makes it +0 where a condition fails.
fn is_zero_unless(ir: &Body, at: Use, condition: &Cond) -> bool {
    ir.defined_by::<tir::Load>(ir.operands(at.op)[at.position as usize]).is_some_and(|load| {
        load.otherwise(ir).is_some_and(|otherwise| is_plus_zero(ir, otherwise))
            && Facts::at(ir, load.op()).with(&load.guard(ir)).proves(condition)
    })
}

/// For each op in the block, the block's variables on which its operands, or its running at all,
/// may depend.
fn dependence_on_axes(ir: &Body, block: tir::Block) -> Map<Op, Vec<Value>> {
    let mut depends: Map<Op, Vec<Value>> = Map::default();
    for op in ir.pre_order(block.op()).skip(1) {
        let through = |value: &Value| match ir.defining_op(*value).or(ir.binding_op(*value)) {
            Some(owner) if owner == block.op() => vec![*value],
            Some(owner) if !ir.regions(owner).is_empty() && ir.contains(block.op(), owner) => {
                block.variables(ir).to_vec()
            }
            owner => owner.and_then(|owner| depends.get(&owner)).cloned().unwrap_or_default(),
        };
        let around = ir.parent(op).and_then(|parent| depends.get(&parent)).cloned().unwrap_or_default();
        let all =
            itertools::Itertools::unique(ir.operands(op).iter().flat_map(through).chain(around)).collect();
        depends.insert(op, all);
    }
    depends
}

impl Schedule<'_> {
    /// `sched.pad` with `zeros`.
    pub fn pad_with_zeros(&mut self, target: BlockHandle, multiples: &[i64]) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = Pad::build(b, target.0, multiples.to_vec());
            op.set_zeros(b, true);
            op
        };
        self.run(build).map(drop)
    }

    /// `sched.pad`
    pub fn pad(&mut self, target: BlockHandle, multiples: &[i64]) -> Result<()> {
        self.run(|b| Pad::build(b, target.0, multiples.to_vec())).map(drop)
    }
}
