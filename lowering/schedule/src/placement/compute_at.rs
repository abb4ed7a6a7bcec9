//! `sched.compute_at`.

use crate::nest::{check_can_pass, run_of};
use crate::stage::{Output, Stage, inputs, outputs, outside_loads};
use crate::{BlockHandle, LoopHandle, Primitive, Schedule, Step};
use terrace::{Body, Op, Place, Result, Value, interface, op};
use terrace_analysis::{Access, Facts, Span, accesses, footprint};
use terrace_dialects::sched::{block, r#loop};
use terrace_dialects::tir::{self, For};

/// Moves the producer of temporaries into a loop that holds all their readers. Each iteration
/// computes the box of elements that it reads, in storage of its own. The block gets one new loop
/// for each axis.
#[op("sched.compute_at", format = "$producer, $target")]
pub struct ComputeAt {
    #[operand(type = block())]
    producer: Value,
    #[operand(type = r#loop())]
    target: Value,
}

#[interface]
impl Primitive for ComputeAt {
    fn apply(&self, step: &mut Step<'_>) -> Result<Vec<Op>> {
        let (producer, target) =
            (step.block(self.producer(step.text)), step.get_loop(self.target(step.text)));
        let (stage, outputs) = (Stage::of(step, producer)?, outputs(step, producer)?);
        let (ir, name, target_name) = (&*step.ir, step.show(producer), step.show(target));
        let root = ir.block_of(stage.top).and_then(|scope| ir.ancestor_in(scope, target.op()));
        let Some(root) = root.filter(|&root| ir.is_before(stage.top, root)) else {
            return Err(step.refuse(
                format!("expected {target_name} in a nest that follows the nest of {name}"),
                target,
            ));
        };
        let mut reads = Vec::new();
        for output in &outputs {
            for load in outside_loads(step, producer, output.buffer)? {
                let read = accesses(ir, load.op()).remove(0);
                if !ir.contains(target.op(), load.op()) {
                    return Err(step.refuse(format!("{}, outside {target_name}", read.describe(ir)), load));
                }
                reads.push(read);
            }
        }
        let is_reader = |&op: &Op| reads.iter().any(|read| ir.contains(op, read.op));
        let Some(first_reader) = ir.ops(target.body(ir)).find(is_reader) else {
            return Err(step.refuse(format!("nothing in {target_name} reads what {name} writes"), target));
        };
        check_storage_is_fresh(step, &stage, &outputs)?;
        let message = format!("an input of {name} may change before its new place");
        check_can_pass(step, &inputs(ir, producer), &run_of(ir, stage.top, root)[1..], &message)?;

        let spans = needed(ir, producer, &outputs, &reads, target);
        for output in &outputs {
            let alloc = step.ir.defining_op(output.buffer).expect("a temporary");
            step.ir.insert(alloc, Place::Before(first_reader));
        }
        stage.rebuild(step.ir, Place::Before(first_reader), &spans, &[]);
        Ok(Vec::new())
    }
}

/// Readers must not count on what an earlier execution of the nest left behind.
fn check_storage_is_fresh(step: &Step<'_>, stage: &Stage, outputs: &[Output]) -> Result<()> {
    let ir = &*step.ir;
    for output in outputs {
        let outlived = |&op: &Op| !ir.is::<tir::If>(op) && !ir.is_defined_inside(output.buffer, op);
        if let Some(outer) = ir.ancestors(stage.top).find(outlived) {
            let message = format!(
                "{} is kept from one run of {} to the next",
                ir.show(&output.buffer),
                step.show(outer)
            );
            return Err(step.refuse(message, outer));
        }
    }
    Ok(())
}

/// For each axis of the producer, the values that one iteration of `target` needs.
pub(super) fn needed(
    ir: &Body,
    producer: tir::Block,
    outputs: &[Output],
    reads: &[Access],
    target: For,
) -> Vec<Option<Span>> {
    let facts = Facts::within(ir, target.body(ir));
    let mut spans: Vec<Option<Span>> = vec![None; producer.variables(ir).len()];
    for output in outputs {
        let own: Vec<_> = reads.iter().filter(|read| read.buffer == Some(output.buffer)).cloned().collect();
        if own.is_empty() {
            continue;
        }
        for (span, &axis) in footprint(ir, output.buffer, &own, target.body(ir)).into_iter().zip(&output.axes)
        {
            spans[axis] = Some(match spans[axis].take() {
                Some(earlier) => earlier.hull(span, &facts),
                None => span,
            });
        }
    }
    spans
}

impl Schedule<'_> {
    /// `sched.compute_at`
    pub fn compute_at(&mut self, producer: BlockHandle, target: LoopHandle) -> Result<()> {
        self.run(|b| ComputeAt::build(b, producer.0, target.0)).map(drop)
    }
}
