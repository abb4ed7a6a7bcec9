//! Building and rearranging loop nests: what several primitives share.

use crate::Step;
use std::cmp::Ordering;
use terrace::{Body, Builder, Cond, Expr, Mapping, Name, Op, Place, Result, Set, Traits, Value, ensure};
use terrace_analysis::{Access, Facts, accesses, conflicts};
use terrace_dialects::tir::{self, Block, For, If, LoopKind, replace_index};
use terrace_dialects::{Shaped, arith};

/// The order of two ops in the text; one that holds the other comes first.
pub fn text_order(ir: &Body, a: Op, b: Op) -> Ordering {
    let [a, b] = [a, b].map(|op| std::iter::once(op).chain(ir.ancestors(op)).collect::<Vec<_>>());
    match a.iter().rev().zip(b.iter().rev()).find(|(a, b)| a != b) {
        Some((&a, &b)) if ir.block_of(a) != ir.block_of(b) => ir.block_of(a).cmp(&ir.block_of(b)),
        Some((&a, &b)) => {
            if ir.is_before(a, b) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        }
        None => a.len().cmp(&b.len()),
    }
}

/// `base`, with a number after it if a block has that name.
pub(crate) fn unused_block_name(ir: &Body, base: String) -> Name {
    let taken: Set<Name> = ir.all::<Block>(ir.root()).iter().map(|block| block.name(ir)).collect();
    terrace::unused_name(&base, |name| taken.contains(&name))
}

/// The name of a value with something after it, or of `fallback` if it has none.
pub(crate) fn derived_name(ir: &Body, value: Value, fallback: &str, suffix: &str) -> Name {
    let own = ir.value_name(value).filter(|name| !name.starts_with(char::is_numeric));
    format!("{}{suffix}", own.as_deref().unwrap_or(fallback)).into()
}

/// Copies an op to a place, and gives the blocks in the copy names of their own.
pub(crate) fn copy_renamed(ir: &mut Body, op: Op, place: Place, mapping: &mut Mapping, suffix: &str) -> Op {
    let copy = ir.clone_op(op, mapping);
    ir.insert(copy, place);
    for block in ir.all::<Block>(copy) {
        block.set_name(ir, unused_block_name(ir, format!("{}{suffix}", block.name(ir))));
    }
    copy
}

/// Makes serial loops from 0, one inside another, and returns them with the place in the last.
pub(crate) fn build_loops(
    builder: &mut Builder<'_>,
    loops: impl IntoIterator<Item = (Name, Expr)>,
) -> (Vec<For>, Place) {
    let (mut made, mut place) = (Vec::new(), builder.place());
    for (name, count) in loops {
        let each = For::empty(&mut builder.at(place), name, 0.into(), count);
        place = Place::End(each.body(builder));
        made.push(each);
    }
    (made, place)
}

/// The variables of loops, as expressions.
pub(crate) fn variables(ir: &Body, loops: &[For]) -> Vec<Expr> {
    loops.iter().map(|each| each.variable(ir).into()).collect()
}

/// Values as expressions.
pub(crate) fn as_indices(values: &[Value]) -> Vec<Expr> {
    values.iter().map(|&value| value.into()).collect()
}

/// Makes all that a block of the IR does conditional. The conditions go into `where` lists if only
/// blocks have effects there, so that the loops stay perfectly nested.
pub(crate) fn add_guard(ir: &mut Body, body: terrace::Block, guard: &[Cond]) {
    if guard.is_empty() {
        return;
    }
    let is_inert = |op: Op| ir.has(op, Traits::PURE) || ir.is::<tir::Alloc>(op);
    let ops: Vec<_> = ir.ops(body).filter(|&op| !is_inert(op)).collect();
    if ops.iter().all(|&op| ir.is::<For>(op) || ir.is::<Block>(op)) {
        for op in ops {
            match (ir.cast::<For>(op), ir.cast::<Block>(op)) {
                (Some(each), _) => terrace::recurse(|| add_guard(ir, each.body(ir), guard)),
                (_, Some(block)) => block.set_guard(ir, &[block.guard(ir), guard.to_vec()].concat()),
                _ => {}
            }
        }
    } else {
        let (all, loc): (Vec<_>, _) = (ir.ops(body).collect(), ir.loc(ops[0]));
        let then = If::guarded(&mut Builder::new(ir, Place::End(body), loc), guard).then(ir);
        all.into_iter().for_each(|op| ir.insert(op, Place::End(then)));
    }
}

