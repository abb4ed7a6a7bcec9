//! An operand of a block, with the ops that compute it, and its copy in a temporary.

use super::cache_read::check_unchanged;
use super::{BufferName, Site};
use crate::Step;
use crate::checks::first_check;
use crate::nest::{as_indices, bounds_of, build_loops, check_guardable, guard_load, instantiate, restrict};
use crate::nest::{related_accesses, sweep, unused_block_name, variables};
use terrace::{Body, Builder, Cond, Expr, Mapping, Name, Op, Relation, Result, Set, Traits, Type, Value};
use terrace_analysis::{Facts, accesses, fits_signed};
use terrace_dialects::arith::{ExtSI, TruncI};
use terrace_dialects::tile::Widening;
use terrace_dialects::tir::{self, AxisKind, BufferType, Load, Scope};

/// One axis of the temporary, along which `variable` takes `count` values from `first`.
pub(super) struct PackedAxis {
    pub(super) variable: Value,
    pub(super) name: Name,
    pub(super) first: Expr,
    pub(super) count: Expr,
    pub(super) size: Expr,
}

/// A variable of the reader that the operand does not depend on.
pub(super) struct Repeat {
    pub(super) variable: Value,
    pub(super) first: Expr,
    pub(super) count: Expr,
}

/// The exact conditions for `guard` to hold at some value of the repeats, if their first will do.
fn reached_where(guard: &[Cond], repeats: &[Repeat]) -> Option<Vec<Cond>> {
    repeats.iter().rev().try_fold(guard.to_vec(), |conds, Repeat { variable, first, count }| {
        let at_first = |cond: &Cond| {
            let slope = cond.expr.linear_in(*variable)?.0.as_constant()?;
            (slope == 0 || (slope < 0 && cond.relation == Relation::NonNegative))
                .then(|| cond.map(|expr| expr.with(*variable, first)))
        };
        conds.iter().map(at_first).chain([Some(Cond::gt(count, 0))]).collect()
    })
}

pub(super) struct Layout {
    pub(super) axes: Vec<PackedAxis>,
    /// Outermost first.
    pub(super) repeats: Vec<Repeat>,
    /// The operand's indices, in terms of the axes' variables and of what is outside the site.
    pub(super) bindings: Vec<(Value, Expr)>,
    /// Conditions under which the reader runs; those that the axes can express are kept.
    pub(super) guard: Vec<Cond>,
    pub(super) scope: Scope,
    pub(super) suffix: &'static str,
}

/// A value of a block's body, with the ops that compute it.
pub(super) struct Operand {
    buffer: Value,
    value: Value,
    ops: Vec<Op>,
    /// The block's variables and the loop variables of the site that those ops use.
    pub(super) indices: Vec<Value>,
}

impl Operand {
    pub(super) fn of(step: &Step<'_>, reader: tir::Block, name: BufferName, site: &Site) -> Result<Operand> {
        let (ir, buffer) = (&*step.ir, name.find(step, reader)?);
        let first = accesses(ir, reader.op()).into_iter().find(|access| access.buffer == Some(buffer));
        let first = first.expect("the buffer was found among the block's").op;
        let load = ir.cast::<Load>(first).filter(|load| ir.parent(load.op()) == Some(reader.op()));
        let Some(operand) =
            load.and_then(|load| Operand::computing(ir, reader, buffer, load.result(ir), site))
        else {
            let message = format!(
                "expected {} to load from {} directly in its body",
                step.show(reader),
                ir.show(&buffer)
            );
            return Err(step.refuse(message, first));
        };
        check_unchanged(step, site, &operand.reads(ir))?;
        operand.ops.iter().try_for_each(|&op| check_guardable(step, op))?;
        Ok(operand)
    }

    /// With all that is computed from it alone.
    pub(super) fn grown(self, step: &Step<'_>, reader: tir::Block, site: &Site) -> Operand {
        let (ir, buffer, mut operand) = (&*step.ir, self.buffer, self);
        while let [user] = ir.users(operand.value)[..]
            && let &[result] = ir.results(user)
            && ir.has(user, Traits::PURE)
            && terrace_dialects::number_width(ir.ty(result)).is_some()
            && let Some(larger) = Operand::computing(ir, reader, buffer, result, site)
            && larger.indices.iter().all(|index| operand.indices.contains(index))
            && !related_accesses(ir, &larger.reads(ir), &[site.statement]).iter().any(|access| access.writes)
            && larger.ops.iter().all(|&op| check_guardable(step, op).is_ok())
        {
            operand = larger;
        }
        operand
    }

    pub(super) fn unwidened(self, ir: &Body, reader: tir::Block, site: &Site) -> Operand {
        let narrow = Widening::of(ir, self.value).map(|(_, narrow)| narrow);
        narrow.and_then(|narrow| Operand::computing(ir, reader, self.buffer, narrow, site)).unwrap_or(self)
    }

    /// In half its width. The reader widens it again.
    pub(super) fn narrowed(mut self, step: &mut Step<'_>) -> Result<Operand> {
        let (wide, last) = (step.ir.ty(self.value), self.ops[self.ops.len() - 1]);
        let half = wide.bit_width().map(|width| width / 2).filter(|&half| half > 0);
        let Some(half) = half.filter(|&half| fits_signed(step.ir, self.value, half)) else {
            let message =
                format!("cannot prove that {} is an integer of half its width", step.ir.show(&self.value));
            return Err(step.refuse(message, last));
        };
        let (uses, builder) =
            (step.ir.uses(self.value).collect::<Vec<_>>(), &mut Builder::after(step.ir, last));
        let cut = TruncI::build(builder, self.value, Type::int(half));
        self.value = cut.result(builder);
        let restored = ExtSI::emit(builder, self.value, wide);
        uses.into_iter().for_each(|at| builder.set_operand(at, restored));
        self.ops.push(cut.op());
        Ok(self)
    }

