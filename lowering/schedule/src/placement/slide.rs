//! `sched.slide`.

use crate::nest::{check_serial, related_accesses, restrict};
use crate::stage::{Stage, inputs, outputs, outside_loads};
use crate::storage::reindex_buffer;
use crate::{BlockHandle, Primitive, Schedule, Step};
use terrace::{Cond, Expr, Op, Place, Result, Value, interface, op};
use terrace_analysis::Facts;
use terrace_dialects::sched::block;
use terrace_dialects::tir::{BufferType, For};

/// For a producer that `sched.compute_at` put in a serial loop, where the window that it computes
/// moves along one axis: keeps its storage from one iteration to the next, computes only what is
/// new, and folds that axis to the size of the window.
#[op("sched.slide", format = "$producer")]
pub struct Slide {
    #[operand(type = block())]
    producer: Value,
}

#[interface]
impl Primitive for Slide {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let producer = step.block(self.producer(step.text));
        let (stage, outputs) = (Stage::of(step, producer)?, outputs(step, producer)?);
        let (ir, name) = (&*step.ir, step.show(producer));
        let refuse = |reason: String| Err(step.refuse(format!("cannot slide {name}: {reason}"), producer));
        let along = ir.parent(stage.top).and_then(|parent| ir.cast::<For>(parent));
        let Some(along) =
            along.filter(|each| outputs.iter().all(|o| ir.defining_block(o.buffer) == Some(each.body(ir))))
        else {
            return refuse("it is not computed at a loop".into());
        };
        check_serial(step, along)?;
        outputs.iter().try_for_each(|output| outside_loads(step, producer, output.buffer).map(drop))?;
        let (time, time_name) = (along.variable(ir), step.show(along));
        let reads = inputs(ir, producer);
        if let Some(write) = related_accesses(ir, &reads, &[along.op()]).iter().find(|access| access.writes) {
            return refuse(format!("{}, inside {time_name}", write.describe(ir)));
        }
        // Its bindings may use the loop's variable, but nothing else that changes with it.
        let frame_values = ir.free_values(stage.top).into_iter().filter(|&value| value != time);
        let used = ir.ops(producer.body(ir)).flat_map(|op| ir.free_values(op)).chain(frame_values);
        let is_local = |&value: &Value| {
            ir.is_defined_inside(value, along.op()) && !ir.is_defined_inside(value, producer.op())
        };
        if let Some(value) = used.filter(is_local).find(|&value| outputs.iter().all(|o| o.buffer != value)) {
            return refuse(format!("it uses {}, which changes with {time_name}", ir.show(&value)));
        }

        // What an iteration computes must be a fixed set, seen through a window that moves.
        let moves = |(first, count): &(Expr, Expr)| first.uses(time) || count.uses(time);
        let moving: Vec<_> =
            (0..stage.coverage.ranges.len()).filter(|&axis| moves(&stage.coverage.ranges[axis])).collect();
        let (&[axis], false) = (&moving[..], stage.coverage.guard.iter().any(|cond| cond.expr.uses(time)))
        else {
            return refuse(format!("its window must move along exactly one axis as {time_name} advances"));
        };
        let (first, count) = &stage.coverage.ranges[axis];
        let (facts, previous) =
            (Facts::within(ir, along.body(ir)), |expr: &Expr| expr.with(time, &(Expr::from(time) - 1)));
        let (end, is_later) = (first + count, Cond::gt(time, along.lower(ir)));
        let advances = [first, &end]
            .into_iter()
            .all(|edge| facts.with([&is_later]).proves(&Cond::ge(edge, previous(edge))));
        let (Some(window @ 1..), true) =
            (facts.range(count).max, advances && axis < producer.spatial(ir).len())
        else {
            return refuse("its window must have a bounded size and only move forwards".into());
        };

        // In the first iteration the second term is the lesser, and the whole window is new.
        let fresh = previous(&end).minimum(first + (Expr::from(time) - along.lower(ir)) * window);
        let binding = producer.spatial(ir)[axis].clone();
        let ir = &mut *step.ir;
        restrict(ir, producer, [Cond::ge(binding, fresh)]);
        along.set_assume_independent(ir, false);
        for output in outputs {
            let folded =
                output.axes.iter().position(|&own| own == axis).expect("outputs use every spatial axis");
            let mut ty = BufferType::of_value(ir, output.buffer);
            ty.shape[folded] = window.into();
            reindex_buffer(ir, output.buffer, ty, |indices| indices[folded] = indices[folded].modulo(window));
            ir.insert(ir.defining_op(output.buffer).expect("a temporary"), Place::Before(along.op()));
        }
        Ok(Vec::new())
    }
}

impl Schedule<'_> {
    /// `sched.slide`
    pub fn slide(&mut self, producer: BlockHandle) -> Result<()> {
        self.run(|b| Slide::build(b, producer.0)).map(drop)
    }
}