/// Adds to a block's `where` list those conditions that do not follow from what is known there.
pub(crate) fn restrict(ir: &mut Body, block: Block, conds: impl IntoIterator<Item = Cond>) {
    let needed = Facts::at(ir, block.op()).residue(block.guard(ir).into_iter().chain(conds));
    block.set_guard(ir, &needed);
}

/// Makes a load happen only where the conditions hold; elsewhere its value must not matter.
pub(crate) fn guard_load(ir: &mut Body, load: tir::Load, conds: impl IntoIterator<Item = Cond>) {
    let more = Facts::at(ir, load.op()).with(&load.guard(ir)).residue(conds);
    if more.is_empty() {
        return;
    }
    if load.otherwise(ir).is_none() {
        let ty = ir.ty(load.result(ir));
        let zero = arith::zero(&mut Builder::before(ir, load), ty);
        load.set_otherwise(ir, Some(zero));
    }
    load.set_guard(ir, &[load.guard(ir), more].concat());
}

/// Refuses a load that [`guard_load`] could not give a value to.
pub(crate) fn check_guardable(step: &Step<'_>, top: Op) -> Result<()> {
    for access in accesses(step.ir, top).iter().filter(|access| !access.writes) {
        let is_number =
            |load: tir::Load| terrace_dialects::number_width(step.ir.ty(load.result(step.ir))).is_some();
        if !step.ir.cast(access.op).is_some_and(is_number) {
            return Err(
                step.refuse(format!("cannot guard an access: {}", access.describe(step.ir)), access.op)
            );
        }
    }
    Ok(())
}

/// The conditions for a load to stay inside its buffer.
pub(crate) fn bounds_of(ir: &Body, load: tir::Load) -> Vec<Cond> {
    Shaped::of(ir.ty(load.buffer(ir))).expect("verified to be a buffer").bounds(&load.indices(ir))
}

/// Copies ops to the builder's place with index values replaced by expressions. The mapping then
/// leads to the copies.
pub(crate) fn instantiate(
    builder: &mut Builder<'_>,
    ops: &[Op],
    indices: &[(Value, Expr)],
    mapping: &mut Mapping,
) -> Vec<Op> {
    let stand_ins: Vec<_> = indices.iter().map(|(_, expr)| tir::Index::build(builder, expr)).collect();
    indices.iter().zip(&stand_ins).for_each(|((old, _), new)| mapping.insert(*old, new.result(builder)));
    let copies = ops.iter().map(|&op| builder.copy(op, mapping)).collect();
    for ((_, expr), stand_in) in indices.iter().zip(stand_ins) {
        let value = stand_in.result(builder);
        for user in builder.users(value) {
            builder.map_indices(user, |index| index.with(value, expr));
        }
    }
    copies
}

/// Erases the ops in a block of the IR that no longer matter, last first.
pub(crate) fn sweep(ir: &mut Body, body: terrace::Block) {
    for op in ir.ops(body).collect::<Vec<_>>().into_iter().rev() {
        if ir.is_dead(op) && !ir.results(op).is_empty() {
            ir.erase(op);
        }
    }
}

/// Replaces a loop by what it holds, with an expression for its variable.
pub(crate) fn dissolve(ir: &mut Body, each: For, value: &Expr, place: Place) {
    ir.move_ops(each.body(ir), place);
    replace_index(ir, each.variable(ir), value);
    ir.erase(each);
}

