//! `sched.run_ahead`: software pipelining.

use crate::checks::{check_stays_checked, first_check};
use crate::nest::{build_loops, check_serial, copy_renamed, derived_name, related_accesses, text_order};
use crate::schedule::values;
use crate::stage::temporary;
use crate::storage::reindex_buffer;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use itertools::Itertools;
use terrace::{Body, Builder, Cond, Expr, Mapping, Op, Place, Result, Value, ensure, interface, op};
use terrace_analysis::{Access, accesses};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{Alloc, BufferType, For, If, Index, StrideRule, replace_index};

const MAX_DISTANCE: i64 = 64;

/// Makes the nests of some blocks run some iterations ahead of the rest of a loop, so that their
/// loads are under way while it computes. Copies named `NAME_first` start the first iterations.
///
/// What they write must be temporaries of one iteration. These get a leading axis of one slot for
/// each iteration in flight. With `in_place` the nests move behind the last reader, and refill the
/// slot that it has just used, which takes one slot less.
///
/// ```mlir
/// sched.run_ahead %a_fetch, %b_fetch in %ko by 1 in_place
/// ```
#[op("sched.run_ahead", format = "$blocks in $target by $distance {$in_place}")]
pub struct RunAhead {
    #[operand(type = block())]
    blocks: Vec<Value>,
    #[operand(type = r#loop())]
    target: Value,
    #[attr]
    distance: i64,
    #[attr(flag)]
    in_place: bool,
}

#[interface]
impl Primitive for RunAhead {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (each, distance) = (step.get_loop(self.target(step.text)), self.distance(step.text));
        check_serial(step, each)?;
        ensure!(
            (1..=MAX_DISTANCE).contains(&distance),
            step.loc,
            "expected a distance from 1 to {MAX_DISTANCE}, found {distance}"
        );
        let early = statements(step, each, self.blocks(step.text))?;
        let (outputs, last_reader) = check(step, each, &early)?;

        let (ir, in_place) = (&mut *step.ir, self.in_place(step.text));
        let (time, lower, upper) = (each.variable(ir), each.lower(ir), each.upper(ir));
        let slots = distance + i64::from(!in_place);
        for alloc in outputs {
            ir.insert(alloc.op(), Place::Before(each.op()));
            if slots > 1 {
                add_slots(ir, alloc, slots, &(Expr::from(time) - &lower).modulo(slots));
            }
        }
        each.set_assume_independent(ir, false);

        let name = derived_name(ir, time, "ax", "_first");
        let (first, inside) = build_loops(&mut Builder::before(ir, each), [(name, distance.into())]);
        let start = &lower + first[0].variable(ir);
        let (body, stand_in) = when_in_range(ir, inside, &start, &upper, each);
        let mut mapping: Mapping = [(time, stand_in)].into_iter().collect();
        for &op in &early {
            copy_renamed(ir, op, Place::End(body), &mut mapping, "_first");
        }
        settle(ir, stand_in, &start);

        let next = Expr::from(time) + distance;
        let place = if in_place { Place::After(last_reader) } else { Place::Before(early[0]) };
        let (body, stand_in) = when_in_range(ir, place, &next, &upper, each);
        for op in early {
            ir.insert(op, Place::End(body));
            ir.replace_uses_within(op, time, stand_in);
        }
        settle(ir, stand_in, &next);
        Ok(Vec::new())
    }
}

/// The ops of the loop's body that hold the blocks, in order.
fn statements(step: &Step<'_>, each: For, blocks: &[Value]) -> Result<Vec<Op>> {
    let (ir, body) = (&*step.ir, each.body(step.ir));
    ensure!(!blocks.is_empty(), step.loc, "expected at least one block");
    let holder = |&handle: &Value| {
        let block = step.op(handle);
        let outside = || format!("expected {} inside {}", step.show(block), step.show(each));
        ir.ancestor_in(body, block).ok_or_else(|| step.refuse(outside(), block))
    };
    let holders: Vec<_> = blocks.iter().map(holder).try_collect()?;
    Ok(ir.ops(body).filter(|op| holders.contains(op)).collect())
}

