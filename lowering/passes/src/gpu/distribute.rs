//! Moving a loop with independent iterations inwards, past other loops and around ops that leave it.

use super::empty_copy;
use super::storage::{add_axis, new_buffer};
use itertools::Itertools;
use terrace_analysis::{combined_updates, thread_axis};
use terrace_dialects::simt::Launch;
use terrace_dialects::tir::{Alloc, For, If, Load, LoopKind, Scope, Store, VLoad, VStore, View};
use terrace_ir::{Body, Builder, Expr, Mapping, Op, Place, Result, Set, Traits, Value, ensure, recurse};

/// What becomes of the ops in a loop. All others stay inside copies of it.
#[derive(Default)]
pub(super) struct Distribution {
    /// The values that are the same in every iteration. The ops that give them leave the loop.
    pub invariant: Set<Value>,
    /// Loops and branches on invariant operands, which leave the loop and get copies of it inside.
    pub entered: Set<Op>,
    /// Ops that leave the loop whole, and then run once.
    pub lifted: Set<Op>,
}

impl Distribution {
    /// Finds the invariant values, taking the buffers in `common` to be such.
    pub(crate) fn of(ir: &Body, each: For, common: &Set<Value>) -> Distribution {
        let mut plan = Distribution { invariant: common.clone(), ..Distribution::default() };
        for op in ir.pre_order(each.op()).skip(1) {
            if ir.operands(op).iter().all(|&operand| plan.is_invariant(ir, each, operand)) {
                plan.invariant.extend(ir.cast::<For>(op).map(|inner| inner.variable(ir)));
                plan.invariant.extend(ir.results(op).iter().filter(|_| ir.has(op, Traits::PURE)));
            }
        }
        plan
    }

    pub(crate) fn is_invariant(&self, ir: &Body, each: For, value: Value) -> bool {
        self.invariant.contains(&value) || !ir.is_defined_inside(value, each.op())
    }

    /// Whether the loop can move into this op, once it is directly around it.
    pub(crate) fn can_enter(&self, ir: &Body, each: For, op: Op) -> bool {
        (ir.is::<For>(op) || ir.is::<If>(op))
            && ir.results(op).is_empty()
            && ir.operands(op).iter().all(|&operand| self.is_invariant(ir, each, operand))
    }

    /// The loop's extent must depend on no value.
    pub(crate) fn apply(&self, ir: &mut Body, each: For) {
        let leaves = |op: Op| self.entered.contains(&op) || self.lifted.contains(&op);
        if !ir.ops(each.body(ir)).any(leaves) {
            return;
        }
        for op in ir.ops(each.body(ir)).collect_vec() {
            if ir.results(op).first().is_some_and(|result| self.invariant.contains(result)) {
                ir.insert(op, Place::Before(each.op()));
            }
        }
        // The copies of the loop, each with whether it lies in an entered op.
        let (mut copies, mut open) = (Vec::new(), None);
        for op in ir.ops(each.body(ir)).collect_vec() {
            if !leaves(op) {
                let copy = *open.get_or_insert_with(|| {
                    copies.push((empty_copy(&mut Builder::before(ir, each), each), false));
                    copies[copies.len() - 1].0
                });
                ir.insert(op, Place::End(copy.body(ir)));
                continue;
            }
            open = None;
            ir.insert(op, Place::Before(each.op()));
            for block in ir.blocks_of(op).filter(|_| self.entered.contains(&op)).collect_vec() {
                let copy = empty_copy(&mut Builder::before(ir, each), each);
                ir.move_ops(block, Place::End(copy.body(ir)));
                ir.insert(copy.op(), Place::End(block));
                copies.push((copy, true));
            }
        }
        let all = copies.iter().map(|&(copy, _)| copy).collect_vec();
        let runs = copies.iter().filter(|(_, is_nested)| !is_nested).map(|&(copy, _)| copy).collect_vec();
        reconnect(ir, each, &runs, &all);
        for (copy, is_nested) in copies {
            ir.replace_uses_within(copy.op(), each.variable(ir), copy.variable(ir));
            if !ir.effects(copy.op()).writes {
                ir.erase(copy);
            } else if is_nested {
                recurse(|| self.apply(ir, copy));
            }
        }
        ir.erase(each);
    }
}