    /// `None` if the value needs anything else from inside the site.
    fn computing(ir: &Body, reader: tir::Block, buffer: Value, value: Value, site: &Site) -> Option<Operand> {
        let (mut pending, mut seen, mut ops, mut indices) =
            (vec![value], Set::default(), Set::default(), Vec::new());
        while let Some(needed) = pending.pop() {
            if !seen.insert(needed) || !ir.is_defined_inside(needed, site.statement) {
                continue;
            }
            match ir.defining_op(needed) {
                Some(op)
                    if ir.parent(op) == Some(reader.op())
                        && !ir.effects(op).writes
                        && !ir.effects(op).allocates =>
                {
                    ops.insert(op);
                    pending.extend(ir.free_values(op));
                }
                Some(_) => return None,
                None => indices.push(needed),
            }
        }
        Some(Operand {
            buffer,
            value,
            ops: ir.ops(reader.body(ir)).filter(|op| ops.contains(op)).collect(),
            indices,
        })
    }

    pub(super) fn reads(&self, ir: &Body) -> Vec<terrace_analysis::Access> {
        self.ops.iter().flat_map(|&op| accesses(ir, op)).collect()
    }

    pub(super) fn copy_out(self, step: &mut Step<'_>, site: &Site, layout: Layout) -> Result<tir::Block> {
        let Layout { axes, repeats, bindings, mut guard, scope, suffix } = layout;
        let ir = &*step.ir;
        let is_known = |value: Value| {
            axes.iter().any(|axis| axis.variable == value) || !ir.is_defined_inside(value, site.statement)
        };
        if let Some(value) = bindings.iter().flat_map(|(_, at)| at.vars()).find(|&value| !is_known(value)) {
            return Err(step.refuse(format!("the operand depends on {}", ir.show(&value)), self.ops[0]));
        }
        let is_plain = |cond: &Cond| cond.expr.vars().into_iter().all(is_known);
        let reached = reached_where(&guard, &repeats)
            .filter(|conds| conds.iter().all(is_plain) && first_check(ir, &[site.statement]).is_none());
        guard.retain(is_plain);

        let ir = &mut *step.ir;
        let ty = BufferType {
            shape: axes.iter().map(|axis| axis.size.clone()).collect(),
            element: ir.ty(self.value),
            scope,
        };
        let packed = site.allocate(ir, ty, self.buffer, suffix);
        let name = unused_block_name(ir, ir.value_name(packed).expect("just named").to_string());
        let builder = &mut Builder::before(ir, site.statement);
        let (loops, inside) = build_loops(builder, axes.iter().map(|axis| (axis.name, axis.count.clone())));
        let at = |offsets: &[Expr], expr: &Expr| {
            expr.substitute(|value| {
                axes.iter()
                    .zip(offsets)
                    .find(|(axis, _)| axis.variable == value)
                    .map(|(axis, offset)| &axis.first + offset)
            })
        };
        let offsets = variables(builder, &loops);
        let own = axes.iter().zip(&offsets).map(|(axis, offset)| {
            (AxisKind::Spatial, Some(format!("v{}", axis.name).into()), offset.clone())
        });
        let copy = tir::Block::empty(&mut builder.at(inside), name, &own.collect::<Vec<_>>(), &[]);
        restrict(builder, copy, guard.iter().map(|cond| cond.map(|expr| at(&offsets, expr))));

        let (body, point, mut mapping) =
            (copy.body(builder), as_indices(copy.variables(builder)), Mapping::default());
        let bindings: Vec<_> =
            bindings.iter().map(|(value, binding)| (*value, at(&point, binding))).collect();
        instantiate(&mut builder.inside(body), &self.ops, &bindings, &mut mapping);
        tir::Store::build(&mut builder.inside(body), mapping.value(self.value), packed, &point);
        sweep(ir, body);
        // An index need only be in range where the reader runs. Guards on the loads are the last
        // resort, since they hide a stray index from the interpreter and from bounds checks.
        for load in ir.all::<Load>(copy.op()) {
            let doubtful = Facts::at(ir, load.op()).with(&load.guard(ir)).residue(bounds_of(ir, load));
            match &reached {
                _ if doubtful.is_empty() => {}
                Some(conds) => restrict(ir, copy, conds.iter().map(|it| it.map(|expr| at(&offsets, expr)))),
                None => guard_load(ir, load, doubtful),
            }
        }

        let (definer, offsets): (_, Vec<_>) = (
            self.ops[self.ops.len() - 1],
            axes.iter().map(|axis| Expr::from(axis.variable) - &axis.first).collect(),
        );
        let read = Load::at(&mut Builder::after(ir, definer), packed, &offsets);
        ir.set_value_name(read, ir.value_name(self.value));
        ir.replace_uses(self.value, read);
        sweep(ir, ir.block_of(definer).expect("in the reader's body"));
        super::overread::permit(step, copy)?;
        Ok(copy)
    }
}