/// The early statements must be a function of the iteration alone, which only later statements of
/// that iteration see. Returns the temporaries that they fill, and the last statement to read one.
fn check(step: &Step<'_>, each: For, early: &[Op]) -> Result<(Vec<Alloc>, Op)> {
    let (ir, body, name) = (&*step.ir, each.body(step.ir), step.show(each));
    let is_early = |op: Op| early.iter().any(|&statement| ir.contains(statement, op));
    let mut own: Vec<_> = early.iter().flat_map(|&op| accesses(ir, op)).collect();
    own.retain(|access| {
        access.storage(ir).and_then(|made| ir.defining_op(made)).is_none_or(|op| !is_early(op))
    });
    if let Some(check) = first_check(ir, early) {
        return Err(step.refuse(format!("`{}` might fail sooner than it does", ir.name(check)), check));
    }
    check_stays_checked(step, &own, &[each.op()])?;
    let mut outputs = Vec::new();
    for write in own.iter().filter(|access| access.writes) {
        let Some(buffer) = write.buffer.filter(|&buffer| ir.defining_block(buffer) == Some(body)) else {
            let message = format!("{}, which is no temporary of one iteration of {name}", write.describe(ir));
            return Err(step.refuse(message, write.op));
        };
        outputs.push(temporary(step, buffer)?);
    }
    let is_output = |value: Value| outputs.iter().any(|alloc| alloc.buffer(ir) == value);
    let (mut last, others) = (early[early.len() - 1], related_accesses(ir, &own, &[each.op()]));
    for other in others.iter().filter(|other| !is_early(other.op)) {
        let statement = ir.ancestor_in(body, other.op).expect("it was found in the loop");
        let is_consumer = other.buffer.is_some_and(is_output);
        let is_later_write = |write: &Access| {
            write.writes && write.buffer == other.buffer && text_order(ir, statement, write.op).is_lt()
        };
        if other.writes || own.iter().any(is_later_write) {
            let message = format!("the blocks cannot run ahead in {name}, where {}", other.describe(ir));
            return Err(step.refuse(message, other.op));
        }
        last = if is_consumer && ir.is_before(last, statement) { statement } else { last };
    }
    let is_pinned = |&value: &Value| ir.is_defined_inside(value, each.op()) && !is_output(value);
    let used = early.iter().flat_map(|&op| ir.free_values(op));
    if let Some(value) = used.filter(is_pinned).find(|&value| value != each.variable(ir)) {
        return Err(
            step.refuse(format!("the blocks use {}, which is computed in {name}", ir.show(&value)), each)
        );
    }
    if let Some(&valued) = early.iter().find(|&&op| !ir.results(op).is_empty()) {
        return Err(step.refuse(format!("expected no results from {}", step.show(valued)), valued));
    }
    Ok((outputs.into_iter().unique().collect(), last))
}

fn add_slots(ir: &mut Body, alloc: Alloc, slots: i64, slot: &Expr) {
    let mut ty = BufferType::of_value(ir, alloc.buffer(ir));
    ty.shape.insert(0, slots.into());
    reindex_buffer(ir, alloc.buffer(ir), ty, |indices| indices.insert(0, slot.clone()));
    alloc.set_stride(ir, alloc.stride(ir).map(|rule| StrideRule { axis: rule.axis + 1, ..rule }));
}

/// Makes a branch that runs if the loop has this iteration, and a value that stands for it there.
fn when_in_range(
    ir: &mut Body,
    place: Place,
    time: &Expr,
    upper: &Expr,
    each: For,
) -> (terrace::Block, Value) {
    let builder = &mut Builder::new(ir, place, ir.loc(each));
    let body = If::guarded(builder, &[Cond::lt(time, upper)]).then(builder);
    (body, Index::emit(&mut builder.inside(body), time))
}

fn settle(ir: &mut Body, stand_in: Value, time: &Expr) {
    replace_index(ir, stand_in, time);
    ir.erase(ir.defining_op(stand_in).expect("a `tir.index`"));
}

impl Schedule<'_> {
    /// `sched.run_ahead`
    pub fn run_ahead(
        &mut self,
        blocks: &[BlockHandle],
        target: LoopHandle,
        distance: i64,
        in_place: bool,
    ) -> Result<()> {
        let build = |b: &mut Builder<'_>| {
            let op = RunAhead::build(b, &values(blocks), target.0, distance);
            op.set_in_place(b, in_place);
            op
        };
        self.run(build).map(drop)
    }
}