/// Gives each copy of a loop the values and buffers that it uses from an earlier one among `runs`.
fn reconnect(ir: &mut Body, each: For, runs: &[For], copies: &[For]) {
    let (index, extent) = (Expr::from(each.variable(ir)) - each.lower(ir), each.extent(ir));
    let using = |ir: &Body, value: Value| {
        let users = ir.users(value);
        let uses = |copy: &For| users.iter().any(|&user| ir.contains(copy.op(), user));
        copies.iter().copied().filter(uses).collect_vec()
    };
    let ops_of =
        |ir: &Body| runs.iter().flat_map(|&run| ir.ops(run.body(ir)).map(move |op| (run, op))).collect_vec();
    for (run, op) in ops_of(ir) {
        let Some(alloc) = ir.cast::<Alloc>(op) else { continue };
        let has_view = ir.users(alloc.buffer(ir)).into_iter().any(|user| ir.is::<View>(user));
        match using(ir, alloc.buffer(ir))[..] {
            [only] if !has_view && runs.contains(&only) => ir.insert(op, Place::Start(only.body(ir))),
            _ => {
                add_axis(ir, alloc, &index, extent.clone());
                ir.insert(op, Place::Before(run.op()));
            }
        }
    }
    // Users come first, so that what is recomputed for them gets its own operands in turn.
    for (run, op) in ops_of(ir).into_iter().rev() {
        for value in ir.results(op).to_vec() {
            let later = using(ir, value).into_iter().filter(|&copy| copy != run).collect_vec();
            let is_kept = !later.is_empty() && !ir.has(op, Traits::PURE);
            let kept = is_kept.then(|| keep(ir, value, run, &index, &extent));
            for copy in later {
                let (start, loc, ty) = (Place::Start(copy.body(ir)), ir.loc(op), ir.ty(value));
                let builder = &mut Builder::new(ir, start, loc);
                let again = match (kept, ty.lanes()) {
                    (Some(buffer), None) => Load::at(builder, buffer, std::slice::from_ref(&index)),
                    (Some(buffer), Some(_)) => {
                        VLoad::emit(builder, buffer, &[index.clone(), 0.into()], None, None, ty)
                    }
                    (None, _) => {
                        let mut mapping = Mapping::default();
                        builder.copy(op, &mut mapping);
                        mapping.value(value)
                    }
                };
                ir.replace_uses_within(copy.op(), value, again);
            }
        }
    }
}

/// A buffer that holds each iteration's value.
fn keep(ir: &mut Body, value: Value, run: For, index: &Expr, extent: &Expr) -> Value {
    let (ty, op) = (ir.ty(value), ir.defining_op(value).expect("it is a result"));
    let shape = [extent.clone()].into_iter().chain(ty.lanes().map(|lanes| (lanes as i64).into())).collect();
    let buffer = new_buffer(&mut Builder::before(ir, run), "kept", shape, ty.scalar(), Scope::Local);
    let builder = &mut Builder::after(ir, op);
    match ty.lanes() {
        None => _ = Store::build(builder, value, buffer, std::slice::from_ref(index)),
        Some(_) => _ = VStore::build(builder, value, buffer, &[index.clone(), 0.into()], None),
    }
    buffer
}

/// Moves each `vthread` loop inside the thread loops and serial loops that it holds, and unrolls it.
pub(super) fn interleave_virtual_threads(ir: &mut Body, launch: Launch) -> Result<()> {
    for op in ir.post_order(launch.op()) {
        let Some(each) = ir.cast::<For>(op).filter(|each| each.kind(ir) == LoopKind::VirtualThread) else {
            continue;
        };
        let (variable, extent) = (ir.show(&each.variable(ir)), ir.show(&each.extent(ir)));
        ensure!(
            each.extent(ir).as_constant().is_some(),
            ir.loc(each),
            "expected a constant extent for the vthread loop {variable}, found {extent}"
        );
        each.set_kind(ir, LoopKind::Unroll);
        each.set_assume_independent(ir, false);
        let is_passed = |inner: For| {
            (inner.kind(ir) == LoopKind::Serial || thread_axis(inner.kind(ir)).is_some())
                && combined_updates(ir, inner).is_none()
        };
        let mut plan = Distribution::of(ir, each, &Set::default());
        let is_entered =
            |&op: &Op| plan.can_enter(ir, each, op) && ir.all::<For>(op).into_iter().any(is_passed);
        plan.entered = ir.pre_order(each.op()).skip(1).filter(is_entered).collect();
        plan.apply(ir, each);
    }
    Ok(())
}
