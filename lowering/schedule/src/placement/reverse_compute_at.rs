//! `sched.reverse_compute_at`.

use crate::checks::check_stays_checked;
use crate::nest::{check_can_pass, hoist_definitions, related_accesses, run_of};
use crate::stage::Stage;
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Body, Cond, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Access, Facts, Span, accesses, conflicts, coverage, footprint};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, AxisKind, For};

/// Moves a consumer into a loop of its producer. Each iteration consumes the box of elements that
/// it has finished. The block gets one new loop for each axis.
#[op("sched.reverse_compute_at", format = "$consumer, $target")]
pub struct ReverseComputeAt {
    #[operand(type = block())]
    consumer: Value,
    #[operand(type = r#loop())]
    target: Value,
}

#[interface]
impl Primitive for ReverseComputeAt {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (consumer, target) =
            (step.block(self.consumer(step.text)), step.get_loop(self.target(step.text)));
        let stage = Stage::of(step, consumer)?;
        let (ir, name, target_name) = (&*step.ir, step.show(consumer), step.show(target));
        let path =
            std::iter::once(target.op()).chain(ir.ancestors(target.op())).map_while(|op| ir.cast::<For>(op));
        let mut path: Vec<_> = path.collect();
        let depth = path.iter().position(|each| ir.block_of(each.op()) == ir.block_of(stage.top));
        let Some(depth) = depth.filter(|&depth| ir.is_before(path[depth].op(), stage.top)) else {
            return Err(step.refuse(
                format!("expected {target_name} in a nest that precedes the nest of {name}"),
                target,
            ));
        };
        path.truncate(depth + 1);
        path.reverse();
        let (root, own) = (path[0].op(), accesses(ir, consumer.op()));
        let is_read = |write: &Access| own.iter().any(|read| !read.writes && read.buffer == write.buffer);
        let mut writes = related_accesses(ir, &own, &[target.op()]);
        writes.retain(|write| write.writes && is_read(write));
        let Some(last_writer) = writes.last().and_then(|write| ir.ancestor_in(target.body(ir), write.op))
        else {
            return Err(step.refuse(format!("nothing in {target_name} writes what {name} reads"), target));
        };
        let between = run_of(ir, root, stage.top);
        check_can_pass(
            step,
            &own,
            &between[1..between.len() - 1],
            &format!("{name} cannot move up past what precedes it"),
        )?;
        check_stays_checked(step, &own, &between[..between.len() - 1])?;

        let spans = finished(ir, consumer, &writes, target);
        let skipped = guards_on_outer_loops(ir, &writes[writes.len() - 1], target);
        let used = ir.free_values(stage.top);
        hoist_definitions(step, &used, root)?;
        path.extend(stage.rebuild(step.ir, Place::After(last_writer), &spans, &skipped));
        check_order(step, consumer, root)?;
        check_same_points(step, &stage, &path)
    }
}

/// For each spatial axis of the consumer that steps through a produced buffer, the values whose
/// elements one iteration of `target` writes.
fn finished(ir: &Body, consumer: tir::Block, writes: &[Access], target: For) -> Vec<Option<Span>> {
    let axes = consumer.axes(ir);
    let mut spans: Vec<Option<Span>> = vec![None; axes.len()];
    for load in ir.all::<tir::Load>(consumer.op()) {
        let own: Vec<_> =
            writes.iter().filter(|write| write.buffer == Some(load.buffer(ir))).cloned().collect();
        if own.is_empty() {
            continue;
        }
        for (written, index) in
            footprint(ir, load.buffer(ir), &own, target.body(ir)).iter().zip(load.indices(ir))
        {
            for (axis, span) in axes.iter().zip(&mut spans).filter(|(axis, _)| axis.kind == AxisKind::Spatial)
            {
                let offset = &index - axis.variable;
                if offset.vars().is_empty() && span.is_none() {
                    *span = Some(written.shifted(&-offset));
                }
            }
        }
    }
    spans
}

/// The conditions under which an iteration of `target` produces anything at all.
fn guards_on_outer_loops(ir: &Body, write: &Access, target: For) -> Vec<Cond> {
    let is_outer = |value: Value| value == target.variable(ir) || !ir.is_defined_inside(value, target.op());
    let guard = write.block(ir).map(|producer| producer.guard(ir)).unwrap_or_default();
    guard.into_iter().filter(|cond| cond.expr.vars().into_iter().all(is_outer)).collect()
}

/// The consumer used to follow the whole nest, so nothing that it meets may now come after it.
fn check_order(step: &Step<'_>, consumer: tir::Block, root: Op) -> Result<()> {
    let (ir, own) = (&*step.ir, accesses(step.ir, consumer.op()));
    let mut others = related_accesses(ir, &own, &[root]);
    others.retain(|other| !ir.contains(consumer.op(), other.op));
    match conflicts(ir, &own, &others, root).find(|both| both.may_precede(both.first.op, both.second.op)) {
        Some(both) => {
            Err(both.refuse(step.loc, &format!("{} would run before its data is final", step.show(consumer))))
        }
        None => Ok(()),
    }
}

fn check_same_points(step: &Step<'_>, before: &Stage, loops: &[For]) -> Result<Vec<Op>> {
    let (ir, variables) = (&*step.ir, before.block.variables(step.ir));
    let point = crate::nest::as_indices(variables);
    let facts = Facts::at(ir, loops[0].op()).with(&before.coverage.contains(variables, &point));
    let now = coverage(ir, before.block, loops).map(|now| now.contains(variables, &point));
    if now.is_some_and(|conds| conds.iter().all(|cond| facts.proves(cond))) {
        return Ok(Vec::new());
    }
    let message = format!(
        "cannot prove that the tiles would run each point of {} exactly once",
        step.show(before.block)
    );
    Err(step.refuse(message, before.block))
}

impl Schedule<'_> {
    /// `sched.reverse_compute_at`
    pub fn reverse_compute_at(&mut self, consumer: BlockHandle, target: LoopHandle) -> Result<()> {
        self.run(|b| ReverseComputeAt::build(b, consumer.0, target.0)).map(drop)
    }
}
