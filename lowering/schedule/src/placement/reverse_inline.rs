//! `sched.reverse_compute_inline`.

use super::inline::check_elementwise;
use crate::checks::check_stays_checked;
use crate::checks::first_check;
use crate::nest::{check_can_pass, hoist_definitions, instantiate, is_repeated, run_of, sweep};
use crate::stage::{Stage, outputs, temporary};
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Body, Builder, Expr, Mapping, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Access, Facts, accesses};
use terrace_dialects::sched::block;
use terrace_dialects::tir::{self, If, Load, Store};

/// Folds an elementwise consumer into the block that writes the temporary it reads, and erases the
/// consumer. Its other inputs must be ready before that block's nest starts.
#[op("sched.reverse_compute_inline", format = "$consumer")]
pub struct ReverseComputeInline {
    #[operand(type = block())]
    consumer: Value,
}

#[interface]
impl Primitive for ReverseComputeInline {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        reverse_inline(step, step.block(self.consumer(step.text))).map(|_| Vec::new())
    }
}

/// The store, latest in the text, that writes a temporary which the block reads.
fn latest_store(ir: &Body, consumer: tir::Block) -> Option<Store> {
    let buffers = ir.all::<Load>(consumer.op()).into_iter().map(|load| load.buffer(ir));
    let users = buffers
        .filter(|&buffer| ir.defined_by::<tir::Alloc>(buffer).is_some())
        .flat_map(|buffer| ir.users(buffer));
    let stores = users
        .filter_map(|user| ir.cast::<Store>(user))
        .filter(|store| !ir.contains(consumer.op(), store.op()));
    stores.max_by(|a, b| crate::nest::text_order(ir, a.op(), b.op()))
}

/// Whether the block only stores what it computes from other buffers, so that a point may run twice.
fn is_repeatable(ir: &Body, block: tir::Block) -> bool {
    let all = accesses(ir, block.op());
    let is_read =
        |write: &Access| all.iter().any(|read| !read.writes && read.storage(ir) == write.storage(ir));
    let is_plain = |write: &Access| ir.is::<Store>(write.op) && !is_read(write);
    first_check(ir, &[block.op()]).is_none() && all.iter().filter(|access| access.writes).all(is_plain)
}

/// Returns the producer.
pub(super) fn reverse_inline(step: &mut Step<'_>, consumer: tir::Block) -> Result<tir::Block> {
    check_elementwise(step, consumer)?;
    if !is_repeatable(step.ir, consumer) {
        outputs(step, consumer)?;
    }
    let (stage, ir, name) = (Stage::of(step, consumer)?, &*step.ir, step.show(consumer));
    let found = latest_store(ir, consumer)
        .and_then(|store| Some((store, ir.cast::<tir::Block>(ir.parent(store.op())?)?)));
    let Some((store, producer)) = found else {
        return Err(
            step.refuse(format!("{name} reads no temporary that a block stores to directly"), consumer)
        );
    };
    let (buffer, producer_name) = (store.buffer(ir), step.show(producer));
    if !producer.reduce(ir).is_empty() {
        return Err(step.refuse(
            format!("{producer_name} is a reduction; give it a `sched.cache_write` first"),
            producer,
        ));
    }
    let alloc = temporary(step, buffer)?;
    crate::storage::check_exact(step, buffer)?;
    let users = ir.users(buffer).into_iter().filter(|&user| user != store.op());
    let as_load = |user: Op| {
        let message = || {
            format!("expected only {producer_name} to write {}, and only {name} to read it", ir.show(&buffer))
        };
        ir.cast::<Load>(user)
            .filter(|_| ir.parent(user) == Some(consumer.op()))
            .ok_or_else(|| step.refuse(message(), user))
    };
    let loads: Vec<_> = users.map(as_load).collect::<Result<_>>()?;
    let Some(point) = consumer_point(ir, &stage, &loads, store) else {
        return Err(step.refuse(
            format!("expected {name} to read one element of {} for each of its points", ir.show(&buffer)),
            loads[0],
        ));
    };
    let root = ir.block_of(stage.top).and_then(|scope| ir.ancestor_in(scope, store.op()));
    let is_fresh = ir.block_of(alloc.op()) == ir.block_of(stage.top) || !is_repeated(ir, stage.top);
    let Some(root) = root.filter(|&root| is_fresh && ir.is_before(root, stage.top)) else {
        return Err(step.refuse(
            format!("expected {producer_name} in a nest that precedes the nest of {name}"),
            producer,
        ));
    };
    let mut others = accesses(ir, consumer.op());
    others.retain(|access| access.buffer != Some(buffer));
    let passed = run_of(ir, root, stage.top);
    check_can_pass(
        step,
        &others,
        &passed[..passed.len() - 1],
        &format!("{name} cannot move up into {producer_name}"),
    )?;
    check_stays_checked(step, &others, &passed[..passed.len() - 1])?;

    let guard = Facts::at(ir, store.op()).residue(stage.coverage.contains(consumer.variables(ir), &point));
    let used = ir.free_values(stage.top);
    hoist_definitions(step, &used, root)?;
    let ir = &mut *step.ir;
    let mut mapping: Mapping = loads.iter().map(|load| (load.result(ir), store.value(ir))).collect();
    let ops: Vec<_> =
        ir.ops(consumer.body(ir)).filter(|&op| loads.iter().all(|load| load.op() != op)).collect();
    let point: Vec<_> = consumer.variables(ir).iter().copied().zip(point).collect();
    let mut place = Place::Before(store.op());
    if !guard.is_empty() {
        place = Place::End(If::guarded(&mut Builder::before(ir, store), &guard).then(ir));
    }
    instantiate(&mut Builder::new(ir, place, ir.loc(consumer)), &ops, &point, &mut mapping);
    let (body, _) = ir.resolve(place);
    [store.op(), stage.top, alloc.op()].into_iter().for_each(|op| ir.erase(op));
    sweep(ir, body);
    Ok(producer)
}

/// The consumer's point that reads the element which `store` writes, if its loads all take the
/// same element and each axis either steps through the buffer or has one value.
fn consumer_point(ir: &Body, stage: &Stage, loads: &[Load], store: Store) -> Option<Vec<Expr>> {
    let (indices, variables) = (loads.first()?.indices(ir), stage.block.variables(ir));
    loads.iter().all(|load| load.indices(ir) == indices && load.guard(ir).is_empty()).then_some(())?;
    let mut point: Vec<Option<Expr>> = vec![None; variables.len()];
    for (read, written) in indices.iter().zip(store.indices(ir)) {
        match variables.iter().position(|&variable| (read - variable).vars().is_empty()) {
            Some(axis) if point[axis].is_none() => point[axis] = Some(written - read + variables[axis]),
            None if read.vars().is_empty()
                && Facts::at(ir, store.op()).proves(&terrace::Cond::equal(read, written)) => {}
            _ => return None,
        }
    }
    let complete = |(at, (first, count)): (Option<Expr>, &(Expr, Expr))| {
        at.or_else(|| count.is(1).then(|| first.clone()))
    };
    point.into_iter().zip(&stage.coverage.ranges).map(complete).collect()
}

impl Schedule<'_> {
    /// `sched.reverse_compute_inline`
    pub fn reverse_compute_inline(&mut self, consumer: BlockHandle) -> Result<()> {
        self.run(|b| ReverseComputeInline::build(b, consumer.0)).map(drop)
    }
}
