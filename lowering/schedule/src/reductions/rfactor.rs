//! `sched.rfactor`.

use crate::find::loops_around;
use crate::nest::{
    as_indices, derived_name, instantiate, reduces_over, related_accesses, sweep, unused_block_name,
};
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Body, Builder, Cond, Expr, Mapping, Op, Place, Result, Type, Value, interface, op};
use terrace_analysis::{Update, accesses, conflicts, updates};
use terrace_dialects::arith;
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, Alloc, AxisKind, Block, BufferType, For, Init, Load, Scope, Store};

/// Gives each iteration of a reduce loop a partial result of its own, so that the loop becomes
/// spatial. The loops go to a new block, `NAME_partial`, which is the result; the old block then
/// combines the partial results, starting from its init.
#[op("sched.rfactor", format = "$target")]
pub struct RFactor {
    #[operand(type = r#loop())]
    target: Value,
    #[result(type = block())]
    partial: Value,
}

/// What the rewrite needs to know of a reduction.
struct Reduction {
    block: Block,
    updates: Vec<Update>,
    factored: For,
    /// The other reduce loops.
    others: Vec<For>,
    plan: tir::InitPlan,
}

#[interface]
impl Primitive for RFactor {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let reduction = check(step, step.get_loop(self.target(step.text)))?;
        let ir = &mut *step.ir;
        let partials: Vec<_> =
            reduction.updates.iter().map(|update| allocate(ir, &reduction, update)).collect();
        let partial = build_partial(ir, &reduction, &partials);
        rebuild_final(ir, reduction, &partials);
        Ok(vec![partial.op()])
    }
}

fn check(step: &Step<'_>, factored: For) -> Result<Reduction> {
    let (ir, loop_name) = (&*step.ir, step.show(factored));
    let found: Vec<_> = ir
        .all::<Block>(factored.op())
        .into_iter()
        .filter(|&block| reduces_over(ir, block, factored))
        .collect();
    let [block] = found[..] else {
        return Err(step.refuse(
            format!("expected one block to reduce over {loop_name}, found {}", found.len()),
            factored,
        ));
    };
    let refuse =
        |reason: &str| Err(step.refuse(format!("cannot regroup {}: {reason}", step.show(block)), block));
    let Some(updates) = updates(ir, block).filter(|_| block.ordered(ir).is_empty()) else {
        return refuse("it does not update its elements with sum, product, min, max, and, or or xor");
    };
    let plan = block.init_plan(ir, None).map_err(|fault| terrace::error!(step.loc, "{}", fault.message()))?;
    if !ir.operands(factored.op()).is_empty() {
        return refuse("the bounds of the loop depend on another");
    }
    let is_kept =
        |value: &Value| block.variables(ir).contains(value) || !ir.is_defined_inside(*value, plan.before);
    if !updates.iter().all(|update| ir.operands(update.store.op())[1..].iter().all(is_kept)) {
        return refuse("the element that it updates is chosen inside its reduce loops");
    }
    let mut writes = accesses(ir, block.op());
    writes.retain(|access| access.writes);
    if let Some(other) =
        related_accesses(ir, &writes, &[plan.before]).iter().find(|other| !ir.contains(block.op(), other.op))
    {
        return refuse(&format!("{} inside its reduce loops", other.describe(ir)));
    }
    let inside = |each: &For| ir.contains(plan.before, each.op());
    let (others, spatial): (Vec<_>, Vec<_>) = loops_around(ir, block.op())
        .into_iter()
        .filter(inside)
        .partition(|&each| reduces_over(ir, block, each));
    let mut all = conflicts(ir, &writes, &writes, plan.before);
    if all.any(|both| both.earlier_iteration(&spatial).iter().any(|way| both.is_possible(way))) {
        return refuse("two iterations of its other loops update one element");
    }
    Ok(Reduction {
        block,
        updates,
        factored,
        others: others.into_iter().filter(|&each| each != factored).collect(),
        plan,
    })
}

fn allocate(ir: &mut Body, reduction: &Reduction, update: &Update) -> Value {
    let buffer = update.store.buffer(ir);
    let mut ty = BufferType { scope: Scope::Local, ..BufferType::of_value(ir, buffer) };
    ty.shape.push(terrace_analysis::Facts::default().simplify(&reduction.factored.extent(ir).maximum(0)));
    let name = derived_name(ir, buffer, "buffer", "_partial");
    let builder = &mut Builder::before(ir, reduction.plan.before);
    let partial = Alloc::emit(builder, ty.into());
    builder.named(partial, name)
}