/// Moves the allocations and pure ops that define `values` to before `point`, where they follow it.
pub(crate) fn hoist_definitions(step: &mut Step<'_>, values: &[Value], point: Op) -> Result<()> {
    for &value in values {
        let ir = &*step.ir;
        let Some(definer) = ir.defining_op(value).filter(|&op| ir.block_of(op) == ir.block_of(point)) else {
            continue;
        };
        if ir.is_before(definer, point) {
            continue;
        }
        if !ir.has(definer, Traits::PURE) && !ir.is::<tir::Alloc>(definer) {
            return Err(
                step.refuse(format!("{} is not computed yet at the new place", ir.show(&value)), definer)
            );
        }
        let operands = ir.operands(definer).to_vec();
        terrace::recurse(|| hoist_definitions(step, &operands, point))?;
        step.ir.insert(definer, Place::Before(point));
    }
    Ok(())
}

/// The ops of a block of the IR from `first` to `last`, both included.
pub(crate) fn run_of(ir: &Body, first: Op, last: Op) -> Vec<Op> {
    let all = std::iter::successors(Some(first), |&op| ir.next(op).filter(|_| op != last));
    if first == last || ir.is_before(first, last) { all.collect() } else { Vec::new() }
}

/// The accesses inside `ops` to the storage that any of `wanted` touches.
pub(crate) fn related_accesses(ir: &Body, wanted: &[Access], ops: &[Op]) -> Vec<Access> {
    let storages: Set<_> = wanted.iter().map(|access| access.storage(ir)).collect();
    let touches = |op: Op| {
        let is_wanted = |&operand: &Value| storages.contains(&Some(tir::storage_of(ir, operand)));
        ir.regions(op).is_empty() && (storages.contains(&None) || ir.operands(op).iter().any(is_wanted))
    };
    let found = ops.iter().flat_map(|&top| ir.pre_order(top)).filter(|&op| touches(op));
    found.flat_map(|op| accesses(ir, op)).collect()
}

/// Refuses if any of `moved` may meet an access inside `passed`, which are neighbours in one block
/// of the IR.
pub(crate) fn check_can_pass(step: &Step<'_>, moved: &[Access], passed: &[Op], message: &str) -> Result<()> {
    let ir = &*step.ir;
    let Some(scope) = passed.first().and_then(|&op| ir.parent(op)) else { return Ok(()) };
    let others = related_accesses(ir, moved, passed);
    let outer: Vec<For> = ir.cast(scope).into_iter().collect();
    match conflicts(ir, moved, &others, scope).find(|both| both.is_possible(&both.same_iteration(&outer))) {
        Some(both) => Err(both.refuse(step.loc, message)),
        None => Ok(()),
    }
}

/// Whether a loop of any kind holds the op.
pub(crate) fn is_repeated(ir: &Body, op: Op) -> bool {
    ir.ancestors(op).any(|outer| ir.is::<For>(outer) || ir.is::<tir::While>(outer))
}

/// Makes the accesses of a block to one buffer go to another. Its views and hints stay as they are.
pub(crate) fn redirect(ir: &mut Body, block: Block, from: Value, to: Value) {
    for access in accesses(ir, block.op()).into_iter().filter(|access| access.buffer == Some(from)) {
        ir.replace_uses_within(access.op, from, to);
    }
}

/// Refuses a loop whose kind a step would lose.
pub(crate) fn check_serial(step: &Step<'_>, each: For) -> Result<()> {
    let (kind, name) = (each.kind(step.ir), step.show(each));
    ensure!(kind == LoopKind::Serial, step.loc, "expected a serial loop, but {name} is already `{kind}`");
    Ok(())
}

/// Whether a reduce axis of the block uses the loop.
pub(crate) fn reduces_over(ir: &Body, block: Block, each: For) -> bool {
    block.reduce(ir).iter().any(|binding| binding.uses(each.variable(ir)))
}

/// The blocks inside `top` that have an init.
pub(crate) fn blocks_with_init(ir: &Body, top: Op) -> Vec<Block> {
    ir.all::<Block>(top).into_iter().filter(|block| block.init(ir).is_some()).collect()
}