/// Each reduce loop becomes an axis of its own, and the factored one a spatial axis.
fn build_partial(ir: &mut Body, reduction: &Reduction, partials: &[Value]) -> Block {
    let Reduction { block, updates, factored, others, .. } = reduction;
    let (old_axes, spatial) = (block.axes(ir), block.spatial(ir).len());
    let loop_axis = |each: &For, kind| {
        (
            kind,
            Some(format!("v{}", derived_name(ir, each.variable(ir), "ax", "")).into()),
            each.variable(ir).into(),
        )
    };
    let mut axes: Vec<_> = old_axes[..spatial]
        .iter()
        .map(|axis| (axis.kind, ir.value_name(axis.variable), axis.binding.clone()))
        .collect();
    axes.push(loop_axis(factored, AxisKind::Spatial));
    axes.extend(others.iter().map(|each| loop_axis(each, AxisKind::Reduce)));
    let (name, guard) = (unused_block_name(ir, format!("{}_partial", block.name(ir))), block.guard(ir));
    let partial = Block::empty(&mut Builder::before(ir, *block), name, &axes, &guard);

    let (variables, body) = (partial.variables(ir).to_vec(), partial.body(ir));
    let loops = std::iter::once(factored).chain(others).map(|each| each.variable(ir));
    let own: Mapping = loops.zip(variables[spatial..].iter().copied()).collect();
    let values = as_indices(&variables[..spatial])
        .into_iter()
        .chain(old_axes[spatial..].iter().map(|axis| own.index(&axis.binding)));
    let point: Vec<_> = old_axes.iter().map(|axis| axis.variable).zip(values).collect();
    let ops: Vec<_> = ir.ops(block.body(ir)).filter(|&op| !ir.is::<Init>(op)).collect();
    let (lane, mut mapping) = (Expr::from(variables[spatial]) - factored.lower(ir), Mapping::default());
    let builder = &mut Builder::new(ir, Place::End(body), ir.loc(*block));
    let start = builder.new_block(&[]);
    Init::build(builder, start);
    instantiate(builder, &ops, &point, &mut mapping);
    for (update, &buffer) in updates.iter().zip(partials) {
        let load: Load = mapping.op(update.load.op()).and_then(|op| builder.cast(op)).expect("copied");
        let store: Store = mapping.op(update.store.op()).and_then(|op| builder.cast(op)).expect("copied");
        let (indices, ty) = ([store.indices(builder), vec![lane.clone()]].concat(), builder.ty(update.term));
        load.set_buffer(builder, buffer);
        load.set_indices(builder, &indices);
        store.set_buffer(builder, buffer);
        store.set_indices(builder, &indices);
        let identity = arith::constant(&mut builder.inside(start), &update.combiner.identity(ty), ty);
        Store::build(&mut builder.inside(start), identity, buffer, &indices);
    }
    sweep(ir, body);
    partial
}

/// Moves the old block after the nest, under copies of its spatial loops and a loop over the
/// partial results.
fn rebuild_final(ir: &mut Body, reduction: Reduction, partials: &[Value]) {
    let Reduction { block, updates, factored, others, plan } = reduction;
    let (name, variable) = (block.name(ir), factored.variable(ir));
    // With no other reduce loop, a partial result exists only where the whole guard holds.
    let is_fixed = |value: Value| {
        value == variable || others.is_empty() || !others.iter().any(|each| each.variable(ir) == value)
    };
    let guard: Vec<Cond> =
        block.guard(ir).into_iter().filter(|cond| cond.expr.vars().into_iter().all(is_fixed)).collect();
    let (lower, upper, lane_name) = (factored.lower(ir), factored.upper(ir), ir.value_name(variable));

    let builder = &mut Builder::new(ir, Place::After(plan.before), ir.loc(block));
    let (frame, mut mapping) = block.copy_spatial_frame(builder, name, &plan.loops, &[]);
    let lanes = For::empty(&mut Builder::before(ir, frame), lane_name, lower.clone(), upper);
    mapping.insert(variable, lanes.variable(ir));
    let spatial = frame.spatial(ir);
    ir.erase(frame);
    ir.insert(block.op(), Place::End(lanes.body(ir)));
    block.set_spatial(ir, &spatial);
    block.set_reduce(ir, &[lanes.variable(ir).into()]);
    block.set_guard(ir, &guard.iter().map(|cond| cond.map(|expr| mapping.index(expr))).collect::<Vec<_>>());

    let body = block.body(ir);
    let lane = ir.insert_argument(body, spatial.len(), Type::index(), terrace::Loc::UNKNOWN);
    ir.set_value_name(lane, terrace::Name::from(format!("v{}", derived_name(ir, variable, "ax", ""))));
    // All else, assertions and hints included, is now done by the partial block.
    let is_kept = |op: Op| {
        ir.is::<Init>(op) || updates.iter().any(|it| [it.load.op(), it.combine, it.store.op()].contains(&op))
    };
    let spent: Vec<_> = ir.ops(body).filter(|&op| !is_kept(op)).collect();
    for (update, &buffer) in updates.iter().zip(partials) {
        let indices = [update.store.indices(ir), vec![Expr::from(lane) - &lower]].concat();
        let term = Load::at(&mut Builder::before(ir, update.combine), buffer, &indices);
        ir.set_operands(update.combine, &[update.load.result(ir), term]);
    }
    spent.into_iter().rev().for_each(|op| ir.erase(op));
    (spatial.len() + 1..ir.arguments(body).len())
        .rev()
        .for_each(|position| ir.remove_argument(body, position));
}

impl Schedule<'_> {
    /// `sched.rfactor`
    pub fn rfactor(&mut self, target: LoopHandle) -> Result<BlockHandle> {
        self.run_for_block(|b| RFactor::build(b, target.0))
    }
}
